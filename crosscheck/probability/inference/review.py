"""A second look at the links about a model that the other checks have left open."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING

from crosscheck.core.claims import Rule
from crosscheck.core.faults import own_fault
from crosscheck.core.outcomes import Blemish, Check, Differs, Given, Source, Support, Untested
from crosscheck.core.source import Span
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.outline import Cue, Kind, Outline
from crosscheck.outline.cues import FORMULA
from crosscheck.probability.inference.heads import letter_at, written_law
from crosscheck.probability.inference.words import ModelWord, Noun, last_noun, places_of_stems, says
from crosscheck.probability.review import fails, is_open
from crosscheck.probability.setting import Setting

if TYPE_CHECKING:
    from crosscheck.probability.inference.context import InferenceContext
    from crosscheck.probability.inference.stated import ModelSentence

_REACH = 2500  # characters after a word of inference
_QUANTITY = re.compile(
    r"\\(partial|nabla|int|ell)|\\frac\{d|^d.*/d|\{'\}\}?\(|KL|(log|ln) ?[Lfp]|^[lL] ?$"
    r"|(?<![a-zA-Z])([EIJLUVPSBbfghilmpqsu]|[Vv]ar|Cov|Pr|LL|[Ll]ike?|[Bb]iai?s|[Ss]esgo|MSE|mse|E[CQ]M|pi|xi|delta)"
    r"\}?(_\{[^(]*\})?[(\[]"
)
_RELATIONS = ("=", ":=", "∝", "~", "≈", "→", "⇝", ">=")


def with_inference(checks: Sequence[Check], chains: Sequence[Chain], outline: Outline) -> list[Check]:
    places = places_of_stems(outline.document.text)
    near = dict.fromkeys(
        each for place in places for each in outline.chains_between(place - _REACH // 8, place + _REACH)
    )
    by_span = {check.span: check for check in checks} if near else {}
    review, found = _InferenceReview(), dict[int, Check]()
    for chain in near:
        olds = [by_span.get(link.right.span) for link in chain.links]
        if any(old and _is_open(old) for old in olds) and chain.links[0].relation in _RELATIONS:
            found |= {id(old): new for old, new in review.of_chain(Setting(outline, chain), olds)}
    return [found.get(id(check), check) for check in checks]


class _InferenceReview:
    def __init__(self) -> None:
        self._sentences: dict[Span, ModelSentence] = {}
        self._shown: dict[Span | None, dict[Hashable, int]] = defaultdict(dict)

    def of_chain(self, setting: Setting, olds: Sequence[Check | None]) -> Iterator[tuple[Check, Check]]:
        kind, chain = setting.statement.kind, setting.chain
        is_a_place = setting.statement.before.endswith((" at", " when")) and "\\hat" in s.spelling(chain.sides[0])
        if kind in (Kind.ASKS, Kind.DENIES) or (kind is Kind.ASSUMES and not chain.links[1:] and not is_a_place):
            return
        if not _may_be_ours(setting) or (setting.statement.says(Cue.SYMMETRIC) and _is_by_an_entry(chain)):
            return
        # NumPy and SciPy are imported only now.
        from crosscheck.probability.inference.context import InferenceContext
        from crosscheck.probability.inference.judging import Judge

        judge = None
        for k, old in enumerate(olds, 1):
            if old and fails(old) and not _is_open(old):
                return
            if not old or not _is_open(old):
                continue
            try:
                if not judge:
                    context = InferenceContext(setting, self._sentences)
                    judge = Judge(context, self._shown[context.data.span if context.data else None])
                new = judge.check(k)
            except RecursionError:  # a law that is given by its own moments
                continue
            except Exception as error:
                new = Check(old.span, Rule.UNREADABLE, Untested(f"it {own_fault(error)}"))
            if not new and k == 1 and isinstance(old.outcome, Given) and judge and _is_concluded(judge.context):
                yield old, Check(old.span, Rule.INFERENCE, Untested("it could not be computed from the model"))
            if new:
                is_sure = isinstance(new.outcome, Differs) and not new.doubts
                if is_sure or not (isinstance(old.outcome, Blemish) or (new.doubts and fails(old))):
                    yield old, new
                if isinstance(new.outcome, Differs):
                    return


def _is_by_an_entry(chain: Chain) -> bool:
    """In a symmetric matrix, an entry that is differentiated by may move its mirror image too."""
    return any(re.search(r"\\partial ?[A-Z\\]\w*_\{\w,?\w\}", s.spelling(side)) for side in chain.sides)


def _is_open(check: Check) -> bool:
    """A model may settle a failure that rests on a guess, or is only irregular."""
    if not isinstance(check.outcome, Differs):
        return is_open(check) or isinstance(check.outcome, Blemish)
    is_guessed = any(fact.source is Source.GUESS for fact in check.uses)
    return bool(check.doubts) or is_guessed or check.outcome.support <= {Support.IRREGULAR, Support.NEARLY_FOLLOWS}


def _may_be_ours(setting: Setting) -> bool:
    """A quick look, which spares all other work: a derivative, a function, or a letter that words may name."""
    chain, before = setting.chain, setting.statement.before
    if chain.links[0].relation in ("~", "≈", "→", "⇝") and written_law(chain.sides[1]):
        is_plain = chain.links[0].relation == "~" and not chain.links[0].note.startswith(("a", "dot"))
        words = (ModelWord.ASYMPTOTIC, ModelWord.POSTERIOR, ModelWord.MARGINAL)
        return not is_plain or "|" in s.spelling(chain.sides[0]) or any(says(each, before) for each in words)
    if _QUANTITY.search(" ".join(map(s.spelling, chain.sides[: min(len(chain.links), 2)]))):
        return True
    is_said = last_noun(before) not in (None, Noun.OTHER) or says(
        ModelWord.LINK, setting.words_since(max(setting.place - 300, 0))
    )
    letter = letter_at(chain.sides[0])
    is_said |= s.spelling(chain.sides[0]) == "D" and says(Noun.DEVIANCE, setting.last_words)
    return (bool(letter) or isinstance(chain.sides[0], s.Quotient)) and (is_said or bool(letter and letter.accents))


def _is_concluded(context: InferenceContext) -> bool:
    """As in "the MLE is ...": the formula follows from a model, though it is the first to use its letter."""
    statement = context.setting.statement
    noun = last_noun(statement.before.rpartition(FORMULA)[2])
    is_general = any(isinstance(each, s.Binder) or s.spelling(each) in ("f", "p") for each in context.nodes)
    is_said = statement.kind in (Kind.STATES, Kind.ASSERTS) and noun not in (None, Noun.OTHER)
    return is_said and context.data is not None and (context.chain.links[0].relation == "~" or not is_general)
