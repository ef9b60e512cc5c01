"""The models that propose programs, and the ranker that chooses among them."""
