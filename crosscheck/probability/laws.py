"""The law that the text gives a variable: `X \\sim Bin(n, p)`, or "$X$ is Poisson with mean 3"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise, permutations, product

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline import Kind
from crosscheck.outline.cues import FORMULA
from crosscheck.outline.sentences import Sentence, is_among, listing
from crosscheck.probability.densities import stated_density
from crosscheck.probability.described import Description, Written, descriptions, letters_of, role_of
from crosscheck.probability.families import (
    CHANCE,
    DEVIATION,
    FAMILIES,
    MEAN,
    PRECISION,
    RATE,
    SCALE,
    VARIANCE,
    Family,
    Form,
    Member,
    Role,
)
from crosscheck.probability.functions import Function
from crosscheck.probability.grids import Variable
from crosscheck.probability.matching import is_as_stated
from crosscheck.probability.notation import Notation
from crosscheck.probability.reading import has_operator
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import ALWAYS, Op, Term, Unread, letter_of, make, number, symbol
from crosscheck.probability.words import Word
from derivations.memo import entity

SPELLINGS = re.compile("|".join(f"(?:{family.spellings})" for family in FAMILIES))
UNNAMED = "#"  # the variable of a law that the text speaks of with no letter
_AMBIGUOUS = ("b", "be", "p")
_INDEPENDENT = re.compile(r"(?:iid|ind(?:ep(?:endent)?)?)?")
_COUNTED = {"0": "failures", "1": "trials"}  # by the first value of a geometric law
_RUN = re.compile(r"^(?:(\w) ?\\in ?)?\\\{ ?([01]) ?,.*(?:dots|\.\.\.) ?\\\}")  # the values of a count
_TRIALS = r"(?:trials|tosses|flips|rolls|throws|attempts)(?! before| preceding)"
_ALIASES = {"\\Gamma": "gamma", "\\beta": "beta"}

Reading = tuple[Family, Form]
Argument = tuple[str, Term]  # with the words for its role, if any


@entity
class Law:
    chain: Chain  # that states it
    arguments: tuple[Term, ...]
    readings: tuple[Reading, ...]
    preferred: tuple[Reading, ...]  # those that the words around it leave
    is_settled: bool  # it can have no other reading
    given: Term = ALWAYS  # what it is conditional on
    edges: tuple[Term, ...] = ()  # the region of a joint density
    formula: Function | None = None  # that the text gives for it, in place of a name
    is_written: bool = True  # the text gives its arguments
    is_joint: bool = False  # its statement also says how it is tied to the other variables that it covers


def law_of(name: str, setting: Setting) -> Law | None:
    """Raises `Unread` if it is conditional."""
    law = any_law_of(name, setting)
    if law and (law.given != ALWAYS or law.edges):
        raise Unread
    return law


def any_law_of(name: str, setting: Setting) -> Law | None:
    try:
        law = _named_law(name, setting)
    except Unread:
        if law := _stated_law(name, setting):
            return law
        raise
    return _narrowed(law, name, setting) if law else None if setting.defines(name) else _stated_law(name, setting)


def _narrowed(law: Law, name: str, setting: Setting) -> Law:
    """A density or a mean that is given with the name shows what its arguments mean."""
    stated = None
    with suppress(Unread):
        stated = _stated_law(name, setting) if law.readings[1:] or not law.is_written else None
    if stated and (stated.edges or stated.chain.span.start < setting.sentence_of(law.chain).start):
        stated = None
    if stated and not law.is_written:
        return stated
    own = Variable(name, *stated.readings[0], stated.arguments) if stated else None
    kept = [
        each
        for each in (law.readings if law.readings[1:] else ())
        if is_as_stated(Variable(name, *each, law.arguments), own, law.chain, setting)
    ]
    preferred = [each for each in law.preferred if each in kept] or kept
    return replace(law, readings=tuple(kept), preferred=tuple(preferred)) if kept else law


def _stated_law(name: str, setting: Setting) -> Law | None:
    if not (found := stated_density(name, setting)):
        return None
    readings = ((found.family, found.family.forms[0]),)
    law = Law(found.chain, found.arguments, readings, readings, is_settled=True, formula=found.function)
    return replace(law, edges=found.edges, is_joint=bool(found.edges))


def _named_law(name: str, setting: Setting) -> Law | None:
    """Raises `Unread` if the latest that the text says of the variable is a law that is not known here."""
    for chain in [setting.chain] * (name == UNNAMED) + setting.chains:
        relation = chain.links[0].relation if chain.links else ""
        if chain is setting.chain:
            relation = ""
        if relation == "=" and is_among(name, chain.sides[0]) and not setting.is_a_condition(chain):
            return None
        law = _written_law(name, chain, setting) if relation == "~" else _described_law(name, chain, setting)
        if law:
            return law if setting.still_holds(chain, {name}) else None
    return None


def _written_law(name: str, chain: Chain, setting: Setting) -> Law | None:
    subject, conditions = parted(chain.sides[0])
    factors = s.factors(subject)
    is_logged = len(factors) == 2 and spelling(factors[0]) in ("log", "ln")
    subject = s.unbracketed(factors[1]) if is_logged else subject
    if not is_among(name, subject):
        return None
    if isinstance(subject, s.Group) or not _INDEPENDENT.fullmatch(letters_of(chain.links[0].note)):
        raise Unread
    reader = Notation(setting).of_member(name, subject)
    family, arguments = written(chain.links[0].right, reader)
    if is_logged and [each.name for each in families(family)] != ["normal"]:
        raise Unread
    law = law_from(chain, "lognormal" if is_logged else family, arguments, setting)
    return replace(law, given=_given(conditions, chain, reader))


def parted(subject: Node) -> tuple[Node, Sequence[Node]]:
    """What stands before its bar, and after it."""
    inner = s.unbracketed(subject)
    if not isinstance(inner, s.Listing) or "|" not in inner.joints:
        return subject, ()
    bar = inner.joints.index("|") + 1
    return (
        s.Listing(inner.span, inner.items[:bar], inner.joints[: bar - 1]) if bar > 1 else inner.items[0]
    ), inner.items[bar:]


def _given(conditions: Sequence[Node], chain: Chain, reader: Notation) -> Term:
    """Those after its bar, or after "given" in its sentence."""
    sentence = reader.setting.sentence_at(chain)
    said = [] if conditions else Word.GIVEN.find_all(sentence.words)
    for each in (each for found in said for each in sentence.chains_at(found.end() - 1) if each is not chain):
        relations = tuple(link.relation for link in each.links)
        conditions = [*conditions, s.Related(each.span, each.sides, relations) if relations else each.sides[0]]
    return make(Op.GIVEN, *map(reader.condition, conditions))


def written(node: Node, reader: Notation) -> tuple[str, list[Argument]]:
    """The name and the arguments of `Bin(n, p)` or `\\chi^2_k`."""
    parts = [each for each in s.factors(node) if not (isinstance(each, s.Text) and Word.INDEPENDENT.search(each.words))]
    bracket = parts.pop() if parts[1:] and isinstance(parts[-1], s.Group) else None
    name, given = "", [] if not isinstance(bracket, s.Group) else _listed(bracket)
    for part in parts:
        if isinstance(part, s.Scripted) and spelling(part.script) == "2" and spelling(part.base).startswith("\\chi"):
            part = part.base
        if not isinstance(part, (s.Name, s.Text)):
            raise Unread
        name += part.words if isinstance(part, s.Text) else _ALIASES.get(part.base, part.base)
        if isinstance(part, s.Name) and part.sub:
            given = [*(_listed(part.sub) if isinstance(part.sub, s.Group) else s.listed(part.sub)), *given]
    return _with_set(name, list(map(_keyed, given)), reader)


def _keyed(node: Node) -> Written:
    is_keyed = isinstance(node, s.Related) and node.joints == ("=",)
    return (role_of(node.children[0]), node.children[1]) if is_keyed else ("", node)


def _listed(bracket: s.Group) -> list[Node]:
    if bracket.bracket == "\\{":
        return [bracket]
    return _listed(bracket.body) if isinstance(bracket.body, s.Group) else list(s.listed(bracket.body))


def _with_set(name: str, values: Sequence[Written], reader: Notation) -> tuple[str, list[Argument]]:
    """A run of whole numbers makes a uniform law a discrete one."""
    nodes = [value for _, value in values if isinstance(value, Node)]
    items = s.listed(nodes[0].body) if len(nodes) == 1 and isinstance(nodes[0], s.Group) else nodes
    is_a_set = bool(nodes) and isinstance(nodes[0], s.Group) and nodes[0].bracket == "\\{"
    if is_a_set or any(s.is_mark(each, "...") for each in items):
        terms = [reader.sides(each)[0] for each in items if not s.is_mark(each, "...")]
        steps = {b.value - a.value for a, b in pairwise(terms if len(terms) == len(items) else terms[:-1])}
        if steps - {1} or not terms[1:] or not any("uniform" in each.name for each in families(name)):
            raise Unread
        return "discreteuniform", [("", terms[0]), ("", terms[-1])]
    return name, [(role, reader.sides(each)[0] if isinstance(each, Node) else number(each)) for role, each in values]


def described_at(chain: Chain, setting: Setting) -> list[Description]:
    return [each for each in _descriptions_in(setting.sentence_at(chain)) if each.chain is chain]


@lru_cache(maxsize=64)
def _descriptions_in(sentence: Sentence) -> list[Description]:
    return list(descriptions(sentence, SPELLINGS))


def _described_law(name: str, chain: Chain, setting: Setting) -> Law | None:
    for found in described_at(chain, setting):
        names = found.subject.names if found.subject else ()
        position = next((k for k, each in enumerate(names) if is_among(name, each)), None)
        is_counted = found.is_counted and re.search(r"_\{\d\}$", name) and not setting.has_law_in_signs(name)
        is_unnamed = not names and (is_counted or (name == UNNAMED and not found.is_counted))
        if (position is None and not is_unnamed) or (names and isinstance(names[0], s.Group)) or found.is_joint:
            continue
        if law := law_described(name, found, position, setting):
            return law
    return None


def law_described(name: str, found: Description, position: int | None, setting: Setting) -> Law | None:
    """`position` is that of the name among the description's subjects."""
    chain, names = found.chain, found.subject.names if found.subject else ()
    reader = Notation(setting) if position is None else Notation(setting).of_member(name, names[position])
    if isinstance(found.family, str):
        family, arguments = _with_set(found.family, _share(found, position or 0, len(names)), reader)
    else:
        try:
            family, arguments = written(found.family[min(position or 0, len(found.family) - 1)], reader)
        except Unread:
            return None
        if not families(family):
            return None
    if _has_units(found.rest, chain.span.start, setting) or Word.CHANGED.search(
        re.split("[.;]|, (then|so)", found.rest)[0][:40]
    ):
        raise Unread
    if not arguments and (len(names) > 1 or found.is_counted or _is_given_otherwise(name, chain, setting)):
        raise Unread
    law = law_from(chain, family, arguments, setting) if arguments else _with_open_arguments(chain, family, setting)
    if found.start is not None and (
        own := [each for each in law.readings if each[1].counts == _COUNTED.get(found.start)]
    ):
        law = replace(law, readings=tuple(own[:1]), preferred=tuple(own[:1]))
    return replace(law, given=_given((), chain, reader), is_joint=found.is_counted)


