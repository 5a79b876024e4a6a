"""Quantiles such as t_{0.975; 8}, in whichever order and tail a book writes them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Fact, Source, Support, Untested
from crosscheck.latex import syntax
from crosscheck.latex.syntax import Group, Name, Node, Scripted, spelling
from crosscheck.printed import distributions
from crosscheck.printed.figures import Figure
from crosscheck.printed.intervals import Interval
from derivations.memo import record

_FAMILIES: dict[str, tuple[int, Callable[..., Interval]]] = {
    "z": (0, lambda below: distributions.t_quantile(below, distributions.NORMAL)),
    "t": (1, distributions.t_quantile),
    "\\chi": (1, distributions.chi2_quantile),
    "f": (2, distributions.f_quantile),
}
UPPER_TAIL = Fact("its probability is that of the upper tail", Source.CONVENTION)
LOWER_TAIL = Fact("its probability is that of the lower tail", Source.CONVENTION)
_USUAL_TAILS = (0.1, 0.05, 0.025, 0.02, 0.01, 0.005, 0.001, 0.0005)
_LARGE = Interval(30, distributions.LARGE_DF)


@record
class Quantile:
    family: str
    probability: float
    dfs: tuple[Interval, ...]
    literal: bool  # its arguments are numbers, and not symbols whose values may have changed

    def values(self, dfs: Sequence[Interval] | None = None) -> list[Interval]:
        """The critical value first; then the other tail, and the two-sided reading."""
        tail = min(self.probability, 1 - self.probability)
        quantile = _FAMILIES[self.family][1]
        return [quantile(Interval.of(p), *(dfs or self.dfs)) for p in (1 - tail, tail, 1 - tail / 2, tail / 2)]

    def claim(self, figure: Figure, approximate: bool) -> Check | None:
        values = self.values()
        sharp = [k for k, value in enumerate(values) if value.width <= figure.unit + abs(value.low) / 1e6]
        met = [k for k in sharp if figure.interval.meets(values[k])]
        if met and (approximate or not figure.whole):
            tails = (UPPER_TAIL, LOWER_TAIL) if self.probability < 0.5 else (LOWER_TAIL, UPPER_TAIL)
            return Check(figure.span, Rule.ARITHMETIC, Agrees(f"the quantile is {figure}"), uses=tails[met[0] :][:1])
        if not self.literal:
            return None
        value = min(values[:2], key=lambda value: abs(value.middle - figure.value))
        evidence = Evidence(values=(("printed", str(figure)), ("quantile", str(value))))
        message = f"the quantile is {value}, not {figure}"
        # A printed table has few rows for large degrees of freedom, and the nearest is taken.
        tabled = self.values([Interval(df.low / 2, _LARGE.high) if df.low > 30 else df for df in self.dfs])
        right = figure.rewritten(value.middle)
        if not right or figure.digits < 3 or any(other.meets(figure.within(1.5)) for other in tabled):
            return Check(
                figure.span, Rule.ARITHMETIC, Untested(f"{message}; a table or loose rounding may be why"), evidence
            )
        is_usual = round(min(self.probability, 1 - self.probability), 6) in _USUAL_TAILS
        is_near = any(abs(other).meets(abs(figure.value) * Interval(1 / 3, 3)) for other in values)
        doubts = () if is_usual and is_near else ("the symbol may stand for something other than a quantile",)
        # Unless it is a slip of the hand, the level or the degrees of freedom may be what is wrong.
        fix = figure.fix(right, safe=figure.is_slip_for(value) and figure.digits > 3)
        return Check(figure.span, Rule.ARITHMETIC, Differs(message, {Support.CLOSED}), evidence, (fix,), doubts=doubts)


def read_quantile(run: Sequence[Node], value_of: Callable[[Node], Interval | None]) -> Quantile | None:
    head, arguments = run[0], []
    if isinstance(head, Scripted) and not head.lower:
        if spelling(head.script) not in ("2", "*"):
            arguments.append(head.script)
        elif spelling(head.script) == "2" and not spelling(head).startswith("\\chi"):
            return None
        head = head.base
    if not isinstance(head, Name) or head.accents or head.base.lower() not in _FAMILIES:
        return None
    if len(run) > 2 or not all(isinstance(node, Group) for node in run[1:]):
        return None
    arguments = [*filter(None, [head.sub]), *arguments, *run[1:]]
    items = [item for argument in arguments for item in _flattened(argument)]
    values = [value_of(item) for item in items]
    probabilities = [value.middle for value in values if value and 0 < value.middle < 1]
    dfs = tuple(value or _LARGE for value in values if not value or value.middle >= 1)
    family = head.base.lower()
    if len(probabilities) != 1 or len(dfs) != _FAMILIES[family][0] or len(values) != len(dfs) + 1:
        return None
    if not head.sub and (family == "z" or head.base == "f"):
        return None  # the value of a function
    literal = not any(name for item in items for name in syntax.names(item))
    return Quantile(family, probabilities[0], dfs, literal and all(values))


def _flattened(node: Node) -> list[Node]:
    body = syntax.unbracketed(node)
    if isinstance(body, syntax.Listing):
        return [item for inner in body.items for item in _flattened(inner)]
    if isinstance(body, syntax.Product) and body.joints == ("",) and isinstance(body.items[1], Group):
        return [item for inner in body.items for item in _flattened(inner)]
    return [body]
