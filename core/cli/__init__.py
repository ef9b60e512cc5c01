"""The command line: one module a subject, mounted by `main`."""
