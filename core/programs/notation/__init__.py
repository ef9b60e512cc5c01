"""How people write options and numbers, and how that writing is read."""
