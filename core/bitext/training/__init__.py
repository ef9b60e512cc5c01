"""Training a retrieval model: its translation tables, then its signal weights."""
