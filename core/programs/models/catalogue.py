"""The four trained parts of the MathQA solver, and the models that are made of them.

A part that a person trained or imported is stored as `PART.local`. The model `MODEL.local` uses
the person's parts where there are any, and the shipped parts for the rest.
"""

from ...errors import InputError
from ...progress import Progress, silent
from ...storage import store
from ...storage.model_store import ModelStore
from ..solution import ProgramModel
from .categories import CategoryExtractor
from .ranking import Ranker
from .seq2prog import Seq2Prog

PARTS = ("seq2prog", "seq2prog-cat", "categories", "ranker")
LOCAL = ".local"
PARTS_OF = {
    ProgramModel.COMBINED: PARTS,
    ProgramModel.SEQ2PROG: ("seq2prog",),
    ProgramModel.SEQ2PROG_CAT: ("seq2prog-cat", "categories"),
    ProgramModel.NEIGHBOURS: (),
}

TrainedPart = Seq2Prog | CategoryExtractor | Ranker


class PartStore(ModelStore[TrainedPart]):
    """The stored parts. `model_names` lists the models that can be made of them."""

    can_rename = False
    how_to_use = "Choose a model whose name ends in `.local` to use it, such as `combined.local`."

    def model_names(self) -> list[str]:
        """The models to choose from: the shipped ones, then those that use the person's parts."""
        own = [model + LOCAL for model in ProgramModel if self.own_parts(model)]
        return [model.value for model in ProgramModel] + own

    def own_parts(self, model: ProgramModel) -> list[str]:
        """The stored names of the person's own parts that `MODEL.local` uses."""
        return [part + LOCAL for part in PARTS_OF[model] if self.exists(part + LOCAL)]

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

    def check_free(self, name: str, command: str | None = None) -> None:
        if self.exists(name):  # a part cannot take another name, so none is advised
            message = f"You have a model {name!r} already. To replace it, add --replace."
            raise InputError(f"{message} {self.loss_on_replacing(name)}".strip())

    def check_name(self, name: str) -> None:
        if name not in [part + LOCAL for part in PARTS]:
            raise InputError(
                f"A MathQA model is one of the parts {', '.join(PARTS)}, followed by '.local', and "
                "keeps that name."
            )


STORE = PartStore("programs", PARTS)
