"""What a step's own chain shows of its notation, and the ways to read what stays ambiguous."""

from __future__ import annotations

from enum import Enum, auto
from itertools import pairwise

from crosscheck.algebra.commands import UNDEFINED, UndefinedCommands
from crosscheck.bind.environment import Environment
from crosscheck.bind.glossary import FUNCTIONS, LETTERS
from crosscheck.bind.mentions import Key, bracket_of
from crosscheck.latex.chains import Chain
from crosscheck.latex.derivatives import has_derivative
from crosscheck.latex.syntax import (
    Group,
    Listing,
    Name,
    Node,
    Number,
    Opaque,
    Operation,
    PlainWords,
    Product,
    Related,
    Scripted,
    nodes,
    spelling,
)
from crosscheck.outline import Cue

_ALWAYS_FUNCTIONS = ("f", "g", "F", "\\Phi", "\\Gamma", "\\ell")


class Variant(Enum):
    """A less usual way to read something, taken throughout a step."""

    SHORT_SLASH = auto()  # a/bc is (a/b)c
    SHORT_ARGUMENT = auto()  # log x y is (log x) y
    LONG_ARGUMENT = auto()  # log x · y is log(x y)
    OTHER_POWER = auto()  # E(X)^2 is the square of the mean, and log(x)^2 the log of the square
    SHORT_SUM = auto()  # a sum ends with its own term, or where the next sum starts
    PLAIN_POWER = auto()  # x^{(n-1)} and x^0 are powers
    SHORT_DERIVATIVE = auto()  # d/dx (f) g is f' g
    CONSTANT_TERMS = auto()  # what is summed with no index of the sum in it is the same in each term
    DENSITIES = auto()  # p(x) and f_X(x) are the density of X, which sums to 1
    EULERS_NUMBER = auto()  # a lone e
    COUNTED_SERIES = auto()  # infinite series are compared term by term, wherever each starts
    NAMED = auto()  # F_X, M_X and their like are what convention makes them, and a probability is a mean
    PAIRS = auto()  # a sum over `i < j` is part of one over all i and j
    INVERSES = auto()  # F(F^{-1}(p)) is p
    ONE_LAW = auto()  # the subscript of a mean only names a parameter, or what is left to average over
    LOG_SCALE = auto()  # an optimum of a function is where that of its logarithm is


