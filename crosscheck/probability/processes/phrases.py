"""What a sentence says of variables in words: "$u$ and $v$ are independent with variances $a$ and $b$"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations, product

from crosscheck.core.source import Span
from crosscheck.latex.chains import Chain
from crosscheck.outline import Cue
from crosscheck.outline.cues import FORMULA
from crosscheck.probability.processes.facts import ProcessFacts, law_in
from crosscheck.probability.processes.features import variable
from crosscheck.probability.processes.letters import is_noise
from crosscheck.probability.processes.model import constant_in
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, number

# In a sentence, `⟨v3⟩` is its formula number 3, which lists variables; `⟨c3⟩` is a constant, and `⟨f3⟩` anything else.
_VARIABLES = r"⟨v\d+⟩(?:(?:,|,? and|,? y| et| und) (?:the \w+ )?⟨v\d+⟩)*"
_NOUN = r"innovations?|errors?|noise|shocks?|steps|increments|disturbances?|errores|innovaciones"
_VALUE = r"⟨c\d+⟩|\d+(?:\.\d+)?|zero|one|cero|nulle?"
_VALUES = rf"(?:{_VALUE})(?:(?:,|,? and| y) (?:{_VALUE}))*"
_MOMENT = r"means?|expectation|media|moyenne|variances?|varianza|standard deviations?"
_PHRASE = re.compile(
    rf"(?P<named>⟨c\d+⟩) (?:(?:is|be|denotes?|for) )?(?:the|its) (?P<what>{_MOMENT})"
    rf"(?: of (?:the \w+ )?(?P<of>⟨v\d+⟩))?"
    rf"|\b(?P<amount>zero|unit)[- ](?P<kind>mean|variance)"
    rf"|\b(?P<moment>{_MOMENT})(?: of (?P<whose>⟨v\d+⟩))?(?:[- ](?:is|are|of|equal to|=))?[- ](?P<values>{_VALUES})"
    rf"|\b(?:uncorrelated|independent|orthogonal) (?:with|of|from|to) (?:both )?(?:[a-z]+ ){{0,3}}"
    rf"(?P<others>{_VARIABLES})"
    r"|\b(?P<regressors>uncorrelated with (?:both|the|all|each)(?: of the| the)? (?:regressors?|covariates?))"
    r"|\b(?P<all>all(?: of them|(?: these| the)? (?:terms|components|errors|variables))? are "
    r"(?:mutually )?(?:uncorrelated|independent)(?! of| with))"
    r"|\b(?P<mutual>(?:uncorrelated|independent) (?:of|with) (?:each other|one another))"
    r"|\b(?:common|pairwise|equal|intra-?class) correlation (?P<common>⟨c\d+⟩)"
    r"|\b(?P<white>white[- ]noises?|ruido blanco|bruit blanc|purely random|martingale[- ]differences?|"
    r"puramente aleatorio|wn\b|i\.? ?i\.? ?d\b)"
    r"|\b(?P<apart>uncorrelated|ind[eé]pend[ea]nt\w*|independientes?)"
    r"(?! (?:with(?! (?:\w+ )?(?:means?|variances?)\b)|of|from|variables?)\b)"
    r"|\b(?P<normal>(?:standard )?(?:gaussian\w*|normal(?:ly)?\b))"
    rf"|(?P<law>⟨l\d+⟩)|(?P<subjects>{_VARIABLES})|\b(?P<noun>{_NOUN})\b",
    re.IGNORECASE,
)
_NEXT_SUBJECT = re.compile(
    rf"\.?(?: (?!(?:and|with|of|is|are|while|where|then|so)\b)[\w.⟨⟩-]+){{0,2}}? ({_VARIABLES}|{_NOUN})"
)
_WORDS_FOR_NUMBERS = {"zero": 0, "cero": 0, "null": 0, "nulle": 0, "one": 1, "unit": 1}


class ProcessSentence:
    def __init__(self, facts: ProcessFacts, chains: Sequence[Chain]) -> None:
        self.facts, self.model, self.setting, self.chains = facts, facts.model, facts.setting, chains

    def read(self, sentence: Span) -> None:
        """A property is said of the variables that follow it as an adjective's do, or else of the latest."""
        words, subjects = self._marked(sentence), list[str]()
        for found in _PHRASE.finditer(words):
            if found["subjects"] or found["noun"]:
                subjects = self._subjects(found[0], subjects)
                continue
            is_an_adjective = found["white"] or found["apart"] or found["normal"] or found["amount"] or found["law"]
            following = _NEXT_SUBJECT.match(words, found.end()) if is_an_adjective else None
            if following:
                subjects = self._subjects(following[1], subjects)
            elif not subjects and re.search("noise|ruido|bruit", found["white"] or ""):
                subjects = sorted(self.facts.noises)
            if Cue.NEGATES.is_in(" ".join(words[: found.start()].split()[-3:])):
                self.facts.irregular.update(subjects)
                continue
            try:
                self._of_phrase(found, subjects)
            except Unread:
                self.facts.irregular.update(subjects)
            for letter in subjects:
                self.facts.places[letter].add(self.chains[0])
            if found["others"]:
                subjects = self._subjects(found["others"]) if words[found.end() :].startswith(", wh") else subjects

    def _marked(self, sentence: Span) -> str:
        prose, parts, place = self.setting.outline.prose, [], sentence.start
        for k, chain in enumerate(self.chains):
            if chain.formula.span.start >= place:
                parts.append(prose.between(place, chain.formula.span.start))
                place = chain.formula.span.end
            parts += [chain.before, f"⟨{self._kind(chain)}{k}⟩", chain.after]
        words = " ".join(" ".join([*parts, prose.between(place, sentence.end)]).replace(FORMULA, "").split())
        return re.sub(r" (?=[,.;])|[*_]|(?<=⟩) ?['’]s", "", words)

    def _kind(self, chain: Chain) -> str:
        first = chain.sides[0]
        if chain is self.setting.chain:
            return "f"
        if self.facts.listed(first) and (not chain.links or chain.links[0].relation == "~"):
            return "v"
        if not chain.links and law_in(first):
            return "l"
        is_a_value = not chain.links or (len(chain.links) == 1 and bool(constant_in(first)))
        return "c" if is_a_value and not any(self.model.letters.mentions(first)) else "f"

    def _subjects(self, phrase: str, current: Sequence[str] = ()) -> list[str]:
        """A noun such as "errors" may only say more of the variables that have just been named."""
        if "⟨" not in phrase:
            return list(current) if current and all(map(is_noise, current)) else sorted(self.facts.noises)
        return [
            letter for k in re.findall(r"⟨v(\d+)", phrase) for letter in self.facts.listed(self.chains[int(k)].sides[0])
        ]

    def _of_phrase(self, found: re.Match[str], subjects: Sequence[str]) -> None:
        if found["others"]:
            others = self._subjects(found["others"])
            self.facts.part(product(subjects, others))
            # What is unrelated to a whole series is unrelated to its shocks; and if it is one of them, it is white.
            series = [each for each in self.model.needed(set(others)) if each.is_recursive]
            shocks = {letter for each in series for letter in each.letters} & self.facts.noises
            self.facts.part(product(subjects, shocks))
            self.facts.white.update(shocks.intersection(subjects))
            for letter in subjects if found[0].lower().startswith("independent") else ():
                self.facts.exogenous[letter].update(others)
        elif found["regressors"]:
            for equation in (each for each in self.model.equations.values() if each.letters & set(subjects)):
                self.facts.part(product(subjects, equation.letters - {equation.head.letter}))
        elif found["all"]:
            named = self._subjects(found.string[: found.start()])
            self.facts.white.update(named)
            self.facts.part(combinations(named, 2))
        elif found["mutual"]:
            self.facts.part(combinations(subjects, 2))
        elif found["common"]:
            for letter in subjects:
                spread = make(LawOp.COVARIANCE, variable(letter, 1), make(LawOp.GIVEN))
                self.facts.serial[letter] = make(LawOp.MULTIPLY, self._value(found["common"]), spread)
        elif found["white"] or found["apart"]:
            self.facts.white.update(subjects)
            if found["apart"] or found["white"].lower().startswith("i"):
                self.facts.part(combinations(subjects, 2))
            else:
                self.facts.means |= dict.fromkeys(set(subjects) - self.facts.means.keys(), number(0))
        elif found["normal"]:
            self.facts.normal.update(subjects)
            for letter in subjects if found["normal"].lower().startswith("standard") else ():
                self.facts.note("mean", letter, number(0))
                self.facts.note("variance", letter, number(1))
        elif found["law"]:
            self.facts.note_law(self.chains[int(found["law"][2:-1])].sides[0], subjects)
        else:
            whose = found["of"] or found["whose"]
            subjects = self._subjects(whose) if whose else subjects
            written = re.findall(_VALUE + "|unit", (found["named"] or found["amount"] or found["values"]).lower())
            values = [self._value(each) for each in written]
            moment = (found["what"] or found["kind"] or found["moment"]).lower()
            if (
                values[1:]
                and len(values) == len(subjects)
                and not re.search(_VARIABLES + ".*$", found.string[: found.start()])
            ):
                raise Unread  # their order is not known
            values = values if len(values) == len(subjects) else values[:1] * len(subjects)
            for letter, value in zip(subjects, values, strict=True):
                self.facts.note(moment, letter, value)

    def _value(self, written: str) -> LawTerm:
        if written.startswith("⟨"):
            return self.facts.constant(self.chains[int(written[2:-1])].sides[0])
        return number(_WORDS_FOR_NUMBERS[written.lower()] if written.isalpha() else float(written))
