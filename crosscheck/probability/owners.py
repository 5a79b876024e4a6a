"""Which variable is meant by `f(x)` with no subscript, or by "the median is $m = ...$"."""

from __future__ import annotations

import re

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline import Kind
from crosscheck.probability.densities import head_of, owners_of
from crosscheck.probability.functions import Function, called
from crosscheck.probability.laws_in_signs import parted
from crosscheck.probability.laws_in_words import UNNAMED, described_at
from crosscheck.probability.setting import Setting
from crosscheck.probability.summaries import follows_its_law, summary_asked
from crosscheck.probability.terms import LawTerm, Unread, symbol
from crosscheck.probability.words import Word

_NEAR = 300  # characters of prose between the name of a function and its use


class Owners:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self.is_ambiguous = False

    def of_function(self, head: s.Name, body: Node) -> tuple[Function, LawTerm] | None:
        setting, point = self._setting, spelling(s.listed(body)[0])
        function = called(head, setting.statement.before)
        if isinstance(body, s.Terms) and head.base not in "fFSM":
            return None
        for chain in (each for each in setting.chains if each.span.start < setting.place):
            stated = head_of(chain, setting)
            if stated and stated.letter == head.base and function in (None, stated.function) and not stated.points[1:]:
                owners = owners_of(stated, chain, setting)
                return (stated.function, symbol(spelling(s.listed(owners[0])[0]))) if owners else None
            if not chain.links and (found := self._introduced(head, chain)):
                return found
        if not function and head.base in "fF" and not head.sub:
            function = called(head, setting.words_in_reach[-_NEAR:]) or (Function.CDF if head.base == "F" else None)
            self.is_ambiguous = True
        if not function or Word.OF_ANOTHER.search(setting.statement.before[-60:]):
            return None
        name = self._variable(point.upper())
        return (function, symbol(name)) if name else None

    def _introduced(self, head: s.Name, chain: Chain) -> tuple[Function, LawTerm] | None:
        """By "$X$ has cdf $F$"."""
        setting = self._setting
        if spelling(s.factors(chain.sides[0])[0]) != spelling(head):
            return None
        function = called(head, setting.outline.statement(chain).before[-30:])
        subject = next(setting.sentence_at(chain).subjects(), None)
        if not function or not subject or subject.chain is chain or subject.names[1:]:
            return None
        return function, symbol(re.sub(r"_\{[ij]\}$", "_{1}", spelling(s.listed(subject.names[0])[0])))

    def of_letter(self, left: Node) -> LawTerm | None:
        """The moment, median or mode that the words just before a letter call it."""
        setting = self._setting
        if left is not setting.chain.sides[0] or not (summary := summary_asked(setting)):
            return None
        if not (name := self._variable("")):
            raise Unread
        self.is_ambiguous |= not follows_its_law(setting)
        return summary.of(symbol(name))

    def _variable(self, likely: str) -> str:
        setting, names = self._setting, self._variables_near()
        name = likely if likely in names else names[0] if len(names) == 1 else ""
        self.is_ambiguous |= bool(likely) and likely != name and name.endswith(likely)  # `f(y)`, where `nY` has the law
        is_its = name in (likely, UNNAMED) or Word.ITS.search(setting.statement.before)
        lone = (each for each in setting.chains_in(setting.sentence) if not each.links)
        has_others = any(spelling(each.sides[0]) != name for each in lone) or Word.FAMILY.search(
            setting.statement.words
        )
        self.is_ambiguous |= not is_its and bool(has_others)
        return name

    def _variables_near(self) -> list[str]:
        """Those that the claim's sentence names; or else, those of the latest sentence that gives any a law."""
        setting = self._setting
        for sentence in dict.fromkeys(map(setting.sentence_of, [setting.chain, *setting.chains])):
            found: list[str] = []
            is_unnamed = sentence == setting.sentence and bool(described_at(setting.chain, setting))
            for chain in setting.chains_in(sentence):
                side, said = parted(chain.sides[0])[0], described_at(chain, setting)
                is_unnamed |= any(not each.subject for each in said)
                if _is_to_solve(chain, setting):
                    continue
                if (head := head_of(chain, setting)) and chain.span.start < setting.place:
                    found += [spelling(s.listed(each)[0]) for each in owners_of(head, chain, setting)]
                elif (chain.links and chain.links[0].relation == "~") or any(each.subject for each in said):
                    found.append(spelling(s.listed(side)[0]))
                elif (
                    isinstance(side, s.Name) and side.base.isupper() and sentence == setting.sentence and not is_unnamed
                ):
                    found.append(spelling(side))
            if found or is_unnamed:
                return list(dict.fromkeys(found)) or [UNNAMED]
        return []


def _is_to_solve(chain: Chain, setting: Setting) -> bool:
    """As `F(m) = 1/2` is, which gives no law."""
    return setting.outline.statement(chain).kind is Kind.SOLVES and not any(s.names(chain.sides[-1]))
