"""Exercises and quiz options, which a text does not assert; their solutions, it does."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from crosscheck.read.document import ENVIRONMENT_LEVEL, Heading
from crosscheck.read.draft import MATH, SILENT, Draft, Regions, span_of
from crosscheck.source import Span

_EXERCISE = r"exercises?|ejercicios?|exerc[ií]cios?|exercices?|esercizi?o?|(?:übungs)?aufgaben?|übung(?:en)?"
_QUIZ = r"quiz(?:zes)?|homework|cuestionario|autoevaluaci[oó]n|multiple[- ]choice|true or false|verdadero o falso"
_QUESTION = r"problem[ae]?s?|problèmes?|questions?|preguntas?|quest(?:ão|ões)|fragen?"
_SOLUTION = r"solutions?|answers?|soluci[oó]n(?:es)?|respuestas?|solu[cç](?:ão|ões)|respostas?|corrigés?|lösung(?:en)?"

# "Exercise 3" and "Further exercises" are exercises; "Exercise and heart rate" and "The problem" are not.
_EXERCISE_TITLE = re.compile(
    r"\b(?:exercises|ejercicios|exerc[ií]cios|exercices|esercizi|(?:übungs)?aufgaben|übungen|quiz(?:zes)?)\b"
    rf"|^[\d. ]*+(?:(?:practice|review|further|chapter) )?(?:{_EXERCISE}|{_QUIZ}|{_QUESTION})"
    r"(?: ?[\d:(]| propuest| propost| set\b| problems| questions|\W*+$)",
    re.IGNORECASE,
)
_SOLUTION_TITLE = re.compile(rf"\b(?:{_SOLUTION}|solved|resuelt[oa]s?|resolvid[oa]s?)\b", re.IGNORECASE)
_EXERCISE_PART = re.compile(
    rf"(?<![a-z])(?:{_EXERCISE}|{_QUIZ}|{_QUESTION}|exer|exr|exo|xca|(?:onepar)?(?:choices|checkboxes)|answerlist)(?![a-z])",
    re.IGNORECASE,
)
_SOLUTION_PART = re.compile(rf"(?<![a-z])(?:{_SOLUTION}|soln?|solutionor\w+)(?![a-z])", re.IGNORECASE)
_LABEL = rf"^[ \t>*_{SILENT}]*+(?:{{}})(?: [\d.]*\d)?[*_ {SILENT}]*+[.:]"
# It goes on past a blank line into a formula, a list, or the rest of a sentence.
_EXERCISE_PARAGRAPH = re.compile(
    _LABEL.format(f"(?i:{_EXERCISE}|quiz)") + rf"(?:.++|\n(?![ \t]*+\n)|\s++(?=[{MATH}a-z(-]))*+", re.MULTILINE
)
_SOLUTION_LABEL = re.compile(_LABEL.format(_SOLUTION), re.IGNORECASE | re.MULTILINE)
_NEXT_QUESTION = re.compile(
    rf"^(?:\d++[.)]\s|#|[ \t]*+\\(?:item|question)|[ \t*_]*+(?:{_EXERCISE}|{_QUESTION})\b)|\Z",
    re.IGNORECASE | re.MULTILINE,
)
_OPTION = r"[ \t]*+(?:(?:[-*] )?\(?[a-e][.)]|[-*] \[[ x]\])\s.*+\n?(?:[ \t]*+\n)?"
_OPTIONS = re.compile(
    r"(?:\?[*_ ]*+|(?:which of the following|cu[aá]l(?:es)? de l[ao]s siguientes)[^\n?]{0,200}+)\n\s*+"
    rf"(?P<options>(?:{_OPTION}){{2,}}+|\\begin\{{enumerate\}}(?:[^\\]++|\\(?!(?:end|begin)\{{enumerate))*+)",
    re.IGNORECASE,
)


def is_exercise_title(title: str) -> bool:
    return bool(_EXERCISE_TITLE.search(title) or _SOLUTION_TITLE.fullmatch(title))


def find_exercises(draft: Draft, headings: Sequence[Heading]) -> tuple[Span, ...]:
    view = draft.view()
    sections = list(_sections(headings, len(view)))
    asked = [span for span, title in sections if _EXERCISE_TITLE.search(title)]
    asked += [span for span, name in draft.parts if _EXERCISE_PART.search(name)]
    asked += map(span_of, _EXERCISE_PARAGRAPH.finditer(view))
    options = [span_of(found, "options") for found in _OPTIONS.finditer(draft.text)]
    if not asked:
        return tuple(options)
    solved = [span for span, title in sections if _SOLUTION_TITLE.search(title)]
    solved += [span for span, name in draft.parts if _SOLUTION_PART.search(name)]
    solved += _solution_paragraphs(draft.text, view)
    return tuple(Regions([*_innermost_asked(asked, solved), *options]).spans)


def _solution_paragraphs(text: str, view: str) -> Iterator[Span]:
    position = 0
    while (label := _SOLUTION_LABEL.search(view, position)) and (end := _NEXT_QUESTION.search(text, label.end())):
        position = end.start()
        yield Span(label.start(), position)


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
