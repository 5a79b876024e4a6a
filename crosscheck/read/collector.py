"""Follows definitions and includes through a file and those that it includes, as the typesetter would."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from crosscheck.core.source import InputError, Span
from crosscheck.read import tex
from crosscheck.read.blocks import Flavour, Holds, find_blocks
from crosscheck.read.configuration import script_macros, yaml_settings
from crosscheck.read.draft import fill, span_of, unify_line_ends
from crosscheck.read.history import MacroHistory
from crosscheck.read.patterns import GROUP, HTML_COMMENT, MATH_ENVIRONMENT, OPTION
from crosscheck.read.project import Project
from crosscheck.tex.characters import scan
from crosscheck.tex.macros import DEFINERS, DEPENDENT_DEFINERS, Stream, read_definition, read_environment
from crosscheck.tex.packages import PACKAGES
from crosscheck.tex.tokens import LatexError, Macro

MAX_DEFINITION_LENGTH = 5000
MAX_INCLUDE_DEPTH = 20
MAX_INCLUDES = 5000
_MAX_BROKEN_DEFINITIONS = 100

TEX_SUFFIXES = (".tex", ".ltx", ".rnw", ".sty", ".cls")
MARKDOWN_SUFFIXES = (".md", ".markdown", ".rmd", ".qmd")
KNITR_SUFFIXES = (".rmd", ".qmd")
FRONT_MATTER = re.compile(
    r"\s*+---[ \t]*+\n(?P<yaml>(?=\s*+(?:#|[\w\"'-]++\s*+:))[\s\S]*?)\n(?:---|\.\.\.)[ \t]*+$", re.M
)
TEX_INCLUDE = r"\\(?:input|include|subfile|InputIfFileExists|SweaveInput)\s*+\{(?P<tex>[^{}\n]++)\}"
_STATEMENT = re.compile(
    r"(?=[\\{])(?:"  # or each alternative is tried at every letter
    rf"(?P<everywhere>\\global\s*+)?(?P<definer>{'|'.join(map(re.escape, DEFINERS))})(?![A-Za-z])"
    rf"|(?P<layout>\\(?:(?P<environment>(?:re)?newenvironment\*?)|newcolumntype){GROUP}(?:\s*+{OPTION})*+(?:\s*+{GROUP}){{1,2}})"
    rf"|\\(?:(?:sp)?newtheorem\*?|newtcbtheorem|newmdtheoremenv|newshadetheorem)\s*+(?:{OPTION})?\{{(?P<alias>[^{{}}]++)\}}"
    rf"\s*+(?:{OPTION})?\s*+(?P<title>{GROUP})"
    rf"|\\declaretheorem\s*+(?P<keys>{OPTION})?\s*+\{{(?P<declared>[^{{}}]++)\}}(?P<later_keys>{OPTION})?"
    r"|\\newif\s*+(?P<flag>\\if[A-Za-z]++)|(?P<test>\\if[A-Za-z]*+)"
    rf"|{TEX_INCLUDE}|\\input\s++(?P<bare>[\w./-]++)"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\{(?P<folder>[^{}\n]*+)\}\{(?P<imported>[^{}\n]++)\}"
    rf"|\\(?:usepackage|RequirePackage|require)\s*+(?:{OPTION})?\{{(?P<packages>[^{{}}]++)\}}"
    rf"|\\(?:documentclass|LoadClass)\s*+(?:{OPTION})?\{{(?P<class>[^{{}}]++)\}}"
    r"|\{\{<\s*+include\s++\"?(?P<markdown>[^\s\"<>]++)\"?\s*+>\}\}|\\\\)"
)
# These stand in code, so they are looked for in the text and not in a view.
_CHILDREN = re.compile(
    r"(?:^[ \t]*+(?:```|<<).*?\bchild\s*+=|^[ \t]*+#\|\s*+child\s*+[:=]|\bknit_child\()\s*+"
    r"(?P<names>c\([^()]*+\)|\[[^\[\]]*+\]|(?:-\s++)?(?:[\"'][^\"'\n]++[\"']|[\w./-]++))"
    r"|^(?:`{3,}+|:{3,}+)\{include\}\s++(?P<name>[\w./-]++)",
    re.MULTILINE,
)
_WRAPS_MATH = re.compile(
    rf"\\begin\{{(?!{MATH_ENVIRONMENT}\}})(?>.*?(?:\\begin\{{{MATH_ENVIRONMENT}\}}|(?<!\\)\\\[)).*+\n"
    rf"(?>.*?(?:\\end\{{{MATH_ENVIRONMENT}\}}|\\\])).*+"
)
_SETTER = re.compile(r"\\([A-Za-z]+)(true|false)(?![A-Za-z])")
_NOT_RUN = re.compile(r"(?<!\\)%.*|\\verb\W.*|\\begin\{(verbatim|lstlisting|comment)\}[\s\S]*?(?:\\end\{\1\}|\Z)")
_NOT_SHOWN = re.compile(rf"{HTML_COMMENT}|`[^`\n]++`")


@dataclass
class MacroSource:
    """A text whose statements are followed. `view` is as long as `text`, and shows only what is run."""

    text: str
    view: str
    is_tex: bool  # only TeX has conditionals and groups: MathJax keeps a definition for the rest of the page
    is_own: bool = False  # it is the document itself, where each definition has its own place
    skipped: dict[int, int] = field(default_factory=dict)  # the end of each stretch that a conditional leaves out

    @cached_property
    def groups(self) -> tex.Groups:
        return tex.Groups(self.view) if self.is_own else _shared_groups(self.view)

    @cached_property
    def branches(self) -> dict[int, tuple[Span | None, Span]]:
        return tex.branches(self.view)


@dataclass
class Collector:
    project: Project
    history: MacroHistory
    problems: list[tuple[Span, str]]
    including: list[Path]  # the files that are being read, outermost first
    place: Span = field(default=Span(0, 0))  # the statement of the document itself that is being followed
    done: set[Path] = field(default_factory=set)
    set_up: Path | None = None  # the document whose settings are being read, which may well include it
    broken: int = 0
    includes: int = 0

    def define_all(self, macros: Iterable[tuple[str, Macro]]) -> None:
        for name, macro in macros:
            self.history.define(name, macro, self.place.start)

    def statements(self, source: MacroSource) -> list[Span]:
        """Follows each definition and include, and gives their spans."""
        for setter in _SETTER.finditer(source.view):
            self.history.settings.setdefault(rf"\if{setter[1]}", set()).add(setter[2] == "true")
        spans, position = [], 0
        ahead: list[Span] = []  # the `\else` branches of the true conditionals that are open, innermost last
        while found := _STATEMENT.search(source.view, position):
            if ahead and found.start() >= ahead[-1].start:
                position = max(position, ahead.pop().end)
                continue
            self.place = span_of(found) if source.is_own else self.place
            position = found.end()
            if found["test"]:
                position = self._branch(source, span_of(found), ahead) if source.is_tex else position
            elif found.lastgroup:
                position = self._follow(source, found)
                spans.append(Span(found.start(), position))
        return spans

    def _follow(self, source: MacroSource, found: re.Match[str]) -> int:
        """Gives the end of the statement."""
        if found["definer"]:
            return self._define(source, found)
        if found["environment"]:
            self._define_environment(source.text, Span(found.end("environment"), found.end()))
        elif found["alias"]:
            self.history.titles[found["alias"].strip()] = found["title"]
        elif found["declared"]:
            if title := re.search(r"\b(?:name|title|heading)\s*+=([^,\]]++)", found[0]):
                self.history.titles[found["declared"]] = title[1]
        elif found["flag"]:
            self.history.flags[found["flag"]] = self.history.settings.setdefault(found["flag"], set())
        for package in (found["packages"] or "").split(","):
            self.define_all(PACKAGES.get(package.strip(), {}).items())
        for names in _included(found):
            self.include(names)
        return found.end()

    def _branch(self, source: MacroSource, test: Span, ahead: list[Span]) -> int:
        """Notes what a conditional leaves out, and gives the offset to go on from."""
        decided = tex.truth(source.view, test, self.history.flags)
        if decided is None:
            return test.end
        is_true, start = decided
        if test.start not in source.branches:
            if not source.is_own or test.of(source.view) != r"\iffalse":
                return test.end
            self.problems.append((test, r"this `\iffalse` is never closed, so it hides what follows"))
            return source.skipped.setdefault(test.start, len(source.view))
        otherwise, end = source.branches[test.start]
        source.skipped[end.start] = end.end
        if is_true and otherwise:
            source.skipped[otherwise.start] = end.end
            ahead.append(otherwise.to(end))
        return source.skipped.setdefault(test.start, start if is_true else (otherwise or end).end)

    def _define(self, source: MacroSource, found: re.Match[str]) -> int:
        if self.broken >= _MAX_BROKEN_DEFINITIONS:
            return found.end()
        definer, text = found["definer"], source.text[found.end() : found.end() + MAX_DEFINITION_LENGTH]
        try:
            if source.is_own or definer in DEPENDENT_DEFINERS:
                defined, length = _definition(definer, text, self.history.at(self.place.start))
            else:
                defined, length = _shared_definition(definer, text)
        except LatexError as error:
            self.broken += 1
            if source.is_own:
                self.problems.append((self.place, f"this definition cannot be read: {error}"))
            return found.end()
        end = found.end() + length
        is_global = found["everywhere"] or definer in (r"\gdef", r"\xdef") or not source.is_tex
        group = None if is_global else source.groups.around(found.start())
        for name, macro in defined.items():
            if source.is_own:
                self.history.define(name, macro, end, within=group)
            elif group is None:
                self.history.define(name, macro, self.place.start)
        return end

    def _define_environment(self, text: str, definition: Span) -> None:
        """One that opens mathematics and leaves it open is a pair of macros. A standard one keeps its meaning."""
        with suppress(LatexError):
            halves = read_environment(Stream(scan(text, definition)))
            if _WRAPS_MATH.fullmatch("\n".join(f"{name} {macro.body}" for name, macro in halves.items())):
                self.define_all(halves.items())
            elif halves:
                begin, opening = next(iter(halves.items()))
                self.history.openings[begin.removeprefix(r"\begin{").removesuffix("}")] = opening.body

    def children(self, text: str, *, is_own: bool = False) -> None:
        for child in children_in(text):
            self.place = span_of(child, child.lastgroup or 0) if is_own else self.place
            for quoted, bare in re.findall(r"[\"']([^\"']++)[\"']|([\w./-]++)", child["name"] or child["names"]):
                if os.path.splitext(name := quoted or bare)[1]:
                    self.include([name])

    def include(self, names: Sequence[str], folders: Sequence[Path] = ()) -> None:
        """Reads the macros of the first of `names` that exists."""
        self.includes += 1
        try:
            if self.includes == MAX_INCLUDES + 1:
                raise InputError(f"this is past the limit of {MAX_INCLUDES:,} includes, so no more are read")
            if self.includes <= MAX_INCLUDES:
                path = self.project.find(names, folders or self.folders())
                if path := path or (None if folders else self.project.find_shared(names)):
                    self._enter(path)
        except InputError as error:
            self.problems.append((self.place, str(error)))

    def folders(self) -> list[Path]:
        """TeX looks beside the main file first, and Quarto beside the including one."""
        main, current = [*filter(None, [self.project.main]), *self.including[:1]], self.including[-1:]
        files = main + current if main and main[0].suffix.lower() in TEX_SUFFIXES else current + main
        return list(dict.fromkeys([*(file.parent for file in files), *self.project.folders]))

    def _enter(self, path: Path) -> None:
        if path in self.including and path != self.set_up:
            circle = " → ".join(file.name for file in (*self.including[self.including.index(path) :], path))
            raise InputError(f"these files include each other in a circle: {circle}")
        if path in self.done or path == self.set_up:
            return
        if len(self.including) > MAX_INCLUDE_DEPTH:
            raise InputError(f"{path.name} is past the limit of {MAX_INCLUDE_DEPTH} includes within each other")
        self.done.add(path)
        text = unify_line_ends(self.project.read(path))
        self.including.append(path)
        self.read(path, text)
        self.including.pop()

    def read(self, path: Path, text: str) -> None:
        suffix = path.suffix.lower()
        if suffix in (".yml", ".yaml"):
            self.settings(text)
        elif suffix in (*MARKDOWN_SUFFIXES, ".ipynb"):
            text = _notebook_text(text) if suffix == ".ipynb" else text
            if front := FRONT_MATTER.match(text):
                self.settings(front["yaml"])
            self._snippet(_without_code(text[front.end() if front else 0 :], Flavour(suffix in KNITR_SUFFIXES)))
        elif suffix in (".js", ".py"):
            self.define_all(script_macros(text))
        else:
            self._snippet(text, is_tex=suffix in TEX_SUFFIXES)
        self.children(text)

    def _snippet(self, text: str, *, is_tex: bool = False) -> None:
        self.define_all(script_macros(text))
        self.statements(MacroSource(text, _NOT_RUN.sub(_blank, text), is_tex))

    def settings(self, yaml: str) -> None:
        macros, includes = yaml_settings(yaml)
        self.define_all(macros)
        for include in includes:
            if re.fullmatch(r"[^\\<>\n]+\.\w+", include):
                self.include([include])
            else:
                self._snippet(include)


def children_in(text: str) -> list[re.Match[str]]:
    """knitr's child documents and MyST's includes."""
    is_possible = "{include}" in text or re.search(r"child\s*+[:=(]", text)  # far quicker than the pattern
    return list(_CHILDREN.finditer(text)) if is_possible else []


def _definition(definer: str, text: str, known: Mapping[str, Macro]) -> tuple[dict[str, Macro], int]:
    """What the start of the text defines, and how much of the text that takes."""
    stream = Stream(scan(text, Span(0, len(text))))
    return read_definition(definer, stream, known), stream.last.span.end


@lru_cache(maxsize=2048)  # each chapter may include the same files
def _shared_definition(definer: str, text: str) -> tuple[dict[str, Macro], int]:
    return _definition(definer, text, {})


_shared_groups = lru_cache(maxsize=32)(tex.Groups)


def _blank(found: re.Match[str]) -> str:
    return fill(found[0], " ")


def _without_code(markdown: str, flavour: Flavour) -> str:
    lines = markdown.split("\n")
    for block in list(find_blocks(lines, flavour)):
        for row in block.rows:
            if block.holds is Holds.CODE or row not in block.body:
                lines[row] = ""
    return _NOT_SHOWN.sub(_blank, "\n".join(lines))


def _notebook_text(notebook: str) -> str:
    """Its Markdown. A broken notebook has none, and is reported when it is checked itself."""
    try:
        cells = json.loads(notebook)["cells"]
        return "\n\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] != "code")
    except (KeyError, TypeError, ValueError, RecursionError):
        return ""


def _included(statement: re.Match[str]) -> list[list[str]]:
    """For each file that a statement brings in, the names that it may have."""
    if name := statement["tex"] or statement["bare"] or statement["imported"]:
        return [tex_names(os.path.join(statement["folder"] or "", name.strip().strip('"')))]
    if statement["packages"]:
        return [[f"{package.strip()}.sty"] for package in statement["packages"].split(",")]
    if statement["class"]:
        return [[f"{statement['class']}.cls"]]
    return [[statement["markdown"].lstrip("/")]] if statement["markdown"] else []


def tex_names(name: str) -> list[str]:
    """A chapter that is written as `a.Rnw` is included as the `a.tex` that is made from it."""
    return [f"{name.removesuffix('.tex')}.Rnw", f"{name}.tex", name]
