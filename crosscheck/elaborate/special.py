"""The elementary and special functions. One that has a letter for its name is read only where the text says which."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from crosscheck.bind.glossary import FUNCTIONS
from crosscheck.bind.mentions import Key
from crosscheck.core.outcomes import Fact, Source
from crosscheck.elaborate.defined import usable
from crosscheck.elaborate.forms import PI, TWO, entrywise, inverse, normal_density
from crosscheck.elaborate.reading import Frame, Unknown
from crosscheck.latex.derivatives import without_primes
from crosscheck.latex.syntax import Group, Name, Node, PlainWords, Scripted, listed, nodes, spelling
from crosscheck.outline import Cue
from derivations.memo import recent
from derivations.shapes import is_scalar
from derivations.tree import HALF, ONE, ZERO, Derivative, Expr, Num, Op, Pow, Symbol, apply

Function = Callable[[Expr], Expr]
_LEAST_DEGREES = 10
_BESIDE = 120  # characters between a symbol and the words that say what it is


def _op(op: Op, *before: Expr) -> Function:
    return lambda x: apply(op, *before, x)


sin, cos, exp, log, gamma, normal_cdf = map(_op, (Op.SIN, Op.COS, Op.EXP, Op.LOG, Op.GAMMA, Op.NORMAL_CDF))
_OF_ONE_NUMBER: dict[str, Function] = {
    "sin": sin,
    "cos": cos,
    "tan": lambda x: sin(x) / cos(x),
    "cot": lambda x: cos(x) / sin(x),
    "sec": lambda x: inverse(cos(x)),
    "csc": lambda x: inverse(sin(x)),
    "arcsin": _op(Op.ARCSIN),
    "arccos": lambda x: PI / 2 - apply(Op.ARCSIN, x),
    "arctan": _op(Op.ARCTAN),
    "sinh": lambda x: (exp(x) - exp(-x)) / 2,
    "cosh": lambda x: (exp(x) + exp(-x)) / 2,
    "tanh": lambda x: (exp(2 * x) - 1) / (exp(2 * x) + 1),
    "coth": lambda x: (exp(2 * x) + 1) / (exp(2 * x) - 1),
    "sech": lambda x: 2 / (exp(x) + exp(-x)),
    "artanh": lambda x: log((1 + x) / (1 - x)) / 2,
    "logit": lambda x: log(x / (1 - x)),
    "sigmoid": lambda x: inverse(1 + exp(-x)),
    "erf": lambda x: 2 * normal_cdf(Pow(TWO, HALF) * x) - 1,
    "erfc": lambda x: 2 * normal_cdf(-Pow(TWO, HALF) * x),
    "inverse erf": lambda x: apply(Op.QUANTILE_NORMAL, (1 + x) / 2) / Pow(TWO, HALF),
    "digamma": _op(Op.POLYGAMMA, ZERO),
    "trigamma": _op(Op.POLYGAMMA, ONE),
    "normal distribution function": normal_cdf,
    "normal density": lambda x: normal_density(x, ZERO, ONE),
    "probit": _op(Op.QUANTILE_NORMAL),
}
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "tanh": "artanh", "logit": "sigmoid"}
_INVERSES |= {"sigmoid": "logit", "erf": "inverse erf", "normal distribution function": "probit"}
_OF_ANGLES = ("sin", "cos", "tan", "cot", "sec", "csc")
_BETA = "beta function"
_LETTERS = {
    "\\Phi": ("normal distribution function", Cue.NORMAL_CDF),
    "\\phi": ("normal density", Cue.NORMAL_DENSITY),
    "\\psi": ("digamma", Cue.DIGAMMA),
    "\\sigma": ("sigmoid", Cue.SIGMOID),
    "B": (_BETA, Cue.BETA_FUNCTION),
}


class Special(NamedTuple):
    role: str
    order: int = 0  # of its derivative
    power: Node | None = None

    def __call__(self, argument: Node, at: Frame) -> Expr:
        values = list(map(at.read, listed(argument)))
        if len(values) != 1 + (self.role == _BETA):
            raise Unknown(f"`{self.role}` has another number of arguments than it usually does")
        if self.role == _BETA:
            value = gamma(values[0]) * gamma(values[1]) / gamma(values[0] + values[1])
            return Pow(value, at.read(self.power)) if self.power else value
        if self.role in _OF_ANGLES and isinstance(angle := values[0], Num) and angle.value >= _LEAST_DEGREES:
            raise Unknown("an angle may be in degrees")
        return entrywise(lambda x: self._of(x, at), values[0], *at.bound)

    def _of(self, x: Expr, at: Frame) -> Expr:
        if not is_scalar(x):
            raise Unknown(f"`{self.role}` of a matrix is not followed")
        function = gamma if self.role == "gamma" else _OF_ONE_NUMBER[self.role]
        value = differentiated(function, self.order, x)
        return Pow(value, at.read(self.power)) if self.power else value


def differentiated(function: Function, order: int, point: Expr, name: str = "#primed") -> Expr:
    if not order:
        return function(point)
    while any(symbol.name == name for symbol in point.symbols):
        name += "#"
    variable = Symbol(name)
    value = function(variable)
    for left in reversed(range(order)):
        value = Derivative(value, variable, variable if left else point)
    return value


def special_function(node: Node, bracket: Group | None, at: Frame) -> Special | None:
    """`\\sin`, `\\sin^2`, `\\tan^{-1}`, `\\Gamma'`."""
    name, order = without_primes(node)
    script = name.script if isinstance(name, Scripted) and not name.lower and not order else None
    name = name.children[0] if script else name
    if isinstance(name, PlainWords):
        role = FUNCTIONS.get(name.words)
    elif not isinstance(name, Name) or name.sub or name.accents or name.bold:
        return None
    else:
        role = _role_of_letter(name, bracket, at) if name.base in _LETTERS else FUNCTIONS.get(name.base)
    if role is None or not (role in (*_OF_ONE_NUMBER, _BETA) or (role == "gamma" and order and bracket)):
        return None
    if spelling(script) == "-1" and role != _BETA:
        if role not in _INVERSES:
            raise Unknown(f"the inverse of `{spelling(name)}` is not worked out")
        return Special(_INVERSES[role])
    if isinstance(script, Group) and spelling(script.body).isdigit() and int(spelling(script.body)) < 5:
        return Special(role, int(spelling(script.body)))
    return None if order and role == _BETA else Special(role, order, script)


def _role_of_letter(name: Name, bracket: Group | None, at: Frame) -> str | None:
    (role, cue), env, mention = _LETTERS[name.base], at.reading.env, at.reading.survey.mention(name)
    if not bracket or not mention or len(listed(bracket.body)) != 1 + (role == _BETA):
        return None
    if usable(mention, at, calls=True) or (Key(name.base), ()) in at.values:
        return None

    def places() -> list[int]:
        """Where the words stand beside the letter."""
        chains, says = env.outline.chains_between(0, len(env.document.text)), env.outline.says
        beside = (each for each in chains if says(cue, each.span.start - _BESIDE, each.span.end + _BESIDE))
        return [each.span.start for each in beside if _has(each.sides, name.base)]

    def find() -> int | None:
        said = (place for place in env.once((Special, name.base), places) if place < env.passage.end)
        return min(filter(env.is_visible, said), key=lambda place: abs(place - env.place), default=None)

    place = env.while_unchanged((Special, name.base), find)
    # σ(a + b) and φ(a + b) are as often products.
    is_a_factor = name.base in ("\\sigma", "\\phi") and at.reading.survey.standing[name.base] > 0
    if place is None or (is_a_factor and not env.passage.start <= place <= env.passage.end):
        return None
    if is_a_factor and at.reading.choose(f"the bracket after {name.base}#0", ["an argument", "a factor"]) == "a factor":
        return None
    at.reading.use(Fact(f"{name.base} is the {role}", Source.STATED, env.fact("", place).span))
    return role


def _has(sides: tuple[Node, ...], letter: str) -> bool:
    return any(isinstance(node, Name) and node.base == letter for side in sides for node in nodes(side))


@recent
def has_special_function(side: Node) -> bool:
    """By its name alone."""
    bases = (node.base for node in nodes(side) if isinstance(node, Name))
    return any(base in ("\\Gamma", "\\Phi", "\\psi") or FUNCTIONS.get(base) in _OF_ONE_NUMBER for base in bases)
