"""A chain as terms, under each reading that the text leaves open."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto

from crosscheck.latex import syntax as s
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.derivatives import derivative_in
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline.cues import FORMULA
from crosscheck.probability.inference import constructs as c
from crosscheck.probability.inference.constructs import ConstructKind, build, call
from crosscheck.probability.inference.context import InferenceContext
from crosscheck.probability.inference.heads import letter_at, parted, whole_call, without_log, written_law
from crosscheck.probability.inference.meanings import InferenceMeanings
from crosscheck.probability.inference.notation import ChoiceStanding, InferenceChoice
from crosscheck.probability.inference.stated import families_named
from crosscheck.probability.inference.words import ESTIMATES, SUMMARIES, ModelWord, Noun, last_noun, says
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make
from derivations.memo import entity

_MOST_READINGS, _MOST_SIDES = 24, 12
_LABELS = {
    "ML": Noun.MAXIMUM,
    "MV": Noun.MAXIMUM,
    "MM": Noun.MOMENTS,
    "B": Noun.POSTERIOR_MEAN,
    "Bayes": Noun.POSTERIOR_MEAN,
}
_WHAT = {
    Noun.MAXIMUM: "the maximum of the likelihood",
    Noun.MOMENTS: "the solution of the moment equations",
    Noun.MODE: "the posterior mode",
    Noun.POSTERIOR_MEAN: "the posterior mean",
    Noun.POSTERIOR_VARIANCE: "the posterior variance",
    Noun.POSTERIOR_PRECISION: "the posterior precision",
}


class Slack(Enum):
    """What two sides may differ by."""

    NONE = auto()
    TERM = auto()
    FACTOR = auto()


@entity
class InferenceReading:
    """The sides before `start` are not about the model. One that was not read is None."""

    reader: InferenceMeanings
    start: int
    sides: list[LawTerm | None]
    what: str = ""  # the first side, in words
    slack: Slack = Slack.NONE
    variables: tuple[LawTerm, ...] = ()  # of which the slack is free
    needs_a_slip: bool = False  # it may rest on more than was read, so only a near miss counts against it
    may_add: bool = True  # a near miss may lack a term or a factor
    may_fail: bool = True  # or else it is read only well enough to see that it holds

    centres: tuple[LawTerm, ...] = ()  # of a limit: the true mean, and that which is claimed

    @property
    def first(self) -> LawTerm:
        return self.sides[self.start] or c.ONE

    def before(self, k: int) -> int:
        """The last side before that one that was read."""
        return max(j for j in range(k) if self.sides[j])

    def is_explicit(self, k: int) -> bool:
        """A side with quantities of its own may mean them otherwise than the first does."""
        node, side = self.reader.context.chain.sides[k], self.sides[k]
        is_computed = side and c.has(
            side,
            ConstructKind.MEAN,
            ConstructKind.VARIANCE,
            ConstructKind.OPTIMUM,
            ConstructKind.EVIDENCE,
            ConstructKind.INTEGRAL,
        )
        return not (
            is_computed
            or any(derivative_in(each) or each.span in self.reader.quantities.heads for each in s.nodes(node))
        )


def readings(context: InferenceContext, shown: Mapping[Hashable, int]) -> Iterator[InferenceReading]:
    """Those with the fewest departures from the usual first."""
    queue: list[dict[Hashable, int]] = [{}]
    for choices in queue:
        reader = InferenceMeanings(context, choices, shown)
        with suppress(Unread):
            yield _read(reader)
        for key, count in reader.offered.items():
            more = [{**choices, key: k} for k in range(1, count) if key not in choices]
            queue += [each for each in more if each not in queue][: _MOST_READINGS - len(queue)]


def _read(reader: InferenceMeanings) -> InferenceReading:
    context = reader.context
    chain, relation = context.chain, context.chain.links[0].relation
    if relation in ("~", "≈", "→", "⇝") and (law := written_law(chain.sides[1])) and families_named(law[0]):
        return _of_law(reader, law[0], law[2])
    count = next(
        (k for k, link in enumerate(chain.links) if link.relation not in (*EQUALS, "∝", "≈")), len(chain.links)
    )
    if found := _bound(reader) if relation == ">=" else _in_words(reader):
        count = count or next((k for k, link in enumerate(chain.links) if k and link.relation != "="), len(chain.links))
    else:
        found = _by_notation(reader, count)
    with reader.quantities.aside():
        found.sides.extend(_side(reader, each) for each in chain.sides[found.start + 1 : count + 1][:_MOST_SIDES])
    if not any(found.sides[found.start + 1 :]):
        raise Unread
    if context.data and any(reader.model.letter in c.letters(each) for each in found.sides if each):
        reader.model.draws_data()
    return found


def _side(reader: InferenceMeanings, node: Node) -> LawTerm | None:
    with suppress(Unread):
        return reader.quantity(node)
    reader.order = 0
    return None


def _by_notation(reader: InferenceMeanings, count: int) -> InferenceReading:
    """It starts with the first side that has a quantity of the model, a derivative or an integral."""
    quantities = reader.quantities
    for k, node in enumerate(reader.context.chain.sides[: min(count, 2)]):
        quantities.named, quantities.loose, quantities.variables = 0, None, []
        reader.functions = 0
        term, letter = _side(reader, node), letter_at(node)
        is_computed = (
            term
            and not letter
            and (c.has(term, ConstructKind.DERIVATIVE, ConstructKind.INTEGRAL) or reader.functions > 1)
        )
        if term and (is_computed or (quantities.named and not (letter and letter.accents))):
            return _starting_with(reader, k, term)
    raise Unread


def _starting_with(reader: InferenceMeanings, k: int, term: LawTerm) -> InferenceReading:
    quantities, chain = reader.quantities, reader.context.chain
    node = s.unsigned(chain.sides[k])
    is_logged = quantities.loose is Noun.LOG_LIKELIHOOD or any(each.base in ("log", "ln") for each in s.names(node))
    is_exact = not quantities.variables or (is_logged and _is_a_drop(node))
    slack = Slack.NONE if is_exact else Slack.TERM if is_logged else Slack.FACTOR
    is_simple = whole_call(without_log(node) or node) is not None
    # Constants cancel in a difference of log-likelihoods. Elsewhere, only those of a lone quantity are known.
    is_a_difference = quantities.named > 1 and bool(quantities.loose) and not quantities.variables
    is_loose = quantities.loose is not None or any(link.relation == "∝" for link in chain.links)
    is_known = not is_loose or is_a_difference or (is_simple and slack is not Slack.NONE)
    found = InferenceReading(reader, k, [*[None] * k, term], slack=slack, variables=tuple(quantities.variables))
    may_fail = is_known and not _is_of_probability(reader, term)
    is_derived = c.kind_of(term) is ConstructKind.DERIVATIVE and quantities.named == 1
    return replace(found, needs_a_slip=not (quantities.named and (is_simple or is_derived)), may_fail=may_fail)


def _is_a_drop(side: Node) -> bool:
    """Whether it has one function's value less another of its values, in which a constant would cancel."""
    pairs = (node.items for node in s.nodes(side) if isinstance(node, s.Terms) and len(node.items) == 2)
    calls = ((whole_call(one), whole_call(s.unsigned(other))) for one, other in pairs if spelling(other)[0] == "-")
    return any(one and other and spelling(one.head) == spelling(other.head) for one, other in calls)


