"""A figure is a number as it is printed: its place, its format, and the values that round to it."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from itertools import pairwise

from crosscheck.core.claims import Fix
from crosscheck.core.source import Edit, Span
from crosscheck.printed.intervals import Interval
from derivations.memo import cached_property, record

_MINUS = "-−–"
_RAISED = "⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = "-+0123456789"
_PLAIN = str.maketrans(_RAISED + "−–", _LOWERED + "--")
_GAP = r"(?:[ ~$\u00a0\u2009\u202f]|\\[,;! ]){0,4}"
_TIMES_TEN = rf"{_GAP}(?:×|x|·|\*|\{{?\\times\}}?|\\cdot){_GAP}10(?:\^[{{(]?|(?=[{_MINUS}{_RAISED}]))"
_MANTISSA = r"(?:\d{1,30}(?:(?:[.,]|\{,\}|\\,(?=\d{3}))\d{1,30}){0,5}|\.\d{1,30})"
_POWER = rf"[{_MINUS}+]? {{0,3}}\d{{1,3}}|[⁻⁺]?[{_RAISED[2:]}]{{1,3}}"

NUMBER = rf"[{_MINUS}+]?{_MANTISSA}(?:\.?[eE][{_MINUS}+]?\d{{1,3}}|{_TIMES_TEN}(?:{_POWER})(?:(?<=\d)\}})?)?"
_PARTS = re.compile(
    rf"(?P<bound>(?:[<>≤≥]|&[lg]t;|\\[lg]eq?)=?{_GAP})?(?P<sign>[{_MINUS}+]?){_GAP}(?P<mantissa>{_MANTISSA})\.?"
    rf"(?:(?P<times>[eE]|{_TIMES_TEN})(?P<power>{_POWER})(?P<close>[}})]?))?(?P<percent>{_GAP}\\?%)?"
)
_FLOORS = (2e-16, 2.2e-16)  # the least p-values that R prints, which are often copied without their `<`
_PLAIN_DECIMAL = re.compile(r"-?[0-9]{1,30}(?:\.([0-9]{1,30}))?")
_GROUPED = {
    ".": re.compile(r"(?P<whole>[1-9]\d{0,2}(?:(?:,|\{,\}|\\,)\d{3})+|\d*)(?:(?P<mark>\.)(?P<part>\d+))?"),
    ",": re.compile(r"(?P<whole>[1-9]\d{0,2}(?:(?:\.|\\,)\d{3})+|\d+)(?:(?P<mark>,|\{,\})(?P<part>\d+))?"),
}


@record
class Figure:
    span: Span
    text: str
    value: float
    unit: float  # of the last place that counts; 0 for an exact number
    decimals: int
    mark: str  # the decimal mark as written, if any
    bound: str = ""  # "<" or ">", as in `< 2e-16`

    @cached_property
    def interval(self) -> Interval:
        # R rounds some columns twice, which can move a value by a further twentieth of a unit.
        return self.within(0.55)

    def within(self, units: float) -> Interval:
        rounded = Interval.around(self.value, units * self.unit)
        if self.bound:
            return Interval(-math.inf, rounded.high) if self.bound == "<" else Interval(rounded.low, math.inf)
        return rounded

    @cached_property
    def digits(self) -> int:
        """How many significant digits it shows."""
        return 0 if self.bound else len(re.sub(r"\D", "", self._parts["mantissa"]).lstrip("0"))

    @property
    def whole(self) -> bool:
        return not self.decimals and not self._parts["times"] and not self._parts["percent"]

    @cached_property
    def _parts(self) -> re.Match[str]:
        parts = _PARTS.fullmatch(self.text)
        assert parts is not None
        return parts

    def as_count(self) -> Figure:
        return replace(self, unit=0.0) if self.value.is_integer() and not self._parts["times"] else self

    def without_padding(self) -> Figure:
        """Zeros that may only fill the format do not count: those of 153500, and of R's 3.000e+00."""
        digits = re.sub(r"\D", "", self._parts["mantissa"])
        zeros = len(digits) - len(digits.rstrip("0"))
        if self._parts["times"]:
            return replace(self, unit=self.unit * 10 ** min(zeros, self.decimals))
        return self if self.decimals else replace(self, unit=self.unit * 10 ** max(0, min(zeros, len(digits) - 3)))

    def is_fixed_by(self, true: Interval) -> bool:
        """Whether `true` is known well enough to fix this figure's last digit."""
        return true.width <= self.unit / 2 + 1e-9 * abs(self.value)

    def truncates(self, true: Interval) -> bool:
        away = math.copysign(self.unit, self.value)
        return not self.bound and true.meets(Interval.hull((self.value, self.value + away)))

    def rewritten(self, value: float) -> Figure | None:
        """`value` in this figure's format."""
        if not math.isfinite(value):
            return None
        parts = self._parts
        shown = abs(value) * (100 if parts["percent"] else 1)
        tail = parts["percent"] or ""
        if parts["times"] and shown:
            mantissa, power = f"{shown:.{max(self.decimals, 2 * bool(self.bound))}e}".split("e")
            tail = _power_like(parts, int(power)) + tail
        elif self.value and 0 < shown < 10.0**-self.decimals:
            mantissa = f"{shown:.{1 - math.floor(math.log10(shown))}f}" if shown > 1e-6 else f"{shown:.2e}"
        else:
            mantissa = f"{shown:.{self.decimals}f}"
        if parts["mantissa"].startswith("."):
            mantissa = mantissa.removeprefix("0")
        sign = (parts["sign"].strip("+") or "-") if value < 0 else ""
        return self._respelt(sign + mantissa.replace(".", self.mark or ".") + tail)

    def slips(self) -> list[Figure]:
        """What was meant if this is a slip of the hand: two digits swapped, the sign, or one digit."""
        parts, text = self._parts, self.text
        places = [k for k in range(*parts.span("mantissa")) if text[k].isdigit()]
        texts = [text[:a] + text[b] + text[a + 1 : b] + text[a] + text[b + 1 :] for a, b in pairwise(places)]
        texts.append(text[1:] if self.value < 0 else "-" + text)
        places += [k for k in range(*parts.span("power")) if text[k].isdecimal()]
        texts += [text[:k] + digit + text[k + 1 :] for k in places for digit in "0123456789"]
        return [figure for other in texts if other != text and (figure := self._respelt(other))]

    def _respelt(self, text: str) -> Figure | None:
        figure = parse_figure(text, self.span.start, "," if "," in self.mark else ".")
        return figure and replace(figure if self.unit else figure.as_count(), span=self.span)

    def is_slip_for(self, true: Interval) -> bool:
        """So many digits agree that a different quantity would hardly come this close by chance."""
        is_vague = true.width > max(3 * self.unit, 1e-6 * abs(self.value))
        if self.digits < 3 or is_vague or true.meets(self.within(10 if self.digits < 5 else 2)):
            return False
        return any(slip.interval.meets(true) for slip in self.slips())

    def fix(self, right: Figure, *, safe: bool = False) -> Fix:
        return Fix(f"write {right} for {self}", (Edit(self.span, right.text),), safe)

    def __str__(self) -> str:
        return re.sub(r"[{}$]|\\[,;! ]|\\(?=%)", "", self.text).replace(r"\times", "×").replace(r"\cdot", "·")


