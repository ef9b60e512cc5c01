"""Work on equations: reading them, comparing them, and tying their numbers to a story."""
