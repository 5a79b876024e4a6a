"""The rule of a test, held against the level and the hypothesis that the text gives it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from crosscheck.claims import Claim, Evidence, Fix, Rule, Verdict
from crosscheck.judge.case import Case
from crosscheck.latex.chains import Chain, Link
from crosscheck.latex.syntax import (
    Group,
    Name,
    Node,
    Number,
    Quotient,
    Signed,
    factors,
    is_mark,
    nodes,
    spelling,
    terms,
    unbracketed,
    unsigned,
)
from crosscheck.notation.distributions import (
    WrittenLaw,
    is_probability,
    quantiles_written,
    written_law,
    written_quantile,
)
from crosscheck.notation.glossary import says
from crosscheck.source import Edit

_SAME_TEST = 1200  # characters within which hypotheses, a statistic and a rule belong together
_SAME_RULE = 400
_HALF_LEVEL = re.compile(r"(1-)?\(?(\\alpha/2|\\frac\{\\alpha\}\{2\})\)?")


def rule_claim(case: Case, k: int) -> Claim | None:
    """A statistic against a quantile: both tails need α/2 each, and one tail needs all of α."""
    link = case.chain.links[k]
    quantile = _lone_quantile(link.right)
    if quantile is None or link.relation not in ("<", "<=", ">", ">=") or _has_another_tail(case, quantile):
        return None
    if quantile.family in ("chi2", "F"):
        return (
            _upper_tail_claim(case, link.right, quantile)
            if link.relation[0] == ">" or _is_of_a_law(case, quantile)
            else None
        )
    sentence = f"{case.mood.words} {case.mood.following}"
    if not says("rejects", sentence) or says("negates", sentence) or says("accepts", sentence):
        return None
    if link.relation[0] == "<":
        message = "the rule is the wrong way round: it rejects when the statistic is small"
        is_reversed = _is_absolute(case.chain.sides[0]) and _HALF_LEVEL.fullmatch(_level(quantile))
        return _refuted(link.right, message, "1 − α") if is_reversed else None
    if not _is_two_sided(case):
        return None
    if not _is_signed(case, k) or says("magnitude", sentence):
        return _whole_level_claim(case, link, quantile)
    if not _HALF_LEVEL.fullmatch(_level(quantile)):
        return None
    message = "the test is two-sided, but this rule never rejects for a negative statistic"
    statistic = link.left.span.of(case.scope.document.text)
    fix = Fix(f"write `|{statistic}|` for `{statistic}`", (Edit(link.left.span, f"|{statistic}|"),))
    return _refuted(link.right, message, "α/2", (fix,) * (k == 0))


def threshold_claim(case: Case) -> Claim | None:
    """A rule in words: "reject if it exceeds $\\chi^2_{k, 1 - \\alpha/2}$"."""
    (side,) = case.chain.sides
    quantile = _lone_quantile(side)
    if quantile is None or quantile.family not in ("chi2", "F") or _has_another_tail(case, quantile):
        return None
    is_rule = says("exceeds", " ".join(case.mood.words.split()[-3:]))
    return _upper_tail_claim(case, side, quantile) if is_rule else None


def magnitude_claim(case: Case, k: int) -> Claim | None:
    """`|t| = a/b > t_{\\alpha/2}`, where nothing keeps `a` from being negative."""
    link, after = case.chain.links[k], case.chain.links[k + 1 : k + 2]
    if not (_is_absolute(link.left) and isinstance(link.right, Quotient) and after and _lone_quantile(after[0].right)):
        return None
    parts = [case.scope.survey.mention(unsigned(term)) for term in terms(link.right.top)]
    if not parts[0] or not parts[0].key.is_greek:
        return None
    message = "an absolute value is set equal to a quotient that may be negative"
    return Claim(link.right.span, Verdict.REFUTED, Rule.TEST_RULE, message, fault=link.right.top.span)


def restrictions_claim(case: Case, link: Link) -> Claim | None:
    """An F statistic cannot have more degrees of freedom above than its hypothesis has restrictions."""
    law = written_law(link.right)
    stated = [each for each in _before(case, _SAME_RULE) if each.links and spelling(each.sides[-1]) == "0"]
    if law is None or law.family != "F" or len(law.parameters) != 2 or len(stated) != 1:
        return None
    *named, _ = stated[0].sides
    first, last = (case.scope.survey.mention(side) for side in (named[0], named[-1]))
    if not (first and last and first.key == last.key and any(is_mark(side, "...") for side in named)):
        return None
    if not (first.name.sub and last.name.sub):
        return None
    excess = _linear(law.parameters[0])
    excess.subtract(_linear(last.name.sub))
    excess.update(_linear(first.name.sub))
    more = excess.pop("", 0) - 1
    if more <= 0 or any(excess.values()):
        return None
    message = f"the degrees of freedom are wrong: the hypothesis has {more} fewer restrictions than this counts"
    fault, against = law.parameters[0].span, stated[0].span
    return Claim(link.right.span, Verdict.REFUTED, Rule.DEGREES_OF_FREEDOM, message, fault=fault, against=against)


def _linear(node: Node) -> Counter[str]:
    """The weight of each term, with the constant under ""."""
    form: Counter[str] = Counter()
    for term in terms(unbracketed(node)):
        sign, body = -1 if isinstance(term, Signed) and term.sign == "-" else 1, unsigned(term)
        if isinstance(body, Number):
            form[""] += sign * int(body.value)
        elif isinstance(body, Group):
            form.update({name: sign * weight for name, weight in _linear(body.body).items()})
        else:
            form[spelling(body)] += sign
    return form


def _upper_tail_claim(case: Case, side: Node, quantile: WrittenLaw) -> Claim | None:
    """Two variances are compared by the larger over the smaller, and rightly at α/2."""
    is_rule = says("rejects", f"{case.mood.words} {case.mood.following}") or _is_of_a_law(case, quantile)
    hypotheses = (name for chain in _before(case, _SAME_TEST) if chain.label for name in nodes(chain.sides[0]))
    of_variances = any(isinstance(name, Name) and name.base == "\\sigma" for name in hypotheses)
    of_samples = any(isinstance(each, Name) and each.sub for part in quantile.parameters for each in nodes(part))
    is_two_tailed = of_variances or case.scope.said_nearby("two_sided") or (quantile.family == "F" and of_samples)
    if not is_rule or is_two_tailed or not _HALF_LEVEL.fullmatch(_level(quantile)):
        return None
    return _refuted(side, "the test uses one tail only, so its quantile is at α and not at α/2", "α/2")


def _whole_level_claim(case: Case, link: Link, quantile: WrittenLaw) -> Claim | None:
    """`t_\\alpha` may be the author's name for the two-sided value, but `t_{1-\\alpha}` is a quantile."""
    if _level(quantile) != "1-\\alpha":
        return None
    return _refuted(link.right, "the rule uses both tails, so its quantile is at 1 − α/2", "2α")


