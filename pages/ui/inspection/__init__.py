"""The widgets of the pages that inspect recorded runs."""
