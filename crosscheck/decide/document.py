"""Checks a document from its first formula to its last."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby

from crosscheck.bind.bindings import Definition, head_of
from crosscheck.bind.directives import apply_directive, apply_premises, apply_settings
from crosscheck.bind.environment import Environment, TooMuchWork
from crosscheck.bind.statements import look_ahead, state_moment_in_words, state_sample
from crosscheck.bind.words import words_of
from crosscheck.core.claims import Claim, Rule
from crosscheck.core.faults import own_fault
from crosscheck.core.interpreter import with_room_to_recurse
from crosscheck.core.outcomes import Agrees, Check, Given, Inherits, Untested
from crosscheck.core.source import Span
from crosscheck.decide.case import Case, Equation
from crosscheck.decide.copies import with_copies
from crosscheck.decide.declared import citing_the_user, with_declarations
from crosscheck.decide.gate import decide, is_fault
from crosscheck.decide.glosses import with_glosses
from crosscheck.decide.links import LinkChecks
from crosscheck.decide.passage import Passage
from crosscheck.decide.search import Tester
from crosscheck.decide.steps import TOO_MUCH_WORK, Steps, bind_untested
from crosscheck.decide.surroundings import with_surroundings
from crosscheck.decide.tables import cell_check, sources_of_rows
from crosscheck.decide.turns import with_turns
from crosscheck.decide.wording import Wording
from crosscheck.elaborate.meanings import standard_role
from crosscheck.elaborate.reading import Frame
from crosscheck.elaborate.symbols import topic_of
from crosscheck.form import form_checks
from crosscheck.latex.chains import Chain, read_chains
from crosscheck.outline import Cue, Kind, Outline
from crosscheck.printed import PrintedNumbers
from crosscheck.probability import with_probability
from crosscheck.probability.inference import with_inference
from crosscheck.probability.processes import with_processes
from crosscheck.probability.standard import with_standard
from crosscheck.read.document import Document
from crosscheck.settings import Settings
from crosscheck.shapes import PassageShapes

_LONGEST_ROW = 2000  # characters
_MAY_BE_ASKED = ("it may be the condition of a test, which need not be met",)


def claims_of(document: Document, settings: Settings) -> list[Claim]:
    """A claim for every relation in the document and for every printed number that can be checked, in order."""
    return claims_from(checks_of(*parsed(document, settings), settings), document)


@with_room_to_recurse
def parsed(document: Document, settings: Settings) -> tuple[Environment, Sequence[Chain]]:
    """Its chains, and an environment in which nothing is bound yet."""
    words = words_of(document, (*settings.notation, *settings.premises))
    chains = read_chains(document, words)
    return Environment(document, chains, words), chains


@with_room_to_recurse
def checks_of(
    env: Environment,
    chains: Sequence[Chain],
    settings: Settings,
    only: Set[Chain] | None = None,
    observe: Callable[[Frame], None] | None = None,
) -> list[Check]:
    """What the gate is given, in order. `only` names the chains to test: the others before them are just bound."""
    document, walk = env.document, _Walk(env, chains, settings, observe)
    last = len(document.text) if only is None else max((chain.span.start for chain in only), default=-1)
    last = env.outline.passage(last).end  # its printed numbers may rest on any of its formulas
    checks: list[Check] = []
    for span, group in groupby(chains, lambda chain: walk.env.outline.passage(chain.span.start)):
        passage, found = Passage(walk.tester, span), list[Check]()
        for chain in group:
            if only is None or chain in only:
                found += walk.checks_of(chain, passage)
            elif span.start < last:
                walk.bind(chain, passage)
        checks += passage.reviewed(found)
    outline = with_declarations(env, chains)
    checks = with_probability(checks, chains, outline)
    checks = with_inference(checks, chains, outline)
    checks = with_processes(checks, chains, outline)
    checks = with_standard(checks, chains, outline)
    checks = with_turns(with_glosses(checks, chains, outline), outline)
    checks = citing_the_user(checks, env)
    checks += (_unless_quoted(check, walk.env.outline) for check in walk.numbers.claims())
    of_form = [check for check in form_checks(document, chains) if not _is_quoted(check, walk.env.outline)]
    checks = with_surroundings(sorted(checks, key=lambda check: check.span), outline)
    checks = with_copies(checks, chains, document)
    return sorted(_one_for_each_row(checks, of_form, document), key=lambda check: check.span)


class _Walk:
    def __init__(
        self, env: Environment, chains: Sequence[Chain], settings: Settings, observe: Callable[[Frame], None] | None
    ) -> None:
        self._observe = observe  # is shown what is in scope after each chain
        look_ahead(env, chains)
        apply_settings(settings.notation, env)
        apply_premises(settings.premises, env)
        self.env, self.tester, self.shapes = env, Tester(env), PassageShapes(env)
        self.wording, self.numbers = Wording(self.tester), PrintedNumbers(env.document, settings.data)
        self._directives = list(reversed(env.document.directives))
        self._rows = sources_of_rows(env.outline)
        self._previous: Chain | None = None
        self._equation: Equation | None = None

    def checks_of(self, chain: Chain, passage: Passage) -> list[Check]:
        self._arrive(chain)
        try:
            single = LinkChecks(Case(self.tester, passage, chain, self._equation), self.wording, self.shapes)
            return self._links(single) if chain.links else self._lone_formula(single)
        except TooMuchWork:
            return [Check(chain.span, Rule.ALGEBRA, Untested(TOO_MUCH_WORK))]
        except Exception as error:
            message = "it is nested too deeply" if isinstance(error, RecursionError) else f"it {own_fault(error)}"
            return [Check(link.right.span, Rule.UNREADABLE, Untested(message)) for link in chain.links]
        finally:
            self._leave(chain)

    def bind(self, chain: Chain, passage: Passage) -> None:
        """Puts in scope what the chain gives, and tests nothing."""
        self._arrive(chain)
        case = Case(self.tester, passage, chain, None)
        with suppress(TooMuchWork, RecursionError):
            if case.statement.kind not in (Kind.ASKS, Kind.DENIES):
                self._of_numbers(case)
                self._state_in_words(chain)
                _define_labels(case)
                bind_untested(case)
        if chain.links:
            self.tester.equations.note(chain, None)
        self._leave(chain)

    def _arrive(self, chain: Chain) -> None:
        self.env.move_to(chain.span.start)
        while self._directives and self._directives[-1].span.start < self.env.place:
            apply_directive(self._directives.pop(), self.env)

    def _leave(self, chain: Chain) -> None:
        if self._observe:
            self._observe(self.tester.reading(chain).top)
        self._previous = chain
        self.tester.release()
        self.env.seen.update(mention.key for mention in self.env.mentions_in(chain) if chain.links)

    def _state_in_words(self, chain: Chain) -> None:
        if self._previous and not chain.links:
            state_sample(self._previous, chain, self.env)
            state_moment_in_words(chain, self.env)

    def _of_numbers(self, case: Case) -> dict[int, Check]:
        if case.statement.kind in (Kind.ASKS, Kind.DENIES):
            return {}
        found = self.numbers.judge(case.chain, partial(standard_role, at=case.frame))
        doubts = ("the sentence is not about ordinary numbers",) * (
            bool(found) and case.statement.says(Cue.OTHER_NUMBERS)
        )
        is_a_test = case.statement.kind is Kind.ASSUMES or case.statement.says(Cue.SUPPOSING)
        of_link = {k: doubts + _MAY_BE_ASKED * (is_a_test and _is_an_order(case.chain, k)) for k in found}
        return {k: replace(check, doubts=check.doubts + of_link[k]) for k, check in found.items()}

    def _links(self, single: LinkChecks) -> list[Check]:
        case = single.case
        _define_labels(case)
        steps = Steps(case, single)
        checks = steps.walk(self._of_numbers(case))
        self._equation = case.as_equation(checks, steps.fault) or self._equation
        self.tester.equations.note(case.chain, steps.fault)
        return checks

    def _lone_formula(self, single: LinkChecks) -> list[Check]:
        case, chain = single.case, single.case.chain
        if case.statement.kind in (Kind.ASKS, Kind.DENIES):
            return []
        self._of_numbers(case)
        self._state_in_words(chain)
        source = next((source for row, source in self._rows.items() if row.contains(chain.span)), None)
        check = single.interval(chain.sides[0]) or (cell_check(single, source) if source else None)
        return [check] if check else []


def _is_an_order(chain: Chain, k: int) -> bool:
    return k < len(chain.links) and chain.links[k].relation[0] in "<>"


def _define_labels(case: Case) -> None:
    """A new letter at a brace names what the brace holds."""
    for label in case.chain.labels:
        head = head_of(label.note, case.env.survey)
        is_letter = head and head.arguments is None and (len(head.mention.key.base) == 1 or head.mention.key.is_greek)
        if head and is_letter and not head.mention.name.upright and not case.is_known(head):
            case.env.define(Definition(head, label.body, label.body.span.start), topic_of(head.mention))


def _unless_quoted(check: Check, outline: Outline) -> Check:
    if isinstance(check.outcome, Agrees) or not outline.is_asked(check.span.start):
        return check
    return Check(check.span, Rule.PREMISE, Given("it is part of an exercise, and may be wrong on purpose"))


def _is_quoted(check: Check, outline: Outline) -> bool:
    around = outline.chains_between(check.span.start - _LONGEST_ROW, check.span.start + 1)[-1:]
    return any(outline.statement(chain).kind is Kind.DENIES and chain.span.overlaps(check.span) for chain in around)


def _one_for_each_row(checks: Sequence[Check], of_form: Sequence[Check], document: Document) -> list[Check]:
    """A fault of form takes the place of what else is said of its row, unless that is a refutation too."""
    rows = sorted(checks, key=lambda check: check.span)
    replaced: set[int] = set()
    kept = []
    for fault in of_form:
        first, last = (
            bisect_left(rows, at, key=lambda row: row.span.start)
            for at in (fault.span.start - _LONGEST_ROW, fault.span.end)
        )
        around = [k for k in range(first, last) if rows[k].span.overlaps(fault.fault or fault.span)]
        if not any(is_fault(rows[k], document) for k in around):
            kept.append(fault)
            replaced.update(around[-1:])
    return [*(row for k, row in enumerate(rows) if k not in replaced), *kept]


def claims_from(checks: Sequence[Check], document: Document) -> list[Claim]:
    """One mistake gives one diagnostic, which lists the rows that only carry it on."""
    faults = {check.span for check in checks if is_fault(check, document)}
    heirs: dict[Span, list[Span]] = defaultdict(list)
    claims = []
    for check in checks:
        if isinstance(check.outcome, Inherits) and check.outcome.origin in faults:
            heirs[check.outcome.origin].append(check.span)
        elif isinstance(check.outcome, Inherits):
            check = replace(check, outcome=Untested("it follows from a row that could not be shown"))
        claims.append(decide(check, document))
    return [replace(claim, inherited_by=tuple(heirs[claim.span])) if claim.span in heirs else claim for claim in claims]
