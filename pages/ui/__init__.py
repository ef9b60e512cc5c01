"""Widgets and cached loaders that the pages share."""
