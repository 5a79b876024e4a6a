"""One view for each verdict. The page shows the view that holds the target of its address, so it needs no script."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from crosscheck.core.plain import counted
from crosscheck.findings.results import FLAGGED, Location
from crosscheck.report.page.contents import MISTAKES, Contents, View
from crosscheck.report.page.entries import PageEntry
from crosscheck.report.page.mathml import text

_MOST_CAUSES = 15
SIGNS = dict(zip(View, "✗!?≈✓≔–", strict=True))
MEANINGS = {
    View.REFUTED: "Wrong, on the grounds given: a counterexample, shapes that clash, or a malformed part.",
    View.SUSPECT: "More likely a mistake than not. It needs your judgement.",
    View.UNDECIDED: "Neither shown nor refuted, so it may be right or wrong.",
    View.CONFIRMED: "Not proved, but it agrees wherever it was tested: exactly, or within printed rounding.",
    View.PROVED: "Shown symbolically, for all sizes, from the reading that it lists.",
    View.ASSUMED: "Not tested: the text defines, supposes, asks or denies it, or it is set to be ignored.",
    View.BASELINE: "Found before and accepted, so it does not fail the run. It is not mended.",
}


class CauseGroup(NamedTuple):
    anchor: str
    title: str  # HTML
    entries: list[PageEntry]


def causes(contents: Contents) -> list[CauseGroup]:
    """Of the undecided claims, the commonest first."""
    groups: dict[str, list[PageEntry]] = defaultdict(list)
    for entry in contents.views[View.UNDECIDED]:
        groups[entry.kind_of_cause].append(entry)
    return [
        CauseGroup(
            f"cause-{number}", kind if any(each.cause != group[0].cause for each in group) else group[0].cause, group
        )
        for number, (kind, group) in enumerate(sorted(groups.items(), key=lambda item: -len(item[1])), 1)
    ]


def cause_links(found: Sequence[CauseGroup]) -> str:
    items = [f'<li><a href="#{each.anchor}"><b>{len(each.entries)}</b><span>{each.title}</span></a>' for each in found]
    first, rest = (f'<ul class="causes">{"".join(part)}</ul>' for part in (items[:_MOST_CAUSES], items[_MOST_CAUSES:]))
    rare = found[_MOST_CAUSES:]
    summary = f"{sum(len(each.entries) for each in rare)} more, of {counted(len(rare), 'rarer cause')}"
    return first + f"<details><summary>{summary}</summary>{rest}</details>" * bool(rare)


def sign(view: View) -> str:
    return f'<i class="sign {view}" aria-hidden="true">{SIGNS[view]}</i>'


def line_of(place: Location) -> str:
    return f"{'' if place.cell is None else f'cell {place.cell}:'}{place.line}"


def path_html(path: str) -> str:
    return text(path).replace("/", "/<wbr>")


def view_html(view: View, contents: Contents, *, folded: bool = False) -> Iterator[str]:
    """`folded` is for a notebook, where links change no target."""
    count = contents.count(view)
    title = f"<h2>{sign(view)}{count} {view.label}</h2>"
    yield f'<section class="view {view}{" empty" * (not count)}" id="{view}" tabindex="-1">'
    yield f"<details><summary>{title}</summary>" if folded else title
    yield f'<p class="lead">{MEANINGS[view]}</p>\n'
    if not count:
        yield f'<p class="nothing">No claim is {view.label}.</p>'
    elif view in MISTAKES:
        first = 1 + contents.count(*MISTAKES[: MISTAKES.index(view)])
        total = contents.count(*MISTAKES)
        yield from (_card(each, number, total) for number, each in enumerate(contents.views[view], first))
    elif view is View.UNDECIDED:
        yield from _by_cause(causes(contents))
    else:
        yield from _by_file(contents.views[view], "h3")
    yield f"{'</details>' * folded}</section>\n"


def _steps(number: int, total: int) -> str:
    """A mistake's address is that of its own link to the next. So that link gets the focus, and Enter steps on."""
    back = f'<a href="#mistake-{number - 1}" rel="prev">Previous</a>' if number > 1 else "<span>Previous</span>"
    target, label = (f"mistake-{number + 1}", "Next") if number < total else ("overview", "Done")
    on = f'<a id="mistake-{number}" href="#{target}" rel="next" aria-describedby="said-{number}">{label}</a>'
    return f'<span class="steps"><a href="#overview" title="Back to the list">{number} of {total}</a>{back}{on}</span>'


def _card(entry: PageEntry, number: int = 0, total: int = 0) -> str:
    view = View(entry.verdict)
    steps, said = (_steps(number, total), f' id="said-{number}"') if number else ("", "")
    accepted = '<span class="tag">in the baseline</span>' * entry.accepted
    section = f"<span>{entry.section}</span>" if entry.section else ""
    return (
        f'<article class="entry card {view}"><header><span class="verdict">{sign(view)}{view}</span>{accepted}'
        f'<span class="rule">{entry.rule}</span>{steps}</header><div{said}><h3>{entry.message}</h3>'
        f'<p class="where"><code>{path_html(str(entry.place))}</code>{section}</p></div>{entry.body}</article>\n'
    )


def _by_cause(found: Sequence[CauseGroup]) -> Iterator[str]:
    if len(found) > 1:
        yield cause_links(found)
    for cause in found:
        yield f'<section class="cause" id="{cause.anchor}" tabindex="-1">'
        yield f"<h3><b>{len(cause.entries)}</b><span>{cause.title}</span></h3>\n"
        yield from _by_file(cause.entries, "h4", cause.title)
        yield "</section>\n"


def _by_file(found: Iterable[PageEntry], tag: str, said: str = "") -> Iterator[str]:
    """`said` is a message that stands above them all."""
    for (path, section), group in groupby(found, lambda entry: (entry.place.path, entry.section)):
        yield f'<{tag} class="where"><code>{path_html(path)}</code>{section and f"<span>{section}</span>"}</{tag}>\n'
        for entry in group:
            yield _card(entry) if entry.verdict in FLAGGED else _row(entry, said)


def _row(entry: PageEntry, said: str) -> str:
    accepted = f'<span class="tag">{entry.verdict}, in the baseline</span> ' * entry.accepted
    message = "" if entry.message == said else f'<p class="said">{accepted}{entry.message}</p>'
    line = f'<span class="line">{line_of(entry.place)}</span>'
    return f'<div class="entry row">{line}<div>{message}{entry.body}</div></div>\n'
