"""Gives the variables of a table the moments that the text states, by shifting, scaling and mixing their values."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from crosscheck.probability.premises import LawPremises, Moment
from crosscheck.probability.space import Space, Values
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, make, number, over


def give_moments(premises: LawPremises, weights: Values, values: dict[str, Values], loose: set[str]) -> None:
    """A letter in `loose` that is a whole moment takes the value that the table has, which keeps ranges as they are."""

    def target(moment: Moment, names: tuple[str, ...], own: float) -> float:
        term = premises.moments.get((moment, names))
        if term is None:
            return own
        letter, value = (term.args[0], own**0.5) if _is_a_square(term) and own >= 0 else (term, own)
        if letter.op is LawOp.SYMBOL and letter.name in loose:
            loose.remove(letter.name)
            values[letter.name] = value
        return float(Space(None, values).value(term))

    names = sorted({name for _, names in premises.moments for name in names})
    means, spreads, scores = {}, {}, {}
    for name in names:
        own = weights @ values[name]
        spread = np.sqrt(weights @ (values[name] - own) ** 2)
        if not spread > 0:
            raise UndefinedTerm
        means[name], scores[name] = target(Moment.MEAN, (name,), own), (values[name] - own) / spread
        if name in premises.ranges and own > 0 and means[name] > 0:
            spread *= means[name] / own
        square = target(Moment.SQUARE, (name,), spread**2 + means[name] ** 2)
        variance = target(Moment.VARIANCE, (name,), square - means[name] ** 2)
        if not variance > 0:
            raise UndefinedTerm
        spreads[name] = np.sqrt(variance)
    table = np.array([scores[name] for name in names])
    if any(pair[1:] for _, pair in premises.moments):
        own = (table * weights) @ table.T
        wanted = own.copy()
        for (i, a), (j, b) in combinations(enumerate(names), 2):
            scale = spreads[a] * spreads[b]
            covariance = target(Moment.COVARIANCE, (a, b), own[i, j] * scale)
            wanted[i, j] = wanted[j, i] = target(Moment.CORRELATION, (a, b), covariance / scale)
        try:
            table = np.linalg.cholesky(wanted) @ np.linalg.solve(np.linalg.cholesky(own), table)
        except np.linalg.LinAlgError:
            raise UndefinedTerm from None
    values |= {name: means[name] + spreads[name] * row for name, row in zip(names, table, strict=True)}


def give_conditional_moments(premises: LawPremises, weights: Values, values: dict[str, Values]) -> None:
    """Within each value of what they are conditional on."""
    for moment, wanted in sorted(premises.conditionals.items(), key=lambda each: each[0].op is LawOp.MEAN):
        space, (variable, given) = Space(weights, values), moment.args
        mean = space.value(make(LawOp.MEAN, variable, given))
        if moment.op is LawOp.MEAN:
            values[variable.name] = values[variable.name] - mean + space.value(wanted)
        else:
            scale = space.value(make(LawOp.POWER, over(wanted, moment), number(0.5)))
            values[variable.name] = mean + scale * (values[variable.name] - mean)


def _is_a_square(term: LawTerm) -> bool:
    return term.op is LawOp.POWER and term.args[1] == number(2)
