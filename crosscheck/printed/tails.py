"""A fit's p-values from the tails that printed ones are held against, which seldom need SciPy. This imports NumPy."""

from __future__ import annotations

from copy import copy

from crosscheck.printed.distributions import f_tail
from numeric import Model
from numeric.arithmetic import Arithmetic, Number


class _OwnTails(Arithmetic):
    def t_tails(self, t: Number, df: Number) -> Number:
        return [f_tail(each * each, 1, df) for each in map(float, t)]

    def f_tail(self, f: Number, df_top: Number, df_bottom: Number) -> Number:
        return f_tail(float(f), df_top, df_bottom)


def for_tests(fit: Model) -> Model:
    """A copy to ask for `p` and `anova`."""
    tested = copy(fit)
    tested.arithmetic = _OwnTails()
    return tested
