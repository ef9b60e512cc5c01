"""Where a model fails and why, read from its recorded runs. Nothing here calls a model."""
