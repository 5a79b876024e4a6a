"""Laws that a sentence gives in words, and the values that it gives their arguments.

Let $X$ and $Y$ be independent Poisson variables with means $a$ and $b$.
Two parts fail at exponential times $S$ and $T$, each with rate 2.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline.cues import FORMULA, Cue
from crosscheck.outline.sentences import AND, Sentence, Subject
from crosscheck.probability.words import Word
from derivations.memo import entity

_FILLERS = (
    r"an?|the|un[ae]?|uma?|eine?|la|des|ind[eé]pend\w+|unabhängige?|i\.?i\.?d\.?|identically|mutually|and|y|et|both|all|"
    r"each|two|three|random|variables?|r\.?v\.?s?|v\.a\.?|aleat[oó]rias?|aléatoires?|zufallsvariablen?|sample|muestra|"
    rf"échantillon|of size {FORMULA}|from|drawn|distribu\w+|as|according to|with|having|con|loi|de|observations|"
    r"continuous|model+ed|by|to|assumed|be|suivant|follow\w*|has|have|student\W?s|,"
)
_COPULA = r"is|are|be|has|have|follows?|es|son|sigue|tiene|est|sont|suit|suivent|ist|sind|tem|é|~"
_WITHIN = r"(?:in|of|at|by|during|until)"
_ASIDE = rf"(?:,? (?!{AND} |(?:{_COPULA}) )\(?(?:{_WITHIN} {FORMULA}|[^\W\d]+(?:-\w+)?)\)?){{1,9}}?,?"
_LINK = re.compile(rf"(?:(?P<aside>{_ASIDE})?? (?:{_COPULA}))?(?: ?(?:{_FILLERS})(?!\w))* ", re.I)
_NAME = re.compile(
    r"(?P<standard>standard )?(?P<joint>bivariate |jointly )?"
    r"(?P<name>(?:negative|discrete|inverse|log|chi|half|double|beta(?=-))[- ][^\W\d]+"
    r"|binomiale? n[eé]gativ[ae]|[^\W\d]+)"
    r"(?P<after> est[aá]ndar| centrée réduite)?",
    re.I,
)
_SUFFIX = re.compile(r"(?:ly|mente?|verteilt\w*|e?s)$")
_NOUNS = re.compile(r"(?:[ -](?:distribu\w+|verteilt\w*|random|variables?|r\.?v\.?s?|law|population|densit\w+))*")
_OTHER_THINGS = re.compile(
    r" (?:famil|regress|process|function|approx|model|trial|coeffic|prior|likelih|vector|kernel)"
)
_NUMBER = rf"{FORMULA}|-?\d+(?:\.\d+)?(?![,%\d/]\d|%|\d)|zero\b|one\b"
_LEADS = (
    r"with|and|on|over|of|de|con|com|mit|und|y|et|avec|sur|en|auf|el|in|the|a|an|common|same|each|both|respective|known|"
    r"unknown|having|has|have|between|interval\w*|set|integers|from"
)
_ARGUMENT = re.compile(
    rf",?(?: (?:{_LEADS})(?!\w))* ?(?P<role>[^\W\d]+(?:[ -][^\W\d]+){{0,2}}?)??(?: of| equal to| ?=)?"
    rf" ?\(?(?P<value>{_NUMBER})"
    r"(?: (?P<unit>degrees? of freedom|grados de libertad|degrés de liberté|trials))?",
    re.I,
)
_MORE = re.compile(rf"(?:,| to|,? {AND}) ?(?P<value>{_NUMBER})")
_UNNAMED = re.compile(r"(?:par[aáà]m[eè]t\w+)?", re.I)
_WORDED = {"zero": "0", "one": "1", "unit": "1"}
_VALUE_FIRST = re.compile(r",?(?: (?:with|and|having))* (?P<value>zero|unit) (?P<role>means?|variances?)\b")
_UNIT = re.compile(rf" (?P<unit>[^\s,.]+)(?=,? {AND} [^,.]*\d (?P=unit)\b)")  # that the next value has too
_OF_ITS_LOG = re.compile(rf",? (?:with|where|and) (?P<log>{FORMULA})(?= (?:having|has) )")
_IN_SIGNS = {"t": "student", "F": "f", "\\chi^{2}": "chisquared"}

Written = tuple[str, Node | float]  # an argument, with the words for its role, if any


@entity
class LawDescription:
    subject: Subject | None  # None where the text gives it no letter
    chain: Chain
    family: str | tuple[Node, ...]  # its name, or formulas that have it with its arguments: one for each subject
    groups: tuple[tuple[str, tuple[Written, ...]], ...]  # the values that follow each role's name
    is_standard: bool = False
    is_joint: bool = False
    rest: str = ""  # the words that follow
    is_counted: bool = False  # it is of a sample that has no letter yet
    start: str | None = None  # the first of the values that it is said to take


def letters_of(name: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", name.lower()) if each.isalpha())


def descriptions(sentence: Sentence, spellings: re.Pattern[str]) -> Iterator[LawDescription]:
    """`spellings` matches the letters of any family's name."""
    words, subjects = sentence.words, list(sentence.subjects())
    taken: set[int] = set()
    for subject in subjects:
        link = _LINK.match(words, subject.end)
        is_a_part = re.search(r"(?<!distribution )(?<!law )\b(of|given|de|on) $", words[: subject.start])
        is_a_count = spelling(subject.names[0]) in "nmkN" and words.startswith((" indep", " i.i", " iid"), subject.end)
        is_a_count |= spelling(subject.names[0]).islower() and bool(
            re.search(rf"\b{_WITHIN} $", words[: subject.start])
        )
        aside = (link and link["aside"]) or ""
        is_of_another = Word.CHANGED.search(aside) or Word.ITS.search(aside) or re.search(r"\b(their|whose)\b", aside)
        if link and not (is_a_part or is_a_count or is_of_another):
            taken.add(link.end())
            yield from _description(sentence, subject, link.end(), spellings)
    for found in re.finditer(
        rf"(?:\b(?:an?|ind[eé]pendent|i\.?i\.?d\.?|two|the|at)|{FORMULA}) (?=[^\W\d])", words, re.I
    ):
        if found.end() not in taken:
            yield from _description(sentence, None, found.end(), spellings)


