"""Code that is tuned for speed or memory. The methods are explained one folder up."""

DENSE_CELLS = 500_000
"""Large products are worked out in parts, so that no array of scores has many more cells."""
