"""Exercises and quiz options, which a text does not assert; their solutions, it does."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from crosscheck.read.document import ENVIRONMENT_LEVEL, Heading
from crosscheck.read.draft import Draft, Regions, span_of
from crosscheck.source import Span

_EXERCISE = r"exercises?|ejercicios?|exerc[ií]cios?|exercices?|esercizi?o?|(?:übungs)?aufgaben?|übung(?:en)?"
_QUIZ = r"quiz(?:zes)?|homework|cuestionario|autoevaluaci[oó]n|multiple[- ]choice|true or false|verdadero o falso"
_QUESTION = r"problem[ae]?s?|problèmes?|questions?|preguntas?|quest(?:ão|ões)|fragen?"
_SOLUTION = r"solutions?|answers?|soluci[oó]n(?:es)?|respuestas?|solu[cç](?:ão|ões)|respostas?|corrigés?|lösung(?:en)?"

_EXERCISE_TITLE = re.compile(
    rf"\b(?:{_EXERCISE}|{_QUIZ})\b(?! (?:and|on|y|e|et|und) (?!problem|question))"
    rf"|^[\d. ]*+(?:(?:practice|review|further) )?(?:{_QUESTION})(?: ?\d| propuest| propost|\W*$)|\bexercises on\b",
    re.IGNORECASE,
)
_SOLUTION_TITLE = re.compile(rf"\b(?:{_SOLUTION}|solved|resuelt[oa]s?|resolvid[oa]s?)\b", re.IGNORECASE)
_EXERCISE_PART = re.compile(
    rf"(?<![a-z])(?:{_EXERCISE}|{_QUIZ}|{_QUESTION}|exer|exr|exo|xca|(?:onepar)?(?:choices|checkboxes)|answerlist)(?![a-z])",
    re.IGNORECASE,
)
_SOLUTION_PART = re.compile(rf"(?<![a-z])(?:{_SOLUTION}|soln?|solutionor\w+)(?![a-z])", re.IGNORECASE)
_LABEL = r"^[ \t>*_]*+(?:{})(?: [\d.]*\d)?[*_ ]*+[.:]"
_EXERCISE_PARAGRAPH = re.compile(_LABEL.format(f"{_EXERCISE}|quiz") + r"(?:.++|\n(?![ \t]*+\n))*+", re.I | re.M)
_SOLUTION_PARAGRAPH = re.compile(
    _LABEL.format(_SOLUTION) + rf"(?:.++|\n(?!\d++[.)]\s|#|[ \t*_]*+(?:{_EXERCISE}|{_QUESTION})\b))*+", re.I | re.M
)
_OPTION = r"[ \t]*+(?:(?:[-*] )?\(?[a-eA-E][.)]|[-*] \[[ xX]\]|\\item\b)\s.*+\n?(?:[ \t]*+\n)?"
_OPTIONS = re.compile(
    rf"(?:\?[*_ ]*+|(?:which of the following|cu[aá]l(?:es)? de l[ao]s siguientes)[^\n?]{{0,200}}+)\n\s*+"
    rf"(?:\\begin\{{(?:enumerate|itemize)\}}.*+\n)?(?P<options>(?:{_OPTION}){{2,}}+)",
    re.IGNORECASE,
)


def find_exercises(draft: Draft, headings: Sequence[Heading]) -> tuple[Span, ...]:
    prose = draft.prose()
    sections = list(_sections(headings, len(prose)))
    asked = [span for span, title in sections if _EXERCISE_TITLE.search(title)]
    asked += [span for span, name in draft.parts if _EXERCISE_PART.search(name)]
    asked += map(span_of, _EXERCISE_PARAGRAPH.finditer(prose))
    options = [span_of(found, "options") for found in _OPTIONS.finditer(draft.text)]
    if not asked:
        return tuple(options)
    solved = [span for span, title in sections if _SOLUTION_TITLE.search(title)]
    solved += [span for span, name in draft.parts if _SOLUTION_PART.search(name)]
    solved += map(span_of, _SOLUTION_PARAGRAPH.finditer(prose))
    return tuple(Regions([*_innermost_asked(asked, solved), *options]).spans)


def _sections(headings: Sequence[Heading], length: int) -> Iterator[tuple[Span, str]]:
    opened: list[Heading] = []
    for heading in (*headings, Heading(Span(length, length), "", 0)):
        if heading.level < ENVIRONMENT_LEVEL:
            while opened and opened[-1].level >= heading.level:
                closed = opened.pop()
                yield Span(closed.span.start, heading.span.start), closed.title
            opened.append(heading)


def _innermost_asked(asked: Sequence[Span], solved: Sequence[Span]) -> Iterator[Span]:
    """Where the latest to have started, of those still open, is an exercise. A title that says both is a solution."""
    starts = sorted(
        [(span.start, False, span.end) for span in asked] + [(span.start, True, span.end) for span in solved]
    )
    opened: list[tuple[bool, int]] = []
    position = 0
    for start, is_solution, end in (*starts, (max(span.end for span in asked), True, 0)):
        while opened and position < start:
            in_solution, until = opened[-1]
            stop = min(start, until)
            if stop > position and not in_solution:
                yield Span(position, stop)
            if until <= start:
                opened.pop()
            position = max(position, stop)
        position = start
        opened.append((is_solution, end))
