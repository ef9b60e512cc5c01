"""Where things are stored, and whose they are: models, data sets and recorded runs."""
