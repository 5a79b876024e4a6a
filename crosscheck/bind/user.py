"""What the user has declared so far, beyond what the environment binds as it does the text's own statements."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from crosscheck.bind.bindings import Declaration, Trait
from crosscheck.bind.mentions import Key, Mention
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, is_mark, spelling
from crosscheck.outline.appendix import DeclaringSentence

_RUNNING = re.compile(r"_\{[ijkt]\}$")


@dataclass
class User:
    declarations: dict[Key, list[Declaration]] = field(default_factory=dict)
    equations: list[Chain] = field(default_factory=list)
    independent: list[Sequence[Node]] = field(default_factory=list)  # each is a list of variables
    all_independent_from: list[int] = field(default_factory=list)  # places
    complete_from: list[int] = field(default_factory=list)  # where the text is said to assume nothing else
    sentences: list[DeclaringSentence] = field(default_factory=list)

    def calls_it_a_function(self, key: Key) -> bool | None:
        """None where the user does not say. A number, a vector or a matrix is none."""
        for each in reversed(self.declarations.get(key, ())):
            if each.shape or each.traits:
                return Trait.FUNCTION in each.traits
        return None

    def calls_independent(self, variables: Iterable[Mention]) -> bool:
        """Whether one declaration has them all."""
        own = list(variables)
        return bool(own) and any(all(_is_among(each, group) for each in own) for group in self.independent)


def _is_among(variable: Mention, group: Sequence[Node]) -> bool:
    """`X_3` is among `X_1, \\dots, X_n`, and is one of the `X_i`. So are the members of `\\bar{X}`."""
    is_a_mean = variable.key.accents == ("bar",)
    spelt, letter = list(map(spelling, group)), f"{(variable.key.bare if is_a_mean else variable.key).latex}_"
    is_a_run = any(is_mark(each, "...") for each in group)
    members = (each for each in spelt if each.startswith(letter) and (is_a_run or _RUNNING.search(each)))
    return spelling(variable.node) in spelt or (bool(variable.slots or is_a_mean) and any(members))
