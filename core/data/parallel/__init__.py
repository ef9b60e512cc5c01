"""What `pairs.py` needs to know about parallel text."""