def _is_given_otherwise(name: str, chain: Chain, setting: Setting) -> bool:
    """As in "$X$ is Bernoulli with $P(X = 1) = 1/n$", where the letters of a claim are not the law's arguments."""
    others = (
        each for each in setting.chains_in(setting.sentence_of(chain)) if each.links and each is not setting.chain
    )
    given = (each for each in others if setting.outline.statement(each).kind in (Kind.ASSUMES, Kind.DEFINES))
    own = (each for each in given if has_operator(each.sides[0]) and name in map(spelling, s.names(each.sides[0])))
    is_an_argument = [isinstance(each.sides[-1], (s.Name, s.Number)) for each in own]
    return bool(is_an_argument) and not any(is_an_argument)


def _has_units(rest: str, since: int, setting: Setting) -> bool:
    """Whether the last argument has a unit, and the text goes on to use another."""
    unit = Word.UNIT.search(rest)
    words = re.findall(r"\w+", setting.words_since(since))
    others = {found[0].rstrip("s") for word in words if (found := Word.UNIT.search(word))}
    if unit and unit[0].strip() == "per":
        unit, others = Word.UNIT.search(rest[unit.end() :]), others - {"per"}
        return not unit or len(others) > 1
    return unit is not None and others != {unit[0].strip().rstrip("s")}


