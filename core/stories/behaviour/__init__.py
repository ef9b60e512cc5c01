"""Behaviour tests: change a story in a way whose effect is known, and see what the answer does.

After CheckList (Ribeiro et al., 2020) and the probes of SVAMP's paper (Patel et al., 2021).

`check_behaviour` is imported when it is first used, so that the Home page need not wait for it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["check_behaviour"]

if TYPE_CHECKING:
    from .outside import check_behaviour
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".outside", __name__), name)
