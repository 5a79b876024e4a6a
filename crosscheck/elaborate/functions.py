"""The standard functions, in all their spellings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from crosscheck.bind.glossary import FUNCTIONS, MOMENTS
from crosscheck.bind.mentions import Key, is_transpose_mark
from crosscheck.elaborate.binding import refuse_bound_label
from crosscheck.elaborate.dots import read_matrix
from crosscheck.elaborate.forms import diagonal_of, entry, entrywise, is_vector
from crosscheck.elaborate.linear.setting import setting_of
from crosscheck.elaborate.moments import read_error_of_estimator, read_moment
from crosscheck.elaborate.reading import Frame, Unknown, Unworkable
from crosscheck.elaborate.sums import unbound_letters
from crosscheck.latex.syntax import (
    Group,
    Listing,
    Name,
    Node,
    PlainWords,
    Related,
    Scripted,
    factors,
    listed,
    names,
    nodes,
    spelling,
)
from derivations.shapes import is_scalar, shape_of
from derivations.tree import ONE, Expr, Op, apply

NO_LAW = "no law that we could read gives this probability"
_OPS = {"log": Op.LOG, "exp": Op.EXP, "trace": Op.TRACE, "det": Op.DET, "rank": Op.RANK, "gamma": Op.GAMMA}
# As in `\sigma^2\{b\}` and `s\{b\}`.
_WITH_BRACES = {"\\sigma^{2}": "variance", "s^{2}": "variance", "\\sigma": "deviation", "s": "deviation"}


def function_role(node: Node, bracket: Group | None, at: Frame) -> str | None:
    """What a name does to its argument. A letter such as `V` is a function only where it is not a symbol."""
    name = node.base if isinstance(node, Scripted) and not node.lower else node
    if isinstance(name, PlainWords):
        return FUNCTIONS.get(name.words)
    if isinstance(name, Name) and (name.base in ("MSE", "ECM", "EQM") or FUNCTIONS.get(name.base) == "bias"):
        estimator = at.reading.survey.mention(listed(bracket.body)[0]) if bracket and not name.sub else None
        is_of_a_parameter = estimator and estimator.key.is_greek and estimator.key.accents in (("hat",), ("tilde",))
        return FUNCTIONS.get(name.base, "risk") if is_of_a_parameter and not name.accents else None
    if bracket and spelling(node) in _WITH_BRACES and _takes_variables(node, bracket, at):
        return "covariance" if listed(bracket.body)[1:] else _WITH_BRACES[spelling(node)]
    if bracket and spelling(node) == "\\Sigma" and at.reading.survey.has_sigma_operator:
        return "variance"
    if not isinstance(name, Name) or name.bold or not (role := FUNCTIONS.get(name.base)):
        return None
    if name.base in ("SE", "se", "SD", "sd") and not bracket:
        return None
    if len(name.base.lstrip("\\")) > 1 and role != "gamma":
        return role
    if name.upright and role in ("mean", "variance") and (bracket or name.base == "E"):
        return role
    is_labelled = isinstance(node, Scripted) and isinstance(node.script, Name) and not is_transpose_mark(node.script)
    if role == "mean" and bracket and is_labelled:
        raise Unknown("a mean under a law that its superscript names is not followed")
    if not bracket or (isinstance(node, Scripted) and spelling(node.script) != "2"):
        return None
    if role == "variance" and isinstance(bracket.body, Listing) and bracket.body.joints[0] != "|":
        return None
    if role == "covariance":
        return role if len(listed(bracket.body)) > 1 else None
    if role == "probability":
        return role if isinstance(bracket.body, Related) or name.upright else None
    if role == "gamma" and not any(names(bracket)):  # nobody puts brackets round a number to multiply by it
        return role
    key, env = Key(name.base), at.reading.env
    is_symbol = key in env.definitions or (at.reading.survey.standing[name.base] > 0 and role != "mean")
    return None if is_symbol or key == setting_of(at.reading).model.error else role


def apply_function(role: str, function: Node, argument: Node, at: Frame) -> Expr:
    name = function.base if isinstance(function, Scripted) else function
    if role in MOMENTS:
        if isinstance(name, Name):
            accents = name.accents if role == "mean" else ()  # on the others, a hat is read as an estimate
            refuse_bound_label(f"the {role}", [name.sub], at)
            if "|" in spelling(name.sub):
                at.reading.doubt("a subscript makes its moment a conditional one")
            at.reading.ignore(MOMENTS, f"{accents}{spelling(name.sub)}", "its moments may be under different laws")
        return read_moment(role, isinstance(name, Name) and ("hat" in name.accents or name.base == "s"), argument, at)
    if role in ("bias", "risk"):
        return read_error_of_estimator(role, listed(argument), at)
    if role in ("min", "max") and isinstance(name, Name) and not name.sub and isinstance(argument, Listing):
        return apply(Op.MIN if role == "min" else Op.MAX, *map(at.read, argument.items))
    if role == "binomial":
        if len(listed(argument)) != 2:
            raise Unknown("a binomial coefficient takes two numbers")
        n, k = map(at.read, listed(argument))
        return apply(Op.GAMMA, n + 1) / (apply(Op.GAMMA, k + 1) * apply(Op.GAMMA, n - k + 1))
    if role == "diag":
        return _diagonal(argument, at)
    if role not in _OPS:
        raise Unworkable(NO_LAW if role == "probability" else "an optimum is not checked")
    value = at.read(Group(argument.span, argument, "(") if isinstance(argument, Listing) else argument)
    if role == "log" and isinstance(name, Name) and name.sub and spelling(name.sub) != "e":
        return apply(Op.LOG, value) / apply(Op.LOG, at.read(name.sub))
    if role in ("log", "exp") and is_vector(value) and at.reading.survey.shows_matrices(argument):
        return entrywise(partial(apply, _OPS[role]), value, *at.bound)
    return apply(_OPS[role], value)


def _length(letter: str, at: Frame) -> Expr:
    found = at.reading.survey.range_of(letter, at.reading.env.place)
    return at.read(found.upper) if found and letter != "i" else setting_of(at.reading).n


def _diagonal(argument: Node, at: Frame) -> Expr:
    if len(letters := unbound_letters([argument], at)) == 1 and len(listed(argument)) == 1:
        return diagonal_of(
            lambda i: replace(at, indices={**at.indices, letters[0]: i}).read(argument),
            _length(letters[0], at),
            *at.bound,
        )
    values = read_matrix((listed(argument),), at)
    if is_scalar(values):
        raise Unknown("the size of this diagonal matrix is not written")
    if not is_vector(values):
        raise Unknown("`diag` of a matrix may be a vector or a matrix")
    length = next(size for size in shape_of(values) if size is not ONE)
    return diagonal_of(lambda i: entry(values, i), length, *at.bound)


def _takes_variables(spread: Node, bracket: Group, at: Frame) -> bool:
    """No lone factor is put in braces, nor a lone `X` in brackets. One such use makes it a function in the chain."""
    survey = at.reading.survey
    own = (each for side in at.reading.chain.sides for name, each in _bracketed(side) if name == spelling(spread))
    return any(
        each.bracket == bracket.bracket
        and (each.bracket != "(" or spelling(each.body) in ("X", "Y", "Z"))
        and all(map(survey.mention, listed(each.body)))
        for each in (bracket, *own)
    )


def _bracketed(side: Node) -> Iterator[tuple[str, Group]]:
    pairs = (pair for node in nodes(side) for pair in pairwise(factors(node)))
    return ((spelling(first), second) for first, second in pairs if isinstance(second, Group))
