"""`python -m core`: the command line in a checkout."""

from .cli.main import main

main()
