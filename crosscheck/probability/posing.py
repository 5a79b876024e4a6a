"""From a link and the text around it to problems: a claim in variables of known laws, for each size of its samples."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product

from crosscheck.core.outcomes import Fact
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.arbitrary import arbitrary_law
from crosscheck.probability.functions import Function
from crosscheck.probability.instances import CLAIMED, LawProblem
from crosscheck.probability.laws import StatedLaw, law_from
from crosscheck.probability.laws_in_signs import parted, written
from crosscheck.probability.laws_in_words import UNNAMED
from crosscheck.probability.multivariate import joint_laws
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.owners import Owners
from crosscheck.probability.populations import law_for
from crosscheck.probability.ranges import conditions_in
from crosscheck.probability.reading import compared
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import ALWAYS, EVENTS, OPERATORS, LawOp, LawTerm, Unread, equation, make, symbol
from derivations.memo import entity
from derivations.names import plain

_SIZES, _MOST_VARIANTS, _MOST_VARIABLES = (3, 2), 4, 12
_GREEK = re.compile(r"\\(alpha|beta|gamma|delta|lambda|mu|sigma|tau|theta)(_.*)?")
_ARGUMENTS = frozenset("abckmnrst")  # letters that are constants inside a mean
_POINTS = frozenset("ijuvwxyz")  # `y = 2x` in a change of variables defines neither


@entity
class Posed:
    problems: list[LawProblem]
    uses: tuple[Fact, ...]
    is_ambiguous: bool

    @property
    def laws(self) -> Mapping[str, StatedLaw]:
        return self.problems[0].laws


def posed(left: Node, right: Node, setting: Setting, *, is_a_law: bool = False, unknown: str = "") -> Posed:
    """Raises `Unread` where the claim is about anything but variables of known laws. An `unknown` is solved for."""
    first = _Poser(setting, {}, unknown)
    problem = first.problem(left, right, is_a_law)
    problems, reader = [problem], first.reader
    if reader.sizes:
        problems = []
        for indices in _assignments(reader, setting):
            with suppress(Unread):
                poser = _Poser(setting, indices)
                problem = poser.problem(left, right, is_a_law)
                if problem.is_possible and not poser.reader.sizes:
                    first = first if problems else poser
                    problems.append(problem)
            if len(problems) == _MOST_VARIANTS:
                break
    if not problems:
        raise Unread
    return Posed(
        problems,
        tuple(dict.fromkeys(first.uses)),
        reader.is_ambiguous or reader.has_any_base or first.owners.is_ambiguous,
    )


def _assignments(reader: LawNotation, setting: Setting) -> Iterator[dict[str, int]]:
    choices = []
    for letter in reader.sizes:
        value = setting.expanded(symbol(letter))[0]
        choices.append(
            [int(value.value)] if value.op is LawOp.NUMBER else (1, 2, 3) if letter in reader.ranks else _SIZES
        )
    found = [dict(zip(reader.sizes, each, strict=True)) for each in product(*choices)]
    yield from found[::2] + found[1::2]


class _Poser:
    def __init__(self, setting: Setting, indices: Mapping[str, int], unknown: str = "") -> None:
        self.owners, self._unknown = Owners(setting), unknown
        self.setting, self.reader = setting, LawNotation(setting, indices, self.owners.of_function)
        self.uses: list[Fact] = []
        self._laws: dict[str, StatedLaw | None] = {}

    def problem(self, left: Node, right: Node, is_a_law: bool) -> LawProblem:
        claim, claimed = self._law_claim(left, right) if is_a_law else (self._equation(left, right), {})
        if claim.args[0] == claim.args[1] or claim.find(LawOp.APPLY, LawOp.TOTAL) or self.reader.counts:
            raise Unread
        self._laws |= claimed
        laws = self._laws_in(claim)
        if not 0 < len(laws) - len(claimed) <= _MOST_VARIABLES:
            raise Unread
        parameters = {name for law in laws.values() for each in law.arguments for name in each.symbols}
        # `E[X] = \\lambda` does not define the parameter.
        kept = {
            *laws,
            self._unknown,
            *(name for name in parameters if self.setting.expanded(symbol(name))[0].operators),
        }
        kept |= {name for name in _POINTS if not self.setting.expanded(symbol(name))[0].symbols & laws.keys()}
        if spelling(left) in parameters or (not is_a_law and self.setting.defines(spelling(left))):
            raise Unread  # the letter is given a value
        claim = self._expanded(claim, kept)
        if _is_restated(claim.args[0], laws, is_a_law):
            raise Unread
        for name, law in laws.items():
            values = {each.args[1]: each.args[0] for each in law.given.find(LawOp.COMPARE) if each.args[0].name in laws}
            arguments = tuple(self._expanded(each.substituted(values), kept) for each in law.arguments)
            laws[name] = replace(law, arguments=arguments)
            claim = _unconditional(claim, name, law.given, laws)
        claim = _at_values(claim, laws)
        problem = LawProblem(claim, laws, [*self._limits(laws)], self.reader.wholes)
        self._refuse_strangers(problem)
        stated = {name: law for name, law in laws.items() if name != CLAIMED}
        self.uses += [self.setting.fact(self._stated(name, law), law.chain.span.start) for name, law in stated.items()]
        self._require_independence(problem)
        return problem

    def _equation(self, left: Node, right: Node) -> LawTerm:
        asked = self.owners.of_letter(left)
        return equation(*([asked, *self.reader.sides(right)] if asked else self.reader.sides(left, right)))

    def _expanded(self, term: LawTerm, kept: set[str]) -> LawTerm:
        term, uses = self.setting.expanded(term, kept, self.reader)
        self.uses += uses
        return term

    def _law(self, name: str) -> StatedLaw | None:
        if name not in self._laws:
            self._laws[name] = law_for(name, self.setting)
        return self._laws[name]

    def _laws_in(self, claim: LawTerm) -> dict[str, StatedLaw]:
        """Each comes after those that its arguments mention."""

        def inside(term: LawTerm) -> list[str]:
            return sorted({name for each in term.operators for name in each.symbols})

        found: dict[str, StatedLaw] = {}

        def add(name: str, depth: int) -> None:
            if name in found or depth > _MOST_VARIABLES or not (law := self._law(name)):
                return
            for other in sorted(make(LawOp.GIVEN, *law.arguments, law.given).symbols - {name}):
                if name != CLAIMED and self._law(other):
                    if not (other[0].isupper() or other[1:2].isupper() or other in law.given.symbols or law.is_joint):
                        raise Unread  # its law may be a prior, and the claim conditional on it
                    add(other, depth + 1)
            found[name] = law
            for other in make(LawOp.GIVEN, *law.edges).symbols:
                add(other, depth + 1)

        names = inside(self.setting.expanded(claim, frozenset(), self.reader)[0]) + inside(claim)
        joint = joint_laws(sorted(set(names)), self.reader)
        self._laws |= joint
        kept = {name for name in inside(claim) if self._law(name)}
        for name in inside(self.setting.expanded(claim, kept, self.reader)[0]):
            add(name, 0)
        for name in inside(self.setting.expanded(claim, kept, self.reader)[0]) if found.keys() <= {CLAIMED} else ():
            if law := arbitrary_law(name, claim, self.setting):
                found[name] = law
        return found

    def _law_claim(self, left: Node, right: Node) -> tuple[LawTerm, dict[str, StatedLaw]]:
        """That the subject has the cdf of a variable with the law that is written."""
        subject, conditions = parted(left)
        quantity, given = self.reader.sides(subject)[0], make(LawOp.GIVEN, *map(self.reader.condition, conditions))
        law = law_from(self.setting.chain, *written(right, self.reader), self.setting)
        is_derived = quantity.op is not LawOp.SYMBOL or self.setting.defines(spelling(subject))
        if not is_derived and not conditions:
            raise Unread
        point = symbol("y" if "y" not in make(LawOp.GIVEN, quantity, given, *law.arguments).symbols else "w")
        below = (compared(each, "<=", point) for each in (quantity, symbol(CLAIMED)))
        sides = (make(LawOp.PROBABILITY, *each) for each in zip(below, (given, ALWAYS), strict=True))
        return equation(*sides), {CLAIMED: law}

    def _refuse_strangers(self, problem: LawProblem) -> None:
        claim, random = problem.claim, problem.laws.keys()
        bases = {each.args[0].name for each in claim.find(LawOp.POWER) if each.args[1].symbols & random}
        constants = {name for name in problem.free if name in _ARGUMENTS or _GREEK.fullmatch(name)}
        unknown = problem.free - problem.points.keys() - problem.levels - bases - constants
        inside = {name for each in claim.operators for name in each.symbols}
        is_about_them = all(each.symbols & random for each in claim.operators) and not claim.outer_symbols & random
        has_capital = not all(name[0].islower() or name[0] == "\\" for name in problem.free)
        if unknown or has_capital or not is_about_them or claim.find(LawOp.EVENT) or not problem.free <= inside:
            raise Unread

    def _require_independence(self, problem: LawProblem) -> None:
        """Of the variables that one operator needs, and that no statement ties together."""
        for operator in problem.claim.operators:
            laws = {name: problem.laws[name] for name in problem.needed_by(operator)}
            parents = {
                name: make(LawOp.GIVEN, *law.arguments, *law.edges).symbols & laws.keys() for name, law in laws.items()
            }
            is_one_vector = len({law.chain for law in laws.values()}) == 1 and all(
                each.is_joint for each in laws.values()
            )
            if is_one_vector or any(
                len(each | {name}) == len(laws) and len(laws) < 3 for name, each in parents.items()
            ):
                continue
            if any(parents.values()) or (place := self.setting.independence(set(laws))) is None:
                raise Unread
            self.uses.append(self.setting.fact(f"{' and '.join(map(plain, laws))} are independent", place))

    def _stated(self, name: str, law: StatedLaw) -> str:
        if law.chain.links and (law.formula or law.chain.links[0].relation == "~"):
            return self.setting.quoted(law.chain.span)
        return f"{'the law' if name == UNNAMED else plain(name)} is {law.readings[0][0].name}"

    def _limits(self, laws: Mapping[str, StatedLaw]) -> Iterator[LawTerm]:
        """Such as `t < \\lambda`: those of the claim's sentence, and those of the parameters where they are given."""
        own = self.setting.chains_in(self.setting.sentence)
        parameters = {name for law in laws.values() for each in law.arguments for name in each.symbols}
        places = [
            *(law.chain.span.start for law in laws.values()),
            *(each.span.start for each in self.uses if each.span),
        ]
        sentences = dict.fromkeys(map(self.setting.outline.prose.sentence, places))
        for chains in (own, *map(self.setting.chains_in, sentences)):
            for node in conditions_in(chains):
                with suppress(Unread):
                    limit = LawNotation(self.setting).event(node)
                    is_a_value = limit.name == "=" or limit.operators
                    if not is_a_value and (chains is own or limit.symbols <= parameters | set("abc")):
                        yield limit