class Notation:
    def __init__(self, env: Environment, chain: Chain, commands: UndefinedCommands) -> None:
        self.env, self.survey, self.chain, self._commands = env, env.survey, chain, commands
        self.has_matrices = env.survey.has_matrices(chain) or env.outline.statement(chain).says(Cue.MATRIX)
        self.spelt: dict[str, Name] = {}  # how each name of a term was first written
        self.keys: dict[str, Key] = {}
        self.same_events: dict[object, bool] = {}  # of each pair that has been compared
        inside = [node for side in chain.sides for node in nodes(self.resolved(side))]
        applied = {
            name: bracket
            for node in inside
            if isinstance(node, Product)
            for item, joint, following in zip(node.items, node.joints, node.items[1:], strict=False)
            if isinstance(name := unscripted(item), Name) and not joint.strip() and (bracket := bracket_of(following))
        }
        below = {each for node in inside if isinstance(node, Name) for each in node.descendants}
        self._alone = {
            node.base for node in inside if isinstance(node, Name) and not (node in applied or node in below)
        }
        self._called = {name.base for name, bracket in applied.items() if self._is_an_argument(bracket)}
        self._chances = [each for name, each in applied.items() if FUNCTIONS.get(name.base) == "probability"]
        self.has_gammas = any(isinstance(node, Name) and node.base == "\\Gamma" for node in inside)
        runs = (pair for node in inside if isinstance(node, Product) for pair in pairwise(node.items))
        self.has_indicators = any(indicated(*pair) for pair in runs) or any(map(indicated_below, inside))

    @property
    def may_be_continuous(self) -> bool:
        """Whether the passage has an integral or a derivative, so that its `f_X` may be no probability."""
        text = self.env.document.text[self.env.passage.start : self.env.passage.end]
        return "\\int" in text or "\\partial" in text or any(map(has_derivative, self.chain.sides))

    def resolved(self, side: Node) -> Node:
        if not any(isinstance(node, Opaque) for node in nodes(side)):
            return side
        return self._commands.resolved(side, has_matrices=self.has_matrices)

    def adopt(self, other: Notation) -> None:
        """The symbols of another chain, whose terms are to be used with this one's."""
        self.spelt, self.keys = other.spelt | self.spelt, other.keys | self.keys

    def is_call(self, name: Name, bracket: Group) -> bool:
        """A product that is taken for a call only loses a step. A call taken for a product could pass a wrong one."""
        if (is_declared := self.env.user.calls_it_a_function(Key(name.base, name.accents))) is not None:
            return is_declared
        if self._is_an_argument(bracket) or (name.upright and name.base not in self._alone):
            return True
        if name.base in self._alone:
            is_inside = any(isinstance(each, Name) and each.base == name.base for each in nodes(bracket))
            return not is_inside and (name.base in self._called or name.base in _ALWAYS_FUNCTIONS)
        is_usual = name.base in LETTERS["functions"] or name.base in FUNCTIONS or name.base in self._called
        return is_usual or self.survey.standing[name.base] <= 0

    def may_be_a_transition(self, bracket: Group) -> bool:
        """As `P(x, y)` may, whose order then counts, in a chain with no margin and no condition."""
        return _is_a_pair_of_states(bracket) and all(map(_is_a_pair_of_states, self._chances))

    def _is_an_argument(self, bracket: Group) -> bool:
        is_lone = isinstance(bracket.body, (Name, Number, PlainWords)) or self.survey.mention(bracket.body) is not None
        is_list = isinstance(bracket.body, (Listing, Related))
        return is_lone or is_list or (isinstance(bracket.body, Operation) and not self.has_matrices)

    def role(self, name: Name) -> str:
        """Of a known function. A lone `V`, `D` or `C` is as often something else."""
        is_letter = len(name.base) == 1 and not name.upright
        if (
            name.accents
            or name.font.startswith(UNDEFINED)
            or (is_letter and (name.base in "VDC" or name.base in self._alone - {"E"}))
        ):
            return ""
        if name.base == "E" and not name.upright and self.has_matrices and name.base in self._alone:
            return ""
        return "" if name.font == "cal" or name.base == "Exp" else FUNCTIONS.get(name.base, "")


def _is_a_pair_of_states(bracket: Group) -> bool:
    is_a_pair = isinstance(bracket.body, Listing) and bracket.body.joints == (",",)
    return is_a_pair and not any(
        isinstance(each, (Related, PlainWords)) or spelling(each).isupper() for each in nodes(bracket.body)
    )


def indicated(sign: Node, bracket: Node) -> Node | None:
    """The event of `1(x > a)` or `I\\{x > a\\}`, in any typeface."""
    letter = sign.base if isinstance(sign, Name) and not sign.sub else spelling(sign)
    is_an_event = isinstance(bracket, Group) and isinstance(bracket.body, Related)
    return bracket.children[0] if is_an_event and letter in ("1", "I") else None


def indicated_below(node: Node) -> Node | None:
    """The event of `1_{x > a}` or `I_{\\{x > a\\}}`."""
    match node:
        case (
            Name(base="1" | "I" | "\\chi", sub=Node() as below)
            | Scripted(base=Number(text="1"), script=below, lower=True)
        ):
            event = below.body if isinstance(below, Group) else below
            return event if isinstance(event, Related) else None
    return None


def unscripted(node: Node) -> Node:
    while isinstance(node, Scripted):
        node = node.base
    return node
