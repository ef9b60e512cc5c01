"""Small language models that show every step behind their answer."""
