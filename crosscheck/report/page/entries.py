"""What the page says of one claim: in full for a mistake, and in brief for any other."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from crosscheck.core.claims import Rule, Verdict
from crosscheck.findings.directives import as_comment
from crosscheck.findings.results import FLAGGED, CheckedFile, Finding, Location
from crosscheck.read.document import Document
from crosscheck.report.page.mathml import text
from crosscheck.report.page.plot import plot
from crosscheck.report.page.quotes import Quotes
from crosscheck.report.page.words import Macros, heading_html, sentence, words_html
from crosscheck.report.wording import facts, lines_of

_Words = Callable[[str], str]
# A quotation, or anything that is no word of prose.
_PARTICULAR = re.compile(r"(?<!\S)(?:`[^`]*`\S*|a(?= is\b|$)|(?!(?:[a-z'-]{2,}|a)[,;:]?(?!\S))\S+)")


@dataclass(frozen=True)
class PageEntry:
    verdict: Verdict
    rule: Rule
    accepted: bool
    place: Location  # of the fault, where that is known
    section: str  # HTML, like all that follow
    message: str
    body: str
    cause: str = ""  # of an undecided claim
    kind_of_cause: str = ""  # the same with its symbols left out, so that like causes go together
    is_fixable: bool = False  # by `--fix`


def entries(file: CheckedFile) -> Iterator[PageEntry]:
    document, quotes = file.document, Quotes(file)
    sections: dict[str, str] = {}
    for claim in file.claims:
        macros = _macros(document, claim)
        words = partial(words_html, macros=macros, has_names=claim.rule in (Rule.PRINTED_OUTPUT, Rule.LABEL))
        if claim.section not in sections:
            sections[claim.section] = heading_html(claim.section, macros)
        is_flagged = claim.verdict in FLAGGED
        cause = (claim.cause or claim.message) if claim.verdict is Verdict.UNDECIDED else ""
        yield PageEntry(
            claim.verdict,
            claim.rule,
            claim.accepted,
            Location.of(document, claim.fault or claim.span),
            sections[claim.section],
            words(sentence(claim.message)),
            (_in_full if is_flagged else _in_brief)(claim, document, quotes, words),
            words(sentence(cause)),
            text(sentence(re.sub("…(?: …)+", "…", _PARTICULAR.sub("…", cause)))),
            is_fixable=bool(claim.fix_to_apply()),
        )


def panel(kind: str, label: str, html: str) -> str:
    return f'<div class="form {kind}"><h4>{label}</h4><div class="quote">{html}</div></div>'


def evidence(notes: list[tuple[str, str]], words: _Words, figure: str = "") -> str:
    items = "".join(f"<dt>{words(label)}</dt><dd>{words(said)}</dd>" for label, said in notes)
    return f'<div class="evidence"><dl>{items}</dl>{figure}</div>' if items or figure else ""


def _macros(document: Document, claim: Finding) -> Macros:
    return document.history.at(claim.span.start) if document.history else document.macros


def _in_brief(claim: Finding, document: Document, quotes: Quotes, words: _Words) -> str:
    reading = "; ".join(map(words, claim.evidence.reading))
    below = f'<p class="note">Reading: {reading}</p>' if reading else ""
    return f'<div class="quote">{quotes.stated(claim)}</div>{below}{_settling(claim, document)}'


def _settling(claim: Finding, document: Document) -> str:
    if not claim.settle:
        return ""
    comment = f'<code class="source">{text(as_comment(claim.settle, document))}</code>'
    return f'<p class="note">A line like this, above the formula, would settle it: {comment}</p>'


def _in_full(claim: Finding, document: Document, quotes: Quotes, words: _Words) -> str:
    forms = []
    if claim.against and (compared := quotes.compared(claim)):
        there, here = (lines_of([span], document)[0] for span in (claim.against, claim.fault or claim.span))
        forms.append(panel("compared", "Compared with" + f" {there}" * (there != here), compared))
    forms.append(panel("printed", "Printed", quotes.printed(claim)))
    kind = "corrected" if claim.fix_to_apply() else "suggested"
    for number, fix in enumerate(claim.fixes, 1):
        forms.append(panel(kind, kind.title() if claim.fix else f"Suggestion {number}", quotes.corrected(claim, fix)))
    claimed, true = claim.evidence.claimed_law, claim.evidence.true_law
    return (
        f'<div class="forms">{"".join(forms)}</div><p class="advice">{_advice(claim)}</p>'
        f"{evidence(facts(claim, document), words, plot(claimed, true) if claimed and true else '')}"
        f"{_settling(claim, document)}"
    )


def _advice(claim: Finding) -> str:
    if not claim.fixes:
        return "<b>No fix was found.</b> The marked part is where the check fails."
    if not claim.fix:
        return f"<b>No fix is safe.</b> {len(claim.fixes)} repairs fit, so the choice is yours."
    if claim.fix_to_apply():
        return "<b>This fix is safe.</b> It is the one correction" + (
            "." if claim.accepted else ", and <code>--fix</code> applies it."
        )
    applies = claim.fix_to_apply(unsafe=True) and not claim.accepted
    how = " <code>--fix --unsafe-fixes</code> applies it." if applies else ""
    return f"<b>This fix is not safe:</b> you may have meant something else.{how}"
