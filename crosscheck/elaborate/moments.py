"""Means, variances and covariances, conditional on what is fixed."""

from __future__ import annotations

from dataclasses import replace

from crosscheck.bind.bindings import Trait
from crosscheck.bind.mentions import Key
from crosscheck.elaborate.conventions import estimated, fit_of
from crosscheck.elaborate.forms import total
from crosscheck.elaborate.linear.errors import check_errors
from crosscheck.elaborate.linear.setting import RANDOM_VARIABLES, SAMPLES, setting_of
from crosscheck.elaborate.reading import Frame, Standing, Unknown
from crosscheck.elaborate.symbols import resolve
from crosscheck.latex.syntax import Listing, Node, Product, is_mark, listed, nodes, spelling
from derivations.evaluate import is_random
from derivations.shapes import is_scalar
from derivations.tree import HALF, Domain, Expr, Op, Pow, Symbol, apply


def mean_value(argument: Node, at: Frame) -> Expr:
    return read_moment("mean", False, argument, at)


def read_moment(role: str, is_estimate: bool, argument: Node, at: Frame) -> Expr:
    reading, setting = at.reading, setting_of(at.reading)
    items = _unconditioned(argument, at)
    if len(items) not in ((1, 2) if role == "covariance" else (2,) if role == "correlation" else (1,)):
        raise Unknown(f"a {role.replace('_', ' ')} does not take {len(items)} arguments")
    is_bare = not any(
        mention.slots or mention.key.accents for item in items for mention in reading.survey.mentions(item)
    )
    if is_bare and setting.view in SAMPLES:
        if not all(_is_of_data(item, at) for item in items):
            raise Unknown("it is not a moment of the sample")
        return _of_the_sample(role, items, at)
    if role != "mean" and any(
        isinstance(node, Listing) and "|" in node.joints for item in items for node in nodes(item)
    ):
        raise Unknown("the variance of a conditional moment is not followed")
    if isinstance(argument, Product) and argument.joints == ("/",) and all(map(reading.survey.mention, argument.items)):
        reading.doubt("a slash in a moment may be the bar of a condition")
    u, v = (at.read(item) for item in (items[0], items[-1]))
    if any(_is_a_random_size(symbol, is_whole=symbol is value, at=at) for value in (u, v) for symbol in value.symbols):
        raise Unknown("a size that is random is not followed")
    check_errors(setting.model, reading)
    reading.moments.append(is_random(u) or is_random(v))
    if role == "mean" and is_estimate:
        raise Unknown("a mean may be estimated in several ways")
    if role == "mean":
        return apply(Op.MEAN, u)
    covariance = apply(Op.COV, u, v)
    if role == "correlation":
        return covariance / Pow(apply(Op.COV, u, u) * apply(Op.COV, v, v), HALF)
    options = ["uses the estimate of σ²", "uses σ² itself"]
    if is_estimate:
        reading.doubt("a variance may be estimated in several ways")
    if is_estimate or (role == "standard_error" and reading.choose("a standard error", options) == options[0]):
        covariance = estimated(covariance, fit_of(at, resolve), setting)
    elif role != "standard_error" and any(
        ("hat" in m.key.accents and m.key.base == "\\sigma") or m.key.base in ("s", "MSE") for m in setting.mentions
    ):
        loosely = ["the true one", "its estimate"]
        if reading.choose("a variance", loosely, {loosely[1]: Standing.GUESS}) == loosely[1]:
            covariance = estimated(covariance, fit_of(at, resolve), setting)
    if role in ("variance", "covariance"):
        return covariance
    if not is_scalar(covariance):
        raise Unknown("the standard deviation of a vector is not defined")
    return Pow(covariance, HALF)


