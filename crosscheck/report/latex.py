"""The errata sheet as a LaTeX document, for pdflatex and the packages of a basic TeX installation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from crosscheck.core.source import Span
from crosscheck.findings.results import FileResult
from crosscheck.report.errata import PHRASES, Erratum, Part, Phrases, parts
from crosscheck.report.options import Options
from crosscheck.report.output import SIGNATURE
from crosscheck.report.passages import Passage, Verbatim
from crosscheck.report.typeset import MARK, MAX_COLUMNS, TypesetRow, joined, typeset
from crosscheck.tex.lexer import tokenize
from crosscheck.tex.tokens import LatexError
from derivations.typeset.escape import latex_text

_PREAMBLE = rf"""% {SIGNATURE}
\documentclass[11pt]{{article}}
\usepackage[T1]{{fontenc}}
\usepackage{{lmodern,amsmath,amssymb,graphicx,xcolor}}
\usepackage[a4paper,margin=24mm]{{geometry}}
\setcounter{{MaxMatrixCols}}{{{MAX_COLUMNS}}}
"""
_DEFINITIONS = r"""\definecolor{red}{rgb}{0.72,0.08,0.10}
\newsavebox{\wide}
\newcommand{\fit}[1]{\sbox{\wide}{$\displaystyle #1$}%
  \ifdim\wd\wide>0.92\linewidth\resizebox{0.92\linewidth}{!}{\usebox{\wide}}\else\usebox{\wide}\fi}
\newenvironment{erratum}[3]{\noindent\textbf{#1.}\ #2\hfill\mbox{\emph{#3}}\par\nopagebreak
  \begin{list}{}{\leftmargin=7.5em \labelwidth=6.5em \labelsep=1em \topsep=4pt \itemsep=2pt}%
  \raggedright\lineskip=4pt \lineskiplimit=3pt}{\end{list}}
\newcommand{\field}[1]{\item[\small\textsf{#1}]}
\setlength{\parindent}{0pt}
\begin{document}
"""
_MAY_BE_WIDE = 120  # characters of LaTeX in something that a line cannot break in
_QUOTED_OR_WORD = re.compile(r"`([^`]+)`|[^\s`]+|`")
_BEYOND_TEXT_FONTS = re.compile("[^\x00-\xff–—‘’“”]")


def render(files: Iterable[FileResult], options: Options) -> Iterator[str]:
    return sheet(parts(files, options.lang, latex_text), PHRASES[options.lang])


def sheet(contents: Iterable[Part], phrases: Phrases) -> Iterator[str]:
    yield f"{_PREAMBLE}{_DEFINITIONS}{{\\LARGE\\bfseries {phrases.title}\\par}}\\medskip\n{phrases.preface}\n"
    for part in contents:
        yield f"\n\\section*{{{_breakable(part.path)}}}\n{part.scope}\n"
        yield from map(_erratum, part.refuted)
        yield from (_erratum(each, "" if index else phrases.suspect) for index, each in enumerate(part.suspect))
    yield "\n\\end{document}\n"


def _erratum(erratum: Erratum, heading: str = "") -> str:
    fields = [(label, _passage(passage)) for label, passage in erratum.forms]
    fields += [(label, _prose(words)) for label, words in erratum.notes]
    items = "".join(f"\\field{{{label}}} {content}\n" for label, content in fields)
    above = f"\\subsection*{{{heading}}}" if heading else "\\medskip"
    title = f"{{{erratum.number}}}{{{_prose(erratum.section)}}}{{{erratum.line}}}"
    return f"\n\\filbreak{above}\n\\begin{{erratum}}{title}\n{items}\\end{{erratum}}\n"


def _passage(passage: Passage) -> str:
    if isinstance(passage, Verbatim):
        before, marked, after = map(_breakable, (passage.before, passage.marked, passage.after))
        return rf"{{\small\ttfamily {before}{{{MARK}{marked}}}{after}}}"
    return "\\par\n".join(map(_row, passage))


def _row(row: TypesetRow) -> str:
    """Inline mathematics, so that TeX breaks it after signs."""
    atoms = [
        replace(atom, base=rf"\fit{{{atom.base}}}") if len(atom.base) > _MAY_BE_WIDE else atom for atom in row.atoms
    ]
    return rf"$\displaystyle {joined(atoms)}$"


def _breakable(text: str) -> str:
    pieces = re.findall(r"\s+|[^\s,/*]{1,20}[,/*]?|.", text)
    return r"\allowbreak{}".join(r"\ " if piece.isspace() else latex_text(piece) for piece in pieces)


def _prose(words: str) -> str:
    """The judge writes its symbols in Unicode, and quotes the document's LaTeX between backticks."""
    return _QUOTED_OR_WORD.sub(_word, " ".join(words.split()))


def _word(found: re.Match[str]) -> str:
    word = found[1] or found[0]
    if not (found[1] or _BEYOND_TEXT_FONTS.search(word)):
        return latex_text(word)
    latex = word if "\\" in word else re.sub(r"_([A-Za-z]+)", r"_{\1}", word).replace("%", r"\%")
    try:
        rows = typeset(tokenize(latex, Span(0, len(latex)), {}), latex_text)
    except LatexError:
        return latex_text(word)
    return " ".join(f"${row}$" for row in rows)
