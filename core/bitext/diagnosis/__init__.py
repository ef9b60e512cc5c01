"""Why a retrieval went wrong, read from a recorded run."""