def _power_like(parts: re.Match[str], power: int) -> str:
    times, old = parts["times"], parts["power"]
    if times in "eE":
        sign = "-" if power < 0 else "+" * (old[0] in "+-")
        return f"{times}{sign}{abs(power):0{min(2, sum(map(str.isdigit, old)))}d}"
    if old[0] in _RAISED:
        return times + str(power).translate(str.maketrans(_LOWERED, _RAISED))
    if times.endswith("10"):
        return times + (f"{old[0]}{-power}" if power < 0 else f"^{power}")
    return f"{times}{{{power}}}" if times.endswith("^") and "\\" in times else f"{times}{power}{parts['close']}"


def parse_figure(text: str, start: int, decimal_mark: str = "") -> Figure | None:
    """With no `decimal_mark` given, a point is one, and so is a comma that cannot be grouping thousands."""
    span = Span(start, start + len(text))
    if decimal_mark != "," and (plain := _PLAIN_DECIMAL.fullmatch(text)):  # as nearly all output is
        decimals = len(plain[1] or "")
        return Figure(span, text, float(text), float(f"1e-{decimals}"), decimals, "." if decimals else "")
    parts = _PARTS.fullmatch(text)
    if not parts:
        return None
    readings = (_GROUPED[mark].fullmatch(parts["mantissa"]) for mark in decimal_mark or ".,")
    mantissa = next(filter(None, readings), None)
    if not mantissa:
        return None
    part = mantissa["part"] or ""
    power = int((parts["power"] or "0").translate(_PLAIN).replace(" ", "") or 0) - 2 * bool(parts["percent"])
    digits = re.sub(r"\D", "", mantissa["whole"]) + part
    value = float(f"{parts['sign'].translate(_PLAIN)}{digits}e{power - len(part)}")
    if not math.isfinite(value):
        return None
    bound = "" if not parts["bound"] else "<" if re.match(r"[<≤]|.l", parts["bound"]) else ">"
    unit = float(f"1e{power - len(part)}")
    return Figure(span, text, value, unit, len(part), mantissa["mark"] or "", bound or "<" * (value in _FLOORS))