def _is_of_probability(reader: InferenceMeanings, term: LawTerm) -> bool:
    """A moment of the data that is of no estimator is for the checks of probability to refute."""
    is_of_inference = c.has(term, ConstructKind.DERIVATIVE, ConstructKind.POSTERIOR, ConstructKind.LIMIT) or (
        reader.context.has_exponential_family and c.has(term, ConstructKind.FORMULA)
    )
    is_an_estimator = (
        "\\hat" in spelling(reader.context.chain.sides[0])
        or says(ModelWord.BIAS, reader.context.sentence)
        or "\\tilde" in spelling(reader.context.chain.sides[0])
    )
    return c.has(term, ConstructKind.SAMPLING) and not (is_of_inference or is_an_estimator or "#x" in c.letters(term))


def _in_words(reader: InferenceMeanings) -> InferenceReading | None:
    """As in "the MLE is `\\hat\\theta = ...`", where a letter stands for what the sentence calls it."""
    context, quantities = reader.context, reader.quantities
    chain, statement = context.chain, context.setting.statement
    first, call_ = chain.sides[0], whole_call(chain.sides[0])
    letter = letter_at(first) or (letter_at(call_.head) if call_ and call_.head.base in ("\\delta", "D") else None)
    is_a_precision = last_noun(statement.before.rpartition(FORMULA)[2]) is Noun.POSTERIOR_PRECISION
    if is_a_precision and isinstance(first, s.Quotient) and spelling(first.top) == "1":
        letter = letter_at(first.bottom)
    if not letter or letter.indices or chain.links[0].relation not in EQUALS:
        return None
    label = spelling(getattr(letter.name, "sub", None)) or letter.key.partition("^")[2].strip("{}")
    noun = _LABELS.get(label) or last_noun(label, ESTIMATES) or last_noun(statement.before)
    is_last = last_noun(statement.before.rpartition(FORMULA)[2]) is noun
    is_a_hat = letter.accents in (("hat",), ("tilde",))
    if is_a_hat and noun not in (*ESTIMATES, Noun.OTHER):
        is_plain = not label.isalpha() or label in ("n", "N")  # any other label may name another estimator
        noun = last_noun(statement.after[:40], ESTIMATES) or last_noun(
            context.words if is_plain else "", (*ESTIMATES, Noun.OTHER)
        )
    is_a_deviance = noun is Noun.DEVIANCE or (noun is None and says(Noun.DEVIANCE, context.setting.last_words))
    if is_a_deviance and letter.base == "D" and reader.model.draws_data():
        return InferenceReading(reader, 0, [reader.model.deviance()], "the deviance", needs_a_slip=True)
    if noun is Noun.BOUND and is_last and not is_a_hat:
        return _bound(reader)
    if noun and ((is_a_hat and noun in ESTIMATES) or (noun in SUMMARIES and is_last) or label in _LABELS):
        with quantities.aside():
            for term in filter(None, (_side(reader, each) for each in chain.sides[1:])):
                reader.ranges.held.update(() if c.has(term, ConstructKind.OPTIMUM) else c.free_letters(term))
        return InferenceReading(reader, 0, [reader.likelihoods.estimate(noun, letter)], _WHAT[noun])
    return _inverted(reader) if not letter.accents else None


