"""A law that is written with a tilde, as `X \\sim Bin(n, p)` is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node, spelling
from crosscheck.outline.sentences import is_among
from crosscheck.probability.described import Written, letters_of, role_of
from crosscheck.probability.laws import Argument, StatedLaw, families, law_from
from crosscheck.probability.notation import LawNotation
from crosscheck.probability.setting import Setting
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, number
from crosscheck.probability.words import Word

_INDEPENDENT = re.compile(r"(?:iid|ind(?:ep(?:endent)?)?)?")
_ALIASES = {"\\Gamma": "gamma", "\\beta": "beta"}


def written_law(name: str, chain: Chain, setting: Setting) -> StatedLaw | None:
    subject, conditions = parted(chain.sides[0])
    factors = s.factors(subject)
    is_logged = len(factors) == 2 and spelling(factors[0]) in ("log", "ln")
    subject = s.unbracketed(factors[1]) if is_logged else subject
    if not is_among(name, subject):
        return None
    if isinstance(subject, s.Group) or not _INDEPENDENT.fullmatch(letters_of(chain.links[0].note)):
        raise Unread
    reader = LawNotation(setting).of_member(name, subject)
    family, arguments = written(chain.links[0].right, reader)
    if is_logged and [each.name for each in families(family)] != ["normal"]:
        raise Unread
    law = law_from(chain, "lognormal" if is_logged else family, arguments, setting)
    return replace(law, given=conditions_of(conditions, chain, reader))


def parted(subject: Node) -> tuple[Node, Sequence[Node]]:
    """What stands before its bar, and after it."""
    inner = s.unbracketed(subject)
    if not isinstance(inner, s.Listing) or "|" not in inner.joints:
        return subject, ()
    bar = inner.joints.index("|") + 1
    return (
        s.Listing(inner.span, inner.items[:bar], inner.joints[: bar - 1]) if bar > 1 else inner.items[0]
    ), inner.items[bar:]


def conditions_of(conditions: Sequence[Node], chain: Chain, reader: LawNotation) -> LawTerm:
    """Those after its bar, or after "given" in its sentence."""
    sentence = reader.setting.sentence_at(chain)
    said = [] if conditions else Word.GIVEN.find_all(sentence.words)
    for each in (each for found in said for each in sentence.chains_at(found.end() - 1) if each is not chain):
        relations = tuple(link.relation for link in each.links)
        conditions = [*conditions, s.Related(each.span, each.sides, relations) if relations else each.sides[0]]
    return make(LawOp.GIVEN, *map(reader.condition, conditions))


def written(node: Node, reader: LawNotation) -> tuple[str, list[Argument]]:
    """The name and the arguments of `Bin(n, p)` or `\\chi^2_k`."""
    parts = [
        each for each in s.factors(node) if not (isinstance(each, s.PlainWords) and Word.INDEPENDENT.search(each.words))
    ]
    bracket = parts.pop() if parts[1:] and isinstance(parts[-1], s.Group) else None
    if isinstance(bracket, s.Group) and parted(bracket)[1] and spelling(parts[0]) in ("f", "p"):
        raise Unread  # a density, as in `f(x | \theta)`
    name, given = "", [] if not isinstance(bracket, s.Group) else _listed(bracket)
    for part in parts:
        if isinstance(part, s.Scripted) and spelling(part.script) == "2" and spelling(part.base).startswith("\\chi"):
            part = part.base
        if not isinstance(part, (s.Name, s.PlainWords)):
            raise Unread
        name += part.words if isinstance(part, s.PlainWords) else _ALIASES.get(part.base, part.base)
        if isinstance(part, s.Name) and part.sub:
            given = [*(_listed(part.sub) if isinstance(part.sub, s.Group) else s.listed(part.sub)), *given]
    return with_set(name, list(map(_keyed, given)), reader)


def _keyed(node: Node) -> Written:
    is_keyed = isinstance(node, s.Related) and node.joints == ("=",)
    return (role_of(node.children[0]), node.children[1]) if is_keyed else ("", node)


def _listed(bracket: s.Group) -> list[Node]:
    if bracket.bracket == "\\{":
        return [bracket]
    return _listed(bracket.body) if isinstance(bracket.body, s.Group) else list(s.listed(bracket.body))


def with_set(name: str, values: Sequence[Written], reader: LawNotation) -> tuple[str, list[Argument]]:
    """A run of whole numbers makes a uniform law a discrete one."""
    nodes = [value for _, value in values if isinstance(value, Node)]
    items = s.listed(nodes[0].body) if len(nodes) == 1 and isinstance(nodes[0], s.Group) else nodes
    is_a_set = bool(nodes) and isinstance(nodes[0], s.Group) and nodes[0].bracket == "\\{"
    if is_a_set or any(s.is_mark(each, "...") for each in items):
        terms = [reader.sides(each)[0] for each in items if not s.is_mark(each, "...")]
        steps = {b.value - a.value for a, b in pairwise(terms if len(terms) == len(items) else terms[:-1])}
        is_a_pair = len(items) == 2 and not all(isinstance(each, s.Number) for each in items)  # as `\{-1, 1\}` is
        if steps - {1} or is_a_pair or not terms[1:] or not any("uniform" in each.name for each in families(name)):
            raise Unread
        return "discreteuniform", [("", terms[0]), ("", terms[-1])]
    return name, [(role, reader.sides(each)[0] if isinstance(each, Node) else number(each)) for role, each in values]
