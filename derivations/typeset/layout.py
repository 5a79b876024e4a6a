"""Premises and steps as sentences and displays, in one language."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from derivations.latex import to_latex
from derivations.laws import Law
from derivations.statements import (
    Claim,
    Covers,
    Density,
    Drawn,
    FiniteLaw,
    Follows,
    RandomVariable,
    Text,
    WrittenRelation,
)
from derivations.tree import INFINITY, ZERO, Apply, Derivative, Domain, Expr, Num, Op, Symbol, apply, lift, walk
from derivations.typeset import phrases
from derivations.typeset.assumptions import AssumptionWriter, StatedAssumption, sentences
from derivations.typeset.blocks import Block, Boxed, Gathered, Sentences
from derivations.typeset.citations import EquationNumbers
from derivations.typeset.rows import FORMULA_ROOM, Aligned, Unbroken, align, fill, unbroken
from derivations.typeset.width import formula_width
from derivations.writing.records import (
    DefinedName,
    Distinct,
    Item,
    NullHypothesis,
    Paragraph,
    PosedFormula,
    Step,
    StepLink,
    StepStatus,
    Supposition,
    WrittenModel,
    conclusions,
    expressions,
)

_BESIDE = r", \qquad "
_PREMISES = (WrittenModel, RandomVariable, Supposition, Distinct, NullHypothesis)


def premise_claims(item: Item) -> list[Claim | Drawn]:
    """The formulas that state a premise; none for a step or a paragraph."""
    match item:
        case DefinedName(name, value) | NullHypothesis(name, value):
            return [WrittenRelation(name, "=", value)]
        case Supposition(steps=steps):
            return [step.shown for step in steps]
        case Distinct(_, first, second):
            return [WrittenRelation(first, "!=", second)]
        case WrittenModel(response, mean, error, variance, normal):
            moments = [
                WrittenRelation(apply(Op.MEAN, error), "=", ZERO),
                WrittenRelation(apply(Op.COV, error, error), "=", variance),
            ]
            law = [Follows(error, Law("normal", (ZERO, variance)))]
            return [WrittenRelation(response, "=", mean + error), *(law if normal else moments)]
        case RandomVariable(variable, _, family, arguments):
            return [*([Drawn(variable, family, arguments)] if family else []), *_probabilities(item)]
    return []


def result_claim(result: Item, items: Sequence[Item]) -> Claim | Drawn:
    """For a step, its whole chain as one relation."""
    if isinstance(result, Step):
        return conclusions(items[: items.index(result) + 1])[result].shown
    return result.formula if isinstance(result, PosedFormula) else premise_claims(result)[0]


def _probabilities(distribution: RandomVariable) -> list[WrittenRelation]:
    name = to_latex(distribution.variable)

    def chance_of(value: Expr) -> Symbol:
        return Symbol(f"P({name} = {to_latex(value)})")

    match distribution.law:
        case FiniteLaw(values, chances):
            return [
                WrittenRelation(chance_of(value), "=", chance) for value, chance in zip(values, chances, strict=True)
            ]
        case Density(point, formula, is_discrete=is_discrete):
            head = chance_of(point) if is_discrete else Symbol(f"f_{{{name}}}({to_latex(point)})")
            return [WrittenRelation(distribution.function or head, "=", formula)]


def _range_of(density: Density) -> str:
    point, lower, upper = map(to_latex, (density.point, density.lower, density.upper))
    if not density.is_discrete:
        return f"{lower} < {point} < {upper}"
    second = lift(density.lower.value + 1) if isinstance(density.lower, Num) else density.lower + 1
    rest = "" if second is density.upper else r", \dots" + ("" if density.upper is INFINITY else f", {upper}")
    return f"{point} = {lower}, {to_latex(second)}{rest}"


@dataclass(frozen=True)
class SectionLayout:
    standings: Mapping[Step, StepStatus]
    assumptions: AssumptionWriter
    citations: EquationNumbers
    part: int

    def say(self, text: Text) -> str:
        return text.in_language(self.assumptions.language)

    def blocks(
        self, opening: Sequence[StatedAssumption], items: Sequence[Item], results: Collection[Item]
    ) -> Iterator[Block]:
        """A result is boxed before any later premise, so that it stands under those that it needs and no others."""
        if said := sentences(opening, self.assumptions.language):
            yield Sentences(" ".join(said))
        before: type | None = None
        reached: list[Item] = []
        for kind, run in groupby(items, type):
            group = list(run)
            if kind in _PREMISES:
                yield from self._results(reached, items)
                reached = []
            if kind is DefinedName:
                if not (before is Paragraph and self._leads_in(items[items.index(group[0]) - 1])):
                    yield Sentences(self.say(phrases.DEFINE))
                yield from self._statements([(claim, item) for item in group for claim in premise_claims(item)])
            elif steps := [step for step in group if isinstance(step, Step)]:
                if before in (DefinedName, WrittenModel, RandomVariable, Supposition, Distinct):
                    yield Sentences(self.say(phrases.THEN))
                yield from self._chains(steps)
            elif posed := [item for item in group if isinstance(item, PosedFormula)]:
                unboxed = [item for item in posed if not (item in results and self._has_results)]
                yield from self._statements([(item.formula, item) for item in unboxed])
            else:
                yield from (block for item in group for block in self._premise(item))
            reached += [item for item in group if item in results]
            before = kind
        yield from self._results(reached, items)
        if any(isinstance(item, Step) and isinstance(item.shown, Covers) for item in items):
            yield Sentences(self.say(phrases.LEVEL))

    def _leads_in(self, paragraph: Item) -> bool:
        """Words that end in no stop run on into the formula."""
        return isinstance(paragraph, Paragraph) and self.say(paragraph.text)[-1:].isalpha()

    def polygammas(self, items: Sequence[Item]) -> Iterator[Block]:
        """The definitions of those that the items use."""
        nodes = walk(expr for item in items for expr in expressions(item))
        orders = {node.args[0] for node in nodes if isinstance(node, Apply) and node.op is Op.POLYGAMMA}
        z, definitions = Symbol("z", Domain.POSITIVE), []
        slope = apply(Op.LOG, apply(Op.GAMMA, z))
        for order in map(lift, range(max((int(o.value) + 1 for o in orders if isinstance(o, Num)), default=0))):
            definitions.append(WrittenRelation(function := apply(Op.POLYGAMMA, order, z), "=", Derivative(slope, z, z)))
            slope = function
        if definitions:
            yield Sentences(self.say(phrases.POLYGAMMA))
            yield from self._statements([(definition, None) for definition in definitions])

    @property
    def _has_results(self) -> bool:
        """Nothing is boxed in a derivation that has a step which is not proved."""
        return StepStatus.OPEN not in self.standings.values()

    def _results(self, reached: Sequence[Item], items: Sequence[Item]) -> Iterator[Block]:
        if not (reached and self._has_results):
            return
        chains = [chain for item in reached for chain in align([self._unbroken(result_claim(item, items))]).chains]
        nulls = [item for item in items[: items.index(reached[0])] if isinstance(item, NullHypothesis)]
        under = (self.say(phrases.UNDER_NULL).format(self._unbroken(premise_claims(null)[0])) for null in nulls)
        is_unsolved = any(
            isinstance(item, PosedFormula) and isinstance(item.formula, WrittenRelation) for item in reached
        )
        yield Sentences(" ".join([*under, *[self.say(phrases.TO_SOLVE)] * is_unsolved]), label=self.say(phrases.RESULT))
        together = Aligned(tuple(chains))
        yield from map(
            Boxed,
            [together]
            if together.fits and len(together.rows) == len(chains)
            else (Aligned((chain,)) for chain in chains),
        )

    def _premise(self, item: Item) -> Iterator[Block]:
        claims = premise_claims(item)
        match item:
            case Paragraph(text):
                yield Sentences(self.say(text))
            case NullHypothesis():
                yield Sentences(self.say(phrases.UNDER_NULL).format(self._unbroken(claims[0])))
            case Supposition(text, steps):
                yield Sentences(self.say(text))
                is_met = all(self.standings[step] is StepStatus.PROVED for step in steps)
                yield from self._statements([(step.shown, step) for step in steps]) if is_met else self._chains(steps)
                yield from map(Sentences, self.assumptions.after(item))
            case Distinct(text):
                yield Sentences(f"{self.say(text)} ${self._unbroken(claims[0])}$.")
            case WrittenModel(response, text=text):
                opening = self.say(phrases.INDEPENDENT_MODEL if response.indices else phrases.MODEL)
                yield Sentences((f"{self.say(text)} " if text else "") + opening.format(self._members(response)))
                yield from self._statements([(claim, item) for claim in claims])
            case RandomVariable():
                yield from self._distribution(item)

    def _members(self, variable: Symbol) -> str:
        indices = (at for at in variable.indices if isinstance(at, Symbol))
        return self.say(phrases.AND).join(rf"${to_latex(at)} = 1, \dots, {to_latex(at.limit)}$" for at in indices)

    def _distribution(self, item: RandomVariable) -> Iterator[Block]:
        variable, law = item.variable, item.law
        subject = self.say(phrases.SAMPLE if variable.indices else phrases.VARIABLE)
        subject = subject.format(to_latex(variable), self._members(variable))
        is_discrete, number = isinstance(law, FiniteLaw) or law.is_discrete, self._number(item)
        formulas = [str(self._unbroken(claim)) for claim in _probabilities(item)]
        formulas += [_range_of(law)] if isinstance(law, Density) else []
        if item.family:
            yield Sentences(subject + self.say(phrases.WITH_LAW))
            yield Gathered((f"{self._unbroken(premise_claims(item)[0])},",))
            yield Sentences(self.say(phrases.OF_DENSITY[is_discrete]))
        else:
            yield Sentences(subject + self.say(phrases.WITH_DENSITY[is_discrete]))
        yield _side_by_side(formulas, ".", number)
        if item.text:
            yield Sentences(self.say(item.text))

    def _unbroken(self, claim: Claim | Drawn) -> Unbroken:
        return unbroken(claim, phrases.NOTATION[self.assumptions.language])

    def _number(self, item: Item | None) -> int | None:
        return None if item is None else self.citations.numbers.get((self.part, item))

    def _statements(self, stated: Sequence[tuple[Claim | Drawn, Item | None]]) -> Iterator[Block]:
        """Side by side, as many to a line as fit. What has a number has a display of its own."""
        rows = [replace(self._unbroken(claim), number=self._number(item)) for claim, item in stated]
        runs = [list(run) for _, run in groupby(rows, lambda row: (row.number, _fits(row)))]
        for run in runs:
            if _fits(run[0]):
                yield _side_by_side(list(map(str, run)), "." if run is runs[-1] else ",", run[0].number)
            else:
                yield from (align([row]) for row in run)

    def _chains(self, steps: Sequence[Step]) -> Iterator[Aligned]:
        chains: list[list[Unbroken]] = []
        for step in steps:
            numbers = ", ".join(map(str, self.citations.by(self.part, step)))
            cited = self.say(phrases.CITES).format(numbers) if numbers else ""
            reason = self.say(step.reason) + cited + self.say(phrases.MARKS[self.standings[step]])
            row = replace(self._unbroken(step.shown), reason=reason, number=self._number(step))
            if step.link is StepLink.OPENS:
                chains.append([row])
            else:
                follows = step.link is StepLink.FOLLOWS
                chains[-1].append(replace(row, left=[r"\implies " + row.left[0], *row.left[1:]] if follows else []))
        return map(align, chains)


def _fits(row: Unbroken) -> bool:
    return formula_width(str(row)) < FORMULA_ROOM


def _side_by_side(formulas: Sequence[str], stop: str, number: int | None) -> Gathered:
    lines = fill(formulas, _BESIDE, FORMULA_ROOM)
    return Gathered((*(line + "," for line in lines[:-1]), lines[-1] + stop), number)