def _inverted(reader: InferenceMeanings) -> InferenceReading | None:
    """The letter as it follows from the equation just before, such as a link function."""
    context = reader.context
    letter = letter_at(context.chain.sides[0])
    before = (each for each in context.setting.chains if each.links and each.span.start < context.chain.span.start)
    earlier = [each for each in before if each.links[0].relation[0] not in "<>"][:1]
    if not letter or not earlier or not (context.says(ModelWord.LINK) and earlier[0].links[0].relation in EQUALS):
        return None
    with reader.leaving(letter.key):
        variable = reader.letter(letter)
        sides = [term for each in earlier[0].sides if (term := _side(reader, each))]
    known = [each for each in sides if letter.key not in c.letters(each)]
    unknown = [each for each in sides if letter.key in c.letters(each) and not c.letter_in(each)]
    named = [each for each in sides if c.kind_of(each) is ConstructKind.DEFINED and each not in known]
    has_unknown_function = any(part.op is LawOp.APPLY and not c.kind_of(part) for each in sides for part in each.walk())
    if not unknown or not (known or named) or has_unknown_function:
        return None
    reader.uses.append(earlier[0])
    root = (
        build(ConstructKind.OPTIMUM, variable, make(LawOp.NEGATE, c.squared(c.minus(unknown[0], known[0]))))
        if known
        else variable
    )
    return InferenceReading(reader, 0, [root], needs_a_slip=True)