def _with_open_arguments(chain: Chain, name: str, setting: Setting) -> Law:
    """Of "$X$ is binomial": its arguments are the letters of the claim, in some order, or the sentence's one number."""
    reader, sides = Notation(setting), setting.chain.sides
    own = {spelling(each) for each in s.names(sides[0])} - {spelling(each) for each in s.listed(_after_bar(sides[0]))}
    letters = sorted(reader.sides(sides[-1])[0].symbols - own - {"\\pi"})
    numbers = re.findall(r"\b\d+(?:\.\d+)?\b", setting.sentence_at(chain).words)
    if not letters and [each.name for each in families(name)] == ["hypergeometric"]:
        return _of_an_urn(chain, families(name)[0], setting)
    arguments = tuple(map(symbol, letters)) or tuple(number(float(each)) for each in numbers[:2])
    readings, preferred = [], []
    for family, order in product(families(name), permutations(range(len(arguments))) if len(arguments) < 4 else ()):
        for form in (each for each in family.forms if len(each.roles) == len(order) and not each.is_rare):
            roles = tuple(form.roles[order.index(k)] for k in range(len(order)))
            readings.append((family, replace(form, roles=roles, member=partial(_reordered, form, order))))
            # Letters whose roles could be exchanged unseen come in their own order.
            is_told_apart = CHANCE in roles or len(order) == 3 or list(order) == sorted(order)
            preferred += readings[-1:] * (is_told_apart and not (VARIANCE in roles and "\\sigma" in letters))
    if not preferred or (not letters and numbers[1:]):
        raise Unread
    return Law(
        chain,
        arguments,
        tuple(dict.fromkeys([*preferred, *readings])),
        tuple(preferred),
        is_settled=False,
        is_written=False,
    )


