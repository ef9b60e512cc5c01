"""The group of commands `corpus`."""

from .commands import corpus

COMMANDS = [corpus]
