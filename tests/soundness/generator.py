"""Derivations made by rewriting a term at random, with at most one step that changes its value."""

import random
import re
from functools import cache
from typing import NamedTuple

from soundness.families import ALGEBRA, CHOICES, FAMILIES, SLIPS
from soundness.printing import Notation
from soundness.terms import IllShaped, draw_world, places, substituted, term, value

VARIABLES = {"P", "Q", "R"}
SIZES = ((4, 2), (5, 3))
MAX_PARTS = 32
ATTEMPTS = 30


class Derivation(NamedTuple):
    family: str
    text: str
    format: str
    steps: int
    wrong_step: int | None  # counted from 0


def derivation(seed, *, wrong):
    rng = random.Random(f"{seed} {wrong}")
    name = list(FAMILIES)[seed % len(FAMILIES)]
    steps = rng.randint(1, 3)
    wrong_step = rng.randrange(steps) if wrong else None
    while not (rows := _rows(rng, FAMILIES[name], steps, wrong_step)):
        pass
    notation = Notation(rng)
    return Derivation(name, notation.document(FAMILIES[name].preface, rows), notation.format, steps, wrong_step)


def _rows(rng, family, steps, wrong_step):
    """None at a dead end."""
    worlds = _worlds(family.has_model)
    rows = [_chosen(rng, family.starts)]
    values = _values(rows[0], worlds)
    for step in range(steps):
        if values is None or IllShaped in values:
            return None
        row = rows[-1]
        for _ in range(rng.randint(1, 3)):
            rules = _rules(family.rules if family.rules and rng.random() < 0.7 else ALGEBRA, both_ways=True)
            row = next((new for new in _rewritten(rng, row, rules) if _values(new, worlds) == values), row)
        if step == wrong_step:
            slips = _rewritten(rng, row, _rules(SLIPS, both_ways=False))
            row = next((new for new in slips if _all_differ(_values(new, worlds), values)), rows[0])
            values = _values(row, worlds)
        if row in rows:
            return None
        rows.append(row)
    return rows


@cache
def _worlds(has_model):
    return [draw_world(random.Random(n), n, p, model=has_model) for n, p in SIZES]


def _values(node, worlds):
    try:
        return [value(node, world) for world in worlds]
    except IllShaped:
        return [IllShaped] * len(worlds)
    except ZeroDivisionError:
        return None


def _all_differ(new, old):
    return new is not None and all(str(a) != str(b) for a, b in zip(new, old, strict=True))


def _items(listing):
    return [item.strip() for item in re.split("[;\n]", listing) if item.strip()]


def _chosen(rng, options):
    chosen = term(rng.choice(_items(options)))
    return substituted(chosen, lambda leaf: _chosen(rng, CHOICES[leaf]) if leaf in CHOICES else leaf)


@cache
def _rules(listing, *, both_ways):
    """By the operator or leaf that they start from."""
    pairs = [tuple(map(term, item.split(" = "))) for item in _items(listing)]
    rules = {}
    for old, new in pairs + [pair[::-1] for pair in pairs if both_ways]:
        if old not in VARIABLES and _variables(new) <= _variables(old):
            rules.setdefault(_head(old), []).append((old, new))
    return rules


def _head(node):
    return node[:1] if isinstance(node, tuple) else node


def _variables(node):
    return set().union(*map(_variables, node[1:])) if isinstance(node, tuple) else VARIABLES & {node}


def _rewritten(rng, node, rules):
    parts = list(places(node))
    options = [
        (put, new, bound)
        for part, put in parts
        for old, new in rules.get(_head(part), ())
        if _matches(old, part, bound := {})
    ]
    for put, new, bound in rng.sample(options, min(ATTEMPTS, len(options))):
        result = put(substituted(new, lambda leaf, bound=bound: bound.get(leaf, leaf)))
        if len(list(places(result))) <= MAX_PARTS:
            yield result


def _matches(pattern, node, bound):
    if pattern in VARIABLES:
        return bound.setdefault(pattern, node) == node
    if isinstance(pattern, tuple) and _head(pattern) == _head(node):
        return all(_matches(*pair, bound) for pair in zip(pattern[1:], node[1:], strict=True))
    return pattern == node
