"""A law as the text states it: its arguments, and the families and forms that it may be."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import permutations

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.outline.cues import FORMULA
from crosscheck.probability.described import letters_of
from crosscheck.probability.families import (
    DEVIATION,
    FAMILIES,
    MEAN,
    PRECISION,
    RATE,
    SCALE,
    VARIANCE,
    Family,
    Form,
    Role,
)
from crosscheck.probability.functions import Function
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import ALWAYS, LawOp, LawTerm, Unread, letter_of, number
from derivations.memo import entity

_GAP = 3  # characters between two sentences
_AMBIGUOUS = ("b", "be", "p")
COUNTED = {"0": "failures", "1": "trials"}  # by the first value of a geometric law
_RUN = re.compile(r"^(?:(\w) ?\\in ?)?\\\{ ?([01]) ?,.*(?:dots|\.\.\.) ?\\\}")  # the values of a count
_TRIALS = r"(?:trials|tosses|flips|rolls|throws|attempts)(?! before| preceding)"

Reading = tuple[Family, Form]
Argument = tuple[str, LawTerm]  # with the words for its role, if any


@entity
class StatedLaw:
    chain: Chain  # that states it
    arguments: tuple[LawTerm, ...]
    readings: tuple[Reading, ...]
    preferred: tuple[Reading, ...]  # those that the words around it leave
    is_settled: bool  # it can have no other reading
    given: LawTerm = ALWAYS  # what it is conditional on
    edges: tuple[LawTerm, ...] = ()  # the region of a joint density
    formula: Function | None = None  # that the text gives for it, in place of a name
    is_written: bool = True  # the text gives its arguments
    is_joint: bool = False  # its statement also says how it is tied to the other variables that it covers


def families(name: str) -> list[Family]:
    return [family for family in FAMILIES if re.fullmatch(family.spellings, letters_of(name))]


def law_from(chain: Chain, name: str, arguments: Sequence[Argument], setting: Setting) -> StatedLaw:
    is_named = any(role for role, _ in arguments)
    for order in permutations(arguments) if is_named and len(arguments) < 4 else [tuple(arguments)]:
        readings = [
            (family, form)
            for family in families(name)
            for form in family.forms
            if len(form.roles) == len(order) and all(map(_may_play, order, form.roles))
        ]
        if readings:
            break
    if [term for _, term in order] == [number(0), number(1)]:
        readings = [each for each in readings if not each[0].is_discrete] or readings
    # A lognormal's mean and variance are not its arguments.
    if not readings or (is_named and readings[0][0].name == "lognormal" and order[0][0] != "location"):
        raise Unread
    if readings[0][0].name == "normal" and any(each.lstrip("\\")[0].isupper() for each in order[-1][1].symbols):
        raise Unread  # a covariance matrix
    words = setting.sentence_at(chain).words.lower()
    readings = _pinned(readings, order, chain, setting)
    named = ([each for each in readings if _is_named(each[1], said)] for said in (words, _words_around(chain, setting)))
    preferred: list[Reading] = next(filter(None, named), [])
    usual = [each for each in readings if _is_usual(each, order[-1][1])]
    is_single = len(preferred) == 1
    terms = tuple(term for _, term in order)
    left = preferred if is_single else [each for each in preferred if each in usual] or usual or readings
    is_spelt_out = all(role for role, _ in arguments) and not readings[1:]
    is_settled = is_spelt_out or (all(family.is_settled for family, _ in readings) and name.lower() not in _AMBIGUOUS)
    return StatedLaw(chain, terms, tuple(readings), tuple(left), is_settled)


def _words_around(chain: Chain, setting: Setting) -> str:
    """From the sentence before its own to the one after."""
    prose, passage = setting.outline.prose, setting.outline.passage(chain.span.start)
    own = prose.sentence(chain.span.start)
    start, end = prose.sentence(max(own.start - _GAP, 0)).start, prose.sentence(own.end + _GAP).end
    return prose.between(max(start, passage.start), min(end, passage.end)).lower()


def _is_usual(reading: Reading, last: LawTerm) -> bool:
    family, form = reading
    is_a_rate = letter_of(last.name) == "\\lambda" and family.name in ("exponential", "gamma")
    return (
        not form.is_rare and (DEVIATION not in form.roles or _is_a_root(last)) and (not is_a_rate or RATE in form.roles)
    )


def _pinned(readings: list[Reading], arguments: Sequence[Argument], chain: Chain, setting: Setting) -> list[Reading]:
    """Those that its sentence leaves, as by "with rate $\\lambda$" or "the second parameter is the variance"."""
    sentence = setting.sentence_at(chain)
    for role in (RATE, SCALE, PRECISION, VARIANCE, DEVIATION, MEAN):
        noun = rf"(?:{role.name}|{role.words or role.name})"
        named = [
            LawNotation(setting).sides(each.sides[0])[0]
            for found in re.finditer(rf"\b{noun}(?: parameter)? {FORMULA}", sentence.words)
            for each in sentence.chains_at(found.end() - 1)
            if isinstance(each.sides[0], (s.Name, s.Number)) and each is not chain
        ]
        is_last = re.search(
            rf"\({noun}s?\)|\b{noun} parametr|(second \w+|parameters?|where {FORMULA}) \w+ ((the|la|a) )?{noun}s?\b",
            sentence.words,
        )
        places = [k for k, (_, term) in enumerate(arguments) if term in named] or [-1] * bool(is_last)
        readings = [each for each in readings if places and each[1].roles[places[0]] is role] or readings
    parameters = {name for _, term in arguments for name in term.symbols}
    runs = filter(None, (_RUN.search(setting.quoted(each.span)) for each in sentence.chains))
    starts = {COUNTED.get(run[2]) for run in runs if run[1] not in parameters}
    counted = [
        each
        for each in readings
        if each[1].counts and not each[1].is_rare and (_is_named(each[1], sentence.words) or each[1].counts in starts)
    ]
    return counted if len(counted) == 1 else readings


def _may_play(argument: Argument, role: Role) -> bool:
    words, term = argument
    if words:
        return role.is_called(words)
    has_a_square = any(each.args[1] == number(2) for each in term.find(LawOp.POWER)) and not _is_a_root(term)
    return not (has_a_square and (role is DEVIATION or (role is PRECISION and term.op is not LawOp.DIVIDE)))


def _is_a_root(term: LawTerm) -> bool:
    """As a standard deviation is: `\\sqrt{2}`, or a `\\sigma` with no square."""
    powers = {each.args[1] for each in term.find(LawOp.POWER)}
    return number(0.5) in powers or (not powers and any(name.startswith("\\sigma") for name in term.symbols))


def _is_named(form: Form, words: str) -> bool:
    counts = _TRIALS if form.counts == "trials" else form.counts
    is_counted = bool(counts) and re.search(rf"(number of|counts? the) {counts}", words) is not None
    nouns = [f"{role.name}|{role.words or role.name}" for role in form.roles if role in (RATE, SCALE, PRECISION)]
    nouns += [r"parametri\w+ by (its|the) mean"] * (MEAN in form.roles)
    return is_counted or any(re.search(rf"\b({noun})s?\b", words) for noun in nouns)