def _bound(reader: InferenceMeanings) -> InferenceReading | None:
    """The least variance of an unbiased estimator of the function that the text names, or else of the parameter."""
    context, model = reader.context, reader.model
    if not says(Noun.BOUND, context.sentence):
        return None
    own = [each for each in model.parameters if context.estimates(spelling_of(each))] or model.unknowns
    if len(own) != 1:
        raise Unread
    variable = own[0]
    target = variable
    for chain in context.setting.chains:
        if says(ModelWord.ESTIMATING, context.setting.outline.statement(chain).before[-24:]):
            target = reader.quantity(chain.sides[-1])
            break
    else:
        reader.is_ambiguous |= any(
            key.endswith("(") and key[0] in "gh\\" and "ell" not in key for key in context.definitions
        )
    slope = reader.differentiated(variable, target)
    information = model.information(variable)
    if not model.is_sample and "n" not in c.letters(model.law) and reader.takes(InferenceChoice.SINGLE):
        information = make(LawOp.MULTIPLY, c.SIZE, information)
    return InferenceReading(reader, 0, [make(LawOp.DIVIDE, c.squared(slope), information)], "the Cramér–Rao bound")


def spelling_of(variable: LawTerm) -> str:
    return c.letter_in(variable) + "^{2}" * (variable.op is LawOp.POWER)


def _of_law(reader: InferenceMeanings, name: str, arguments: tuple[Node, ...]) -> InferenceReading:
    context, model = reader.context, reader.model
    link = context.chain.links[0]
    subjects, given = parted(s.unbracketed(link.left))
    letter = letter_at(subjects[0])
    written = [("", each) for each in arguments]
    is_posterior = context.mentions_data(given) or (
        not given and last_noun(context.setting.statement.before.rpartition(FORMULA)[2]) is Noun.POSTERIOR
    )
    if link.relation == "~" and letter and is_posterior and not subjects[1:] and not link.note:
        variable = reader.variable(letter)
        if variable == c.FUTURE or reader.letter(letter) == c.FUTURE:
            reader.quantities.observe(given)
            density = model.predictive(variable := c.FUTURE)
        else:
            density = reader.quantities.posterior_density([variable], given)
        claimed = replace(
            call("exp", build(ConstructKind.LOG_DENSITY, model.family(name, written, context.sentence), variable)),
            span=link.right.span,
        )
        return InferenceReading(reader, 0, [density, claimed], "the posterior density", Slack.FACTOR, (variable,))
    if (
        link.relation == "~"
        and not given
        and spelling(link.left).lower() == model.letter
        and says(ModelWord.MARGINAL, context.sentence)
    ):
        claimed = call(
            "exp", build(ConstructKind.LOG_DENSITY, model.family(name, written, context.sentence), reader.datum())
        )
        if not model.is_sample:
            return InferenceReading(
                reader, 0, [model.evidence(), replace(claimed, span=link.right.span)], "the marginal density"
            )
    is_a_limit = (
        link.relation != "~" or link.note in ("a", "dot", "approx") or says(ModelWord.ASYMPTOTIC, context.sentence)
    )
    if given or not is_a_limit or len(arguments) != 2 or families_named(name)[0].name != "normal":
        raise Unread
    statistic, limit = reader.quantities.in_the_limit(link.left)
    centre, spread = map(reader.quantity, arguments)
    if model.letter not in c.letters(statistic) or model.letter in c.letters(spread) | c.letters(centre):
        raise Unread
    known = {name for each in (limit, centre, spread, c.SIZE) for name in c.free_letters(each)} | {model.letter, "n"}
    # One observation has no limit, and a letter of its own, such as `s`, may be a statistic too.
    strangers = [name for name in c.free_letters(statistic) - known if not name.startswith("\\hat")]
    if c.kind_of(statistic) is ConstructKind.ITEM or strangers:
        raise Unread
    variance: LawTerm = build(ConstructKind.VARIANCE, limit, statistic)
    is_a_deviation = (
        "\\sqrt" in spelling(arguments[1]) or "|" in spelling(arguments[1]) or spelling(arguments[1]) == "\\sigma"
    )
    if is_a_deviation and reader.takes(InferenceChoice.OTHER_SCALE, ChoiceStanding.EXCUSE):
        variance = make(LawOp.POWER, variance, c.HALF)
    centres = build(ConstructKind.MEAN, limit, statistic), centre
    return InferenceReading(reader, 0, [variance, spread], "the variance of the limit", centres=centres)