def _is_a_random_size(symbol: Symbol, *, is_whole: bool, at: Frame) -> bool:
    """Nobody takes the moment of a size alone, as in `E(N)`, or conditions on one, unless it is random."""
    is_a_size = symbol.domain in (Domain.COUNT, Domain.SAMPLE_SIZE) and len(symbol.name) == 1
    if not is_a_size or is_whole:
        return is_a_size
    lists = (node for side in at.reading.chain.sides for node in nodes(side) if isinstance(node, Listing))
    is_given = any(each.joints[-1] == "|" and spelling(each.items[-1]) == symbol.name for each in lists)
    return is_given or Trait.RANDOM in at.reading.env.declared(Key(symbol.name)).traits


def read_error_of_estimator(role: str, arguments: tuple[Node, ...], at: Frame) -> Expr:
    """The bias or the mean squared error of `\\hat\\theta`, as an estimator of θ or of what is named after it."""
    mention = at.reading.survey.mention(arguments[0])
    assert mention
    value, *named = map(at.read, arguments)
    target = (
        named[0]
        if named
        else resolve(replace(mention, key=Key(mention.key.base)), tuple(map(at.read, mention.slots)), at)
    )
    at.reading.moments.append(is_random(value))
    if role == "bias":
        return apply(Op.MEAN, value) - target
    if not is_scalar(value):
        raise Unknown("the mean squared error of a vector may be a number or a matrix")
    return apply(Op.MEAN, (value - target) ** 2)


def _is_of_data(item: Node, at: Frame) -> bool:
    """Whether it has the response or a regressor, and no other variable, which a sample would hold constant."""
    setting = setting_of(at.reading)
    keys = {mention.key for mention in at.reading.survey.mentions(item)}
    data = {key for key in keys if setting.is_response(key) or setting.regressor_named(key)}
    return bool(data) and not any(key.base.lower() in tuple("uvwxyz") for key in keys - data)


def _unconditioned(argument: Node, at: Frame) -> tuple[Node, ...]:
    """The arguments before the bar. Conditioning on what is fixed changes nothing."""
    if not isinstance(argument, Listing) or "|" not in argument.joints:
        _note_parameters((), at)
        return listed(argument)
    cut = argument.joints.index("|") + 1
    _note_parameters(argument.items[cut:], at)
    for given in argument.items[cut:]:
        setting, mention = setting_of(at.reading), at.reading.survey.mention(given)
        is_modelled = setting.model.stated
        is_design = (
            mention
            and is_modelled
            and (setting.regressor_named(mention.key) or mention.key == Key("X"))
            and setting.view != RANDOM_VARIABLES
        )
        is_parameter = mention and mention.key.is_greek and not is_random(at.read(given))
        # Laws that the text gives to both variables are marginal, and say nothing of one given the other.
        has_laws = mention and all(
            any(law.normal for law in at.reading.env.spreads_of(each.key))
            for each in (mention, *at.reading.survey.mentions(argument.items[0]))
        )
        if not ((is_design and not has_laws) or is_parameter or is_mark(given, "...")):
            raise Unknown("a moment that is conditional on something random is not followed")
        if is_design:
            setting.used()
    return argument.items[:cut]


def _note_parameters(given: tuple[Node, ...], at: Frame) -> None:
    parameters = {spelling(each) for each in given if (own := at.reading.survey.mention(each)) and own.key.is_greek}
    at.reading.ignore("|", str(sorted(parameters)), "its moments are conditional on different things")


def _of_the_sample(role: str, items: tuple[Node, ...], at: Frame) -> Expr:
    setting = setting_of(at.reading)
    n = setting.n

    def mean(item: Node) -> Expr:
        return total(lambda i: replace(at, observation=i).read(item), n, *at.bound) / n

    def covariance(u: Node, v: Node) -> Expr:
        def product(i: Expr) -> Expr:
            each = replace(at, observation=i)
            return (each.read(u) - mean(u)) * (each.read(v) - mean(v))

        return total(product, n, *at.bound) / (n - SAMPLES[setting.view])

    u, v = items[0], items[-1]
    if role == "mean":
        return mean(u)
    if role == "correlation":
        return covariance(u, v) / Pow(covariance(u, u) * covariance(v, v), HALF)
    return covariance(u, v) if role in ("variance", "covariance") else Pow(covariance(u, u), HALF)