def _of_an_urn(chain: Chain, family: Family, setting: Setting) -> Law:
    """Of the three numbers that the text gives, the largest is the whole. The law is symmetric in the other two."""
    prose, own = setting.outline.prose, setting.sentence_of(chain)
    words = prose.between(prose.sentence(max(own.start - 2, 0)).start, own.end)
    counts = sorted(map(int, re.findall(r"\b\d+\b", words)), reverse=True)
    if len(counts) != 3 or words.count(FORMULA) > 2:
        raise Unread
    usual = family.forms[0]
    others = (  # it may count the other kind, or the first number may be of that kind alone
        replace(usual, member=lambda whole, a, b: Member((whole, whole - a, b))),
        replace(usual, member=lambda whole, a, b: Member((whole, a, whole - b))),
        replace(usual, member=lambda whole, a, b: Member((whole + a, a, b))),
        replace(usual, member=lambda whole, a, b: Member((whole + b, a, b))),
    )
    readings = tuple((family, form) for form in (usual, *others))
    return Law(chain, tuple(map(number, counts)), readings, readings[:1], is_settled=True)


def _after_bar(side: Node) -> Node:
    """The parameters of `f(x; a, b)`, or else the side itself."""
    body = s.unbracketed(s.factors(side)[-1])
    joints = body.joints if isinstance(body, s.Listing) else ()
    cut = next((k + 1 for k, joint in enumerate(joints) if joint != ","), 0)
    return listing([each for part in s.listed(body)[cut:] for each in s.names(part)] or [side]) if cut else side


def _reordered(form: Form, order: Sequence[int], *values: float) -> Member:
    return form.member(*(values[k] for k in order))


def _share(found: Description, position: int, count: int) -> list[Written]:
    """Of several variables "with means $a$ and $b$", each has its own."""
    assert isinstance(found.family, str)
    most = max(len(form.roles) for family in families(found.family) for form in family.forms)
    if found.is_standard:
        standard: list[Written] = [("", 0.0), ("variance" * (families(found.family)[0].name == "normal"), 1.0)]
        return standard[-most:]
    values: list[Written] = []
    for role, group in found.groups:
        is_each = count > 1 and len(group) >= count and (bool(role) or most == 1)
        is_a_run = any(isinstance(each, Node) and s.is_mark(each, "...") for _, each in group)
        own = group[position : position + 1] if is_each else group if is_a_run else group[: 1 if role else most]
        values += [(role or key, value) for key, value in own]
        if len(values) >= most:
            return values if is_a_run else values[:most]
    return values


def families(name: str) -> list[Family]:
    return [family for family in FAMILIES if re.fullmatch(family.spellings, letters_of(name))]


