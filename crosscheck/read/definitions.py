"""Finds a document's macros with no set-up: in itself, in what it includes, and in the book that it belongs to."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from crosscheck.latex.characters import scan
from crosscheck.latex.macros import DEFINERS, Stream, read_definition, read_environment
from crosscheck.latex.tokens import LatexError, Macro
from crosscheck.read.configuration import script_macros, yaml_settings
from crosscheck.read.draft import Draft, span_of, unify_line_ends
from crosscheck.read.history import MacroHistory
from crosscheck.read.patterns import GROUP, MATH_ENVIRONMENT, OPTION
from crosscheck.read.project import Project, folders_above, marked_root
from crosscheck.source import InputError, Span

MAX_DEFINITION_LENGTH = 5000
MAX_INCLUDE_DEPTH = 20
MAX_INCLUDES = 5000
_MAX_BROKEN_DEFINITIONS = 100
_MAX_MAIN_CANDIDATES = 200

FRONT_MATTER = re.compile(
    r"\s*+---[ \t]*+\n(?P<yaml>(?=\s*+(?:#|[\w\"'-]++\s*+:))[\s\S]*?)\n(?:---|\.\.\.)[ \t]*+$", re.M
)
_STATEMENT = re.compile(
    rf"(?P<definer>{'|'.join(map(re.escape, DEFINERS))})(?![A-Za-z])"
    rf"|(?P<layout>\\(?:(?P<environment>(?:re)?newenvironment\*?)|newcolumntype){GROUP}(?:\s*+{OPTION})*+(?:\s*+{GROUP}){{1,2}})"
    r"|\\(?:input|include|subfile|InputIfFileExists)\s*+\{(?P<tex>[^{}\n]++)\}|\\input\s++(?P<bare>[\w./-]++)"
    r"|\\(?:sub)?import\{(?P<folder>[^{}\n]*+)\}\{(?P<imported>[^{}\n]++)\}"
    rf"|\\(?:usepackage|RequirePackage)\s*+(?:{OPTION})?\{{(?P<packages>[^{{}}]++)\}}"
    rf"|\\documentclass\s*+(?:{OPTION})?\{{(?P<class>[^{{}}]++)\}}"
    r"|\{\{<\s*+include\s++\"?(?P<markdown>[^\s\"<>]++)\"?\s*+>\}\}|\\\\"
)
_WRAPS_MATH = re.compile(
    rf"\\begin\{{(?!{MATH_ENVIRONMENT}\}})(?>.*?(?:\\begin\{{{MATH_ENVIRONMENT}\}}|(?<!\\)\\\[)).*+\n"
    rf"(?>.*?(?:\\end\{{{MATH_ENVIRONMENT}\}}|\\\])).*+"
)
_CHUNK_INCLUDE = re.compile(r"""(?:\bchild\s*+[=:]\s*+(?:c\()?["']|^`{3,}+\{include\}\s++)([\w./-]++)""", re.MULTILINE)
_NOT_RUN = re.compile(r"(?<!\\)%.*|\\verb\W.*|\\begin\{(verbatim|lstlisting|comment)\}[\s\S]*?(?:\\end\{\1\}|\Z)")
_BOOK_FILES = ("_quarto.yml", "_metadata.yml", "_output.yml", "_config.yml", "myst.yml", "index.Rmd")


def add_definitions(draft: Draft) -> None:
    """Those in the document's own text, which are then hidden, and in the files that it includes."""
    for span in _Collector.of(draft).statements(draft.view(), draft.text):
        draft.hide(span)


def add_script_macros(draft: Draft, script: str) -> None:
    _Collector.of(draft).define_all(script_macros(script))


def add_book_macros(draft: Draft, front_matter: str) -> None:
    """Those of Quarto's, bookdown's, Jupyter Book's and MyST's settings, then of the document's own header."""
    collector, project = _Collector.of(draft), draft.project
    if project.path and project.root:
        for folder in reversed([folder for folder in project.path.parents if folder.is_relative_to(project.root)]):
            for name in _BOOK_FILES:
                if folder / name != project.path and os.path.exists(folder / name):
                    collector.include([name], [folder])
    collector.settings(front_matter)
    for child in _CHUNK_INCLUDE.finditer(draft.text):
        collector.place = span_of(child, 1)
        collector.include([child[1]])


def add_parent_macros(draft: Draft) -> None:
    """For a chapter: those that the main file has defined by the time that it includes this one."""
    path = draft.project.path
    if path is None or re.search(r"\\documentclass(?![^{]{0,200}\{(?:subfiles|standalone)\})", draft.view()):
        return
    root = marked_root(path)
    for main in islice(_main_files(path, root), _MAX_MAIN_CANDIDATES):
        trial = _Collector(Project(main, root or main.parent), MacroHistory(), [], [], wanted=path)
        trial.include([main.name], [main.parent])
        if trial.reached:
            draft.history.definitions = trial.history.definitions
            draft.project.root, draft.project.main = trial.project.root, main
            draft.project.dependencies |= trial.project.dependencies
            return


def _main_files(chapter: Path, root: Path | None) -> Iterator[Path]:
    above = [folder for folder in islice(folders_above(chapter), 3) if root is None or folder.is_relative_to(root)]
    for folder in above or [chapter.parent]:
        for path in sorted([*folder.glob("*.tex"), *folder.glob("*.Rnw")])[:_MAX_MAIN_CANDIDATES]:
            if path != chapter and os.path.isfile(path) and not path.is_symlink() and os.access(path, os.R_OK):
                with path.open("rb") as stream:
                    if rb"\documentclass" in stream.read(20_000).replace(b"\0", b""):
                        yield path


@dataclass
class _Collector:
    project: Project
    history: MacroHistory
    problems: list[tuple[Span, str]]
    including: list[Path]  # the files that are being read, outermost first
    wanted: Path | None = None  # reading stops where this file is included
    reached: bool = False
    place: Span = field(default=Span(0, 0))  # the statement of the document itself that is being followed
    done: set[Path] = field(default_factory=set)
    broken: int = 0
    includes: int = 0

    @classmethod
    def of(cls, draft: Draft) -> _Collector:
        return cls(draft.project, draft.history, draft.problems, [draft.project.path] if draft.project.path else [])

    def define_all(self, macros: Iterable[tuple[str, Macro]]) -> None:
        for name, macro in macros:
            self.history.define(name, macro, 0)

    def statements(self, view: str, text: str, *, own: bool = True) -> list[Span]:
        """Follows each definition and include that shows in `view`, and gives their spans."""
        spans, position = [], 0
        while not self.reached and (found := _STATEMENT.search(view, position)):
            self.place = span_of(found) if own else self.place
            position = found.end()
            if found["definer"]:
                position = self._define(text, found, own)
            elif found["environment"]:
                self._define_environment(text, Span(found.end("environment"), found.end()))
            elif not found.lastgroup:
                continue
            for names in _included(found):
                self.include(names)
            spans.append(Span(found.start(), position))
        return spans

    def _define(self, text: str, definer: re.Match[str], own: bool) -> int:
        """Gives the end of the definition."""
        if self.broken >= _MAX_BROKEN_DEFINITIONS:
            return definer.end()
        stream = Stream(scan(text, Span(definer.end(), definer.end() + MAX_DEFINITION_LENGTH)))
        try:
            defined = read_definition(definer.group(), stream, self.history.at(self.place.start))
        except LatexError as error:
            self.broken += 1
            if own:
                self.problems.append((self.place, f"this definition cannot be read: {error}"))
            return definer.end()
        for name, macro in defined.items():
            self.history.define(name, macro, stream.last.span.end if own else self.place.start)
        return stream.last.span.end

    def _define_environment(self, text: str, definition: Span) -> None:
        """Only one that opens mathematics and leaves it open. A standard one keeps its meaning."""
        with suppress(LatexError):
            halves = read_environment(Stream(scan(text, definition)))
            if _WRAPS_MATH.fullmatch("\n".join(f"{name} {macro.body}" for name, macro in halves.items())):
                for name, macro in halves.items():
                    self.history.define(name, macro, self.place.start)

    def include(self, names: list[str], folders: list[Path] | None = None) -> None:
        """Reads the macros of the first of `names` that exists."""
        self.includes += 1
        try:
            if self.includes == MAX_INCLUDES + 1:
                raise InputError(f"this is past the limit of {MAX_INCLUDES:,} includes, so no more are read")
            if self.includes <= MAX_INCLUDES and (path := self.project.find(names, folders or self._folders())):
                self._read(path)
        except InputError as error:
            self.problems.append((self.place, str(error)))

    def _folders(self) -> list[Path]:
        """TeX looks beside the main file, and Quarto beside the including one."""
        files = [*self.including[-1:], *filter(None, [self.project.main]), *self.including[:1]]
        return list(dict.fromkeys([*(file.parent for file in files), *filter(None, [self.project.root])]))

    def _read(self, path: Path) -> None:
        self.reached |= path == self.wanted
        if path in self.including:
            circle = " → ".join(file.name for file in (*self.including[self.including.index(path) :], path))
            raise InputError(f"these files include each other in a circle: {circle}")
        if self.reached or path in self.done:
            return
        if len(self.including) > MAX_INCLUDE_DEPTH:
            raise InputError(f"{path.name} is past the limit of {MAX_INCLUDE_DEPTH} includes within each other")
        self.done.add(path)
        text = unify_line_ends(self.project.read(path))
        self.including.append(path)
        if path.suffix in (".yml", ".yaml"):
            self.settings(text)
        else:
            if front := FRONT_MATTER.match(text):
                self.settings(front["yaml"])
            self._snippet(text[front.end() if front else 0 :])
        self.including.pop()

    def _snippet(self, text: str) -> None:
        self.define_all(script_macros(text))
        self.statements(_NOT_RUN.sub(lambda found: " " * len(found[0]), text), text, own=False)

    def settings(self, yaml: str) -> None:
        macros, includes = yaml_settings(yaml)
        self.define_all(macros)
        for include in includes:
            if re.fullmatch(r"[^\\<>\n]+\.\w+", include):
                self.include([include])
            else:
                self._snippet(include)


def _included(statement: re.Match[str]) -> list[list[str]]:
    """For each file that a statement brings in, the names that it may have."""
    if name := statement["tex"] or statement["bare"] or statement["imported"]:
        name = os.path.join(statement["folder"] or "", name.strip().strip('"'))
        return [[f"{name}.tex", name]]
    if statement["packages"]:
        return [[f"{package.strip()}.sty"] for package in statement["packages"].split(",")]
    if statement["class"]:
        return [[f"{statement['class']}.cls"]]
    return [[statement["markdown"].lstrip("/")]] if statement["markdown"] else []
