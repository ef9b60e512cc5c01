"""The widgets of the word-problem pages."""