def _refuted(side: Node, message: str, size: str, fixes: tuple[Fix, ...] = ()) -> Claim:
    evidence = Evidence(values=(("chance of rejecting a true null hypothesis", size), ("level", "α")))
    return Claim(side.span, Verdict.REFUTED, Rule.TEST_RULE, message, evidence, fixes)


def _lone_quantile(side: Node) -> WrittenLaw | None:
    name, *rest = factors(side.body if isinstance(side, Group) and _is_absolute(side) else side)
    found = written_quantile(name, rest[0] if rest else None, is_critical=False)
    return found[0] if found and len(rest) == found[1] else None


def _level(quantile: WrittenLaw) -> str:
    return "".join(spelling(unbracketed(each)) for each in quantile.parameters if is_probability(each))


def _before(case: Case, reach: int) -> list[Chain]:
    scope, start = case.scope, case.chain.span.start
    return scope.chains_between(max(start - reach, scope.section_bounds(start)[0]), start)


def _has_another_tail(case: Case, quantile: WrittenLaw) -> bool:
    """Whether a second quantile of the family stands nearby, in a comparison or in the same sentence."""
    span = case.chain.span
    near = case.scope.chains_between(span.start - _SAME_RULE, span.end + _SAME_RULE)
    if quantile.family in ("t", "normal"):
        near = [chain for chain in near if any(link.relation[0] in "<>" for link in chain.links)]
    found = (each for chain in near for side in chain.sides for each in quantiles_written(side, is_critical=False))
    others = [each for each in found if each.family == quantile.family and each.name is not quantile.name]
    is_mirrored = any(_HALF_LEVEL.fullmatch(_level(each)) for each in others if not _names_it(each, quantile, near))
    return is_mirrored or says("either", case.mood.following)


def _names_it(other: WrittenLaw, quantile: WrittenLaw, near: list[Chain]) -> bool:
    """As in "where $t_{\\alpha/2}$ is the quantile"."""
    is_alone = any(not chain.links and chain.span.start == other.name.span.start for chain in near)
    return is_alone and _level(other) == _level(quantile)


def _is_of_a_law(case: Case, quantile: WrittenLaw) -> bool:
    """Whether a statistic has just been given the law that the quantile is of."""
    degrees = [spelling(each) for each in quantile.parameters if not is_probability(each)]
    laws = (written_law(link.right) for link in _links_before(case, _SAME_RULE) if link.relation == "~")
    return any(law and law.family == quantile.family and list(map(spelling, law.parameters)) == degrees for law in laws)


def _links_before(case: Case, reach: int) -> Iterator[Link]:
    return (link for chain in _before(case, reach) for link in chain.links)


def _is_two_sided(case: Case) -> bool:
    alternatives = [
        link.relation for chain in _before(case, _SAME_TEST) for link in chain.links[:1] if _is_alternative(case, chain)
    ]
    is_said = alternatives[-1:] == ["!="] or case.scope.said_nearby("two_sided")
    return is_said and set(alternatives) <= {"!="} and not case.scope.said_nearby("one_sided")


def _is_alternative(case: Case, chain: Chain) -> bool:
    start = chain.span.start
    return re.search(r"H_\W?[1aA]\W*$", case.scope.document.text[max(start - 20, 0) : start]) is not None


def _is_signed(case: Case, k: int) -> bool:
    """Whether the statistic is a symbol or a quotient, and is neither written nor defined with bars."""
    sides, survey = list(case.chain.sides[: k + 1]), case.scope.survey
    if not survey.mention(sides[0]) and not isinstance(sides[0], Quotient):
        return False
    for mention in survey.mentions(sides[0]):
        sides += [each.body for each in case.scope.upcoming[mention.key].around(case.scope.place, 1)]
    return not any(_is_absolute(node) for side in sides for node in nodes(side))


def _is_absolute(node: Node) -> bool:
    return isinstance(node, Group) and "|" in node.bracket
