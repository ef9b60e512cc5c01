"""What to tell a person whose artefact cannot be read. Each advice is one sentence or two."""

import re

from ..subjects import REGISTRY
from . import workspace

LFS_POINTER = b"version https://git-lfs"  # how the stand-in for a file in Git LFS begins

# A manifest may have come from a stranger, so nothing that a shell would act on is passed on.
_REMAKING_COMMAND = re.compile(r"(?:train|evaluate) [\w .,=/-]{1,300}")


def is_remaking(command: object) -> bool:
    """Whether a manifest's command can be advised as the way to make its artefact again."""
    return isinstance(command, str) and _REMAKING_COMMAND.fullmatch(command) is not None


def for_shipped(command: str) -> str:
    """How to restore an artefact that comes with the project. `command` made it, if known."""
    if not workspace.in_checkout():
        return "Install the package again to restore it."
    if not is_remaking(command):
        return "Restore it with `git restore cache`."
    if "--ship" not in command:
        command += " --ship"
    return f"Restore it with `git restore cache`, or rebuild it with {_typed(command)}."


def for_own(name: str, command: str, *, has_manifest: bool) -> str:
    """How to repair the person's own artefact `name`. `command` made it, if known."""
    group, _, rest = name.partition("/")
    is_model, is_set_or_run = group in REGISTRY, group in ("datasets", "runs")
    if workspace.current().is_shared:  # a visitor has no command line
        if is_model or is_set_or_run or group == "checkpoints":
            return "Delete it on the Saved tab of Your data, and make it again."
        return "Open the app in a private window, and import your last download there."

    folder = workspace.current().folder / name
    if group == "checkpoints":
        return f"Delete the folder {folder}, and the training starts from its beginning."
    if group == "runs" and command.startswith("train "):  # the test of a model that is still there
        command += " --replace"
    remake = f"make it again with {_typed(command)}" if is_remaking(command) else "make it again"
    if is_model:
        removal = _typed(f"model remove {name}")
        return f"Remove it with {removal}. Then import its file again, or {remake}."
    if is_set_or_run and not (has_manifest and is_remaking(command)):
        return f"Remove it with {_typed(f'data remove {rest}')}, and {remake}."
    if is_remaking(command):
        return f"Make it again with {_typed(command)}."
    return f"No command can make it again. Delete the folder {folder} to start afresh."


def for_missing(command: str) -> str:
    """How to get an artefact that is stored nowhere. `command` would make it, if known."""
    advice = f"It may have come with the project. {for_shipped('')}"
    return f"Make it with {_typed(command)}. {advice}" if is_remaking(command) else advice


def _typed(command: str) -> str:
    program = "python -m core" if workspace.in_checkout() else "showwork"
    return f"`{program} {command}`"
