"""Why a MathQA problem went wrong, read from a recorded run."""
