"""What R and statsmodels print."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from crosscheck.core.source import Span
from crosscheck.printed.figures import Figure, parse_figure
from crosscheck.printed.printout import ColumnRoles, Printout, read_columns
from crosscheck.printed.quantities import QUARTILES, RESIDUALS, STATSMODELS, TOTAL, Q, QuantityKey
from crosscheck.printed.vocabulary import LABEL_COLUMN, column_quantity, row_term

_LONGEST_LINE = 400
_PREFIX = re.compile(r"[ \t]*(?:##|#>|#(?= ))?")
_NUMBER = r"(?:< ?)?-?\d+(?:\.\d*)?(?:e[-+]? {0,3}\d{1,3})?"
_CELL = re.compile(rf"(?<!\S)(?:{_NUMBER}|NA|NaN|nan|-?[Ii]nf)(?!\S)|\S+")
_MISSING = re.compile(r"NA|NaN|nan|-?[Ii]nf")
_HEADER_WORD = re.compile(
    r"(?i)estimate|coef|std|\bss\b|sum[ _]?sq|mean[ _]?sq|r\.squared|lwr|lower|conf\.|5 ?%|\.resid|gvif"
)
_STARS = re.compile(r"\*{1,3}|\.")
_NEW_MODEL = re.compile(r"Call:|.*Regression Results\s*$")
_ADJUSTED_P = re.compile(r"djusted p|value adjustment|one-(?:sided|tailed)")

Labels = dict[str, tuple[Q, ...]]

_LABELLED: Labels = {
    r"^Residual standard error: # on # degrees of freedom": (Q.SIGMA, Q.DF_RESID),
    r"^Multiple R-[sS]quared: #,\s+Adjusted R-squared: #": (Q.R2, Q.ADJ_R2),
    r"^F-statistic: # on # and # DF,\s+p-value: #": (Q.F, Q.DF_MODEL, Q.DF_DENOMINATOR, Q.F_P),
    r"^'log Lik\.' # \(df": (Q.LOGLIK,),
}
_STATSMODELS_LABELLED: Labels = {
    r"(?<!Adj\. )(?<!Pseudo )R-squared(?: \(uncentered\))?: #": (Q.R2,),
    r"Adj\. R-squared(?: \(uncentered\))?: #": (Q.ADJ_R2,),
    r"(?<!\()F-statistic: #": (Q.F,),
    r"Prob \(F-statistic\): #": (Q.F_P,),
    r"Log-Likelihood: #": (Q.LOGLIK,),
    r"No\. Observations: #": (Q.N,),
    r"Df Residuals: #": (Q.DF_RESID,),
    r"Df Model: #": (Q.DF_MODEL,),
    r"AIC: #": (Q.AIC,),
    r"BIC: #": (Q.BIC,),
    r"^Omnibus: #": (Q.OMNIBUS,),
    r"Prob\(Omnibus\): #": (Q.OMNIBUS_P,),
    r"Durbin-Watson: #": (Q.DURBIN_WATSON,),
    r"Jarque-Bera \(JB\): #": (Q.JARQUE_BERA,),
    r"Prob\(JB\): #": (Q.JARQUE_BERA_P,),
    r"Skew: #": (Q.SKEW,),
    r"Kurtosis: #": (Q.KURTOSIS,),
    r"Cond\. No\. #": (Q.CONDITION,),
}
# For each of R's tests, the words of its title and the line of its result.
_TESTS: dict[str, Labels] = {
    "Shapiro-Wilk": {r"^W = #, p-value =?#": (Q.W, Q.W_P)},
    "t-test|product-moment": {r"^t = #, df = #, p-value =?#": (Q.T, Q.DF, Q.P)},
    "Chi-squared test|Breusch-Pagan|Kruskal-Wallis|Box-|Bartlett": {
        r"^(?:X-squared|BP|Kruskal-Wallis chi-squared|Bartlett's K-squared) = #, df = #, p-value =?#": (
            Q.CHI2,
            Q.DF,
            Q.P,
        )
    },
}
_MODEL_COMPARISON = ("Res.Df", "RSS", "Df", "Sum", "of", "Sq", "F", "Pr(>F)")


class _OutputLine(NamedTuple):
    text: str
    start: int

    def cells(self) -> list[re.Match[str]]:
        return list(_CELL.finditer(self.text))

    def figure(self, match: re.Match[str], group: int = 0) -> Figure | None:
        return parse_figure(match[group], self.start + match.start(group), ".")


def _lines(text: str, span: Span) -> Iterator[_OutputLine]:
    for line in re.finditer(r"[^\n]+", span.of(text)):
        if len(line[0]) <= _LONGEST_LINE:
            prefix = _PREFIX.match(line[0])
            content = line[0][prefix.end() if prefix else 0 :].lstrip()
            yield _OutputLine(content.rstrip(), span.start + line.end() - len(content))


def read_output(text: str, span: Span) -> list[Printout]:
    reader = _OutputReader()
    for line in _lines(text, span):
        reader.read(line)
    printouts = [printout for printout in reader.printouts if printout.figures]
    is_adjusted = _ADJUSTED_P.search(span.of(text))
    for printout in printouts:
        printout.usual_p &= not is_adjusted
        printout.allow_for_padding()
    return printouts


def read_vector(text: str, span: Span) -> list[Figure]:
    """The numbers of output that is one vector: `[1] 2 3`, or lines of names above lines of numbers."""
    lines = [line for line in _lines(text, span) if line.text]
    indexed = all(re.match(r"\[\d+\] ", line.text) for line in lines)
    if not indexed and len(lines) > 1:
        lines = lines[1::2] if len(lines) % 2 == 0 else []
    figures = [line.figure(cell) for line in lines for cell in line.cells()[int(indexed) :]]
    return [figure.without_padding() for figure in figures if figure] if all(figures) else []


class _OutputReader:
    def __init__(self) -> None:
        self.printouts = [Printout()]
        self._labels: Labels = _LABELLED
        self._columns: ColumnRoles | None = None
        self._awaiting = ""  # what the line before has announced: "call", "quartiles" or "comparison"

    def read(self, line: _OutputLine) -> None:
        if self._awaiting and self._read_announced(line):
            return
        self._awaiting = ""
        if not (self._read_title(line) or self._read_labelled(line) or self._read_header(line)) and self._columns:
            self._read_row(line, self._columns)

    def _begin(self, labels: Labels = _LABELLED) -> Printout:
        self.printouts.append(Printout())
        self._labels, self._columns = labels, None
        return self.printouts[-1]

    def _read_title(self, line: _OutputLine) -> bool:
        text, printout = line.text, self.printouts[-1]
        if text.startswith("Call:"):
            self._begin().call = text.removeprefix("Call:").strip()
            self._awaiting = "call"
        elif _NEW_MODEL.match(text):
            least_squares = bool(re.match(r"[OWG]LS ", text))
            self._begin(_STATSMODELS_LABELLED if least_squares else {}).least_squares = least_squares
        elif text == "Test for Constraints":
            self._begin().tests_zero = False
        elif text.startswith("Covariance Type:"):
            printout.least_squares &= "nonrobust" in text
        elif text.startswith("data: "):
            printout.subject = text.removeprefix("data: ").strip()
        elif text.startswith("alternative hypothesis:"):
            printout.usual_p &= "not equal" in text
        elif text.split() == ["Min", "1Q", "Median", "3Q", "Max"]:
            self._awaiting = "quartiles"
        elif tuple(text.split()) == _MODEL_COMPARISON:
            self._begin().usual_p = True
            self._awaiting = "comparison"
        elif test := next(
            (labels for title, labels in _TESTS.items() if re.search(title, text) and "=" not in text), {}
        ):
            self._begin(test).usual_p = True
        else:
            return False
        return True

    def _read_announced(self, line: _OutputLine) -> bool:
        printout = self.printouts[-1]
        if self._awaiting == "call":
            unfinished = not printout.call or printout.call.count("(") > printout.call.count(")")
            printout.call += f" {line.text}" if unfinished else ""
            return unfinished
        figures = [line.figure(cell) for cell in line.cells() if not _STARS.fullmatch(cell[0])]
        if not figures or not all(figures):
            return False
        if self._awaiting == "quartiles":
            keys, self._awaiting = [QuantityKey(quantity) for quantity in QUARTILES], ""
        else:
            model = f"model {figures.pop(0)}"
            keys = [QuantityKey(quantity, model) for quantity in (Q.DF_RESID, Q.RSS, Q.DF, Q.SS, Q.F, Q.F_P)]
        for key, figure in zip(keys, filter(None, figures), strict=False):
            printout.add(key, figure)
        return True

    def _read_labelled(self, line: _OutputLine) -> bool:
        found = False
        for pattern, quantities in self._labels.items():
            if match := _with_numbers(pattern).search(line.text):
                found, self._columns = True, None
                term = STATSMODELS if quantities[0] in (Q.AIC, Q.BIC) else ""
                if QuantityKey(quantities[0], term) in self.printouts[-1].figures:
                    self._begin(self._labels)
                printout = self.printouts[-1]
                printout.least_squares |= Q.SIGMA in quantities and bool(re.match(r"$|\s*(lm|aov)\(", printout.call))
                for group, quantity in enumerate(quantities, 1):
                    if figure := line.figure(match, group):
                        printout.add(QuantityKey(quantity, term), figure)
        return found

    def _read_header(self, line: _OutputLine) -> bool:
        words = line.text.split()
        if not (2 <= len(words) <= 16 and _HEADER_WORD.search(line.text)) or not (
            columns := read_columns(_headers(words))
        ):
            return False
        if None in columns.quantities and not (columns.whole_model or columns.by_observation):
            self._columns = None
            return True
        tabulated = self.printouts[-1].terms(Q.ESTIMATE, Q.SS, Q.LOWER, Q.FITTED, Q.GVIF)
        of_coefficients = not {Q.ESTIMATE, Q.LOWER}.isdisjoint(columns.quantities) and not columns.is_anova
        printout = self.printouts[-1] if of_coefficients and not tabulated else self._begin()
        printout.least_squares |= columns.whole_model
        self._columns = columns
        return True

    def _read_row(self, line: _OutputLine, columns: ColumnRoles) -> None:
        if re.fullmatch(r"-{8,}|(?:<\w+>\s*)+", line.text):
            return
        cells = line.cells()
        if columns.by_observation:
            self._read_observation(line, cells[1:], columns)
            return
        if cells and _STARS.fullmatch(cells[-1][0]):
            cells.pop()
        width = len(columns.quantities)
        figures: list[Figure | None] = []
        # A label may end in a number, so a short row is read only where tables have them.
        while cells and len(figures) < width and (_MISSING.fullmatch(cells[-1][0]) or line.figure(cells[-1])):
            figures.insert(0, line.figure(cells.pop()))
        label = re.sub(r"^\d+ +(?=\S)", "", line.text[: cells[-1].end()]) if cells else ""
        if len(figures) == width or (figures and columns.is_anova and row_term(label) in (RESIDUALS, TOTAL)):
            columns.add_row(self.printouts[-1], label, figures)
        else:
            self._columns = None

    def _read_observation(self, line: _OutputLine, cells: list[re.Match[str]], columns: ColumnRoles) -> None:
        """A label among the predictors may hold spaces, so the results are counted from the right."""
        before, spare = columns.quantities.index(Q.FITTED), len(cells) - len(columns.quantities)
        figures = [line.figure(cell) for cell in cells[:before] + cells[before + spare :]]
        if spare >= 0 and figures[before]:
            columns.add_row(self.printouts[-1], "", figures)
        else:
            self._columns = None


@cache
def _with_numbers(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace(" #", "#").replace("#", rf"\s*({_NUMBER})(?![\d.]|,\d)"))


def _headers(words: list[str]) -> list[str]:
    """Joins the words of each header, such as `Std. Error`, and leaves out the one above the labels."""
    if LABEL_COLUMN.fullmatch(words[0].lower()):
        words = words[1:]
    headers = []
    while words:
        length = next((k for k in (3, 2) if k <= len(words) and column_quantity(" ".join(words[:k]))), 1)
        headers.append(" ".join(words[:length]))
        words = words[length:]
    return headers
