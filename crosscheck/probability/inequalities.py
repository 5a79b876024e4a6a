"""Whether an inequality between probabilities or moments holds on every space that the text allows.

The bounds of Markov, Chebyshev and their like are reached by lopsided laws with two or three values, when the
threshold is one of those values. So those are the spaces that are tried.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from random import Random

import numpy as np

from crosscheck.core.claims import Rule
from crosscheck.core.outcomes import Agrees, Check, Support
from crosscheck.latex.syntax import Node
from crosscheck.probability.edits import near_misses
from crosscheck.probability.general import is_near, refutation
from crosscheck.probability.generality import is_said_in_general
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.premises import Condition, Moment
from crosscheck.probability.printing import latex
from crosscheck.probability.ranges import conditions_in
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import Space, Values
from crosscheck.probability.tables import MOST_POINTS, Draw
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, Unread, minus, symbol
from crosscheck.probability.versions import ClaimVersion, versions
from crosscheck.probability.words import Word

_SIZES = (2, 3, 8)
_TRIALS, _FEWEST = 120, 40
_WEIGHTS = ((1,), (1, 2, 3), (1, 1, 4, 9), (1, 3, 30), (1, 10, 300))
_SHARP = 0.6  # of a bound, which the other side must reach for it to say something
_SCALES = (1, 1, 0.1, 10)


@np.errstate(all="ignore")
def inequality_check(left: Node, relation: str, right: Node, setting: Setting) -> Check | None:
    sides = LawNotation(setting).sides(left, right)
    if not all(side.symbols or side.operators for side in sides) or any(side.find(LawOp.APPLY) for side in sides):
        return None
    sign, tried = 1 if relation[0] == "<" else -1, None
    for found in versions(left, right, setting, _SIZES, is_literal=True):
        tried = _InequalitySearch(found, sign, setting)
        if tried.is_about_them and tried.holds(None, is_strict=len(relation) == 1):
            message = "it holds on every small probability space that was tried"
            return Check(right.span, Rule.PROBABILITY, Agrees(message), uses=tuple(found[0].uses))
    return tried.refuted(right) if tried and tried.is_about_them else None


class _InequalitySearch:
    def __init__(self, found: Sequence[ClaimVersion], sign: int, setting: Setting) -> None:
        self._found, self._sign, self._setting = found, sign, setting
        self._limits = list(_limits(setting))
        self._spaces: dict[tuple[ClaimVersion, frozenset[Condition], int], Space | None] = {}

    @property
    def is_about_them(self) -> bool:
        """Whether each letter outside its operators is accounted for. Otherwise it is a condition on that letter."""
        first = self._found[0]
        inside = {name for each in first.claim.operators for name in each.symbols}
        return first.claim.outer_symbols <= {*inside, *first.tables.premises.symbols, *first.tables.fixed}

    def _each(self, more: Set[Condition] = frozenset()) -> Iterator[tuple[ClaimVersion, Space]]:
        for seed in range(_TRIALS):
            for version in self._found[: None if seed % 4 == 0 else 2]:
                key = version, frozenset(more), seed
                if key not in self._spaces:
                    self._spaces[key] = self._space(version, more, Random(seed))
                if space := self._spaces[key]:
                    yield version, space

    def _space(self, version: ClaimVersion, more: Set[Condition], rng: Random) -> Space | None:
        tables = version.tables
        levels = rng.choice((2, 3)) if 3 ** len(tables.subjects) < MOST_POINTS else 2
        draw = Draw(levels, rng.choice(_WEIGHTS), rng.choice(_SCALES))
        if (space := tables.space(rng, more, draw)) is None:
            return None
        values, loose = dict(space.values), set(tables.constants) - tables.premises.symbols - tables.fixed.keys()
        values |= {name: abs(values[name]) * rng.choice((1, 0.1)) for name in sorted(loose)}
        with suppress(UndefinedTerm):
            for comparison in version.claim.find(LawOp.COMPARE):
                for name in sorted(comparison.symbols & loose)[:1]:
                    values[name] = _at_a_value(minus(*comparison.args), name, Space(space.weights, values), rng)
            space = Space(space.weights, values)
            if all(
                np.all(space.value(each)) for each in self._limits if each.symbols <= {*tables.constants, *tables.fixed}
            ):
                return space
        return None

    def _gaps(
        self, edit: LawTerm | None, more: Set[Condition] = frozenset()
    ) -> Iterator[tuple[ClaimVersion, Space, Values, Values]]:
        """With the smaller side first."""
        for version, space in self._each(more):
            with suppress(UndefinedTerm):
                left, right = version.claim.args
                small, large = map(
                    space.value, (left, edit.substituted(version.meanings) if edit else right)[:: self._sign]
                )
                yield version, space, small, large

    def holds(
        self,
        edit: LawTerm | None,
        more: Set[Condition] = frozenset(),
        *,
        is_strict: bool = False,
        fewest: int = _FEWEST,
    ) -> bool:
        count = 0
        for _, _, small, large in self._gaps(edit, more):
            if np.any(small - large > (-1e-9 if is_strict else 1e-9) * (1 + np.abs(large))):
                return False
            count += 1
        return count >= fewest

    def _is_sharp(self, edit: LawTerm) -> bool:
        gaps = [(small, large) for _, _, small, large in self._gaps(edit)]
        is_loose = any(np.any(large - small > 1e-6 * np.abs(large)) for small, large in gaps)
        return is_loose and any(
            np.any((small > _SHARP * large) & (large > 1e-6) & (np.abs(small - 1) > 1e-6)) for small, large in gaps
        )

    def refuted(self, right: Node) -> Check | None:
        first = self._found[0]
        broken = (each for each in self._gaps(None) if np.any(each[2] - each[3] > 0.01 * np.abs(each[3]) + 1e-6))
        witness = next(broken, None)
        if witness is None or first.is_ambiguous or not is_near(first, self._setting):
            return None
        if not (mend := self._mend()):
            is_general = is_said_in_general(first, self._setting) and not self._needs_a_sign
            message = "the inequality does not always hold"
            return refutation(*witness[:2], right, message, support=Support.GENERAL) if is_general else None
        is_excused = any(
            self.holds(None, conditions, fewest=1 if Condition.NONNEGATIVE in conditions else _FEWEST)
            for conditions in first.excuses
            if self._is_usual(conditions)
        )
        if is_excused or (self._setting.statement.has_unread_condition and not first.uses):
            return None
        return refutation(*witness[:2], right, f"the inequality does not always hold; {mend}")

    @property
    def _needs_a_sign(self) -> bool:
        """That a variable is not negative often goes without saying."""
        tables = self._found[0].tables
        has_a_spread = any(moment is Moment.VARIANCE for moment, _ in tables.premises.moments)
        return bool(tables.variables) and not has_a_spread and self.holds(None, {Condition.NONNEGATIVE}, fewest=1)

    def _is_usual(self, conditions: Set[Condition]) -> bool:
        """Those that make the sides equal excuse an inequality whichever way it points."""
        return Condition.BINARY not in conditions and any(
            np.any(np.abs(large - small) > 1e-9) for _, _, small, large in self._gaps(None, conditions)
        )

    def _mend(self) -> str:
        first = self._found[0]
        written = first.written.args[1]
        opposite = _InequalitySearch(self._found, -self._sign, self._setting)
        opposite._spaces = self._spaces
        setting = self._setting
        is_general = (
            Word.INEQUALITY.search(setting.statement.before)
            and not first.tables.constants
            and not any(each.links for each in setting.chains_in(setting.sentence))
        )
        if is_general and len(first.claim.operators) > 1 and opposite.holds(None):
            return "it does the other way round"
        premises = first.tables.premises
        described = {*premises.ranges, *(name for _, names in premises.moments for name in names)}
        if any(each.written.args[1] != written for each in self._found) or not described >= set(first.tables.variables):
            return ""
        letters = [symbol(name) for name in sorted(written.outer_symbols)]
        for edit in near_misses(written, letters, is_shorter=True):
            if (
                set(edit.operators) == set(written.operators)
                and edit.symbols == written.symbols
                and self.holds(edit)
                and self._is_sharp(edit)
            ):
                with suppress(Unread):
                    return f"it does with `{latex(edit)}` on the right"
        return ""


def _at_a_value(gap: LawTerm, name: str, space: Space, rng: Random) -> float:
    """A positive threshold that is just at a value of what it is compared with."""
    at_1, at_2 = (Space(space.weights, {**space.values, name: x}).value(gap) for x in (1.0, 2.0))
    roots = np.unique(np.round(1 + at_1 / (at_1 - at_2), 12))
    roots = roots[np.isfinite(roots) & (roots > 1e-6)]
    if not roots.size:
        raise UndefinedTerm
    return float(rng.choice([roots[-1], *roots])) * (1 - 1e-7)


def _limits(setting: Setting) -> Iterator[LawTerm]:
    for node in conditions_in(setting.chains_in(setting.sentence)):
        with suppress(Unread):
            if (limit := LawNotation(setting).event(node)).name != "=" and not limit.operators:
                yield limit
