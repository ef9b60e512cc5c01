"""The retrieval models, and the catalogue that stores and loads them by name."""
