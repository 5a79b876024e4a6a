"""What the page opens on: how bad it is, where the mistakes are, and what was not checked."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from crosscheck.core.plain import counted
from crosscheck.report.page.contents import MISTAKES, Contents, View
from crosscheck.report.page.mathml import text
from crosscheck.report.page.views import MEANINGS, cause_links, causes, line_of, path_html, sign
from crosscheck.report.page.words import words_html
from crosscheck.report.skipped import SkipReason

_HOLD = (View.CONFIRMED, View.PROVED)
_COLUMNS = {"refuted": (View.REFUTED,), "suspect": (View.SUSPECT,), "undecided": (View.UNDECIDED,), "hold": _HOLD}
_MOST_BESIDE = 6  # links beside a file's name; more get a row of their own
_MOST_NAMES = 12  # of files with nothing to act on; the others are there on request
_NEVER_CHECKED = "An argument in words is not checked, and no code is run."
_START = (
    '<p class="start"><a href="#mistake-1">Go to the first mistake</a>'
    '<span class="keys"><kbd>Enter</kbd> then steps to the next.</span></p>\n'
)
_SKIPS = {
    SkipReason.PDF: "A PDF does not keep the LaTeX of its formulas, so only its source can be checked.",
    SkipReason.OFFICE: "A Word or office file must be converted first, with <code>pandoc FILE -o notes.md</code>.",
    SkipReason.EXCLUDED: "Left out by the settings.",
    SkipReason.RENDERED: "Taken for a rendered copy of another file.",
    SkipReason.LINK: "A link is followed only if it is given by name.",
    SkipReason.NO_MATHEMATICS: "Plain text in which no formula or statistical output was seen.",
}


def title(contents: Contents) -> str:
    """The one file's name, or the folder's that holds them all."""
    paths = [*contents.files, *(each.path for each in contents.failed)]
    if len(paths) == 1:
        return os.path.basename(paths[0])
    return os.path.basename(_shared_folder(paths).rstrip("/")).strip(".") or counted(len(paths), "document")


def headline(contents: Contents) -> str:
    refuted, suspect = (contents.count(view) for view in MISTAKES)
    if refuted:
        return counted(refuted, "mistake") + f", and {suspect} more suspected" * bool(suspect)
    if suspect:
        return counted(suspect, "suspected mistake")
    if not contents.claims:
        return "Nothing was checked"
    return f"No {'new ' * bool(contents.count(View.BASELINE))}mistakes were found"


def navigation(contents: Contents) -> str:
    links = "".join(
        f'<a href="#{view}">{sign(view)}<b>{contents.count(view)}</b> {view.label}</a>'
        for view in View
        if view is not View.BASELINE or contents.count(view)
    )
    return (
        f'<nav aria-label="Verdicts"><a href="#overview">Overview</a>{links}'
        '<a href="#unchecked">What was not checked</a><a href="#verdicts">What the verdicts mean</a></nav>'
    )


def overview(contents: Contents) -> Iterator[str]:
    yield f'<section id="overview" tabindex="-1"><h1>{headline(contents)}</h1><p class="lead">{_scope(contents)}</p>'
    parts = (f'<i class="{view}" style="flex:{count}"></i>' for view in View if (count := contents.count(view)))
    yield f'<div class="bar" aria-hidden="true">{"".join(parts)}</div>\n'
    if contents.mistakes:
        yield _START
    yield from _files(contents)
    yield "</section>\n"


def legend() -> str:
    verdicts = "".join(f"<dt>{sign(view)}{view.label}</dt><dd>{meaning}</dd>" for view, meaning in MEANINGS.items())
    return (
        '<section id="verdicts" tabindex="-1"><h2>What the verdicts mean</h2><p class="lead">A claim is one step of a '
        f"formula, or one printed number. Each has one verdict.</p><dl>{verdicts}</dl>"
        '<p class="lead">Under a mistake, <i>data</i> is a counterexample that you can work by hand, <i>reading</i> is '
        "what the symbols were taken to mean, and <i>grounds</i> is why a misreading is unlikely. If you were "
        "misread all the same, a comment <code>crosscheck: ignore</code> above the formula silences it.</p></section>\n"
    )


def _scope(contents: Contents) -> str:
    """How much was checked, so that a short list is not taken for a clean bill."""
    files = counted(len(contents.files), "file")
    held, undecided = contents.count(*_HOLD), contents.count(View.UNDECIDED)
    left = f'<a href="#undecided">{counted(undecided, "is", "are")} undecided</a>' if undecided else "none is undecided"
    sentences = [
        f"Of {counted(contents.claims, 'claim')} in {files}, {counted(held, 'holds', 'hold')} and {left}."
        if contents.claims
        else f"No claim was found in {files}."
    ]
    if safe := sum(entry.is_fixable for entry in contents.mistakes):
        sentences.append(f"{counted(safe, 'mistake has', 'mistakes have')} a safe fix.")
    if accepted := contents.count(View.BASELINE):
        sentences.append(f'<a href="#baseline">{counted(accepted, "finding is", "findings are")} in the baseline</a>.')
    troubles = {
        f"{counted(len(contents.failed), 'file')} could not be checked": contents.failed,
        f"{counted(len(contents.skipped), 'file was', 'files were')} skipped": contents.skipped,
        f"There {'is' if len(contents.warnings) == 1 else 'are'} {counted(len(contents.warnings), 'warning')}": (
            contents.warnings
        ),
    }
    return " ".join(sentences + [f'<a href="#unchecked">{words}</a>.' for words, found in troubles.items() if found])


def _shared_folder(paths: Sequence[str]) -> str:
    levels = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, levels))


def _files(contents: Contents) -> Iterator[str]:
    links: dict[str, list[str]] = defaultdict(list)
    for number, entry in enumerate(contents.mistakes, 1):
        line = line_of(entry.place)
        label = f'aria-label="{entry.verdict}, at {line}" title="{entry.rule}"'
        links[entry.place.path].append(f'<a class="{entry.verdict}" href="#mistake-{number}" {label}>{line}</a>')
    quiet = [path for path in contents.files if path not in links]
    folded = quiet if len(quiet) > _MOST_NAMES else []
    if shown := [path for path in contents.files if path in links] + ([] if folded else quiet):
        yield _table(shown, contents, links)
    if folded:
        summary = f"<summary>{counted(len(folded), 'file')} in which no mistake was found</summary>"
        yield f"<details>{summary}{_table(folded, contents, {})}</details>"


def _table(paths: Sequence[str], contents: Contents, links: dict[str, list[str]]) -> str:
    folder = _shared_folder(list(contents.files))
    notebooks = {entry.place.path for entry in contents.mistakes if entry.place.cell}
    rows = []
    for path in paths:
        counts = (sum(contents.files[path][view] for view in views) for views in _COLUMNS.values())
        cells = "".join(
            f'<td class="{name if count else "zero"}">{count}' for name, count in zip(_COLUMNS, counts, strict=True)
        )
        name, found = path_html(path.removeprefix(folder)), links.get(path, [])
        unit = "in" if path in notebooks else "line" + "s" * (len(found) > 1)
        lines = f'<span class="lines">{unit} {" ".join(found)}</span>' * bool(found)
        beside, below = (lines, "") if len(found) <= _MOST_BESIDE else ("", f'<tr><td colspan="5">{lines}')
        rows.append(f'<tbody><tr><th scope="row"><span>{name}</span> {beside}{cells}{below}</tbody>\n')
    heads = "".join(f'<th scope="col">{name}' for name in ("file", *_COLUMNS))
    return f"<table><thead><tr>{heads}</thead>\n{''.join(rows)}</table>\n"


def unchecked(contents: Contents) -> Iterator[str]:
    found = causes(contents)
    yield '<section id="unchecked" tabindex="-1"><h2>What was not checked</h2>\n'
    yield f'<p class="lead">{_NEVER_CHECKED}</p>'
    if contents.failed:
        yield f"<h3>{counted(len(contents.failed), 'file')} could not be checked</h3>"
        yield _list([words_html(each.error, {}, has_names=True) for each in contents.failed], "failed")
    if found:
        yield f"<h3>{counted(contents.count(View.UNDECIDED), 'claim is', 'claims are')} undecided</h3>"
        yield cause_links(found)
    if contents.skipped:
        yield f"<h3>{counted(len(contents.skipped), 'file was', 'files were')} skipped</h3>"
    for why, meaning in _SKIPS.items():
        if names := [f"<code>{path_html(each.path)}</code>" for each in contents.skipped if each.why is why]:
            yield f'<p class="note">{meaning}</p>{_list(names, "names")}'
    if contents.warnings:
        yield f"<h3>{counted(len(contents.warnings), 'warning')}</h3>"
        warnings = [
            f"<code>{text(str(place))}</code> {words_html(message, {}, has_names=True)}"
            for place, message in contents.warnings
        ]
        yield _list(warnings, "warnings")
    yield "</section>\n"


def _list(items: Sequence[str], kind: str) -> str:
    first, rest = (
        f'<ul class="{kind}"><li>{"<li>".join(part)}</ul>' for part in (items[:_MOST_NAMES], items[_MOST_NAMES:])
    )
    more = len(items) - _MOST_NAMES
    return first + (f"<details><summary>{more} more</summary>{rest}</details>" if more > 0 else "")