def unowned_descriptions(sentence: Sentence, anchor: Chain, spellings: re.Pattern[str]) -> Iterator[LawDescription]:
    """As in "heights are normal with mean 170". `anchor` stands for the formula that the sentence may lack."""
    words, owned = sentence.words, [each.end for each in sentence.subjects() if _is_a_capital(each)]
    for found in re.finditer(
        rf"\b(?:(?:{_COPULA}) independent (?!{AND} )\w+s|{_COPULA}|from)(?: ?(?:{_FILLERS})(?!\w))* ", words, re.I
    ):
        if found.start() - 1 in owned:
            continue
        chains = sentence.chains_at(found.end()) if words[found.end() : found.end() + 1] == FORMULA else ()
        if len(chains) == 1 and not chains[0].links and isinstance(chains[0].sides[0], s.Product):
            yield LawDescription(None, chains[0], chains[0].sides, (), rest=words[found.end() + 1 :])
        else:
            yield from (
                each for each in _description(sentence, None, found.end(), spellings, anchor) if not each.subject
            )


def _is_a_capital(subject: Subject) -> bool:
    return spelling(subject.names[0])[0].isupper()


def _description(
    sentence: Sentence, subject: Subject | None, k: int, spellings: re.Pattern[str], anchor: Chain | None = None
) -> Iterator[LawDescription]:
    words = sentence.words
    signs = sentence.chains_at(k) if words[k : k + 1] == FORMULA else ()
    if subject and signs and (name := _IN_SIGNS.get(spelling(signs[0].sides[0]))) and not signs[0].links:
        if (nouns := _NOUNS.match(words, k + 1)) and nouns[0]:
            groups, end = values_after(sentence, nouns.end())
            yield LawDescription(subject, subject.chain, name, groups, rest=words[end:])
        return
    if subject and signs:
        chains = sentence.chains_at(k)
        if len(chains) == 1 and not chains[0].links and len(chains[0].sides[0].children) > 0:
            more = re.compile(rf" {AND} {FORMULA}").match(words, k + 1) if len(subject.names) == 2 else None
            chains = [*chains, *(sentence.chains_at(more.end() - 1) if more else ())]
            laws = tuple(each.sides[0] for each in chains if not each.links)
            yield LawDescription(subject, subject.chain, laws, (), rest=words[more.end() if more else k + 1 :])
        return
    named = _NAME.match(words, k)
    letters = letters_of(named["name"]) if named else ""
    forms = (letters, _SUFFIX.sub("", letters), letters.removesuffix("s"))
    name = next((each for each in forms if len(each) > 3 and spellings.fullmatch(each)), None)
    if not named or not name or _OTHER_THINGS.match(words, named.end()):
        return
    nouns = _NOUNS.match(words, named.end())
    end = nouns.end() if nouns else named.end()
    if subject is None:
        noun = re.compile(rf"(?: (?!(?:{_LEADS}|is|are)\b)[^\W\d]+){{0,2}},? ?").match(words, end)
        after = noun.end() if noun else end
        subject = next((each for each in sentence.subjects() if each.start == after and each.names), None)
        is_a_name = subject is not None and _is_a_capital(subject)
        subject, end = (subject, subject.end) if subject and is_a_name else (None, len(words[:after].rstrip(", ")))
    count = None if subject else _counted(sentence, k)
    following = words.find(FORMULA, end) if re.match(r" (distribu|law|densit|random var)", words[named.end() :]) else -1
    chain = (
        subject.chain if subject else count or next(iter(sentence.chains_at(following) if following > 0 else ()), None)
    )
    if not (chain := anchor or chain):
        return
    of_its_log = _OF_ITS_LOG.match(words, end) if name == "lognormal" else None
    is_logged = of_its_log and spelling(sentence.chains_at(of_its_log.start("log"))[0].sides[0]).startswith(
        ("log", "ln")
    )
    groups, end = values_after(sentence, of_its_log.end() if of_its_log and is_logged else end)
    groups = tuple(("location" if is_logged and role == "mean" else role, values) for role, values in groups)
    first = groups[0][1][0][1] if groups else None
    if isinstance(first, s.Product) and isinstance(first.items[-1], s.Group) and _is_an_initial(first.items[0], name):
        yield LawDescription(subject, chain, (first,), (), rest=words[end:])  # "binomial $B(n, p)$"
        return
    start = None
    if isinstance(first, s.Group) and first.bracket == "\\{" and not name.startswith(("unif", "discrete", "gleich")):
        start, groups = spelling(s.listed(first.body)[0]), groups[1:]
        groups, end = (groups, end) if groups else values_after(sentence, end)
    is_standard = bool(named["standard"] or named["after"])
    yield LawDescription(
        subject, chain, name, groups, is_standard, bool(named["joint"]), words[end:], bool(count), start
    )


