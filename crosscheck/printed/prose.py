"""Results in running text: tests such as F(1, 28) = 55.6, p = 4.03e-08, and numbers that quote output."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from crosscheck.core.claims import Evidence, Fix, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Untested
from crosscheck.core.source import Edit, Span
from crosscheck.printed.checks import BY_NUMBERS, agrees, is_wrong
from crosscheck.printed.distributions import NORMAL, chi2_above, f_above, t_two_sided
from crosscheck.printed.figures import NUMBER, Figure, parse_figure
from crosscheck.printed.intervals import Interval
from crosscheck.printed.nearby import Nearby, Selector, any_of, is_measured, is_slope, only
from crosscheck.printed.quantities import INTERCEPT, Q, QuantityKey
from crosscheck.printed.vocabulary import folded
from crosscheck.read.document import Document

_GAP = r"(?:[\s*_{}~]|\\[,;! ]|\\(?:text[a-z]*|math[a-z]*|left|right|quad)\b){0,24}+"
_DF = r"\d{1,9}(?:\.\d{1,4})?"
_END = r"(?![\w^]|[.,]\d|\s{0,3}(?:[-+/×*]\s*\d|\\(?:times|cdot|pm)))"
_TEST = (
    rf"(?<![\w\\])(?P<name>[FtrzZ]|(?:χ|\\chi|X|[Cc]hi){_GAP}(?:\^{_GAP}2|²|2|-squared?)){_GAP}"
    rf"(?:(?P<bracket>[(\[])?{_GAP}(?:df{_GAP}={_GAP})?(?P<df>{_DF})(?:{_GAP}[,;]{_GAP}(?:(?P<df2>{_DF})|[Nn]{_GAP}={_GAP}[\d,]+))?"
    rf"{_GAP}[)\]]?{_GAP})?={_GAP}(?P<statistic>{NUMBER}){_END}"
    rf"(?:{_GAP}[,;]{_GAP}(?:df|gl|ddl){_GAP}={_GAP}(?P<df_after>{_DF}))?"
    rf"{_GAP}(?:[,;(]{_GAP}){{0,2}}(?:(?:and|with|y|con|e|com|et|avec|und|mit)\b{_GAP})?"
    rf"(?P<worded>valor[- ]{_GAP})?[pP]{_GAP}(?P<named>-{_GAP}(?:val(?:ue|or|eur)|Wert){_GAP})?"
    rf"(?P<relation>[=<>≤]|&lt;|\\l(?:eq?|t)\b){_GAP}(?P<p>{NUMBER}){_END}"
)
_P_GIVEN = re.compile(rf"[pP]{_GAP}(?:[-=<>≤&]|\\l)")
_LONGEST_TEST = 150  # characters
_ONE_SIDED = re.compile(r"one[- ](?:sided|tailed)|unilater|una (?:sola )?cola|unicaudal|einseitig")
_OTHER_METHOD = re.compile(
    r"adjust|ajustad|correct|corre[cg]|corrig|korr|bonferroni|holm|tukey|scheff|sidak|dunnett|fdr|greenhouse|huynh"
    r"|permut|bootstrap|monte carlo|simula|exact|exat|randomi[sz]ation|dickey|unit root"
)
_CONTEXT = 400  # characters on each side in which a text may say how it tested
_NUMBER = re.compile(rf"(?<![\w.,^{{]){NUMBER}(?: ?\\?%)?(?![\w^]|[.,]\d)")
_DIGIT = re.compile(r"[0-9]")
_SENTENCE_END = re.compile(r"[.!?]\s|\n\s*\n")
_CUES: dict[str, Selector] = {
    r"intercep|ordenada|achsenabschnitt": only(QuantityKey(Q.ESTIMATE, INTERCEPT)),
    r"slope|pendiente|inclinacao|\bpente\b|steigung": is_slope,
    r"median": any_of(Q.MEDIAN),
    r"determina[ctd]|bestimmtheit|r-squared|\br2": any_of(Q.R2, Q.ADJ_R2),
}
_SAMPLE = re.compile(
    r"sample|observa|study|muestra|estudio|amostra|estudo|echantillon|etude|stichprobe|beobachtung|studie"
)


def prose_claims(document: Document, nearby: Nearby) -> list[Check]:
    claims = [claim for match in _tests(_with_formulas(document, relations=True)) for claim in _test(match)]
    taken = {claim.span.end for claim in claims}
    if nearby.at(len(document.text)):
        prose = _without_tables(_with_formulas(document, relations=False), document)
        stops = [0, *(stop.start() for stop in _SENTENCE_END.finditer(prose)), len(prose)]
        for sentence in pairwise(stops):
            claims += [claim for claim in _quotations(prose, Span(*sentence), nearby) if claim.span.end not in taken]
    return claims


def _tests(prose: str) -> Iterator[re.Match[str]]:
    """The full pattern is slow to compile and to match, so it is tried only where a p-value is given."""
    end = 0
    for p in _P_GIVEN.finditer(prose):
        if match := re.compile(_TEST).search(prose, max(p.start() - _LONGEST_TEST, end), p.end() + _LONGEST_TEST):
            end = match.end()
            yield match


def _with_formulas(document: Document, relations: bool) -> str:
    """The prose with its formulas put back: all of them, or those that are a number and no more."""
    parts, end = [], 0
    for formula in document.formulas:
        source = formula.span.of(document.text)
        if formula.span.start >= end and (relations or not re.search(r"[=<>_(+]|\\(?!text|times|[%,])", source)):
            parts += [document.prose[end : formula.span.start], source]
            end = formula.span.end
    return "".join(parts) + document.prose[end:]


def _without_tables(prose: str, document: Document) -> str:
    parts, end = [], 0
    for table in document.tables:
        if table.span.start >= end:
            parts += [prose[end : table.span.start], "\n" * (table.span.end - table.span.start)]
            end = table.span.end
    return "".join(parts) + prose[end:]


def _tail(name: str, statistic: Interval, dfs: list[Interval]) -> Interval | None:
    match name, dfs:
        case "F", [df1, df2]:
            return f_above(statistic, df1, df2)
        case "t", [df]:
            return t_two_sided(statistic, df)
        case "r", [df] if statistic.low <= 1 and statistic.high >= -1:
            return t_two_sided((df * (1 / (1 - statistic**2).clipped(1e-300) - 1)).sqrt(), df)
        case "z" | "Z", []:
            return t_two_sided(statistic, NORMAL)
        case _, [df] if len(name) > 1:
            return chi2_above(statistic, df)
    return None


def _test(match: re.Match[str]) -> Iterator[Check]:
    name, relation = match["name"], match["relation"]
    p = parse_figure(match["p"], match.start("p"))
    marks = (",", "") if p and "," in p.mark else ("",)
    statistic = next(filter(None, (parse_figure(match["statistic"], match.start("statistic"), m) for m in marks)), None)
    given = [parse_figure(match[group], 0, ".") for group in ("df", "df2", "df_after") if match[group]]
    dfs = [df for df in given if df]
    if not p or not statistic or any(df.value < 1 for df in dfs):
        return
    expected = _tail(name, statistic.interval, [df.as_count().interval for df in dfs])
    # Welch's degrees of freedom may have been rounded, and a figure cut short.
    possible = _tail(name, statistic.within(1), [df.within(name == "t" or not df.whole) for df in dfs])
    if not expected or not possible:
        return
    claimed = {"=": p.interval, ">": Interval(p.value, 1)}.get(relation, Interval(0, p.value))
    words = folded(match.string[max(match.start() - _CONTEXT, 0) : match.end() + _CONTEXT])
    test = f"{name if len(name) == 1 else 'χ²'}{'(' + ', '.join(map(str, dfs)) + ')' if dfs else ''} = {statistic}"
    evidence = Evidence(values=(("printed p-value", str(p)), ("computed", str(expected))))
    if expected.meets(claimed) or (name in "trzZ" and _ONE_SIDED.search(words) and claimed.meets(expected / 2)):
        for figure in (statistic, p):
            yield Check(figure.span, Rule.PRINTED_OUTPUT, Agrees(f"the p-value is that of {test}"), evidence)
        return
    # `z = 1.96, p = 0.5` and `t_1 = 3, p = 0.2` may well give values to a proportion p.
    is_report = match["bracket"] or match["df2"] or match["df_after"] or match["worded"] or match["named"]
    if not (is_report or relation != "=" or (dfs and dfs[0].value > 4 and statistic.decimals > 1)):
        return
    message = f"{test} has a p-value of {expected}, not {'' if relation == '=' else relation + ' '}{p}"
    near = p.within(1) if relation == "=" else claimed
    others = (possible, possible / 2, 1 - possible / 2) if name in "trzZ" else (possible, possible * 2, possible / 2)
    # Programs stop at 2.2e-16, and people at a few decimals.
    floor = expected.high < p.value and (p.value < 3e-16 or (p.value <= 0.001 and p.value == p.unit))
    if floor or _OTHER_METHOD.search(words) or any(other.meets(near) for other in others):
        message += ", but it may be one-sided, adjusted or loosely rounded"
        yield Check(p.span, Rule.PRINTED_OUTPUT, Untested(message), evidence)
    else:
        yield Check(p.span, Rule.PRINTED_OUTPUT, Differs(message, BY_NUMBERS), evidence, _p_fixes(match, p, expected))


def _p_fixes(match: re.Match[str], p: Figure, expected: Interval) -> tuple[Fix, ...]:
    right = p.rewritten(expected.middle)
    if not right or not right.interval.meets(expected):
        return ()
    fix = p.fix(right)
    if match["relation"] != "=":
        fix = replace(
            fix, description=f"write p = {right}", edits=(Edit(Span(*match.span("relation")), "="), *fix.edits)
        )
    return (fix,)


def _quotations(prose: str, sentence: Span, nearby: Nearby) -> list[Check]:
    """Nothing is confirmed in a sentence with a measured number that is no result nearby: it may be the wrong one."""
    claims, unknown, end = [], False, sentence.start
    for match in _NUMBER.finditer(prose, *sentence) if _DIGIT.search(prose, *sentence) else ():
        before, end = folded(prose[end : match.start()]), match.end()
        figure = parse_figure(match[0], match.start())
        if figure and figure.whole and figure.value >= 10 and _SAMPLE.search(before):
            claim = nearby.confirmation(figure.as_count(), any_of(Q.N))
        elif figure and is_measured(figure):
            claim = _quotation(figure, before, nearby)
            unknown |= not claim and figure.digits > 2
        else:
            continue
        claims += [claim] if claim else []
    return [claim for claim in claims if not (unknown and agrees(claim))]


def _quotation(figure: Figure, before: str, nearby: Nearby) -> Check | None:
    cued = [wanted for cue, wanted in _CUES.items() if re.search(cue, before)]
    claim = nearby.quotation(figure, cued[0]) if len(cued) == 1 else None
    if claim and is_wrong(claim) and nearby.confirmation(replace(figure, value=-figure.value), cued[0]):
        return replace(claim, doubts=("the words may give its sign, as in a fall or a decrease",))
    return claim or (nearby.confirmation(figure, bool) if figure.digits > 2 else None)
