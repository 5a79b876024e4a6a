"""What may be true of a step's symbols: which are arrays, whole, positive or random, and what each varies with."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from crosscheck.algebra import terms as t
from crosscheck.algebra.notation import Notation
from crosscheck.algebra.operators import CONSTANT, PAIRS, UNSAID, values_in
from crosscheck.algebra.terms import Term, TermOp, Unfollowed
from crosscheck.bind.bindings import Trait
from crosscheck.bind.glossary import LETTERS
from crosscheck.bind.mentions import Key
from crosscheck.latex.syntax import Name, nodes, spelling
from derivations.memo import cached_property

_RUNNING = ("i", "j", "k", "l", "t")
_DEVIATION = re.compile(r"(\\hat\{)?[sS]\}?(_\{.*\})?")
_DEEPEST = 3  # definitions that are followed to see what a symbol varies with
_POSITIVE = {Trait.POSITIVE, Trait.UNIT, Trait.WHOLE}
_SCALES = ("\\sigma", "\\tau", "\\lambda", "\\pi", "n", "N")


class Letters:
    def __init__(self, notation: Notation, sides: Sequence[Term]) -> None:
        self.notation, self.env, self.survey = notation, notation.env, notation.survey
        self.parts = parts = list(dict.fromkeys(part for side in sides for part in side.parts))
        self.symbols = [part for part in parts if part.op is TermOp.SYMBOL]
        binders = [part for part in parts if part.op in t.BINDERS]
        self.variables = list(dict.fromkeys(each for part in binders for each in (part.args[0], *part.args[3::2])))
        limits = [limit for part in parts if part.op is TermOp.RANGE for limit in part.args]
        self.sizes = list(
            dict.fromkeys(each.name for limit in limits for each in limit.parts if each.op is TermOp.SYMBOL)
        )
        indexed = [*self.symbols, *(part for part in parts if part.op is TermOp.FUNCTION and part.name in t.ORDERS)]
        indices = (each for part in indexed for arg in part.args for each in arg.parts if each.op is TermOp.SYMBOL)
        self.indices = list(dict.fromkeys(each.name for each in indices if each.name in self.survey.indices))
        self.sizes = [name for name in self.sizes if name not in self.indices or name not in _RUNNING]
        self.indices = [name for name in self.indices if name not in self.sizes]
        self._has_arrays = True
        self.varies_with: dict[str, list[Term]] = defaultdict(list)
        self._find_dependence(binders)
        self.means = [part for part in parts if part.op is TermOp.MEAN]
        self.random = self._random() if self.means else set()
        self.counts = {part.name for part in self.symbols if self._is_a_count(part.name)}
        self.positive = {name for part in parts for name in _positive_in(part)}

    def key(self, name: str) -> Key:
        written = self.notation.spelt.get(name)
        return self.notation.keys.get(name) or (Key(written.base, written.accents) if written else Key(name or "?"))

    def traits(self, name: str) -> set[Trait]:
        return self.env.declared(self.key(name)).traits

    def is_positive(self, name: str) -> bool:
        return name in self.positive or self.key(name).base in _SCALES or bool(_POSITIVE & self.traits(name))

    def _is_a_count(self, name: str) -> bool:
        """Such as the `n` of `\\sqrt{n - 1}`, which is over 2."""
        key = self.key(name)
        return not key.accents and (key.base in ("n", "N") or (key.base == "K" and key.base in self.survey.sizes))

    def is_symmetric(self, name: str) -> bool:
        key = self.key(name)
        below = spelling(self.notation.spelt[name].sub).replace(",", "")
        is_off_diagonal = len(below) > 1 and not below.startswith("\\") and below[: len(below) // 2] * 2 != below
        is_usual = key.base in LETTERS["covariances"] and "^" not in key.label and not is_off_diagonal
        is_declared = not self.traits(name).isdisjoint((Trait.SYMMETRIC, Trait.DEFINITE, Trait.DIAGONAL))
        return is_usual or is_declared or (key.is_capital and self.env.is_covariance(key))

    def declared_sizes(self, term: Term) -> set[str]:
        """The different ones of a matrix whose shape this passage gives."""
        declared = self.env.declared(self.key(term.name))
        is_here = (
            term.op is TermOp.SYMBOL and not term.args and self.env.passage.start <= declared.place <= self.env.place
        )
        sizes = set(map(spelling, declared.shape or ())) if is_here else set()
        return set() if "1" in sizes else sizes

    def is_array(self, term: Term) -> bool:
        """Of a symbol or a call. In doubt it is one, so that it commutes with nothing."""
        written, key, survey = self.notation.spelt.get(term.name), self.key(term.name), self.survey
        if written is None or not self._has_arrays or term.name in self.sizes or term.name in self.indices:
            return False
        if any(part.op is TermOp.EVENT for arg in term.args for part in arg.parts):  # an indicator
            return False
        if term.op is TermOp.CALL:
            return (written.bold and not written.upright) or key.base.lower() in ("diag", "vec", "vech")
        is_said = not self.traits(term.name).isdisjoint((Trait.MATRIX, Trait.VECTOR)) or self.declared_sizes(term)
        if written.bold or (is_said and not term.args):
            return True
        if key.base in LETTERS["covariances"][:2] and len(term.args) < 2:
            return True
        if not self.notation.has_matrices or written.font or len(term.args) > 1:
            return False
        if key.is_capital:
            return key.base not in survey.sizes and key.base != "N"
        is_used_so = term.name in self._multiplied or (not term.args and key in survey.transposed)
        return is_used_so and key.base not in (*_SCALES, *survey.sizes, "e")

    @cached_property
    def _multiplied(self) -> set[str]:
        """What a capital, an inverse or a transpose multiplies from the left, as the `y` of `Hy`."""
        pairs = (pair for part in self.parts if part.op is TermOp.MULTIPLY for pair in pairwise(part.args))
        return {second.name for first, second in pairs if second.op is TermOp.SYMBOL and self._is_operator(first)}

    def _is_operator(self, term: Term) -> bool:
        if term.op is TermOp.SYMBOL:
            return self.key(term.name).is_capital and self.is_array(term)
        if term.op is TermOp.ADD or (term.op is TermOp.POWER and term.args[1] is t.MINUS_ONE):
            return any(map(self._is_operator, t.factors_of(term.args[0])))
        return term.op is TermOp.IDENTITY or (term.op is TermOp.TRANSPOSE and not term.name)

    def drop_arrays(self) -> bool:
        """Letters that do not conform as arrays are numbers, unless the step or the text shows an array."""
        is_bold = any(each.bold for part in self.symbols if (each := self.notation.spelt.get(part.name)))
        is_said = any(Trait.MATRIX in self.traits(part.name) for part in self.symbols if not part.args)
        is_said |= any(map(self.declared_sizes, self.symbols))
        is_said |= any(part.name in ("trace", "det") for part in self.parts) and self.notation.has_matrices
        is_shown = is_bold or is_said or (self.notation.has_matrices and bool(self._multiplied))
        self._has_arrays = is_shown or any(part.op is TermOp.TRANSPOSE and not part.name for part in self.parts)
        return not self._has_arrays

    def space_of(self, space: Term, variable: Term) -> Term:
        """One that is not given is the only one that the step gives to that variable, if there is one."""
        if space.name != UNSAID:
            return space
        given = {
            part.args[2] for part in self.parts if part.op in (TermOp.SUM, TermOp.PRODUCT) and part.args[0] is variable
        }
        given.discard(space)
        return given.pop() if len(given) == 1 and not any(each.name.startswith(PAIRS) for each in given) else space

    def _find_dependence(self, binders: Sequence[Term]) -> None:
        named = [
            part for part in self.parts if part.op in (TermOp.SYMBOL, TermOp.CALL) and part.name in self.notation.spelt
        ]
        for variable in self.variables:
            base = self.key(variable.name).base
            for part in named:
                if part.name != variable.name and (self._is_kin(part, variable) or self._is_defined_by(part, base)):
                    self._note(part, variable)
        for binder in binders:  # nobody sums, integrates or differentiates what is free of the variable
            variable, body = binder.args[:2]
            if binder.name == CONSTANT:
                continue
            is_shown = variable.name in body.names or any(variable in self.varies_with[name] for name in body.names)
            for part in () if is_shown else body.parts:
                is_free = part not in self.variables or (binder.op is TermOp.DERIVATIVE and part is body)
                if part in named and is_free and part.name not in (*self.sizes, *self.indices):
                    self._note(part, variable)

    def _note(self, part: Term, variable: Term) -> None:
        is_circular = part in variable.parts or part in self.varies_with[variable.name]
        if not is_circular and variable not in self.varies_with[part.name]:
            self.varies_with[part.name].append(variable)

    def _is_kin(self, part: Term, variable: Term) -> bool:
        """`x_i` and `\\bar x` vary with `x`, and `x` with `x_i`; but `x_0` and `\\hat x` are other things."""
        own, other = self.key(part.name), self.key(variable.name)
        if own.base != other.base or own.accents not in (other.accents, ("bar",)) or part.op is TermOp.CALL:
            return False
        is_an_iterate = own.is_greek and "^{(" in part.name  # as `\theta^{(t)}` is
        is_entry = not is_an_iterate and any(arg is not t.ZERO and arg.name != "n" for arg in part.args)
        return (is_entry and not variable.args) or ("^" not in part.name and "_" not in part.name)

    def _is_defined_by(self, part: Term, base: str) -> bool:
        is_bound = part in self.variables or any(self.key(name).base == base for name in part.names - {part.name})
        return not is_bound and any(name.base == base for name in self._behind(self.key(part.name), _DEEPEST))

    def _behind(self, key: Key, depth: int) -> Iterator[Name]:
        """The names in the latest definition of a symbol, but for those that it binds or takes as arguments."""
        for definition in self.env.definitions.get(key, [])[-1:] if depth else ():
            head = definition.head
            own = {
                each.base
                for part in (head.mention.node, *(head.arguments or ()))
                for each in nodes(part)
                if isinstance(each, Name)
            }
            for mention in list(self.survey.mentions(definition.body))[:24]:
                if mention.name.base not in own:
                    yield mention.name
                    yield from self._behind(mention.key, depth - 1)

    def _random(self) -> set[str]:
        named = {part.name: part for part in self.parts if part.op in (TermOp.SYMBOL, TermOp.CALL)}
        found = {name for name, part in named.items() if self._may_be_random(part)}
        for mean in self.means:
            found |= {each.name for each in mean.args[2:]}
            own = {part.name for part in t.free_symbols(mean.args[0])} | mean.args[0].names & found
            if own.isdisjoint(found) and mean.args[0].op is not TermOp.MEAN:
                found |= own
        averaged = {each.name for mean in self.means for each in (mean.args[0], *mean.args[1].args)}
        if any(Trait.RANDOM in self.traits(size) or size in averaged for size in self.sizes):
            raise Unfollowed
        given = (value for mean in self.means for value in values_in(mean.args[1].args).values())
        return found.difference(self.sizes, self.indices, [t.INFINITY.name], *(value.names for value in given))

    def _may_be_random(self, part: Term) -> bool:
        written, key = self.notation.spelt.get(part.name), self.key(part.name)
        if written is None:
            return part.op is TermOp.SYMBOL and part.name.startswith("\\text")
        if Trait.CONSTANT in self.traits(part.name) or self._is_a_fixed_matrix(part):
            return False
        if part.op is TermOp.CALL:
            return bool(key.accents) or key.base not in (*LETTERS["functions"], "log")
        if part.args and key.base in LETTERS["variables"]:  # `r_t`, where a lone `r` is a count
            return True
        behind = (Key(name.base, name.accents) for name in self._behind(key, _DEEPEST) if not name.upright)
        return self._is_variable(key) or any(self._is_variable(each) for each in behind if each.base != "E")

    def _is_a_fixed_matrix(self, part: Term) -> bool:
        key = self.key(part.name)
        is_usual = part.op is TermOp.SYMBOL and key == Key(key.base) and key.base in "ABC" and self.is_array(part)
        return is_usual and not (part.args or self._is_said_random(key) or key in self.env.definitions)

    def _is_said_random(self, key: Key) -> bool:
        return bool(self.survey.averaged[key]) or key in self.env.noisy or Trait.RANDOM in self.env.declared(key).traits

    def _is_variable(self, key: Key) -> bool:
        is_seen = self._is_said_random(key)
        is_fixed = key.base in (*LETTERS["constants"], *LETTERS["counts"], *_RUNNING) or key.base in self.survey.sizes
        return bool(is_seen or key.accents) or not (is_fixed or (key.is_greek and key.base not in LETTERS["errors"]))


def _positive_in(term: Term) -> Iterator[str]:
    """The symbols that must be positive for the term to have a value."""
    if term.op is TermOp.MULTIPLY and any(part.op is TermOp.POWER and part.args[1] is t.HALF for part in term.parts):
        yield from (each.name for each in term.parts if _DEVIATION.fullmatch(each.name))  # as in `s / \sqrt{n}`
    is_root = term.op is TermOp.POWER and not term.args[1].name.lstrip("-").isdigit()
    if is_root or (term.op is TermOp.FUNCTION and term.name in ("log", "gamma")):
        for factor in t.factors_of(term.args[0]):
            for each in t.factors_of(factor.args[0]) if factor.name == "reciprocal" else (factor,):
                yield each.name
