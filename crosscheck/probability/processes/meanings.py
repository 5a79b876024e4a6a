"""Left sides that the words around them give a meaning: a limit, a spectral density, or a variance in the long run."""

from __future__ import annotations

import math
from contextlib import suppress

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain, Link
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.processes.estimators import Slope
from crosscheck.probability.processes.facts import Pair, law_in
from crosscheck.probability.processes.features import covariance, variable
from crosscheck.probability.processes.stated import StatedProcess
from crosscheck.probability.processes.words import Say
from crosscheck.probability.reading import Reader
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, number, symbol
from derivations.memo import record

_FAR = 36  # a lag beyond which nothing is left of a covariance
_SPECTRA = (
    (1 / (2 * math.pi), 1),
    (1, 2 * math.pi),
    (1, 1),
    (1 / math.pi, 1),
    (2, 2 * math.pi),
)  # scale, radians a unit


@record
class ProcessMeaning:
    readings: tuple[LawTerm, ...]  # one for each convention, the commonest first
    words: str  # with `{}` for the left side
    written: Node  # the part of the right side that gives it
    parameters: frozenset[str] = frozenset()  # that the model does not have
    source: Chain | None = None


def is_a_limit(link: Link) -> bool:
    return link.relation == "→" or (isinstance(link.left, s.Binder) and link.left.kind == "plim")


def meaning_of(link: Link, stated: StatedProcess) -> ProcessMeaning | None:
    if is_a_limit(link):
        return _limit(link, stated)
    match s.factors(link.left):
        case s.Name(accents=()), s.Group(body=s.Name() as frequency) if Say.SPECTRUM.is_in(
            stated.setting.statement.before
        ):
            return _spectrum(spelling(frequency), link.right, stated)
        case s.BigOperator(kind="\\sum", lower=s.Related(items=(lag, start)), upper=s.Mark(text="∞")), *body:
            is_whole = spelling(start) == "-∞" and "".join(map(spelling, body)) in (
                f"\\gamma({lag.spelling})",
                f"\\gamma_{{{lag.spelling}}}",
            )
            if is_whole and stated.model.subjects:
                return ProcessMeaning((_weighted(stated.model.subjects[0], number(0), stated),), "{}", link.right)
    return _unconditional_variance(link, stated) if Say.VOLATILITY.is_in(stated.setting.words_in_reach) else None


def _limit(link: Link, stated: StatedProcess) -> ProcessMeaning:
    if isinstance(link.left, s.Binder) and link.left.body:
        return ProcessMeaning(tuple(Slope(link.left.body, stated).limits()), "{}", link.right)
    if link.note.lower() in ("p", "a.s.", "as"):
        return ProcessMeaning(tuple(Slope(link.left, stated).limits()), "the limit of {}", link.right)
    law, words = law_in(link.right), "the limiting variance of {}"
    match s.factors(link.left), law:
        case (s.Root(body=s.Name()), s.Group(body=s.Terms(items=(estimator, target)))), (
            True,
            [s.Number(text="0"), spread],
        ):
            if isinstance(estimator, s.Name) and estimator.accents == ("bar",):
                return ProcessMeaning((_weighted(estimator.base, number(0), stated),), words, spread)
            slope = Slope(estimator, stated)
            if spelling(target) == f"-{slope.coefficient}":
                return ProcessMeaning(tuple(slope.variances()), words, spread)
    raise Unread


def _weighted(series: str, frequency: LawTerm, stated: StatedProcess) -> LawTerm:
    """The sum over all lags h of γ(h) cos(hω)."""
    equations = stated.model.needed({series})
    numbers = (node for each in equations if each.is_recursive for side in each.sides for node in s.nodes(side))
    if not any(each.has_lag for each in equations) or any(
        isinstance(each, s.Number) and each.value % 1 for each in numbers
    ):
        raise Unread  # its memory may be longer than we follow

    def wave(lag: int) -> LawTerm:
        return make(LawOp.CALL, make(LawOp.MULTIPLY, number(lag), frequency), name="cos")

    parts = (make(LawOp.MULTIPLY, wave(lag), variable(series, lag)) for lag in range(-_FAR, _FAR + 1))
    return covariance(variable(series, 0), make(LawOp.ADD, *parts))


def _spectrum(frequency: str, written: Node, stated: StatedProcess) -> ProcessMeaning:
    if len(stated.model.subjects) != 1 or Say.OTHER_SPECTRUM.is_in(stated.setting.statement.words):
        raise Unread
    readings = tuple(
        make(
            LawOp.MULTIPLY,
            number(scale),
            _weighted(stated.model.subjects[0], make(LawOp.MULTIPLY, number(unit), symbol(frequency)), stated),
        )
        for scale, unit in _SPECTRA
    )
    return ProcessMeaning(readings, "{}", written, frozenset({frequency}))


def _unconditional_variance(link: Link, stated: StatedProcess) -> ProcessMeaning | None:
    """In an ARCH or GARCH equation, every lagged square and variance has that mean, so it is a fixed point."""
    for chain in reversed(stated.model.chains):
        if chain.links and spelling(chain.sides[0]) in ("\\sigma_{t}^{2}", "h_{t}"):
            with suppress(Unread):
                return _fixed_point(chain, link, stated)
            return None
    return None


def _fixed_point(chain: Chain, link: Link, stated: StatedProcess) -> ProcessMeaning:
    own, body = spelling(chain.sides[0]), chain.sides[1]
    lagged = {
        node: name
        for node in s.nodes(body)
        if isinstance(
            name := node.base if isinstance(node, s.Scripted) and spelling(node.script) == "2" else node, s.Name
        )
        and spelling(name.sub).startswith("t-")
        and (name is not node) != (name.base == "h")
    }
    term = Reader().quantity(s.swapped(body, {node: s.Name(node.span, "v") for node in lagged}))
    returns = {f"{name.base}_{{t}}" for name in lagged.values()} - {"\\sigma_{t}", "h_{t}"}
    head, *rest = s.factors(link.left)
    moment = (spelling(head).lower().removeprefix("\\mathbb").strip("{}"), "".join(map(spelling, rest))[1:-1])
    is_meant = moment in {
        ("e", own),
        *(("var", each) for each in returns),
        *(("e", f"{each}^{{2}}") for each in returns),
    }
    is_named = spelling(link.left) in ("\\sigma^{2}", "\\bar{\\sigma}^{2}") and Say.UNCONDITIONAL.is_in(
        stated.setting.statement.before
    )
    spreads = {each for pair, each in stated.covariances.items() if len(pair) == 1 and pair != Pair({"\\sigma"})}
    is_linear = len(term.find(LawOp.POWER, LawOp.DIVIDE, LawOp.CALL)) == 0 and not any(
        "t" in name.partition("_")[2] for name in term.symbols
    )
    if len(returns) != 1 or not (is_meant or is_named) or not is_linear or not spreads <= {number(1)}:
        raise Unread

    def at(value: int) -> LawTerm:
        return term.rewritten(lambda each: number(value) if each == symbol("v") else None)

    at_zero, at_one = at(0), at(1)
    fixed = make(LawOp.DIVIDE, at_zero, make(LawOp.ADD, number(1), at_zero, make(LawOp.NEGATE, at_one)))
    return ProcessMeaning((fixed,), "{}", link.right, frozenset(term.symbols - {"v"}), chain)
