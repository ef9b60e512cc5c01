"""The widgets of the Retrieval, Lexicon and Search pages."""
