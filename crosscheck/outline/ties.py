"""Which events or variables a sentence calls independent, disjoint or alike, and no others.

Let $A$ and $B$ be independent, and let $C$ be any event.    ties A and B to each other
Let $X$ and $Y$ be independent of $Z$.                       parts X and Y from Z, and leaves X and Y untied
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence, Set
from enum import Enum, auto
from functools import lru_cache

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline.cues import FORMULA, Cue
from crosscheck.outline.outline import Outline
from crosscheck.outline.sentences import AND, Sentence, is_among, listing, sentence_in
from derivations.memo import entity

_SAMPLE = r"i\.?i\.?d|random samples?|muestras? aleatorias?"


class Bond(Enum):
    INDEPENDENT = rf"ind[eé]pend\w+|unabhängig\w*|{_SAMPLE}"
    UNCORRELATED = r"uncorrelated|incorrela\w+|unkorreliert\w*|non corrélées"
    DISJOINT = r"disjoint\w*|mutually exclusive|disjunt\w+|disjunkt\w*|incompatibles?|mutuamente excluyentes"
    PARTITION = r"partition\w*|partici[oó]n|partição|zerlegung|exclusive and (?:collectively )?exhaustive"
    ALIKE = rf"{_SAMPLE}|identically|same (?:distribution|law)|même loi|copies"


class Strength(Enum):
    FULL = auto()
    PAIRWISE = auto()
    CONDITIONAL = auto()
    NONE = auto()  # it is denied, asked or only approximate


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)


_BONDS = {bond: _words(bond.value) for bond in Bond}
_ANY_BOND = _words("|".join(bond.value for bond in Bond))
_HEDGE = _words(
    r"(?:(?:near|approximate|asymptotical|linear|rough|possib)ly|almost|mean|either|fails? to|may|might|"
    r"first two|last two|two of \w+|some of \w+)(?: be| are)?[ -]$"
)
_DOUBT = _words(r"whether|unless|even|without replacement|d[eé]pend[ea]n\w+|correlated")
_CONDITION = _words(
    r"condi[tc]ion(?!s?\b)\w*|bedingt\w*|for (?:a |each )?fixed|within each|"
    rf"given(?! by| (?:\w+ )?ind[eé]p| that {FORMULA}(?: {AND} {FORMULA})? are ind[eé]p)"
)
_NEW_SUBJECT = re.compile(rf"\b{AND} (?=(?:the|l[oa]s|les|die)(?: \S+){{1,4}} (?:are|is|son|sont|sind)\b)")
_NEW_CLAUSE = re.compile(rf"[;:]|\b(?:but|then|so)\b|{_NEW_SUBJECT.pattern}")
_PAIRWISE = _words(r"pairwise|dos a dos|deux à deux|paarweise")
_OF = re.compile(rf" (?:of|from|with|de|von)(?: (?!{AND}\b)[^\W\d]+){{0,3}} (?={FORMULA})")
_OF_A_NOUN = re.compile(rf"(?: assumption)? (?:of|on|de|von|between|among|entre)(?: [^\W\d]+){{0,3}} (?={FORMULA})")
_OF_WORDS = re.compile(r" (?:of|from) (?!each|one an|the others)")
_OF_THEM = re.compile(r" of (?:all of )?(?:them|these)\b")
_WHOLE = re.compile(r"\\Omega|\\mathcal|[SEU]$")  # what a partition of everything is of
_NOUN = re.compile(
    rf"(?:\.|,? and identically)?(?:,? (?!(?:{AND}|with|of|from|then|so|if|let|for|on|in|to|given|where|since|"
    rf"con|de|avec|mit|entonces|alors|dann|we|is|are|be)\b)[^\W\d][\w.-]*){{0,4}},? (?={FORMULA})",
    re.IGNORECASE,
)
_VERB = re.compile(r" (?:is|are|be|has|have|forms?|follows?|denotes?|es|son|est|sont|ist|sind)\b")
_VALUE = _words(
    r"(?:means?|variances?|deviations?|parameters?|rates?|size|probabilit\w+|density|distribution|law|[cp][dm]f|"
    r"function|sum|m(?:ax|in)imum|on|from|in|be|is|are|given|(?:independent|uncorrelated) (?:of|with)) $"
)
_THEY = _words(r"they|these|them|all|both|samples|sequences|everything|variables are|independently|mutually$")
_PART_OF = _words(r"(?:of|in|from|over)(?: (?:the|a|an|two|three|\d+|␂))* $")
_COLLECTION = _words(r"sequence|collection|family|pair|set|sample|outcomes|results|series|list|draws|vector")
_SAID_OF_WORDS = re.compile(rf"(?<!{FORMULA} )\b(?:are|is|be|son|sont|sind)\b")
_VARIABLES = re.compile(r"(?: \w+){0,2} variables\b")
_MEMBERS = re.compile(r" (?:increments|components|entries|coordinates|rows|columns|variable\b)")


@entity
class Tie:
    bond: Bond
    strength: Strength
    place: int  # of the first formula that it is about, or else of its sentence
    subjects: tuple[Node, ...] = ()  # none where it names none, as in "by independence"
    others: tuple[Node, ...] = ()  # what the subjects are independent of; then they are not tied to each other
    is_of_a_sample: bool = False  # it is of things that have no letter, as in "in 5 independent trials"

    def among(self, names: Set[str]) -> set[str]:
        return _among(names, (*self.subjects, *self.others), is_among)


Membership = Callable[[str, Node], bool]


def _among(names: Set[str], subjects: Sequence[Node], is_in: Membership) -> set[str]:
    return {name for name in names if any(is_in(name, each) for each in subjects)}


def are_tied(names: Set[str], ties: Sequence[Tie], is_in: Membership = is_among) -> bool:
    """Whether the ties, taken together, set each of the names apart from all the rest."""
    for tie in ties if len(names) > 1 else ():
        own, others = _among(names, tie.subjects, is_in), _among(names, tie.others, is_in)
        if own | others != names:
            continue
        if tie.others and own != others:
            if own and others and not own & others and are_tied(own, ties, is_in) and are_tied(others, ties, is_in):
                return True
        elif not any(_is_a_vector(each) and len(_among(names, [each], is_in)) > 1 for each in tie.subjects):
            return True
    return len(names) < 2


def _is_a_vector(subject: Node) -> bool:
    """Or a run of them. It is independent as a whole, and its entries need not be."""
    first = s.listed(subject)[0]
    return isinstance(first, s.Group) and first.bracket == "(" and not _has_dots(first)


def _has_dots(node: Node) -> bool:
    return any(s.is_mark(each, "...") for each in s.nodes(node))


def ties_between(outline: Outline, start: int, end: int) -> list[Tie]:
    found: list[Tie] = []
    while start < end and (span := outline.prose.sentence(start)).end > start:
        found += ties_in(sentence_in(outline, span))
        start = span.end
    return found


@lru_cache(maxsize=128)
def ties_in(sentence: Sentence) -> list[Tie]:
    found = list(_in_signs(sentence))
    if _ANY_BOND.search(sentence.words):
        runs = list(_runs(sentence))
        words = ((bond, word) for bond, pattern in _BONDS.items() for word in pattern.finditer(sentence.words))
        found += [_in_words(bond, word, sentence, runs) for bond, word in words]
    return found


@entity
class _NameRun:
    """Names, or variables with their laws, that commas and "and" join."""

    chain: Chain
    names: tuple[Node, ...]
    start: int
    end: int
    is_a_subject: bool  # and not a parameter, or what something is said to be


def _runs(sentence: Sentence) -> Iterator[_NameRun]:
    words, last = sentence.words, None
    for found in re.finditer(FORMULA, words):
        chains = sentence.chains_at(found.start())
        if not (names := _names(chains)):
            continue
        has_verb = bool(_VERB.match(words, found.end())) or any(each.links for each in chains)
        first = next(s.names(names[0]))
        is_a_value = _VALUE.search(words[: found.start()]) or (first.base.lstrip("\\").islower() and not first.sub)
        run = _NameRun(chains[0], names, found.start(), found.end(), has_verb or not is_a_value)
        if last and re.fullmatch(rf",? (?:{AND} )?", words[last.end : run.start]) and _go_together(last, run, words):
            run = _NameRun(last.chain, last.names + names, last.start, run.end, last.is_a_subject or has_verb)
        elif last:
            yield last
        last = run
    yield from filter(None, [last])


def _go_together(last: _NameRun, run: _NameRun, words: str) -> bool:
    """Not the end of one clause and the start of the next, as in "has mean $m$ and $Y$ is"."""
    is_a_list = not _VALUE.search(words[: last.start]) or not _VERB.match(words, run.end)
    is_capital = [spelling(each.names[0]).lstrip("(\\")[:1].isupper() for each in (last, run)]
    return is_a_list and is_capital[0] == is_capital[1]


def _names(chains: Sequence[Chain]) -> tuple[Node, ...]:
    """A run with dots is one. So is each of the vectors in `(X_1, Y_1), \\dots, (X_n, Y_n)`, with running indices."""
    sides = [_before_bar(each.sides[0]) for each in chains if not each.links or each.links[0].relation == "~"]
    items = [item for side in sides for item in s.listed(side)]
    items = [part for each in items for part in _members(each)]
    if not all(isinstance(each, s.Name) or _starts_with_dots(each) or _is_a_tuple(each) for each in items):
        return ()
    runs: list[list[Node]] = []
    for item in items:
        letter = spelling(item).split("_")[0]
        is_new = not runs or not (_starts_with_dots(item) or spelling(runs[-1][0]).split("_")[0] == letter)
        runs += [[]] * is_new
        runs[-1].append(item)
    named = [part for run in runs for part in ([listing(run)] if any(map(_has_dots, run)) and run[1:] else run)]
    return tuple(each for each in named if any(s.names(each)))


def _members(node: Node) -> Sequence[Node]:
    """Of `\\{A_i\\}_{i=1}^n`."""
    inner = node
    while isinstance(inner, s.Scripted):
        inner = inner.base
    return s.listed(inner.body) if isinstance(inner, s.Group) and inner.bracket == "\\{" else (node,)


def _starts_with_dots(node: Node) -> bool:
    """The comma after them is often left out."""
    return s.is_mark(s.factors(node)[0], "...")


def _is_a_tuple(node: Node) -> bool:
    return isinstance(node, s.Group) and all(
        isinstance(each, s.Name) or s.is_mark(each, "...") for each in s.listed(node.body)
    )


def _before_bar(side: Node) -> Node:
    is_conditional = isinstance(side, s.Listing) and "|" in side.joints
    return listing(side.items[: side.joints.index("|") + 1]) if is_conditional and isinstance(side, s.Listing) else side


def _in_signs(sentence: Sentence) -> Iterator[Tie]:
    """`X \\perp Y`, and `X_i \\overset{iid}{\\sim} F`."""
    for chain in sentence.chains:
        relations = [link.relation for link in chain.links]
        if relations == ["⊥"]:
            left, right = chain.sides[0], _before_bar(chain.sides[1])
            strength = Strength.FULL if right is chain.sides[1] else Strength.CONDITIONAL
            yield Tie(Bond.INDEPENDENT, strength, chain.span.start, (left,), (right,))
        if relations[:1] != ["~"]:
            continue
        link = chain.links[0]
        texts = [each.words for each in s.nodes(link.right) if isinstance(each, s.PlainWords)]
        own = " ".join([re.sub(r"^ind\W*$", "independent", link.note), *texts])
        beside = f"{chain.before} {chain.after}"
        laws = [each for each in sentence.chains if each.formula is chain.formula and each.links]
        for bond in (Bond.INDEPENDENT, Bond.ALIKE):
            is_of_all = bond is Bond.INDEPENDENT and re.search("indep", f"{' '.join(texts)} {beside}") is not None
            if _BONDS[bond].search(f"{own} {beside}"):
                strength = _strength(bond, f"{sentence.words} {beside}", "")
                yield Tie(bond, strength, chain.span.start, _names(laws if is_of_all else [chain]))


def _strength(bond: Bond, words: str, before: str) -> Strength:
    clause = _NEW_CLAUSE.split(before)[-1]
    if Cue.NEGATES.is_in(re.sub(r"\bnon\W", "", clause)) or _HEDGE.search(before) or words.rstrip().endswith("?"):
        return Strength.NONE
    if _DOUBT.search(words):
        return Strength.NONE
    if bond is Bond.INDEPENDENT and _PAIRWISE.search(words):
        return Strength.NONE if _CONDITION.search(words) else Strength.PAIRWISE
    return Strength.CONDITIONAL if _CONDITION.search(words) else Strength.FULL


def _in_words(bond: Bond, word: re.Match[str], sentence: Sentence, runs: Sequence[_NameRun]) -> Tie:
    words = sentence.words
    before = words[: word.start()]
    is_one_case = re.match(r" or ", words[word.end() :]) or before.endswith(" or ")
    strength = Strength.NONE if is_one_case else _strength(bond, words, before)

    def tie(*own: _NameRun, others: tuple[Node, ...] = (), is_of_a_sample: bool = False) -> Tie:
        names = tuple(name for run in own for name in run.names)
        return Tie(bond, strength, (own[0].chain if own else sentence).span.start, names, others, is_of_a_sample)

    def run_after(link: re.Pattern[str]) -> _NameRun | None:
        found = link.match(words, word.end())
        return next((each for each in runs if found and each.start == found.end()), None)

    subjects = [each for each in runs if each.is_a_subject]
    own_clause = max((each.end() for each in _NEW_SUBJECT.finditer(before)), default=0)
    earlier = [each for each in subjects if own_clause < each.end <= word.start()]
    gap = words[earlier[-1].end : word.start()] if earlier else before
    other, described = run_after(_OF), run_after(_NOUN)
    is_a_verb = bond is Bond.PARTITION and bool(earlier) and not gap.strip()
    if bond is Bond.PARTITION and (whole := other or (described if is_a_verb else None)):
        is_of_everything = _WHOLE.match(spelling(whole.names[0])) and "event" not in words[word.end() : whole.start]
        strength = strength if is_of_everything else Strength.NONE
    elif re.fullmatch(r"\w+(?:ence|encia|ance|keit)", word[0]):
        return tie(*filter(None, [run_after(_OF_A_NOUN)]))
    elif other and _is_of_two_sides(bond, word[0], words[word.end() : other.start]):
        return tie(*earlier[-1:], others=other.names)
    elif earlier and earlier[-1] is not subjects[0] and _OF_THEM.match(words, word.end()):
        return tie(earlier[-1], others=subjects[subjects.index(earlier[-1]) - 1].names)
    elif _OF_WORDS.match(words, word.end()) and _is_of_two_sides(bond, word[0], words[word.end() :]):
        return tie(is_of_a_sample=True)
    if (
        described
        and described.is_a_subject
        and not is_a_verb
        and "ly" not in word[0]
        and not _is_a_predicate(gap, earlier)
    ):
        return tie(described)
    if _MEMBERS.match(words, word.end()) or (_PART_OF.search(before) and not _COLLECTION.search(gap)):
        return tie(is_of_a_sample=True)
    if word[0].endswith("independently"):
        return tie(*subjects, is_of_a_sample=not subjects)
    listed = next((each for each in subjects if each.start > word.end()), None)
    if not earlier and listed and words[: listed.start].endswith(": ") and _VARIABLES.match(words, word.end()):
        return tie(listed)
    if not earlier:
        is_of_any = _SAID_OF_WORDS.search(gap) or _VARIABLES.match(words, word.end())
        return tie(is_of_a_sample=not is_of_any)
    is_alone = len(earlier[-1].names) == 1 and isinstance(earlier[-1].names[0], s.Name) and not earlier[-1].names[0].sub
    is_of_all = bond is Bond.INDEPENDENT and (_THEY.search(gap) or is_alone)
    return tie(*earlier) if is_of_all else tie(earlier[-1])


def _is_of_two_sides(bond: Bond, word: str, link: str) -> bool:
    """As "independent of" and "uncorrelated with" are, and "i.i.d. from" is not."""
    if bond is Bond.UNCORRELATED:
        return link.split() in (["with"], ["of"], ["from"])
    return bond in (Bond.INDEPENDENT, Bond.DISJOINT) and not re.match(_SAMPLE, word, re.I) and "with" not in link[:5]


def _is_a_predicate(gap: str, earlier: Sequence[_NameRun]) -> bool:
    return bool(earlier) and _VERB.match(gap) is not None and not re.search(rf"[,;]|\b(?:{AND}|for|let)\b", gap)
