"""The laws that the text states near a claim: that of the data, and the priors.

X_i \\sim Exp(\\lambda)          "a gamma prior with shape $a$ and rate $b$"
f(x; \\theta) = ..., 0 < x < 1   "$y$ successes in $n$ trials with success probability $p$"
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

from crosscheck.core.source import Span
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline.cues import FORMULA
from crosscheck.probability.families import FAMILIES, Family
from crosscheck.probability.inference.heads import WrittenLetter, letter_at, parted, whole_call, written_law
from crosscheck.probability.inference.words import ModelWord, matches, says
from crosscheck.probability.setting import Setting
from derivations.memo import cached_property, entity

_VALUE = rf"{FORMULA}|\d+(?:\.\d+)?(?![%\d])"
_ROLES = {
    "standard deviation": r"standard deviation|sd|desviaci[oó]n \w+|écart.type|standardabweichung",
    "mean": r"means?|expectations?|expected value|m[eé]dia|moyenne|espérance|erwartungswert|mittelwert",
    "variance": r"variances?|varianza?|variância",
    "precision": r"precision",
    "rate": r"rates?|tasa|taxa|taux|intensity",
    "scale": r"scale|escala|échelle",
    "shape": r"shape|form[ae]",
    "location": r"location",
    "probability": r"probabili\w+|\w*wahrscheinlichkeit",
    "": r"par[aáâ]m[eè]t\w+|on|over|sur|en|auf",
}
_ARGUMENT = re.compile(
    rf"\b(?:{'|'.join(f'({each})' for each in _ROLES.values())})"
    r"(?: (?:parameter|of success|de \w+|the interval|is|of))* "
    rf"({_VALUE})(?: (?:and|y|et|und|e) ({_VALUE}))?",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?=\b((?:(?:inverse|negative|log|double)[- ])?[^\W\d_]{4,}))", re.IGNORECASE)
_SUFFIX = re.compile(r"(ly|verteil\w+|(?<=al|on|ma|li|ic)s)$")
_NO_LAW = re.compile(r"[- ](process|family|famil\w+|function|regression|equations?|approxim\w+|link|dispersion)")
_COMPOUND = re.compile(
    r"(negative|inverse|beta|log|half|zero|multivariate|truncated|shifted|compound)\W*$", re.IGNORECASE
)
_BRACKETED = re.compile(rf"[- ]?(?:\( ?({_VALUE})(?: ?, ?({_VALUE}))? ?\)|({FORMULA}))")
_COUNTED = re.compile(
    rf"({_VALUE}) (?:{ModelWord.SUCCESSES.value})|({FORMULA})(?: \w+){{1,2}} number of (?:{ModelWord.SUCCESSES.value})"
)
_TRIED = re.compile(
    rf"({_VALUE})(?: (?!in |out )[^\W\d][^ ]*){{0,3}} (?:{ModelWord.TRIALS.value})|(?:tossed|flipped) ({_VALUE}) times"
)
_OUT_OF = re.compile(rf"({_VALUE})(?: times)? (?:out of|of|in) ({_VALUE})(?: independent)? [a-z]+s\b")
_PRIOR_OF = re.compile(rf"prior[i ]\w* ?(?:distribution |density )?(?:on|for|over|of|de|para|sur|für) ({FORMULA})")
_AS_A_PRIOR = re.compile(rf"\S+(?: ?\(? ?{FORMULA} ?\)?| distribution| as)* (?:a )?priori?\b")
_HAS = re.compile(r",? (?:which )?(?:is|has|be|follows?|that of)(?: an?| the)?(?: density of| law of)? ")
_MOMENTS = re.compile(rf"with (?:common )?mean ({FORMULA}) and (?:finite )?variance ({FORMULA})")
_MEMBER = re.compile(r"(\\mathbf\{)?[a-zA-Z]\}?_\{([it]\}|1\},)")
_OBSERVATION = re.compile(rf"{_MEMBER.pattern}.*|(?![nNmpq])[a-zA-Z](\|.*)?")
_AS_A_POSTERIOR = re.compile(
    rf"posterior\w*( distribution)?( (of|for) (?P<of>{FORMULA}))? (is|es|est|ist|é)( \w+){{0,2}}:? $"
)
_DENSITY_OF = re.compile(rf"(?:{ModelWord.DENSITY.value})(?: function)?(?: is)?(?P<kernel> proportional to)?$")
_DENSITY_HEADS = ("f", "p", "P", "Pr", "g", "h", "\\pi", "\\xi")
_PLAIN = ("Bernoulli", "Poisson")  # their one parameter can have only one meaning
_MOST_SENTENCES = 14

Argument = tuple[str, Node]  # with the name of its role, if the text gives one


@entity
class StatedDistribution:
    span: Span
    words: str  # of its sentence
    subject: WrittenLetter | None
    is_prior: bool
    name: str = ""  # of a family
    arguments: tuple[Argument, ...] = ()
    density: Node | None = None
    point: Node | None = None  # the letter in the density
    conditions: tuple[Node, ...] = ()  # that may give its range
    is_kernel: bool = False
    is_posterior: bool = False
    others: tuple[WrittenLetter, ...] = ()  # that share a joint prior with the subject
    size: str = ""  # of a sample that is written out, as in `X_1, \\dots, X_n`
    is_sample: bool = False
    is_implied: bool = False  # by a count of successes


@cache
def families_named(name: str) -> list[Family]:
    letters = "".join(filter(str.isalpha, name.lower()))
    return [family for family in FAMILIES if re.fullmatch(family.spellings, letters)]


class ModelSentence:
    """Its words, and the chains that each sign for a formula stands for."""

    def __init__(self, setting: Setting, span: Span) -> None:
        prose = setting.outline.prose
        self.span, self.words = span, prose.between(*span)
        self.chains = setting.outline.chains_between(*span)
        signs = [found.start() for found in re.finditer(FORMULA, self.words)]
        counts = [prose.between(span.start, each.formula.span.start).count(FORMULA) for each in self.chains]
        self.places = {chain: signs[k] for chain, k in zip(self.chains, counts, strict=True) if k < len(signs)}

    def chain_at(self, place: int) -> Chain | None:
        return next((chain for chain, at in self.places.items() if at == place), None)

    def value(self, found: re.Match[str], group: int) -> Node | None:
        if found[group] and found[group] != FORMULA:
            return s.Number(self.span, found[group], Fraction(found[group]))
        chain = self.chain_at(found.start(group))
        return chain.sides[0] if chain else None

    @cached_property
    def counted(self) -> Node | None:
        """The `y` of "$y$ successes"."""
        if found := _COUNTED.search(self.words):
            return self.value(found, found.lastindex or 1)
        return self.value(self._out_of, 1) if self._out_of else None

    @cached_property
    def _out_of(self) -> re.Match[str] | None:
        """As in "$y$ of $n$ patients respond", which is a count of successes if a chance has a beta prior."""
        has_beta = "beta" in self.words.lower() or any("Beta" in spelling(each.sides[-1]) for each in self.chains)
        return _OUT_OF.search(self.words) if has_beta and says(ModelWord.PRIOR, self.words) else None

    @cached_property
    def laws(self) -> list[StatedDistribution]:
        return [law for law in self._all if not law.is_posterior]

    @property
    def posteriors(self) -> list[StatedDistribution]:
        return [law for law in self._all if law.is_posterior]

    @cached_property
    def _all(self) -> list[StatedDistribution]:
        return list(self._laws())

    def _laws(self) -> Iterator[StatedDistribution]:
        for chain, place in self.places.items():
            if law := self._of_chain(chain, place):
                yield law
        names = [each for each in _NAME.finditer(self.words) if families_named(_SUFFIX.sub("", each[1]))]
        names = [each for each in names if not any(other.start() < each.start() < other.end(1) for other in names)]
        for found, following in zip(names, [*names[1:], None], strict=False):
            if law := self._described(found, following.start() if following else len(self.words)):
                yield law
        yield from self._successes()
        for found in matches(ModelWord.FLAT, self.words):
            yield _flat(self._law(found.start(), None))

    def by_its_moments(self) -> StatedDistribution | None:
        """A law of which only the mean and the variance are known is, for a mean in a large sample, as a normal one."""
        found = _MOMENTS.search(self.words)
        values = [node for k in (1, 2) if found and (node := self.value(found, k))]
        if not found or not values[1:]:
            return None
        return replace(
            self._law(found.start(), None, "normal"), arguments=(("mean", values[0]), ("variance", values[1]))
        )

    def _law(self, place: int, subject: Node | None, name: str = "") -> StatedDistribution:
        """With no subject, it is that which the words around the place give."""
        subject = subject or self._subject(place)
        items = parted(s.unbracketed(subject))[0] if subject else ()
        letter = letter_at(items[0], {*"ijkt"}) if items else None
        is_a_run = any(s.is_mark(each, "...") for each in items)
        last = items[-1] if is_a_run else None
        size = spelling(last.sub) if isinstance(last, s.Name) else ""
        is_prior = letter.is_greek or letter.key in "pqw" if letter else self._speaks_of_a_prior(place)
        chain = self.chain_at(place)
        span = chain.span if chain else Span(self.span.start, self.span.start + 1)
        is_sample = is_a_run or bool(letter and letter.indices)
        return StatedDistribution(span, self.words, letter, is_prior, name, size=size, is_sample=is_sample)

    def _speaks_of_a_prior(self, place: int) -> bool:
        """As in "the prior is gamma" and "a gamma prior"."""
        lead = re.split(r" (?:and|y|et|und) |[,;] (?!which)", self.words[max(place - 44, 0) : place])[-1]
        is_taken = re.search(rf"{FORMULA} prior", lead) and not _PRIOR_OF.search(lead)
        return (says(ModelWord.PRIOR, lead) and not is_taken) or _AS_A_PRIOR.match(self.words, place) is not None

    def _subject(self, place: int) -> Node | None:
        before = [
            (self.words[:at], chain.sides[0])
            for chain, at in self.places.items()
            if at < place and letter_at(s.listed(chain.sides[0])[0]) and (not chain.links or _is_a_bound(chain))
        ]
        greek = [(words, node) for words, node in before if spelling(node)[0] in "\\pq" and "..." not in spelling(node)]
        if self._speaks_of_a_prior(place):
            named = (found := _PRIOR_OF.search(self.words)) and self.value(found, 1)
            return named if named and letter_at(named) else greek[-1][1] if greek else None
        if greek and _HAS.fullmatch(self.words, len(greek[-1][0]) + 1, place):
            return greek[-1][1]
        latin = [node for _, node in before if _OBSERVATION.fullmatch(spelling(node))]
        runs = [node for node in latin if "..." in spelling(node)]
        later = [chain.sides[0] for chain, at in self.places.items() if at > place]
        members = [node for node in later if _MEMBER.match(spelling(node))]
        return next(iter(runs[-1:] or latin[-1:] or members), None)

    def _of_chain(self, chain: Chain, place: int) -> StatedDistribution | None:
        first, relation = chain.sides[0], chain.links[0].relation if chain.links else ""
        written = written_law(chain.sides[bool(relation)]) if relation in ("", "~") else None
        if written and families_named(written[0]) and not written[1] and (relation or _is_a_name(written[0])):
            law = replace(self._law(place, first if relation else None, written[0]), arguments=_roles(written[2]))
            given = {spelling(each)[:1].lower() for each in parted(s.unbracketed(first))[1]} if relation else ()
            is_posterior = law.is_prior and any(each and each not in "\\" for each in given)
            said = _AS_A_POSTERIOR.search(self.words, max(place - 50, 0), place)
            if is_posterior or said:
                named = self.value(said, said.re.groupindex["of"]) if said and said["of"] else None
                return replace(
                    law, subject=law.subject if relation else letter_at(named) if named else None, is_posterior=True
                )
            return None if relation and not law.subject else law
        if not relation and (said := _DENSITY_OF.search(self.words[:place].rstrip())) and s.factors(first)[1:]:
            if says(ModelWord.POSTERIOR, self.words[max(said.start() - 12, 0) : place]):
                return None
            law = self._law(place, None)
            points = [each for each in s.names(first) if each.base in "xyt"]
            point = law.subject.name if law.is_prior and law.subject else points[0] if points else None
            return replace(self._with_density(law, first, point), is_kernel=bool(said["kernel"])) if point else None
        return self._of_formula(chain, place) if relation in ("=", ":=", "∝") else None

    def _of_formula(self, chain: Chain, place: int) -> StatedDistribution | None:
        call = whole_call(chain.sides[0])
        if not call or call.primes or call.head.base not in _DENSITY_HEADS or not call.arguments:
            return None
        variable = point = call.arguments[0]
        if isinstance(point, s.Related) and point.joints == ("=",):
            variable, point = point.items
        letter, body = letter_at(point), chain.sides[-1]
        if not letter or letter.accents or spelling(body).startswith(("\\sum", "\\int")):
            return None
        is_called_a_prior = self.words[:place].endswith("prior ")
        if letter.is_greek or is_called_a_prior or (letter.key == "p" and says(ModelWord.PRIOR, self.words)):
            is_conditional = any(not spelling(each).startswith("\\") for each in call.given)
            if is_conditional or not (says(ModelWord.PRIOR, self.words) or call.head.base == "\\pi"):
                return None
            law = replace(self._law(place, point), is_kernel=any(link.relation == "∝" for link in chain.links))
            law = replace(law, is_prior=True, others=tuple(filter(None, map(letter_at, call.arguments[1:]))))
        else:
            is_joint = call.arguments[1:] and not call.given and "..." in spelling(chain.sides[0])
            is_joint = is_joint or any(isinstance(each, s.BigOperator) for each in s.nodes(body))
            is_said = call.given or call.head.sub or call.arguments[1:] or says(ModelWord.DENSITY, self.words)
            if is_joint or chain.links[0].relation == "∝" or not (is_said or variable is not point):
                return None
            if getattr(call.head.sub, "accents", ()) or "(" in spelling(call.head.sub):
                return None  # it is that of a statistic
            law = self._law(place, None)
            law = law if law.subject and not law.is_prior else self._law(place, variable)
        if (written := written_law(body)) and _is_a_name(written[0]) and families_named(written[0]):
            return replace(law, name=written[0], arguments=_roles(written[2]))
        return self._with_density(law, body, point)

    def _with_density(self, law: StatedDistribution, body: Node, point: Node) -> StatedDistribution:
        conditions: list[Node] = [each for each in s.nodes(body) if isinstance(each, s.Related)]
        if isinstance(body, s.Cases):
            rows = [value for value, _ in body.rows if spelling(value) != "0"]
            body = rows[0] if len(rows) == 1 else body
        for chain, place in self.places.items():
            if chain.links:
                conditions.append(s.Related(chain.span, chain.sides, tuple(link.relation for link in chain.links)))
            elif re.search(r"\b(on|sur|en|auf|interval) $", self.words[:place]):
                conditions.append(s.Related(chain.span, (point, chain.sides[0]), ("∈",)))
        return replace(law, density=body, point=point, conditions=tuple(conditions))

    def _described(self, found: re.Match[str], end: int) -> StatedDistribution | None:
        if _NO_LAW.match(self.words, found.end(1)) or _COMPOUND.search(
            self.words, max(found.start() - 16, 0), found.start()
        ):
            return None
        law = self._law(found.start(), None, _SUFFIX.sub("", found[1]))
        family = families_named(law.name)[0]
        arguments: list[Argument] = []
        if bracket := _BRACKETED.match(self.words, found.end(1)):
            values = [node for k in (1, 2, 3) if (node := self.value(bracket, k))]
            if not bracket[3] or (values and isinstance(values[0], s.Group)):
                return replace(law, arguments=_roles([each for node in values for each in _spread(node)]))
        roles = {role.name for each in families_named(law.name) for form in each.forms for role in form.roles}
        for start in (found.end(1), max(found.start() - 40, 0)):
            for each in () if arguments else _ARGUMENT.finditer(self.words, start, end):
                role = next(name for k, name in enumerate(_ROLES) if each[k + 1])
                named = [self.value(each, len(_ROLES) + k) for k in ((1,) if role else (1, 2))]
                if getattr(named[0], "bracket", "") == "\\{":  # its range, which says what is counted
                    counted = "failures" if spelling(named[0]).startswith("\\{0") else "trials"
                    law = replace(law, words=f"{law.words} number of {counted}")
                elif role in roles or (not role and start == found.end(1)):
                    arguments += [(role, part) for node in named if node for part in _spread(node)]
        if law.subject and family.name != "uniform" and law.subject.key in (spelling(node) for _, node in arguments):
            law = replace(law, subject=None, is_prior=False)  # as in "the prior for the rate of an exponential law"
        if family.name == "binomial" and (size := self._size(_TRIED.search(self.words))):
            arguments.insert(0, ("", size))
        if family.name == "uniform" and law.is_prior and not arguments[1:]:
            return _flat(law)
        most = max(len(form.roles) for form in family.forms)
        return replace(law, arguments=tuple(arguments[:most])) if arguments or family.name in _PLAIN else None

    def _size(self, trials: re.Match[str] | None) -> Node | None:
        """The last value of a phrase such as "$n$ trials" or "$y$ of $n$ patients"."""
        return self.value(trials, trials.lastindex or 1) if trials else None

    def _successes(self) -> Iterator[StatedDistribution]:
        """Its chance is left out where the sentence does not name it: it is then what the prior is for."""
        count, tried = self.counted, _TRIED.search(self.words)
        size = self._size(tried or self._out_of)
        if count and size:
            said = (each for each in _ARGUMENT.finditer(self.words) if re.match(_ROLES["probability"], each[0]))
            chances = [("", node) for each in said if (node := self.value(each, len(_ROLES) + 1))]
            subject = letter_at(count) or WrittenLetter(count, "#count")
            yield StatedDistribution(
                self.span, self.words, subject, False, "binomial", (("", size), *chances[:1]), is_implied=True
            )


def _flat(law: StatedDistribution) -> StatedDistribution:
    return replace(law, density=s.Number(law.span, "1", Fraction(1)), name="", is_prior=True, is_kernel=True)


def _is_a_bound(chain: Chain) -> bool:
    return chain.links[0].relation in (">", ">=", "∈") and "_" in spelling(chain.sides[0])


def _is_a_name(name: str) -> bool:
    """`B(a, b)` and `\\Gamma(a)` may be functions."""
    return name in ("N", "U") or (len(name) > 1 and name != "exp")


def _spread(node: Node) -> Sequence[Node]:
    return s.listed(node.body if isinstance(node, s.Group) and node.bracket in "([" else node)


def _roles(nodes: Sequence[Node]) -> tuple[Argument, ...]:
    """As in `Gamma(shape = a, rate = b)`."""
    return tuple(
        (spelling(node.items[0]) * (spelling(node.items[0]) in _ROLES), node.items[1])
        if isinstance(node, s.Related) and node.joints == ("=",)
        else ("", node)
        for node in nodes
    )


def sentences_in_reach(setting: Setting, known: dict[Span, ModelSentence]) -> list[ModelSentence]:
    """The latest first."""
    spans = list(dict.fromkeys(map(setting.sentence_of, [setting.chain, *setting.chains])))[:_MOST_SENTENCES]
    before = setting.outline.prose.sentence(max(spans[-1].start - 2, 0))
    if setting.outline.passage(setting.place).contains(before) and before not in spans:
        spans.append(before)
    return [known.get(span) or known.setdefault(span, ModelSentence(setting, span)) for span in spans]
