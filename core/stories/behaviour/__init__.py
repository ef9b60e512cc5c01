"""Behaviour tests: change a story in a way whose effect is known, and see what the answer does.

After CheckList (Ribeiro et al., 2020) and the probes of SVAMP's paper (Patel et al., 2021).
"""

from .outside import check_behaviour

__all__ = ["check_behaviour"]
