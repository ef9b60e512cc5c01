"""The experiments that `evaluate lessons` runs. The lessons only read what these have stored."""
