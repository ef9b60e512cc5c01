"""Looking through a corpus's word links, and correcting them. The Align page draws this."""
