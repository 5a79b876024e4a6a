"""Bars and dots: means and totals over the indices that a symbol leaves out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.ranges import Range
from crosscheck.elaborate.forms import entry, is_vector, ones, total
from crosscheck.elaborate.linear.setting import setting_of
from crosscheck.elaborate.reading import Frame, Resolver, Standing, Unknown
from crosscheck.latex.syntax import Name, Number, spelling, terms, unsigned
from derivations.shapes import is_scalar, shape_of
from derivations.tree import ONE, Expr, Reduce

Place = tuple[Expr | None, ...]  # the value of each index; None where it is summed over
_Use = tuple[Mention, Mapping[str, Range]]


def dotted(mention: Mention, place: Place, at: Frame, resolve: Resolver) -> Expr:
    """`\\bar y_{i.}` is a mean over the dots, and `n_{i.}` a total."""
    is_mean = mention.key.accents[-1:] == ("bar",)
    key = mention.key.bare if is_mean else mention.key
    use = next((use for use in _uses(key, at) if len(use[0].slots) == len(place) and _runs(use, place, at)), None)
    if use is None:
        raise Unknown(f"the text does not show what the dots of {spelling(mention.node)} run over")
    return _reduce(use, place, at, resolve, is_mean)


def mean_of(mention: Mention, given: tuple[Expr, ...], at: Frame, resolve: Resolver) -> Expr:
    """The mean under a bar, over whichever indices the bar's own subscript does not keep."""
    key = mention.key.bare
    uses = list(_uses(key, at))
    if not mention.slots and any(_is_on_a_diagonal(use) for use, _ in uses):
        raise Unknown(f"{spelling(mention.node)} may be the mean of a diagonal")
    for use in uses:
        place = _kept(use[0], mention, given)
        if place and None in place and _runs(use, place, at):
            mean = _reduce(use, place, at, resolve, mean=True)
            break
    else:
        inner, setting = replace(mention, key=key), setting_of(at.reading)
        if _is_in_a_panel(inner, at):
            return resolve(inner, given, at)
        if not all(
            isinstance(slot, Number) or (setting.model.is_general and spelling(slot) in "jk") for slot in mention.slots
        ):
            raise Unknown(f"it is not clear which observations {spelling(mention.node)} is the mean of")
        is_known = setting.owns(key.bare) or key in at.reading.env.definitions or key in at.reading.env.spreads
        if not is_known and key.base not in "xyXY":
            raise Unknown(f"the text does not show what {spelling(mention.node)} is the mean of")

        def term(i: Expr, inner: Mention = inner) -> Expr:
            value = resolve(inner, given, replace(at, observation=i))
            if not is_scalar(value) and not is_vector(value):
                raise Unknown(f"it is not clear what mean of a matrix {spelling(mention.node)} is")
            if i not in (found := entry(value, i)).symbols:
                raise Unknown(f"the text does not show what {spelling(mention.node)} is the mean of")
            return found

        mean = total(term, setting.n, *at.bound, *given) / setting.n
    if mention.name.bold and is_scalar(mean) and not given:
        return mean * ones(setting_of(at.reading).n)
    return mean


def _is_on_a_diagonal(use: Mention) -> bool:
    return use.spelt_slots in (("i", "i"), ("j", "j"))


def _is_in_a_panel(mention: Mention, at: Frame) -> bool:
    """Whether a model with two indices has the symbol with just these, so that its mean over the others is itself."""
    model = setting_of(at.reading).model
    terms = ((each.key, each.spelt_slots) for each in at.reading.survey.mentions(model.mean))
    return len(model.response.slots) == 2 and bool(mention.slots) and (mention.key, mention.spelt_slots) in terms


def group_total(mention: Mention, at: Frame, resolve: Resolver) -> Expr | None:
    """`n`, where the text has groups of sizes `n_i`."""
    survey = at.reading.survey
    for timeline in survey.ranges.values():
        found = timeline.around(at.reading.env.place, 1)[0]
        size = survey.mention(found.upper)
        if not size or size.key != mention.key or size.key in at.expanding:
            continue
        if size.slots and all(map(survey.is_index, size.slots)):
            return _reduce((size, {}), (None,) * len(size.slots), at.inside(size.key), resolve, mean=False)
    return None


