"""Fitting the MathQA models. Nothing that answers a problem imports this package."""
