"""The `showwork` command. Bad input exits with 2 and one line that names the cause."""

import io
import sys
from importlib import import_module

import click

from ..errors import ShowWorkError
from .shared import note


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
def cli() -> None:
    """Small language models that show every step behind their answer."""


@cli.group()
def train() -> None:
    """Train a model."""


@cli.group()
def evaluate() -> None:
    """Score models, and record their runs."""


# A module lists its commands in `COMMANDS`, and those for the groups in `TRAIN` and `EVALUATE`.
for name in (
    "app",
    "data",
    "artefacts",
    "stories",
    "behaviour",
    "programs",
    "programs_training",
    "bitext",
    "bitext_training",
    "alignment",
    "corpus",
    "inspection",
    "comparison",
    "outside_runs",
    "lessons",
    "practice",
):
    module = import_module(f".{name}", __package__)
    for group, listing in ((cli, "COMMANDS"), (train, "TRAIN"), (evaluate, "EVALUATE")):
        for command in getattr(module, listing, ()):
            group.add_command(command)


def main() -> None:
    """Run the command in `sys.argv`, and exit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would redirect it as cp1252 or the like
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        sys.exit(cli.main(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        note(error.format_message())
    except click.ClickException as error:
        note(f"Error: {' '.join(error.format_message().split())}")
    except ShowWorkError as error:
        note(f"Error: {' '.join(str(error).splitlines())}")
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        note(f"Error: The system refused: {error.strerror or error}{place}.")
    except click.Abort:
        sys.exit(130)
    sys.exit(2)
