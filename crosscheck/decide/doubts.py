"""What suggests that a failure is our misreading, each as a clause that can follow "but"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from crosscheck.bind.statements import is_error, moment_stated
from crosscheck.decide.ambiguities import other_meanings
from crosscheck.decide.calculus import may_be_rounded
from crosscheck.decide.case import Case
from crosscheck.decide.goals import Relation
from crosscheck.decide.phrases import in_words
from crosscheck.decide.search import Attempt, Trial
from crosscheck.elaborate.forms import free_indices
from crosscheck.elaborate.reading import Standing
from crosscheck.latex.chains import Link
from crosscheck.latex.integrals import approach_of
from crosscheck.latex.syntax import (
    BigOperator,
    Name,
    Node,
    Product,
    Scripted,
    factors,
    is_mark,
    names,
    nodes,
    spelling,
)
from crosscheck.outline import Cue, Kind
from derivations.evaluate import Status
from derivations.shapes import is_scalar
from derivations.tree import HALF, Pow, walk

_CONSTANT = re.compile(r"\+[CcK]\)*$")
_IN_LAW = re.compile(r"(\\[a-z]++|[\W_])*+(d|D|L|law|loi|dist\w*)\W*")  # over an `=`


def doubts_in_words(case: Case, sides: Sequence[Node]) -> Iterator[str]:
    """Those that hold under any reading."""
    if case.statement.says(Cue.LOOSELY) and not approach_of(sides[0]):  # a limit is the exact form of such words
        yield "the sentence means it only roughly"
    if Cue.RESTRICTS.is_in(case.statement.after):
        yield "the sentence goes on to say when it holds"
    if [link.relation for link in case.chain.links] == ["=", "!="]:
        yield "the chain goes on to say that this is not the usual value"
    if _relates_indices(case):
        yield "the sentence says how its indices are related"
    if _singles_out_an_index(case):
        yield "the sentence is about one value of the index"
    if any(is_mark(node, "...") for side in sides for node in nodes(side)) and case.env.outline.asides(case.chain):
        yield "what is noted at a brace may also hold of the terms that the dots stand for"
    links = (link for each in case.env.outline.in_sentence_of(case.chain) for link in each.links)
    if any(link.relation == "=" and _IN_LAW.fullmatch(link.note) for link in links):
        yield "the sentence equates laws, and not values"
    if any(link.sign.of(case.env.document.text) == "\\doteq" for link in case.near.links):
        yield "a dot over `=` may mark an approximation"
    if all(_CONSTANT.search(spelling(side)) for side in sides) and "\\int_{}" in spelling(case.chain.sides[0]):
        yield "a constant of integration may change from row to row"
    if _may_be_complex(case.near.sides):
        yield "a letter may be the imaginary unit"
    if any(len(parts) == 2 and spelling(parts[0]) == "d" for parts in map(factors, sides)):
        yield "`d` may be a differential, and no factor"
    yield from other_meanings(sides, case.env.survey)


def doubts_about(case: Case, trial: Trial, link: Link | None, *, is_sandwiched: bool) -> Iterator[str]:
    yield from doubts_in_words(case, trial.best.goal.sides)
    if link and link.loose and not is_sandwiched:
        yield "the layout does not show that the two sides belong together"
    yield from _unwritten_index(trial.best)
    if may_be_rounded(trial.best, case.tester.sampler):
        yield "its numbers may be rounded"
    if link and isinstance(link.left, Scripted) and is_mark(link.left.script, "'") and isinstance(link.left.base, Name):
        yield "the prime may name another quantity"
    moment = moment_stated(link, case.env) if link else None
    if moment and is_error(moment[1], case.env) and not case.env.spreads_of(moment[1].key):
        yield f"the text has not given the {moment[0]} of the errors"
    reading = trial.best.reading
    recalled = [each for each in reading.uses if each.is_meaning and case.passage.is_earlier(each)]
    if recalled[1:] and (reading.arbitrary or reading.opaque):
        yield "it rests on several definitions of earlier passages, whose letters may have been used again"
    if _predicts_before_fitting(case, trial.best):
        yield "nothing has been estimated yet, so the prediction may be that of any coefficients"
    if trial.is_vacuous:
        yield "both sides are zero under what the text assumes"
    if (choice := _other_reading(case, trial.best)) is not None:
        yield f"it holds if {choice}"
    if case.env.said_nearby(Cue.JACOBIAN) and _differs_only_in_sign(case, trial.best):
        yield "a Jacobian is often written for its absolute value"
    if _differs_only_in_the_sign_of_a_root(case, trial.best):
        yield "it may be understood that what stands under a root is positive"


def _relates_indices(case: Case) -> bool:
    """As in "when $i = j$". Two index letters are otherwise free of each other."""
    outline, is_index = case.env.outline, case.env.survey.is_index
    others = outline.in_sentence_of(case.chain)
    pairs = ((link.left, link.right) for chain in others for link in chain.links if link.relation == "=")
    return any(all(isinstance(side, Name) and is_index(side) for side in pair) for pair in pairs)


def _singles_out_an_index(case: Case) -> bool:
    """As in "if $x_i = \\bar x$, then", which is not supposed of every `i`."""
    outline, survey = case.env.outline, case.env.survey
    for chain in outline.in_sentence_of(case.chain):
        if chain is case.chain or [link.relation for link in chain.links] != ["="]:
            continue
        own, value = survey.mention(chain.sides[0]), chain.sides[1]
        is_indexed = own is not None and any(map(survey.is_index, own.slots))
        is_one_value = not any(each.slots for each in survey.mentions(value))
        if is_indexed and is_one_value and outline.statement(chain).kind is Kind.ASSUMES:
            return True
    return False


def _may_be_complex(sides: Sequence[Node]) -> bool:
    """Whether `i` or `j` is a factor, and is nowhere an index."""
    inside = [node for side in sides for node in nodes(side)]
    scripts = [node.sub for node in inside if isinstance(node, Name)]
    scripts += [node.lower for node in inside if isinstance(node, BigOperator)]
    indices = {name.base for script in scripts if script for name in names(script)}
    multiplied = {spelling(item) for node in inside if isinstance(node, Product) for item in node.items}
    return not (multiplied - indices).isdisjoint(("i", "j", "\\iota", "\\imath"))


def _predicts_before_fitting(case: Case, attempt: Attempt) -> bool:
    """As in the objective `\\|y - \\hat y\\|^2 = \\|y - X\\beta\\|^2`."""
    if (model := attempt.reading.model) is None:
        return False
    keys = {each.key for each in case.env.mentions_in(case.chain)}
    is_mixed = model.response.key._replace(accents=("hat",)) in keys and not keys.isdisjoint(model.coefficient_keys)
    return is_mixed and (keys | case.env.seen).isdisjoint(
        key._replace(accents=("hat",)) for key in model.coefficient_keys
    )


def _unwritten_index(attempt: Attempt) -> Iterator[str]:
    """The `Y` of `sd(Y)` is the whole sample as often as one observation of it."""
    if attempt.status is Status.DIFFER and isinstance(attempt.goal, Relation):
        for side, own, other in zip(attempt.goal.sides, attempt.values, attempt.values[1::-1], strict=False):
            has_index = any(mention.slots for mention in attempt.reading.survey.mentions(side))
            if free_indices(own) and not free_indices(other) and not has_index:
                yield "a symbol with no index is taken for one observation, which the text does not say"


def _other_reading(case: Case, attempt: Attempt) -> str | None:
    """A less likely reading, which shows nothing to be right, but under which the claim holds."""
    for topic, choice in attempt.reading.choices.items() if attempt.status is Status.DIFFER else ():
        for option in (each for each in choice.options if choice.standing(each) is Standing.FALLBACK):
            if option != choice.taken and case.tester.again(attempt, other={topic: option}).status is Status.AGREE:
                return in_words(topic, option)
    return None


def _differs_only_in_sign(case: Case, attempt: Attempt) -> bool:
    if not isinstance(attempt.goal, Relation) or attempt.status is not Status.DIFFER:
        return False
    return case.tester.sampler.compare(attempt.values[0], "=", -attempt.values[1]).status is Status.AGREE


def _differs_only_in_the_sign_of_a_root(case: Case, attempt: Attempt) -> bool:
    if not isinstance(attempt.goal, Relation) or not attempt.reading.arbitrary or attempt.status is not Status.DIFFER:
        return False
    left, right = attempt.values[:2]
    has_root = any(isinstance(node, Pow) and node.exponent is HALF for node in walk([left, right]))
    if not has_root or not is_scalar(left) or not is_scalar(right):
        return False
    compare = case.tester.sampler.compare
    return compare(left**2, "=", right**2).status is Status.AGREE and compare(left, "=", -right).status is Status.DIFFER


def unknowns_in(attempt: Attempt) -> Iterator[str]:
    yield from _unwritten_index(attempt)
    yield from attempt.reading.doubts
    yield from (f"the text does not say what {name} is" for name in strangers_in(attempt))


def strangers_in(attempt: Attempt) -> list[str]:
    """The arbitrary symbols that stand on one side only. No definition of the others would be of help."""
    sides = [{symbol.name for symbol in value.symbols} for value in attempt.values[:2]]
    return [name for name in attempt.reading.arbitrary if not sides or not all(name in side for side in sides)]
