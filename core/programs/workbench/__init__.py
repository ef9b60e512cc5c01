"""Writing programs by hand: drafts, annotations and their storage."""
