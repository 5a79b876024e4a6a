"""Claims about a finite Markov chain whose transition matrix is written out.

\\pi_1,  \\pi = (1/3, 2/3),  P^2,  p_{12}^{(n)},  P(X_2 = 1 | X_0 = 1),  a mean return time m_1
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Support
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.processes.constants import COEFFICIENTS
from crosscheck.probability.processes.tolerance import strict_tolerance
from crosscheck.probability.processes.words import Say
from crosscheck.probability.reading import Reader
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import Space, Values, are_close, shown
from crosscheck.probability.terms import LawOp, LawTerm, UndefinedTerm, Unread, make, number, symbol
from derivations.names import plain

_NEAR = 700  # characters of prose between the matrix and a claim that it refutes
_STEPS = (3, 2, 4)
_RETURNS = ("m", "\\mu", "r", "\\tau")


class _Chain:
    """With numbers for its constants and for `n`, and one naming of its states."""

    def __init__(self, name: str, matrix: Values, states: Sequence[str], setting: Setting) -> None:
        self.name, self.matrix, self.states, self.setting = name, matrix, list(states), setting

    def state(self, node: Node | str) -> int:
        name = node if isinstance(node, str) else spelling(node)
        if name not in self.states:
            raise Unread
        return self.states.index(name)

    def step(self, pair: Node, steps: int) -> float:
        names = [spelling(each) for each in s.listed(pair)]
        names = names if names[1:] else list(names[0])
        if len(names) != 2:
            raise Unread
        return float(self.power(steps)[self.state(names[0]), self.state(names[1])])

    def power(self, steps: int) -> Values:
        return np.linalg.matrix_power(self.matrix, steps)

    def equilibrium(self) -> Values:
        size = len(self.matrix)
        system = np.vstack([self.matrix.T - np.eye(size), np.ones(size)])
        solution, _, rank, _ = np.linalg.lstsq(system, np.eye(size + 1)[-1], rcond=1e-10)
        if rank < size:
            raise UndefinedTerm
        return solution


class _ChainReader(Reader):
    """What the chain gives a value is read as that number."""

    def __init__(self, chain: _Chain, indices: Mapping[str, int]) -> None:
        super().__init__(indices=indices)
        self.chain, self.is_used = chain, False
        words = chain.setting.words_in_reach
        is_solved = any(
            re.fullmatch(r"\\pi ?P|P\\pi", spelling(side)) for each in chain.setting.chains for side in each.sides
        )
        self.has_equilibrium = is_solved or Say.EQUILIBRIUM.is_in(words)
        self.has_returns = Say.RETURN.is_in(chain.setting.statement.words)

    def entries(self, node: Node) -> list[list[LawTerm]]:
        """Of a matrix, a row or a number."""
        *scale, last = s.factors(node)
        body = s.unbracketed(
            last.base if isinstance(last, s.Scripted) and spelling(last.script) in ("T", "\\top", "'") else last
        )
        if isinstance(body, (s.Matrix, s.Listing)) and not (scale and isinstance(scale[-1], s.Name)):
            rows = body.rows if isinstance(body, s.Matrix) else (body.items,)
            rows = (tuple(each for (each,) in rows),) if {len(row) for row in rows} == {1} else rows
            factors = [self.quantity(each) for each in scale]
            return [[make(LawOp.MULTIPLY, *factors, self.quantity(each)) for each in row] for row in rows]
        if spelling(node) == "\\pi" and self.has_equilibrium:
            return [[*map(self._found, self.chain.equilibrium())]]
        if isinstance(node, s.Scripted) and not node.lower and spelling(node.base) == self.chain.name:
            return [[*map(self._found, row)] for row in self.chain.power(self._steps(node.script))]
        return [[self.quantity(node)]]

    def _found(self, value: float) -> LawTerm:
        self.is_used = True
        return number(float(value))

    def _steps(self, node: Node) -> int:
        steps = self._whole(s.unbracketed(node))
        if not 0 <= steps <= 1000:
            raise Unread
        return steps

    def _is_an_entry(self, node: Node) -> bool:
        return isinstance(node, s.Name) and node.base.lower() == self.chain.name.lower() and not node.accents

    def _quantity(self, node: Node) -> LawTerm:
        chain = self.chain
        match node:
            case s.Name(base="\\pi", sub=s.Node() as state, accents=()) if self.has_equilibrium:
                return self._found(chain.equilibrium()[chain.state(state)])
            case s.Name(base=base, sub=s.Node() as state, accents=()) if base in _RETURNS and self.has_returns:
                return make(LawOp.DIVIDE, number(1), self._found(chain.equilibrium()[chain.state(state)]))
            case s.Name(sub=s.Node() as pair) if self._is_an_entry(node):
                return self._found(chain.step(pair, 1))
            case s.Scripted(base=s.Name(sub=s.Node() as pair) as base, script=steps) if self._is_an_entry(base):
                if not isinstance(steps, s.Group) and base.base.islower():
                    raise Unread  # it may be a power of the entry
                return self._found(chain.step(pair, self._steps(steps)))
            case s.Scripted(base=s.Group(body=s.Scripted(base=base, script=steps)), script=pair, lower=True):
                if self._is_an_entry(base):
                    return self._found(chain.step(pair, self._steps(steps)))
        return super()._quantity(node)

    def _factor(self, items: Sequence[Node], joints: Sequence[str], k: int) -> tuple[LawTerm, int]:
        head, after = items[k], items[k + 1] if items[k + 1 :] else None
        if isinstance(head, s.Name) and isinstance(after, s.Group) and not isinstance(after.body, s.Terms):
            if spelling(head) == "\\pi" and self.has_equilibrium:
                return self._found(self.chain.equilibrium()[self.chain.state(after.body)]), k + 2
            if head.sub and self._is_an_entry(head):
                return self._found(self.chain.step(head.sub, self._steps(after))), k + 2
            if spelling(head) in ("P", "Pr", "\\mathbb{P}") and isinstance(after.body, s.Listing):
                return self._found(self._path(after.body)), k + 2
        return super()._factor(items, joints, k)

    def _path(self, body: s.Listing) -> float:
        """The probability of later states, given the latest of the earlier ones."""
        if body.joints.count("|") != 1:
            raise Unread
        visits, letters = [], set()
        for item in body.items:
            match item:
                case s.Related(items=(s.Name(base=letter, sub=s.Node() as time), state), joints=("=",)):
                    visits.append((self._steps(time), self.chain.state(state)))
                    letters.add(letter)
                case _:
                    raise Unread
        bar = body.joints.index("|") + 1
        path = [max(visits[bar:]), *sorted(visits[:bar])]
        if len(letters) > 1 or path[0][0] >= path[1][0]:
            raise Unread
        return float(np.prod([self.chain.power(u - t)[i, j] for (t, i), (u, j) in pairwise(path)]))


def markov_checks(source: Chain, setting: Setting, wanted: Sequence[int]) -> Iterator[tuple[int, Check, Chain]]:
    links = setting.chain.links
    for k in wanted:
        with suppress(Unread, UndefinedTerm):
            is_plain = all(link.relation == "=" for link in links[:k]) and links[k].relation in ("=", "≈")
            if is_plain and (check := _check(source, setting, k)):
                yield k, check, source


def _check(source: Chain, setting: Setting, k: int) -> Check | None:
    left, link = setting.chain.sides[0], setting.chain.links[k]
    tried = []
    namings = list(_namings(source, setting))
    for states in namings:
        with suppress(Unread):
            tried.append([_instance(source, states, left, link.right, setting, trial) for trial in range(len(_STEPS))])
    if not tried:
        return None
    tolerances = [strict_tolerance(each, is_approximate=link.relation == "≈") for each in _written_entries(link.right)]

    def compared(instance: tuple[dict[str, float], Values, Values], *, is_for_agreement: bool) -> list[bool]:
        pairs = zip(instance[1].flat, instance[2].flat, tolerances * instance[1].size, strict=False)
        return [(each.agrees if is_for_agreement else each.differs)(value, written) for value, written, each in pairs]

    uses = (setting.fact("the transition matrix is as it is written", source.span.start),)
    # Where the states are not named, and could count from 0 or from 1, only the usual numbering confirms.
    if all(all(compared(each, is_for_agreement=True)) for each in tried[0]):
        return Check(link.right.span, Rule.PROBABILITY, Agrees("it agrees with the transition matrix"), uses=uses)
    words = setting.words_since(source.span.start)
    is_wrong = all(any(compared(each, is_for_agreement=False)) for instances in tried for each in instances)
    constants, value, written = tried[0][0]
    is_an_example = (
        bool(constants)
        and all(are_close(each[2], written) for each in tried[0])
        and not are_close(value, tried[0][1][1])
    )
    is_unscaled = value.size > 1 and are_close(value * written.sum(), written * value.sum(), 1e-3)
    if (
        not is_wrong
        or is_an_example
        or is_unscaled
        or Say.ANOTHER.is_in(words)
        or len(words) > _NEAR
        or Say.OTHER_LAW.is_in(words)
    ):
        return None
    data = tuple((plain(name), shown(each)) for name, each in constants.items())
    values = (("left side", _shown(value)), ("right side", _shown(written)))
    where = f"for {', '.join(map(' = '.join, data))}, " if data else ""
    message = f"{where}`{setting.quoted(left.span)}` is {values[0][1]}, and not {values[1][1]}"
    return Check(
        link.right.span, Rule.PROBABILITY, Differs(message, {Support.CLOSED}), Evidence(data, values), uses=uses
    )


def _instance(
    source: Chain, states: Sequence[str], left: Node, right: Node, setting: Setting, trial: int
) -> tuple[dict[str, float], Values, Values]:
    """The constants, and the values of the two sides."""
    name = spelling(source.sides[0]) if source.links else "P"
    chain = _Chain(name, None, states, setting)
    rows = [[_with_values(each, setting) for each in row] for row in _ChainReader(chain, {}).entries(source.sides[-1])]
    free = sorted({name for row in rows for each in row for name in each.symbols})
    constants = dict(zip(free, map(abs, COEFFICIENTS[trial]), strict=False))
    chain.matrix = _values(rows, constants)
    if chain.matrix.shape != (len(states),) * 2 or chain.matrix.min() < 0 or not are_close(chain.matrix.sum(1), 1):
        raise UndefinedTerm
    steps = {
        each.base: _STEPS[trial] for each in s.nodes(left) if isinstance(each, s.Name) and each.base in ("n", "k", "t")
    }
    reader = _ChainReader(chain, steps)
    computed = reader.entries(left)
    if not reader.is_used:
        raise UndefinedTerm
    sides = [
        _values([[_with_values(each, setting) for each in row] for row in side], constants)
        for side in (computed, reader.entries(right))
    ]
    if sides[0].shape != sides[1].shape:
        raise UndefinedTerm
    return constants | steps, sides[0], sides[1]


def _with_values(term: LawTerm, setting: Setting) -> LawTerm:
    """A letter that names a probability of the chain is still a parameter."""
    kept = {name for name in term.symbols if setting.expanded(symbol(name))[0].operators}
    return setting.expanded(term, kept)[0]


def _values(rows: Sequence[Sequence[LawTerm]], constants: Mapping[str, float]) -> Values:
    if len({len(row) for row in rows}) != 1 or any(each.operators for row in rows for each in row):
        raise UndefinedTerm
    return np.array([[Space(None, constants).value(each) for each in row] for row in rows])


def _namings(source: Chain, setting: Setting) -> Iterator[list[str]]:
    if isinstance(source.label, s.Listing):
        yield [*map(spelling, source.label.items)]
        return
    size = next(len(each.rows) for each in s.nodes(source.sides[-1]) if isinstance(each, s.Matrix))
    for chain in setting.chains:
        side = chain.sides[-1]
        names = [spelling(each) for each in s.listed(s.unbracketed(side))]
        is_a_set = isinstance(side, s.Group) and side.bracket == "\\{"
        if (
            len(names) == size
            and "..." not in names
            and (is_a_set or setting.outline.statement(chain).before.endswith("states"))
        ):
            yield names
            return
    said = re.search(r"states (\d)\b|state \(?(0)\b", setting.words_in_reach)
    for first in [int(said[1] or said[2])] if said else (1, 0):
        yield [str(first + k) for k in range(size)]


def _written_entries(node: Node) -> Sequence[Node]:
    body = s.unbracketed(node)
    return body.children if isinstance(body, (s.Matrix, s.Listing)) else (node,)


def _shown(values: Values) -> str:
    return shown(values[0, 0]) if values.size == 1 else "; ".join(map(shown, values))
