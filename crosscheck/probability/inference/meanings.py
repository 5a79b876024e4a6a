"""What each letter and function stands for: the text's formula for it, or the quantity of the model that it names."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import spelling
from crosscheck.outline import Cue
from crosscheck.probability.families import ParameterDomain
from crosscheck.probability.inference import constructs as c
from crosscheck.probability.inference.constructs import (
    ENTRY,
    FUTURE,
    MEMBER,
    ONE,
    SIZE,
    WIDTH,
    ConstructKind,
    build,
    call,
)
from crosscheck.probability.inference.context import InferenceContext, LinkedLetter, NearbyDefinition
from crosscheck.probability.inference.heads import INDICES, WrittenCall, WrittenLetter, letter_at, whole_call
from crosscheck.probability.inference.likelihoods import Likelihoods
from crosscheck.probability.inference.model import LAW, SamplingModel, parameters_in
from crosscheck.probability.inference.notation import InferenceChoice, InferenceNotation, normal_density, sigmoid
from crosscheck.probability.inference.quantities import Quantities
from crosscheck.probability.inference.words import ESTIMATES, ModelWord, Noun, last_noun
from crosscheck.probability.reading import compared
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, number, symbol

_FUTURES = ("{new}", "^{*}", "+1}", "{pred}", "{rep}", "{f}")
_OPERATORS = ("E", "P", "Var", "Pr")
_DEEPEST = 8  # definitions that rest on each other


class InferenceMeanings(InferenceNotation):
    def __init__(
        self, context: InferenceContext, choices: Mapping[Hashable, int], shown: Mapping[Hashable, int]
    ) -> None:
        super().__init__(choices)
        self.context, self.shown = context, shown
        self.model = SamplingModel(self)
        self.quantities, self.likelihoods = Quantities(self), Likelihoods(self)
        self.uses: list[Chain] = []
        self.unread: set[str] = set()  # the letters whose formulas could not be read
        self.functions = 0  # calls of those that the text defines
        self.aliases: dict[str, LawTerm] = {}
        self.left: list[str] = []  # the letters that stand for themselves just now
        self.ranges.pools |= context.pools
        if context.pi_is_a_letter:
            self.ranges.domains["\\pi"] = ParameterDomain.CHANCE

    @contextmanager
    def leaving(self, *keys: str) -> Iterator[None]:
        outer, self.left = self.left, [*self.left, *keys]
        try:
            if len(self.left) > _DEEPEST:
                raise Unread
            yield
        finally:
            self.left = outer

    def variable(self, letter: WrittenLetter) -> LawTerm:
        """The letter itself, whatever value the text has given it."""
        with self.leaving(letter.key):
            return self.letter(letter)

    def datum(self) -> LawTerm:
        """The one observation, or the vector of them."""
        subject = self.context.data.subject if self.context.data else None
        if subject and isinstance(subject.name, s.Number):
            return self.quantity(subject.name)
        return self.letter(WrittenLetter(s.Name(self.context.chain.span, self.model.letter), self.model.letter))

    def letter(self, letter: WrittenLetter) -> LawTerm:
        key = letter.key
        if len(letter.base) > 1 and not letter.is_greek and key not in self.context.definitions:
            if letter.base.startswith("const"):
                return symbol("C")
            raise Unread
        found = self._plain(letter)
        return c.squared(found) if letter.is_squared else found

    def _plain(self, letter: WrittenLetter) -> LawTerm:
        key, context = letter.key, self.context
        if letter.base in ("\\partial", "\\nabla", "\\top"):
            raise Unread
        if key == "e" and not letter.indices:
            return call("exp", ONE)
        if key in self.bound or (key in self.left and not letter.indices and key not in context.vectors):
            return symbol(key)
        if key in self.aliases:
            return self.aliases[key]
        if letter.indices:
            return self._item(letter, [self.index(each) for each in letter.indices])
        if letter.base.lower() == self.model.letter and (found := self._of_data(letter)):
            return found
        assert isinstance(letter.name, s.Name)
        may_be_a_function = self.order or letter.base in ("\\ell", "L") or letter.name is context.chain.sides[0]
        if may_be_a_function and context.noun_of(letter.name) and (found := self.called(WrittenCall(letter.name))):
            return found
        if key not in self.left and (found := self._defined(letter) or self._by_convention(letter)):
            return found
        if self._is_a_vector(letter):
            return self._vector(letter)
        is_capital = letter.base.lstrip("\\")[0].isupper() and key not in ("N", "K", "C")
        if letter.name.bold or (is_capital and (context.vectors or letter.is_greek)):
            raise Unread  # it may be a matrix, and numbers would hide a slip in the order of a product
        return symbol(key)

    def index(self, node: s.Node) -> LawTerm:
        with self.binding(*INDICES):
            found = self.quantity(node)
        self.ranges.indices |= found.symbols & INDICES - self.bound
        return found

    def _item(self, letter: WrittenLetter, indices: Sequence[LawTerm]) -> LawTerm:
        key, context = letter.key, self.context
        if key == "\\delta" and len(indices) == 2:
            return make(LawOp.MULTIPLY, ONE, compared(indices[0], "=", indices[1]))
        found, own = c.item(key, *indices), context.definitions.get(f"{key}_")
        if key == self.model.letter and LAW not in self.left and (context.data or context.errors):
            own = None if self.model.draws_data() else own
        if own and len(own.letter.indices) == len(indices) and key not in self.left:
            names = [spelling(each) for each in own.letter.indices]
            with self.binding(*names):
                body = self._body(own) if set(names) <= INDICES | {"t"} else None
            if body:
                return build(ConstructKind.DEFINED, found, _with_indices(body, names, indices))
        if context.vectors.get(key) == len(indices):
            return self._stack(key, WIDTH, c.item(key, *indices, ENTRY))
        if (
            key in ("y", "t")
            and context.says(ModelWord.ONE_HOT)
            and key not in self.ranges.laws
            and self.takes(InferenceChoice.ONE_HOT)
        ):
            self.ranges.one_hot.add(key)
        return found

    def _of_data(self, letter: WrittenLetter) -> LawTerm | None:
        """Such as `\\bar X_n`, `X_{(n)}` and `X_{n+1}`."""
        model, name = self.model, letter.name
        assert isinstance(name, s.Name)
        sub, size = spelling(name.sub), (self.context.data.size if self.context.data else "") or "n"
        if letter.key in self.left or (letter.key == "X" and "X" in self.context.vectors):
            return None
        if name.accents == ("tilde",) or letter.key.endswith(_FUTURES):
            return FUTURE
        if name.accents == ("bar",) and sub in ("", size) and letter.key not in self.context.definitions:
            return model.raw_moment(ONE)
        if not name.accents and sub in ("(1)", f"({size})", "min", "max"):
            return c.over_sample(
                ConstructKind.SMALLEST if sub in ("(1)", "min") else ConstructKind.LARGEST, model.member(MEMBER)
            )
        if name.accents or (not sub and self._is_a_vector(letter)):
            return None
        if sub in ("1", "2", size):
            return c.item(model.letter, SIZE if sub == size else number(int(sub)))
        if sub:
            return symbol(f"{name.base}{{}}_{{{sub}}}")  # a parameter, and no member of the sample
        if (model.as_trials and self.context.data and not self.context.data.is_sample) or self.is_counted(letter):
            return c.over_sample(ConstructKind.TOTAL, model.member(MEMBER))
        return self._defined(replace(letter, key=name.base)) or symbol(model.letter)

    def is_counted(self, letter: WrittenLetter) -> bool:
        data = self.context.data
        is_of_trials = data is not None and data.name.lower().startswith("ber")
        return is_of_trials and any(spelling(each.counted) == letter.key for each in self.context.sentences)

    def _defined(self, letter: WrittenLetter) -> LawTerm | None:
        own = self.context.definitions.get(letter.key)
        if not own or not (body := self._body(own)):
            return None
        body = make(LawOp.POWER, body, number(0.5)) if own.letter.is_squared else body
        return (
            body
            if c.has(body, ConstructKind.STACK) and self._is_a_vector(letter)
            else build(ConstructKind.DEFINED, symbol(letter.key), body)
        )

    def _body(self, own: NearbyDefinition) -> LawTerm | None:
        """A number is put in only in a reading of its own. A moment describes a parameter, and does not define it."""
        for node in own.bodies:
            if any(each.base in _OPERATORS for each in s.names(node)):
                continue
            try:
                with self.leaving(own.letter.key), self.quantities.aside():
                    found = self.quantity(node)
            except Unread:
                self.unread.add(own.letter.key)
                continue
            is_a_parameter = own.letter.key in self.context.parameter_keys and not own.call
            is_solved_for = is_a_parameter and self.model.letter in c.letters(found)
            is_a_value = not c.letters(found) or (is_a_parameter and found.op is LawOp.SYMBOL)
            if not is_solved_for and (not is_a_value or (not own.call and self.takes(InferenceChoice.NUMBERS))):
                self.uses.append(own.chain)
                return {LinkedLetter.LOG: call("exp", found), LinkedLetter.LOGIT: sigmoid(found)}.get(own.link, found)
        return None

    def _by_convention(self, letter: WrittenLetter) -> LawTerm | None:
        model, context = self.model, self.context
        sub = spelling(getattr(letter.name, "sub", None))
        if letter.accents == ("bar",) and letter.base in "xyXY":
            return self.average(MEMBER, c.item(letter.base.lower(), MEMBER))
        if self.is_counted(letter):
            return c.over_sample(ConstructKind.TOTAL, model.member(MEMBER))
        if letter.base in "mM" and sub in ("1", "2") and context.says(Noun.MOMENTS) and "central" not in context.words:
            return model.raw_moment(number(int(sub)))
        if letter.key in ("s", "S") and context.says(Noun.MOMENTS) and "sample variance" in context.words:
            return make(LawOp.POWER, c.minus(model.raw_moment(c.TWO), c.squared(model.raw_moment(ONE))), c.HALF)
        if letter.accents not in (("hat",), ("tilde",)) or letter.base in "xyXY":
            return None
        if (
            letter.base in ("p", "\\pi", "\\theta")
            and context.says(ModelWord.PROPORTION)
            and not context.says(Noun.MAXIMUM)
        ):
            return model.raw_moment(ONE) if model.is_sample else make(LawOp.DIVIDE, self.datum(), model.law.args[0])
        noun = last_noun(sub, ESTIMATES) or last_noun(context.words, ESTIMATES)
        with self.leaving(letter.key):
            return self.likelihoods.estimate(noun, replace(letter, is_squared=False)) if noun else None

    def _is_a_vector(self, letter: WrittenLetter) -> bool:
        context = self.context
        if context.vectors.get(letter.key) == 0 or (letter.key == "I" and bool(context.vectors)):
            return True
        has_design = "X" in context.vectors
        return has_design and (letter.key in "yY" or f"{letter.key}_" in context.definitions or letter.key == "W")

    def _vector(self, letter: WrittenLetter) -> LawTerm:
        key, definitions = letter.key, self.context.definitions
        self.ranges.has_matrices = True
        if key == "I":
            return build(ConstructKind.IDENTITY, *[SIZE] * (LAW in self.left))
        if key == "X":
            self.ranges.vectors.add("x")
            return build(
                ConstructKind.STACK,
                MEMBER,
                ONE,
                SIZE,
                build(ConstructKind.STACK, ENTRY, ONE, WIDTH, c.item("x", MEMBER, ENTRY)),
            )
        if key == "W" and (own := definitions.get("W_") or definitions.get("w_")):
            entry = self._item(own.letter, [MEMBER] * len(own.letter.indices))
            return build(ConstructKind.DIAGONAL, c.over_sample(ConstructKind.STACK, entry))
        if key[0].isupper() and key != "Y":
            raise Unread
        if key in "yY" or f"{key}_" in definitions:
            entry = self._item(replace(letter, key=key.lower() if key == "Y" else key), [MEMBER])
            return build(ConstructKind.STACK, MEMBER, ONE, SIZE if "X" in self.context.vectors else WIDTH, entry)
        return self._stack(key, WIDTH, c.item(key, ENTRY))

    def _stack(self, key: str, size: LawTerm, entry: LawTerm) -> LawTerm:
        self.ranges.has_matrices = True
        self.ranges.vectors.add(key)
        return build(ConstructKind.STACK, ENTRY, ONE, size, entry)

    def own_formula(self, head: s.Name) -> NearbyDefinition | None:
        """One from before the model was stated is about another model."""
        letter, context = letter_at(head), self.context
        own = letter and (
            context.definitions.get(f"{letter.key}(") or (context.noun_of(head) and context.definitions.get(letter.key))
        )
        is_stale = own and context.noun_of(head) and context.data and own.chain.span.start < context.data.span.start
        return None if is_stale else own or None

    def formula_of(self, own: NearbyDefinition) -> LawTerm | None:
        with self.leaving(*(each.key for each in self.formal(own))):
            return self._body(own)

    def formal(self, own: NearbyDefinition) -> list[WrittenLetter]:
        return [each for each in map(letter_at, own.call.arguments if own.call else ()) if each]

    def called(self, found: WrittenCall) -> LawTerm | None:
        name, context = found.head.base, self.context
        own = self.own_formula(found.head)
        is_in_a_part = whole_call(context.chain.sides[0]) is None
        if name in _OPERATORS and is_in_a_part and not context.data and (given := context.earlier_value(found)):
            self.uses.append(given)
            self.quantities.formals[found] = []
            return self.quantity(given.sides[1])
        is_a_variance_function = name == "V" and own is not None
        if LAW not in self.left and not is_a_variance_function and (term := self.quantities.called(found)):
            return term
        if (
            own
            and own.call
            and own.letter.key not in self.left
            and len(own.call.arguments) == len(found.arguments) == len(self.formal(own))
        ):
            self.functions += 1
            # `p` is any density, told apart by its arguments.
            is_same = [*map(spelling, (*own.call.arguments, *own.call.given))] == [
                *map(spelling, (*found.arguments, *found.given))
            ]
            return (
                self.formula_of(own)
                if is_same or not ((name in ("p", "P", "\\pi") and context.laws) or found.given or own.call.given)
                else None
            )
        if len(found.arguments) == 1 and not found.given and not found.head.sub:
            point = symbol("#argument")
            if name in ("expit", "sigmoid") or (name == "\\sigma" and context.says(ModelWord.SIGMOID)):
                return sigmoid(point)
            if name in ("\\phi", "\\varphi") and (Cue.NORMAL_CDF.is_in(context.words) or "probit" in context.words):
                return normal_density(point)
            if name == "\\psi" and Cue.DIGAMMA.is_in(context.words):
                return build(ConstructKind.DERIVATIVE, point, call("log", call("\\Gamma", point)))
        is_a_family = context.data and context.data.density and context.has_exponential_family
        if (
            is_a_family
            and context.data
            and context.data.density
            and all(map(letter_at, found.arguments))
            and f"{name}(" in spelling(context.data.density)
        ):
            arguments = [symbol("#argument")] if not found.arguments[1:] else map(self.quantity, found.arguments)
            return call("exp", make(LawOp.DIVIDE, make(LawOp.APPLY, *arguments, name=name), number(8)))
        return None

    def _formals(self, found: WrittenCall, term: LawTerm | None = None) -> list[tuple[LawTerm, s.Node]]:
        """Each variable of the function, with what the call puts in its place."""
        if (pairs := self.quantities.formals.get(found)) is not None:
            return pairs
        own = self.own_formula(found.head)
        if own and own.call:
            return list(zip(map(self.variable, self.formal(own)), found.arguments, strict=False))
        return [(symbol("#argument"), found.arguments[0])] if len(found.arguments) == 1 else []

    def variable_of(self, found: WrittenCall) -> LawTerm:
        variables = [variable for variable, _ in self._formals(found)]
        if not found.arguments:
            variables = parameters_in(self.called(found) or ONE, self.ranges.domains)
        if len(variables) != 1 or found.given:  # the prime of `f'(x | t)` is as often for `t`
            raise Unread
        return variables[0]

    def placed(self, found: WrittenCall, term: LawTerm) -> LawTerm:
        pairs = [
            (variable, node) for variable, node in self._formals(found) if c.letter_in(variable) in c.letters(term)
        ]
        for variable, node in pairs:
            value = self.quantity(node)
            if c.kind_of(variable) is ConstructKind.ITEM and (letter := letter_at(node)) and not letter.indices:
                term = _with_letter(term, variable.name, letter.key)
            elif (
                c.letter_in(value) != c.letter_in(variable)
                or c.kind_of(value) is ConstructKind.ITEM
                or value.op is not variable.op
            ):
                if any(c.letter_in(other) in c.letters(value) for other, _ in pairs if other is not variable):
                    raise Unread
                term = c.at(variable, value, term)
        return term


def _with_indices(body: LawTerm, names: Sequence[str], indices: Sequence[LawTerm]) -> LawTerm:
    """The values go by way of new names, as `s_j` may be asked of a formula for `s_i` that sums over `j`."""
    for name, index in zip(names, indices, strict=True):
        body = c.at(symbol(name), symbol(f"#{name}"), body) if symbol(name) != index else body
    for name, index in zip(names, indices, strict=True):
        body = c.at(symbol(f"#{name}"), index, body) if symbol(name) != index else body
    return body


def _with_letter(term: LawTerm, old: str, new: str) -> LawTerm:
    return term.rewritten(
        lambda each: replace(each, name=new) if c.kind_of(each) is ConstructKind.ITEM and each.name == old else None
    )
