"""What is read as a constant under a moment only for want of a word on it.

    E(xy) = x E(y)        it holds only if `x` is not random, and `x` is a letter like `y`, which is

A claim that agrees is tested again with all such things random. If it then fails, it rests on a guess.
"""

from __future__ import annotations

import re

from crosscheck.bind.bindings import Trait
from crosscheck.bind.glossary import FUNCTIONS, LETTERS, MOMENTS
from crosscheck.bind.mentions import Key, Mention, applications
from crosscheck.elaborate.reading import Frame, Mode, Reading
from crosscheck.latex.syntax import Group, listed, names, spelling
from derivations.memo import record

_LIKE_AN_INDEX = re.compile(r"[a-z](?:[-+]\w)*")


@record
class _Moments:
    """What the moments of one chain show."""

    arguments: frozenset[str]
    laws: frozenset[str]  # the Latin letters under them, as the `D` of `E_D`
    variables: frozenset[Key]  # that are known to be random


def is_random_on_trial(name: str, at: Frame) -> bool:
    """Of something that is in doubt, which is noted."""
    at.reading.fixed_in_doubt[name] = None
    return Mode.ALL_RANDOM in at.reading.mode


def may_be_random(mention: Mention, at: Frame) -> bool:
    """Whether a letter that nothing calls a constant is of the same kind as one of the chain's random variables."""
    key, moments = mention.key, _moments(at.reading)
    if not moments.arguments or Trait.CONSTANT in at.reading.env.declared(key).traits:
        return False
    if _is_of_a_random_sequence(key, at):
        return True
    if key.is_capital:
        is_a_member = len(mention.slots) == 1 or (len(key.label) == 1 and key.label.islower())
        return is_a_member and not key.is_greek and key.base not in LETTERS["coefficients"]
    if key == Key("s"):  # beside a sample's mean, it is the sample's standard deviation
        return any(each.key.accents == ("bar",) for each in at.reading.env.mentions_in(at.reading.chain))
    if _is_small_variable(key) or (key.base == "w" and "t" in "".join(mention.spelt_slots)):
        return any(map(_is_small_variable, moments.variables))
    is_a_parameter_random = any(each.is_greek and not each.accents for each in moments.variables if not _is_noise(each))
    return key.is_greek and spelling(mention.node) in moments.arguments and is_a_parameter_random


def may_vary(name: str, bracket: Group, at: Frame) -> bool:
    """Whether a moment is taken of just this value of an unknown function, or over one of its arguments."""
    moments = _moments(at.reading)
    letters = {each.base for each in names(bracket)}
    return not letters.isdisjoint(moments.laws) or (
        name in moments.arguments and not letters <= {*LETTERS["constants"]}
    )


def _is_of_a_random_sequence(key: Key, at: Frame) -> bool:
    """As `w_{s-1}` is beside `w_t`, although nothing shows `s` to be an index."""
    env, sequence = at.reading.env, key._replace(label="")
    is_random = env.survey.averaged[sequence] or sequence in env.noisy or env.spreads_of(sequence)
    return bool(is_random and _LIKE_AN_INDEX.fullmatch(key.label)) and env.survey.is_sequence(sequence)


def _is_noise(key: Key) -> bool:
    return key.base in LETTERS["errors"] and not key.is_capital


def _is_small_variable(key: Key) -> bool:
    return not key.accents and (key.base in LETTERS["variables"] or _is_noise(key))


def _moments(reading: Reading) -> _Moments:
    env, chain = reading.env, reading.chain

    def find() -> _Moments:
        calls = (call for side in chain.sides for call in applications(side))
        pairs = [(name, bracket) for name, bracket in calls if FUNCTIONS.get(name.base) in MOMENTS]
        keys = (each.key for each in env.mentions_in(chain))
        return _Moments(
            frozenset(spelling(each) for _, bracket in pairs for each in listed(bracket.body)),
            frozenset(each.base for name, _ in pairs if name.sub for each in names(name.sub) if each.base.isalpha()),
            frozenset(key for key in keys if reading.survey.averaged[key] or key in env.noisy),
        )

    return env.once((_Moments, chain), find)