def _is_an_initial(node: Node, name: str) -> bool:
    return isinstance(node, s.Name) and node.base[0] == name[0].upper()


def _counted(sentence: Sentence, k: int) -> Chain | None:
    """The `n` of "$n$ independent exponential lifetimes"."""
    found = re.search(rf"{FORMULA} (?:independent|i\.?i\.?d\.?) $", sentence.words[:k])
    return next(iter(sentence.chains_at(found.start())), None) if found else None


def values_after(sentence: Sentence, k: int, most: int = 8) -> tuple[tuple[tuple[str, tuple[Written, ...]], ...], int]:
    """As in "with means $a$ and $b$ and variance 1"; and where they end."""
    words = sentence.words
    groups: list[tuple[str, tuple[Written, ...]]] = []
    while len(groups) < most:
        k = unit.end() if groups and (unit := _UNIT.match(words, k)) else k
        found = _VALUE_FIRST.match(words, k) or _ARGUMENT.match(words, k)
        if not found or not (values := _values(sentence, found)):
            break
        role = (found.groupdict().get("unit") or found["role"] or "").lower()
        role = "" if _UNNAMED.fullmatch(role) else re.sub(r" parameters?$", "", role)
        if (groups and not role and not re.match(rf",? {AND} |, ", found[0])) or Word.CLAUSE.search(role):
            break
        if Cue.DEFINES.is_in(role) and role != "means":
            break
        k = found.end()
        while (
            not _VALUE_FIRST.match(words, k) and (more := _MORE.match(words, k)) and (others := _values(sentence, more))
        ):
            if re.match(rf" (?:{_COPULA}|degrees|trials)\b", words[more.end() :]):
                break
            values, k = [*values, *others], more.end()
        groups.append((role, tuple(values)))
        k += words[k : k + 1] == ")"
    return tuple(groups), k


def _values(sentence: Sentence, found: re.Match[str]) -> list[Written]:
    if found["value"] != FORMULA:
        return [("", float(_WORDED.get(found["value"].lower(), found["value"])))]
    chains = sentence.chains_at(found.start("value"))
    return [each for chain in chains for each in _given_by(chain)]


def _given_by(chain: Chain) -> Sequence[Written]:
    relations, side = [link.relation for link in chain.links], chain.sides[0]
    if relations[:1] == ["="]:
        return [(role_of(side), chain.sides[1])] if isinstance(side, (s.Name, s.Scripted)) else []
    if not set(relations) <= {"<", "<=", ">", ">=", "∈"}:
        return []
    side = chain.sides[len(relations) == 2 or (isinstance(side, s.Number) and bool(relations))]
    return [("", each) for each in s.listed(side.body if isinstance(side, s.Group) and side.bracket in "([" else side)]


def role_of(key: Node) -> str:
    """That which the left side of `rate = 2` or `\\sigma^2 = 4` names."""
    name = spelling(key)
    return {"\\sigma^{2}": "variance", "\\sigma": "sd"}.get(
        name, name * (name in ("rate", "scale", "mean", "sd", "shape"))
    )