def _uses(key: Key, at: Frame) -> Iterator[_Use]:
    """Nearby uses with indices: first those under a sum, which show the ranges."""
    survey = at.reading.survey
    for spelt in (key, key.other_case):
        uses = survey.uses[spelt].around(at.reading.chain.span.end) if spelt in survey.uses else []
        yield from sorted(uses[:8], key=lambda use: not use[1])
        yield from uses[8:]


def _kept(use: Mention, bar: Mention, given: tuple[Expr, ...]) -> Place | None:
    """Where the bar's indices stand among those of a use."""
    place: list[Expr | None] = [None] * len(use.slots)
    for slot, spelt, value in zip(bar.slots, bar.spelt_slots, given, strict=False):
        open_places = [k for k in range(len(place)) if place[k] is None]
        same = [k for k in open_places if use.spelt_slots[k] == spelt]
        numbered = [k for k in open_places if isinstance(use.slots[k], Number)]
        if numbered and isinstance(slot, Number) and not same:
            return None
        if not open_places:
            return None
        place[(same or open_places)[0]] = value
    return tuple(place)


def _runs(use: _Use, place: Place, at: Frame) -> bool:
    slots = [slot for slot, value in zip(use[0].slots, place, strict=True) if value is None]
    survey = at.reading.survey
    letters = [slot.base for slot in slots if isinstance(slot, Name) and survey.is_index(slot)]
    return len(set(letters)) == len(slots) and all(
        letter in survey.ranges or letter not in survey.sizes for letter in letters
    )


def _whole(found: Range, key: Key, at: Frame) -> Range:
    """A sum from 2, or up to `n - 1`, leaves terms out. That the mean does so too is a guess."""
    size, *less = terms(found.upper)
    is_late = isinstance(found.lower, Number) and found.lower.value > 1
    is_short = spelling(found.lower) == "1" and [spelling(each) for each in less] == ["-1"]
    if not (is_late or is_short) or not isinstance(unsigned(size), Name):
        return found
    whole = replace(found, lower=Number(found.lower.span, "1", Fraction(1)), upper=unsigned(size))
    options = {"over all the terms": whole, f"taken from {spelling(found.lower)} to {spelling(found.upper)}": found}
    guesses = dict.fromkeys(list(options)[1:], Standing.GUESS)
    return options[at.reading.choose(f"the mean of {key.latex}", list(options), guesses, about=key)]


def _reduce(use: _Use, place: Place, at: Frame, resolve: Resolver, mean: bool) -> Expr:
    mention, summed = use
    survey, setting = at.reading.survey, setting_of(at.reading)
    letters = mention.spelt_slots
    kept = {letter: value for letter, value in zip(letters, place, strict=True) if value}
    ranges = {
        letter: summed.get(letter) or survey.range_of(letter, mention.node.span.start)
        for letter, value in zip(letters, place, strict=True)
        if value is None
    }
    # A range that depends on another index, as 1 to n_i does, goes inside it.
    order = sorted(ranges, key=lambda letter: len(spelling(found.upper)) if (found := ranges[letter]) else 0)
    is_sample = len(letters) == 1 and setting.owns(mention.key.bare) and len(setting.model.response.slots) < 2

    inner, binders = replace(at, indices=kept, observation=None, holes={}), []
    for letter in order:
        found = None if is_sample and letter not in summed else ranges[letter]
        if found and mean and len(letters) == 1:
            found = _whole(found, mention.key, at)
        lower, upper = (inner.read(found.lower), inner.read(found.upper)) if found else (ONE, setting.n)
        symbol, inner = inner.with_index(letter)
        binders.append((symbol, lower, upper))

    def total_of(body: Expr) -> Expr:
        for symbol, lower, upper in reversed(binders):
            body = upper if body is lower is ONE else Reduce(body, symbol, lower, upper)
        return body

    indices = tuple(given or inner.indices[letter] for letter, given in zip(letters, place, strict=True))
    amount = total_of(resolve(mention, indices, inner))
    shape_of(amount)
    return amount / total_of(ONE) if mean else amount
