"""Public data sets, and the files that people bring."""
