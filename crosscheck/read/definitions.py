"""Finds a document's macros with no set-up: in itself, in what it includes, and in the book that it belongs to."""

from __future__ import annotations

import os
import re
from pathlib import Path

from crosscheck.core.source import InputError, Span
from crosscheck.read.books import SUBFILE, book_of
from crosscheck.read.collector import Collector, MacroSource
from crosscheck.read.configuration import script_macros, site_scripts
from crosscheck.read.draft import Draft

_SETTINGS = ("_quarto.yml", "_metadata.yml", "_output.yml", "_config.yml", "myst.yml", "conf.py", "index.Rmd")
_THEMES = ("_includes", "_layouts", "layouts/partials")  # where Jekyll and Hugo set up MathJax or KaTeX


def add_definitions(draft: Draft, *, is_tex: bool = False) -> None:
    """Those in the document's own text, which are then hidden, and in the files that it includes."""
    collector, source = _collector(draft), MacroSource(draft.text, draft.view(), is_tex, is_own=True)
    collector.children(draft.text, is_own=True)
    for span in collector.statements(source):
        draft.hide(span)
    for start, end in source.skipped.items():
        draft.leave_out(Span(start, end))


def add_script_macros(draft: Draft, script: str, attributes: str = "") -> None:
    collector = _collector(draft)
    collector.define_all(script_macros(script))
    if source := re.search(r"""\bsrc\s*+=\s*+["']?([\w.-][\w./-]*\.js)(?![\w:])""", attributes):
        collector.problems = []  # most scripts have nothing to do with mathematics
        collector.include([source[1]])


def add_book_macros(draft: Draft, front_matter: str) -> None:
    """Those of the book's or site's settings, then of what comes before the document, then of its own header."""
    collector = _collector(draft)
    collector.set_up = draft.project.path
    for folder in reversed(draft.project.folders):
        for name in _SETTINGS:
            if os.path.exists(folder / name):
                collector.include([name], [folder])
        _add_site_macros(collector, folder)
    _inherit(draft, is_tex=False)
    collector.settings(front_matter)


def add_parent_macros(draft: Draft) -> None:
    """For a chapter: those that the main file has defined by the time that it includes this one."""
    view = draft.view()
    if r"\documentclass" not in view or SUBFILE.search(view):
        _inherit(draft, is_tex=True)


def _collector(draft: Draft) -> Collector:
    return Collector(draft.project, draft.history, draft.problems, [draft.project.path] if draft.project.path else [])


def _add_site_macros(collector: Collector, folder: Path) -> None:
    project = collector.project
    try:
        if os.path.exists(folder / "mkdocs.yml") and (settings := project.find(["mkdocs.yml"], [folder])):
            for script in site_scripts(project.read(settings)):
                collector.include([script], [folder])
    except InputError as error:
        collector.problems.append((collector.place, str(error)))
    for theme in filter(os.path.isdir, (folder / name for name in _THEMES)):
        for page in sorted(theme.glob("*.html")):
            collector.include([page.name], [theme])


def _inherit(draft: Draft, *, is_tex: bool) -> None:
    project, history = draft.project, draft.history
    if project.path and (book := book_of(project, is_tex=is_tex)):
        history.inherit(book.history, book.starts[project.path])
        project.root, project.main = book.project.root, book.project.path
