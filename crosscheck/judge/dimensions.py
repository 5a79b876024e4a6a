"""Dimensions that the text states, in words or under a brace, held against what they are said of."""

from __future__ import annotations

import re
from collections.abc import Iterator

from crosscheck.claims import Claim, Evidence, Rule, Verdict
from crosscheck.judge.case import Case
from crosscheck.judge.goals import STATED_SHAPE, Conforms, HasShape
from crosscheck.judge.search import Trial
from crosscheck.judge.slips import Kind
from crosscheck.judge.verdicts import reading_of
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, Scripted, Unreadable, names, spelling
from crosscheck.notation.glossary import cue, says
from crosscheck.notation.mentions import written_shape
from crosscheck.notation.reading import is_unknown_size
from crosscheck.notation.setting import setting_of
from crosscheck.source import Span
from derivations.shapes import ShapeError, describe_shape, same_shape, same_size, total_size
from derivations.tree import ONE, SCALAR, Expr, Num, Shape, walk

_SENTENCE = 120  # characters


def labelled_shapes(case: Case) -> Iterator[Claim]:
    for label in case.chain.labels:
        span = label.body.span.to(label.note.span)
        if written_shape(label.note) and (claim := _shape_claim(case, label.body, label.note, span)):
            yield claim
    for link in case.chain.links:
        space = link.right
        is_space = link.relation == "∈" and isinstance(space, Scripted) and written_shape(space.script)
        is_declaration = case.scope.survey.mention(link.left)
        if is_space and not is_declaration and (claim := _shape_claim(case, link.left, space.children[1], space.span)):
            yield claim


def lone_formula_claim(case: Case, previous: Chain | None) -> Claim | None:
    """A formula with no relation is a shape that is said of its neighbour, or an expression that must conform."""
    (side,) = case.chain.sides
    if not written_shape(side):
        return _misshapen_expression(case, side)
    if claim := _orientation_claim(case, side):
        return claim
    described = _described(case, previous)
    if described is None:
        return None
    about = Case(case.context, described)
    span = Span(min(side.span.start, described.span.start), max(side.span.end, described.span.end))
    return _shape_claim(about, described.sides[-1], side, span)


def _described(case: Case, previous: Chain | None) -> Chain | None:
    """The formula of "$A$ is an $n \\times p$ matrix", or of "the $n \\times p$ matrix $A$"."""
    prose, own, following = case.scope.document.prose, case.chain.formula.span, case.context.next_chain
    is_whole = all(each is None or each.formula != case.chain.formula for each in (previous, following))
    if previous and is_whole and _is_subject(previous):
        between, start = prose[previous.formula.span.end : own.start], previous.formula.span.start
        is_part = cue("part_of").search(" ".join(prose[max(start - 40, 0) : start].split()[-1:]))
        if cue("has_shape").fullmatch(" ".join(re.findall(r"\w+", between))) and not is_part and "." not in between:
            return previous if case.scope.opens_formula(previous) else None
    if following and is_whole and _is_subject(following) and not following.formula.display:
        words = prose[own.end : following.formula.span.start].split()
        is_noun = 0 < len(words) < 3 and (says("matrix", words[-1]) or says("vector", words[-1]))
        if is_noun and words[-1].isalpha() and not words[-1].endswith("s"):
            return following
    return None


def _is_subject(chain: Chain) -> bool:
    return all(link.relation in ("=", ":=") for link in chain.links) and not isinstance(chain.sides[-1], Unreadable)


def _shape_claim(case: Case, subject: Node, note: Node, span: Span) -> Claim | None:
    if case.mood.is_denied or not any(names(subject)):
        return None
    trial = case.trial(HasShape((subject, note)))
    error, reading = trial.best.error, trial.best.reading
    if not trial.fails or not isinstance(error, ShapeError) or error.action != STATED_SHAPE:
        return None
    actual, stated = error.shapes
    # A capital that we take for a vector may be that of a multivariate model, or a group's own block.
    lone = case.scope.survey.mention(subject)
    if lone and lone.key.is_capital and ONE in actual and (lone.slots or ONE not in stated):
        return None
    is_a_part = bool(reading.doubts) or any(each.slots for each in case.scope.survey.mentions(subject))
    is_pinned = reading.doubts.keys() <= reading.shaped and (actual != SCALAR or not is_a_part)
    if not is_pinned or not _plainly_differs(actual, stated, _is_declared_nearby(case, trial), _design_shape(trial)):
        return None
    values = (("its shape", describe_shape(actual)), ("the stated shape", describe_shape(stated)))
    message = f"the stated shape is wrong: this is {describe_shape(actual)}, not {describe_shape(stated)}"
    evidence = Evidence(values=values, reading=reading_of(trial.best))
    return Claim(span, Verdict.REFUTED, Rule.SHAPE, message, evidence, fault=note.span)


def _is_declared_nearby(case: Case, trial: Trial) -> bool:
    declared = setting_of(trial.best.reading).declared_shape
    return (
        declared is not None
        and not trial.best.reading.is_count_open
        and case.scope.section(declared[1].span.start) == case.scope.section(case.scope.place)
    )


def _plainly_differs(actual: Shape, stated: Shape, counts_are_known: bool, model_sizes: Shape | None) -> bool:
    """Two letters may name one size, so a mere change of letter shows nothing."""
    if same_shape(actual, stated[::-1]):
        return True
    for own, said in zip(actual, stated, strict=True):
        if same_size(own, said) or any(map(is_unknown_size, walk([own]))):
            continue
        is_another_axis = any(same_size(said, each) for each in actual) or any(same_size(own, each) for each in stated)
        is_one_against_many = 1 in (_number(own), _number(said)) or None not in (_number(own), _number(said))
        is_off_by_a_constant = isinstance(total_size([own, -said]), Num) and counts_are_known
        is_sample_against_count = model_sizes is not None and {own, said} == set(model_sizes)
        if is_another_axis or is_one_against_many or is_off_by_a_constant or is_sample_against_count:
            return True
    return False


def _design_shape(trial: Trial) -> Shape | None:
    setting = setting_of(trial.best.reading)
    is_known = setting.model.is_general and (setting.model.stated or setting.declared_shape)
    return (setting.n, setting.columns) if is_known else None


def _number(size: Expr) -> int | None:
    return int(size.value) if isinstance(size, Num) else None


def _orientation_claim(case: Case, side: Node) -> Claim | None:
    """An "n × 1 row vector" contradicts itself."""
    sizes = [spelling(size) for size in written_shape(side) or ()]
    is_row = sizes[0] == "1"
    words = case.scope.document.prose[side.span.end : side.span.end + 24].lstrip(" *_\n")
    if sizes.count("1") != 1 or not cue("column" if is_row else "row").match(words):
        return None
    message = f"a vector of this shape is a {'row' if is_row else 'column'}, and the words say otherwise"
    return Claim(side.span, Verdict.REFUTED, Rule.SHAPE, message)


def _misshapen_expression(case: Case, side: Node) -> Claim | None:
    """Unless the sentence is about its not conforming."""
    if len(case.scope.mentions_in(case.chain)) < 2 or not case.scope.survey.has_matrices(case.chain):
        return None
    if case.scope.said("negates", side.span.start - _SENTENCE, side.span.end + _SENTENCE):
        return None
    trial = case.trial(Conforms((side,)))
    if not trial.is_certain:
        return None
    return case.verdicts.refuted(trial, side.span, case.repairs(trial, [0], [Kind.TRANSPOSE]))
