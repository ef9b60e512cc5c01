"""Serving many people from one process: the memory budget, the model queue and server tuning."""
