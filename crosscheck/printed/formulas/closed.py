"""The links of a chain that need no value of any symbol, and which of them to blame."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

from crosscheck.core.claims import Evidence
from crosscheck.core.outcomes import Check, Differs, Inherits, Support
from crosscheck.latex.chains import Link
from crosscheck.latex.syntax import Group, Listing, Node
from crosscheck.printed.checks import agrees, is_wrong
from crosscheck.printed.formulas.arithmetic import NumericLink
from crosscheck.printed.formulas.context import LinkContext
from crosscheck.printed.formulas.doubts import has_constant_as_symbol
from crosscheck.printed.formulas.numerals import as_figure, figures_in, grouped_digits, is_literal, is_numeric
from crosscheck.printed.formulas.parts import changed_parts, changed_within

_EQUALS = ("=", "≈")
_REMEMBERED = 12


class ClosedArithmetic:
    """One for a document, as it remembers which numbers its last steps have rounded."""

    def __init__(self) -> None:
        self._rounded: deque[float] = deque(maxlen=_REMEMBERED)

    def of_sides(self, context: LinkContext) -> Check | None:
        link = context.link
        check = self._compared(link, context)
        if not agrees(check) and (has_constant_as_symbol(link.left) or has_constant_as_symbol(link.right)):
            return None
        return self._narrowed(check, context) if check and is_wrong(check) and not check.fixes else check

    def _narrowed(self, check: Check, context: LinkContext) -> Check:
        """Where the sides have one form and just one part is worked out wrongly, that part is the one to mend."""
        link = context.link
        parts = changed_within(link.left, link.right) if link.relation == "=" else []
        checks = [self._compared(replace(link, left=a, right=b), context) for a, b in parts]
        failed = [each for each in checks if not agrees(each)]
        if len(failed) == 1 and failed[0] and is_wrong(failed[0]):
            return replace(check, fixes=failed[0].fixes, fault=failed[0].fault)
        return check

    def of_membership(self, context: LinkContext) -> Check | None:
        """A number in an interval. Which ends are open is not looked at, so a number at an end is left alone."""
        link = context.link
        match link.right:
            case Group(body=Listing(items=(low, high)), bracket="[" | "(") if not grouped_digits(link.right.body):
                ends = [replace(link, left=a, relation="<", right=b) for a, b in ((low, link.left), (link.left, high))]
            case _:
                return None
        strict = [NumericLink(end, context).check() for end in ends]
        if strict[0] and all(map(agrees, strict)):
            return strict[0]
        for end in ends:
            check = NumericLink(replace(end, relation="<="), context).check()
            if check and isinstance(check.outcome, Differs) and all(strict):
                outcome = replace(check.outcome, message="the number is outside the interval")
                return replace(check, outcome=outcome, evidence=Evidence(), fault=None)
        return None

    def of_parts(self, context: LinkContext) -> Check | None:
        """A failure counts only where one part is worked out to a number, and all the others hold."""
        link, text = context.link, context.text
        parts = changed_parts(link.left, link.right)
        figures = [figure for pair in parts for part in pair for figure in figures_in(part)]
        if all(figure.whole and figure.value < 10 for figure in figures):
            return None  # as likely to be algebra, which can be proved
        checks = [self._compared(replace(link, left=a, right=b), context) for a, b in parts]
        failed = [(pair, check) for pair, check in zip(parts, checks, strict=True) if not agrees(check)]
        if not failed:
            return checks[0]
        (before, after), check = failed[0]
        result = as_figure(after, text)
        if failed[1:] or not (check and result and isinstance(check.outcome, Differs)) or is_literal(before, text):
            return None
        if has_constant_as_symbol(before) or (result.whole and not context.position):
            return None  # it may be an equation to solve, or the bound of a count
        if self._is_symmetric_or_stepped(before, after, context):
            return None
        message = check.outcome.message.replace("the left side", "the part that is worked out", 1)
        return replace(check, outcome=Differs(message, {Support.CLOSED}))

    def _is_symmetric_or_stepped(self, before: Node, after: Node, context: LinkContext) -> bool:
        """φ(-z) is φ(z), and for a count X, P(X > 2.5) is P(X > 2)."""
        value = NumericLink(replace(context.link, left=before, right=after), context).left_value
        result = as_figure(after, context.text)
        if not value or not result:
            return True
        return result.within(1.5).meets(-value) or (result.whole and result.within(1).meets(value))

    def _compared(self, link: Link, context: LinkContext) -> Check | None:
        if link.relation in _EQUALS and _has_result_first(link, context.text):
            check = self._compared(replace(link, left=link.right, right=link.left), context)
            # Later in a chain, the result has been worked out already, and what follows it is at fault.
            return replace(check, fixes=(), fault=None) if check and context.position else check
        arithmetic = NumericLink(link, context, known_rounded=self._rounded)
        check = arithmetic.check()
        if check and link.relation in _EQUALS and not arithmetic.is_exact:
            inputs = {figure.value for figure in figures_in(link.left)}
            results = [f.value for f in figures_in(link.right) if not f.whole or f.value >= 10]
            self._rounded.extend(value for value in results if value not in inputs)
        return check

    def blamed_once(self, checks: dict[int, Check], contexts: list[LinkContext]) -> dict[int, Check]:
        """The steps after a wrong one carry its mistake on, or else go back to the value from before it."""
        found, origin = dict(checks), None
        for context in contexts:
            check, link = found.get(context.position), context.link
            if not check or link.relation not in _EQUALS or not is_numeric(link.right):
                origin = None
            elif origin and self._returns(origin, context) and not agrees(check):
                first = found[origin.position]
                found[origin.position] = _sandwiched(first) if origin.position + 1 == context.position else first
                found[context.position] = Check(check.span, check.rule, Inherits(first.span))
                origin = None
            elif origin and agrees(check):
                found[context.position] = Check(check.span, check.rule, Inherits(found[origin.position].span))
            elif is_wrong(check):
                origin = context
        return found

    def _returns(self, origin: LinkContext, context: LinkContext) -> bool:
        return agrees(NumericLink(replace(context.link, left=origin.link.left), context).check())


def _has_result_first(link: Link, text: str) -> bool:
    """As in `16 = 40 × 0.4`, and not in `7 = 7 × 2`, which goes on from it."""
    result = as_figure(link.left, text)
    if not result or as_figure(link.right, text):
        return False
    return all(figure.value != abs(result.value) for figure in figures_in(link.right))


def _sandwiched(check: Check) -> Check:
    """The sides before and after agree, so this one is wrong, and its fix is the one correction."""
    assert isinstance(check.outcome, Differs)
    outcome = replace(check.outcome, support={*check.outcome.support, Support.SANDWICH})
    fixes = tuple(replace(fix, safe=True) for fix in check.fixes if check.span.contains(fix.span))
    return replace(check, outcome=outcome, fixes=fixes)
