"""The four trained parts of the MathQA solver, by name.

A part that was trained on this machine is stored as `PART.local`.
"""

from ...errors import InputError
from ...progress import Progress, silent
from ...storage import store
from ...storage.model_store import ModelStore
from .categories import CategoryExtractor
from .ranking import Ranker
from .seq2prog import Seq2Prog

PARTS = ("seq2prog", "seq2prog-cat", "categories", "ranker")
LOCAL = ".local"

TrainedPart = Seq2Prog | CategoryExtractor | Ranker


class PartStore(ModelStore[TrainedPart]):
    can_rename = False
    how_to_use = "The commands use it with `--local`."

    def build(self, name: str, progress: Progress = silent) -> TrainedPart:
        part = name.removesuffix(LOCAL)
        if part == "categories":
            return CategoryExtractor.unpack(self.artefact(name))
        if part == "ranker":
            return Ranker.unpack(self.artefact(name))
        return Seq2Prog.unpack(self.artefact(name))

    def megabytes(self, name: str) -> float:
        return 10 if name.startswith("seq2prog") else 0.2

    def identity(self, name: str) -> str:
        if name in PARTS:  # this is asked several times for each problem, so it reads no file
            return str(store.SHIPPED / self.path(name))
        return super().identity(name)

    def rebuild_command(self, name: str) -> str:
        return f"train {name.removesuffix(LOCAL)}"

    def check_name(self, name: str) -> None:
        if name not in [part + LOCAL for part in PARTS]:
            raise InputError(
                f"A MathQA model is one of the parts {', '.join(PARTS)}, followed by '.local', and "
                "keeps that name."
            )


STORE = PartStore("programs", PARTS)
