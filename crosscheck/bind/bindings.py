"""The kinds of thing that a text says of its symbols."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum

from crosscheck.bind.glossary import FUNCTIONS
from crosscheck.bind.mentions import Mention
from crosscheck.bind.survey import Survey
from crosscheck.core.outcomes import Source
from crosscheck.core.source import Span
from crosscheck.latex.syntax import (
    Group,
    Listing,
    Name,
    Node,
    Product,
    Scripted,
    factors,
    listed,
    names,
    spelling,
    unbracketed,
)
from derivations.memo import entity

COLUMN, ROW = "a column vector", "a row vector"


@entity
class Head:
    """What a formula may define: a symbol, its square, or a function of some arguments."""

    mention: Mention
    squared: bool = False
    arguments: tuple[Node, ...] | None = None


@entity
class Definition:
    head: Head
    body: Node
    place: int
    announced: bool = False  # the text says that it is defining; earlier meanings are gone
    faulty: bool = False  # refuted: what holds only by it inherits the error
    fixed: bool = False  # by the user
    is_instance: bool = False  # a value for a symbol that was already in use, which ends with its scope


@entity
class Spread:
    """The mean and variance that the text gives a random symbol."""

    variable: Mention
    mean: Node | None
    variance: Node | None
    place: int
    normal: bool = False


@entity
class JointLaw:
    """A bivariate normal law, written out. The covariances go row by row."""

    variables: tuple[Node, ...]
    means: tuple[Node, ...]
    covariances: tuple[Node, ...]
    place: int


@entity
class Premise:
    """Sides that the text takes to be equal for a while."""

    sides: tuple[Node, ...]
    text: str
    place: int
    source: Source = Source.STATED
    is_supposed: bool = True  # as against a conclusion that could not be checked
    fault: Span | None = None  # the refuted row whose error it has


class Trait(Enum):
    MATRIX = "matrix"
    VECTOR = "vector"
    SYMMETRIC = "symmetric"
    DEFINITE = "definite"
    IDEMPOTENT = "idempotent"
    ORTHOGONAL = "orthogonal"
    DIAGONAL = "diagonal"
    RANDOM = "random"
    CONSTANT = "constant"
    POSITIVE = "positive"
    UNIT = "between 0 and 1"
    WHOLE = "a whole number"
    FUNCTION = "a function"
    UNREAD = "defined in a way that is not followed"
    UNUSUAL = "not what its accent usually means"

    __hash__ = object.__hash__  # that of Enum is slow


@dataclass
class Declaration:
    """What the text, or the user, declares about one symbol."""

    shape: tuple[Node, Node] | None = None
    traits: set[Trait] = field(default_factory=set)
    role: str | None = None
    fixed: bool = False  # by the user
    place: int = 0


def varied_in(function: Node, *, is_a_likelihood: bool) -> list[Name]:
    """The names before the bar of its bracket. A density of data may be meant as a function of its parameters."""
    body = unbracketed(factors(function)[-1])
    joints = body.joints if isinstance(body, Listing) else ()
    count = next((k + 1 for k, joint in enumerate(joints) if joint != ","), len(joints) + 1)
    own = [name for item in listed(body)[:count] for name in names(item)]
    if is_a_likelihood and not any(name.base[0] == "\\" for name in own):
        own += [name for name in names(body) if name.base[0] == "\\"]
    return own


def head_of(node: Node, survey: Survey) -> Head | None:
    if mention := survey.mention(node):
        return Head(mention)
    if isinstance(node, Scripted) and spelling(node.script) == "2" and (mention := survey.mention(node.base)):
        return Head(mention, squared=True)
    if isinstance(node, Product) and node.joints in (("",), (" ",)) and isinstance(call := node.items[1], Group):
        function, arguments = survey.mention(node.items[0]), listed(call.body)
        heads = [head_of(argument, survey) for argument in arguments]
        is_call = isinstance(call.body, Listing) or all(head and head.arguments is None for head in heads)
        is_deviance = function and function.key.base in "DV" and len(arguments) > 1 and "|" not in spelling(call)
        if function and (is_deviance or function.key.base not in FUNCTIONS) and is_call and call.bracket in ("(", "["):
            return Head(function, arguments=arguments)
    return None
