"""Whose work the project rests on: every pretrained model and data set, with its licence."""

from dataclasses import dataclass

from .registry import DATA_SETS


@dataclass(frozen=True)
class Credit:
    """A model or data set, who made it, and its licence."""

    title: str
    by: str
    licence: str


def credits() -> list[Credit]:
    """Return the credits of the pretrained models, and then of the data sets."""
    return [
        Credit("flan-t5 (small and base)", "Chung et al., 2022", "Apache-2.0"),
        Credit("paraphrase-multilingual-MiniLM-L12-v2", "Reimers and Gurevych, 2020", "Apache-2.0"),
        Credit("Axolotl, from elotl", "Gutierrez-Vasques, Sierra and Pompa, 2016", "MPL-2.0"),
        Credit("Tsunkua (Otomí) and Kolo (Mixtec), from elotl", "Comunidad Elotl", "MPL-2.0"),
        *(Credit(each.title, each.credit, each.licence) for each in DATA_SETS.values()),
    ]