def _is_restated(left: LawTerm, laws: Mapping[str, StatedLaw], is_a_law: bool) -> bool:
    """Whether the left side is what states a variable's law. Then the claim is the next example's."""
    if is_a_law:
        law = laws.get(left.args[0].args[0].name)
        return law is not None and law.given.symbols >= left.args[1].symbols
    parts = left.args[0].args if left.op is LawOp.PROBABILITY and left.args[0].op is LawOp.COMPARE else left.args
    law = laws.get(parts[0].name) if left.op in (LawOp.DENSITY, LawOp.PROBABILITY) and parts[1:] else None
    function = Function.DENSITY if left.op is LawOp.DENSITY else Function.CDF
    return (
        law is not None
        and law.formula is function
        and not law.edges
        and parts[1].op is LawOp.SYMBOL
        and left.args[-1] == ALWAYS
    )


def _unconditional(claim: LawTerm, name: str, given: LawTerm, laws: Mapping[str, StatedLaw]) -> LawTerm:
    """A law that is conditional on something with no law answers only what is conditional on the same."""
    if given == ALWAYS or name == CLAIMED:
        return claim
    if given.symbols & laws.keys():
        subjects = [each.args[0] if each.name == "=" else each for each in given.args]
        is_general = all(each.op is LawOp.SYMBOL for each in subjects) and not given.find(LawOp.NUMBER)
        if not is_general or not {each.name for each in subjects} <= laws.keys():
            raise Unread
        return claim

    def stripped(term: LawTerm) -> LawTerm | None:
        if term.op not in OPERATORS or name not in term.symbols:
            return None
        conditions = [symbol(each.name) if each.op is LawOp.EVENT else each for each in term.args[-1].args]
        if not set(given.args) <= set(conditions):
            raise Unread
        rest = make(LawOp.GIVEN, *(each for each in conditions if each not in given.args))
        return replace(term, args=(*(each.rewritten(stripped) for each in term.args[:-1]), rest))

    return claim.rewritten(stripped)