def law_from(chain: Chain, name: str, arguments: Sequence[Argument], setting: Setting) -> Law:
    is_named = any(role for role, _ in arguments)
    for order in permutations(arguments) if is_named and len(arguments) < 4 else [tuple(arguments)]:
        readings = [
            (family, form)
            for family in families(name)
            for form in family.forms
            if len(form.roles) == len(order) and all(map(_may_play, order, form.roles))
        ]
        if readings:
            break
    if [term for _, term in order] == [number(0), number(1)]:
        readings = [each for each in readings if not each[0].is_discrete] or readings
    # A lognormal's mean and variance are not its arguments.
    if not readings or (is_named and readings[0][0].name == "lognormal" and order[0][0] != "location"):
        raise Unread
    if readings[0][0].name == "normal" and any(each.lstrip("\\")[0].isupper() for each in order[-1][1].symbols):
        raise Unread  # a covariance matrix
    words = setting.sentence_at(chain).words.lower()
    readings = _pinned(readings, order, chain, setting)
    preferred = [each for each in readings if _is_named(each[1], words)]
    usual = [each for each in readings if _is_usual(each, order[-1][1])]
    is_single = len(preferred) == 1
    terms = tuple(term for _, term in order)
    left = preferred if is_single else [each for each in preferred if each in usual] or usual or readings
    is_spelt_out = all(role for role, _ in arguments) and not readings[1:]
    is_settled = is_spelt_out or (all(family.is_settled for family, _ in readings) and name.lower() not in _AMBIGUOUS)
    return Law(chain, terms, tuple(readings), tuple(left), is_settled)


def _is_usual(reading: Reading, last: Term) -> bool:
    family, form = reading
    is_a_rate = letter_of(last.name) == "\\lambda" and family.name in ("exponential", "gamma")
    return (
        not form.is_rare and (DEVIATION not in form.roles or _is_a_root(last)) and (not is_a_rate or RATE in form.roles)
    )


def _pinned(readings: list[Reading], arguments: Sequence[Argument], chain: Chain, setting: Setting) -> list[Reading]:
    """Those that its sentence leaves, as by "with rate $\\lambda$" or "the second parameter is the variance"."""
    sentence = setting.sentence_at(chain)
    for role in (RATE, SCALE, PRECISION, VARIANCE, DEVIATION, MEAN):
        noun = rf"(?:{role.name}|{role.words or role.name})"
        named = [
            Notation(setting).sides(each.sides[0])[0]
            for found in re.finditer(rf"\b{noun}(?: parameter)? {FORMULA}", sentence.words)
            for each in sentence.chains_at(found.end() - 1)
            if isinstance(each.sides[0], (s.Name, s.Number)) and each is not chain
        ]
        is_last = re.search(
            rf"\({noun}s?\)|\b{noun} parametr|(second \w+|parameters?|where {FORMULA}) \w+ ((the|la|a) )?{noun}s?\b",
            sentence.words,
        )
        places = [k for k, (_, term) in enumerate(arguments) if term in named] or [-1] * bool(is_last)
        readings = [each for each in readings if places and each[1].roles[places[0]] is role] or readings
    parameters = {name for _, term in arguments for name in term.symbols}
    runs = filter(None, (_RUN.search(setting.quoted(each.span)) for each in sentence.chains))
    starts = {_COUNTED.get(run[2]) for run in runs if run[1] not in parameters}
    counted = [
        each
        for each in readings
        if each[1].counts and not each[1].is_rare and (_is_named(each[1], sentence.words) or each[1].counts in starts)
    ]
    return counted if len(counted) == 1 else readings


def _may_play(argument: Argument, role: Role) -> bool:
    words, term = argument
    if words:
        return role.is_called(words)
    has_a_square = any(each.args[1] == number(2) for each in term.find(Op.POWER)) and not _is_a_root(term)
    return not (has_a_square and (role is DEVIATION or (role is PRECISION and term.op is not Op.DIVIDE)))


def _is_a_root(term: Term) -> bool:
    """As a standard deviation is: `\\sqrt{2}`, or a `\\sigma` with no square."""
    powers = {each.args[1] for each in term.find(Op.POWER)}
    return number(0.5) in powers or (not powers and any(name.startswith("\\sigma") for name in term.symbols))


def _is_named(form: Form, words: str) -> bool:
    counts = _TRIALS if form.counts == "trials" else form.counts
    is_counted = bool(counts) and re.search(rf"(number of|counts? the) {counts}", words) is not None
    return is_counted or any(
        re.search(rf"\b{role.name}s?\b", words) for role in form.roles if role in (RATE, SCALE, PRECISION)
    )
