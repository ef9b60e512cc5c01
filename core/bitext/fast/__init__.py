"""Code that is tuned for speed or memory. The methods are explained one folder up."""
