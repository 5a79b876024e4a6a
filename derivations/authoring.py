"""A derivation as its author holds it: a draft that displays as a handout, and the decorator that writes one."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import sympy

from derivations.statements import Words
from derivations.typeset.handout import Checked, lay_out
from derivations.typeset.writers import markdown
from derivations.writing.derivation import DerivationDraft, Premises
from derivations.writing.verdicts import check_steps


class Derivation(DerivationDraft):
    """Steps from premises. In Jupyter it is checked and typeset."""

    def _repr_markdown_(self) -> str:
        return markdown(lay_out([Checked(self, check_steps(self))]))


def derivation(
    title: Words, given: Premises | None = None, *, as_written: bool = False
) -> Callable[[Callable[[Derivation], None]], Derivation]:
    """Turn a function that writes steps into the derivation of that name.

    With `as_written`, SymPy neither simplifies nor reorders what the function writes. That suits scalars only.
    """

    def build(write: Callable[[Derivation], None]) -> Derivation:
        result = Derivation(write.__name__.replace("_", "-"), title, given)
        with sympy.evaluate(not as_written):
            write(result)
        return result

    return build


def derivations_in(namespace: Mapping[str, object]) -> list[Derivation]:
    """Those of a module, each once, in the order in which they were written."""
    return list(dict.fromkeys(value for value in namespace.values() if isinstance(value, Derivation)))
