"""Numbers in a story: reading them, writing them, and those that it only implies."""
