"""Charts, drawn from finished results."""