def _at_values(claim: LawTerm, laws: Mapping[str, StatedLaw]) -> LawTerm:
    """`E[Y | X] = 2X` says that `E[Y | X = x] = 2x`, for every `x`."""
    values: dict[LawTerm, LawTerm] = {}

    def pinned(term: LawTerm) -> LawTerm | None:
        if term.op not in OPERATORS:
            return None
        conditions = [symbol(each.name) if each.op is LawOp.EVENT else each for each in term.args[-1].args]
        for each in conditions:
            if each.op is LawOp.SYMBOL and each.name in laws:
                values.setdefault(each, symbol(each.name.lower() + "'" * (each.name.lower() in taken)))
            elif each.op not in EVENTS and not each.symbols <= parameters:
                raise Unread
        given = [compared(each, "=", values[each]) if each in values else each for each in conditions]
        return replace(term, args=(*term.args[:-1], make(LawOp.GIVEN, *(each for each in given if each.op in EVENTS))))

    parameters = {name for law in laws.values() for each in law.arguments for name in each.symbols} - laws.keys()
    taken = claim.symbols | parameters
    claim = claim.rewritten(pinned)
    if CLAIMED in laws and isinstance(laws, dict):
        laws[CLAIMED] = replace(
            laws[CLAIMED], arguments=tuple(each.substituted(values) for each in laws[CLAIMED].arguments)
        )
    return claim.rewritten(lambda term: term if term.op in OPERATORS else values.get(term))
