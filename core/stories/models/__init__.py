"""The models that propose equations, and the catalogue that loads them by name."""
