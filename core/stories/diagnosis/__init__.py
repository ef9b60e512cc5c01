"""Why a word problem went wrong, read from a recorded run."""
