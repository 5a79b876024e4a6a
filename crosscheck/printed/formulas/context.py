"""What stands around a link, and may change what its numbers mean."""

from __future__ import annotations

import math
import re
from bisect import bisect
from dataclasses import replace

from crosscheck.latex import syntax
from crosscheck.latex.chains import Chain, Link
from crosscheck.printed.formulas.numerals import is_numeric, units, without_unit
from crosscheck.printed.vocabulary import folded
from derivations.memo import cached_property, record

_BRACED = r"\{(?:[^{}]|\{[^{}]*\}){0,300}\}"
# What may stand between two sides and say nothing about them: comments, labels, layout, and a remark in the margin.
_ASIDE = re.compile(
    rf"(?<!\\)%.*|(?:&|\\q?quad)[\s&(\[]*\\(?:text\w*|mbox)\s*{_BRACED}|<[^<>]{{0,20}}>|\[[^\]]{{0,12}}(?:pt|em|ex|mm|cm)\]"
    rf"|\\(?:label|tag|begin|end|[hv]space|[hv]?phantom|(?:text)?color)\*?\s*{_BRACED}|\(\\#[^)]*\)"
)
_CONTENT = re.compile(r"[\d+-]|\\(?:text|mbox|mathrm|times|cdot|[pb]?mod)")
_MARKUP = re.compile(r"\\(?:text\w*|mbox|math\w+|rm)\b|\\end\{\w+\*?\}|\\[,;:! )\]]|(?<!\\)\$|[{}~*]")
_RUNS_IN = re.compile(r"(?:\d[.,]|[\w)}$] ?(?:[+*/×−]|\\times|\\cdot) ?(?:\$|\\\()?)$")
_RUNS_ON = re.compile(
    r"[.,](?:\d|\\(?:overline|bar|dot))|\s*(?:[+/×^:]|\\times|\\cdot)\s*\d|\s*\\\\[&\s\\]*(?:\+|times|cdot)"
)
# As in "1 hour 30 minutes", "3 remainder 1" and "1 in 6".
_SECOND_NUMBER = re.compile(r" *(?!(?:and|y|e|et|und|so)\b)(?:[^\W\d]+ +){1,2}[+-]? *\d")
_UNIT = re.compile(
    r"\s*(?:\\?%|\\\$|[°€£‰]|(?:per|por|pour|pro)(?: ?[cz]|\b)|(?:m|b|tr)ill?i?[oó]|thousand|hundred|mil\b|dollar|euro"
    r"|cent|pound|degree|radian|second|minut|hour|hora|day|week|month|year|met[er]|kilo|gram|inch|feet|mile|bits?\b"
    r"|nats\b|[kcm]?[mg]\b)",
    re.IGNORECASE,
)
_OTHER_NUMBERS = re.compile(
    r"\bmod(?:ulo|ular)?\b|\\[pb]mod|binar|boole|\bxor\b|\bin base|octal|hexadec|finite field|gf\(|\{[fz]\}_|clock"
    r"|floating[- ]point|overflow|integer division"
)
_BASES = {"e": math.e, "2": 2.0, "10": 10.0}
_BASE = r"bas(?:e|is)[- ]\W{0,3}(e|2|10)\b"
_STATES_BASE = re.compile(
    rf"\blog[^.\n]{{0,60}}?{_BASE}|{_BASE}\W{{1,4}}log|(natural log|logaritmos? n(?:atura|eperia)|\bin nats\b)"
    r"|(\b[ie]n bits\b)|(common log)",
    re.IGNORECASE,
)
_SENTENCE = 200  # characters


class LogBases:
    """Where a text says which base its logarithms have."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _stated(self) -> list[tuple[int, float]]:
        return [
            (m.start(), math.e if m[3] else 2.0 if m[4] else 10.0 if m[5] else _BASES[(m[1] or m[2]).lower()])
            for m in _STATES_BASE.finditer(self._text)
        ]

    def at(self, place: int) -> float:
        """The base last stated by the end of the sentence. With none it is e, as is usual in statistics."""
        rest = re.split(r"\.\s|\n\s*\n", self._text[place : place + _SENTENCE])[0]
        if re.search(r"\bbits?\b", rest):
            return 2.0
        last = bisect(self._stated, (place + len(rest), 0.0))
        return self._stated[last - 1][1] if last else math.e


@record
class LinkContext:
    chain: Chain
    position: int  # of the link
    text: str
    bases: LogBases

    @property
    def written(self) -> Link:
        return self.chain.links[self.position]

    @cached_property
    def link(self) -> Link:
        """Without the unit of its right side."""
        right = without_unit(self.written.right)
        return replace(self.written, right=right) if is_numeric(right) else self.written

    @property
    def units_may_differ(self) -> bool:
        """Not so where one unit is used throughout, or is given only after the result."""
        left, right = units(self.link.left), units(self.written.right)
        return left != right or len(left) > 1 if left else bool(units(self.link.right))

    @property
    def changes_unit(self) -> bool:
        left, right = units(self.link.left), units(self.written.right)
        return bool(left and right) and left.isdisjoint(right)

    @cached_property
    def _after(self) -> str:
        end = self.link.right.span.end
        return _MARKUP.sub("", self.text[end : end + 80])

    @property
    def has_unit(self) -> bool:
        is_last = self.position == len(self.chain.links) - 1
        return bool(_UNIT.match(self._after) or units(self.written.right) or (is_last and self.chain.after.strip()))

    @property
    def log_base(self) -> float:
        return self.bases.at(self.link.right.span.end)

    @property
    def has_other_numbers(self) -> bool:
        """The words nearby speak of modular, binary or machine arithmetic."""
        span = self.link.left.span.to(self.link.right.span)
        return bool(_OTHER_NUMBERS.search(folded(self.text[max(span.start - _SENTENCE, 0) : span.end + _SENTENCE])))

    @property
    def is_cut(self) -> bool:
        """A side may have more to it than was read: in words, in another row, or outside the formula."""
        links, link = self.chain.links, self.link
        if any(map(self._skips_something, links[max(self.position - 1, 0) : self.position + 2])):
            return True
        is_short = re.fullmatch(r"\d{1,3}", syntax.spelling(link.right))
        runs_on = _RUNS_ON.match(self._after) or (is_short and _SECOND_NUMBER.match(self._after))
        if self.position == len(links) - 1 and runs_on:
            return True
        first, start = syntax.terms(link.left)[0], link.left.span.start
        is_later_term = isinstance(first, syntax.Signed) and (first.sign == "+" or bool(self.chain.before))
        return not self.position and (is_later_term or bool(_RUNS_IN.search(self.text[max(start - 20, 0) : start])))

    def _skips_something(self, link: Link) -> bool:
        between = self.text[link.left.span.end : link.sign.start] + self.text[link.sign.end : link.right.span.start]
        return bool(_CONTENT.search(_ASIDE.sub("", between)))
