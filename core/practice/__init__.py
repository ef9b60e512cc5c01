"""Practice contests: their files, the marking of a submission, and the baselines to beat."""
