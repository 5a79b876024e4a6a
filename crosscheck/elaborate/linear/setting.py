"""The model under which one claim is read: its sizes, its design, its responses and its fit."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from crosscheck.bind.glossary import LETTERS
from crosscheck.bind.mentions import Key, Mention
from crosscheck.bind.models import ModelForm, StatedModel
from crosscheck.elaborate.forms import (
    column_of,
    diagonal_of,
    entry,
    inverse,
    ones,
    root,
    side_by_side,
    split_scale,
    spread_over,
    stacked,
)
from crosscheck.elaborate.linear.candidates import choose_model, use_model
from crosscheck.elaborate.linear.errors import spread_of
from crosscheck.elaborate.linear.fit import MatrixFit, Sequence_, SumsFit
from crosscheck.elaborate.reading import Frame, Reading, Standing, Unknown
from crosscheck.latex.integrals import is_infinite
from crosscheck.latex.syntax import Name, Node, Number, names, spelling
from crosscheck.outline import Cue
from derivations.memo import cached_property
from derivations.names import plain
from derivations.shapes import is_scalar, shape_of, total_size
from derivations.tree import ONE, ZERO, Blocks, Build, Domain, Expr, Pow, Random, Symbol, add, index, lift, mul

IN_MODEL = "the model"  # marks a frame that is reading the model's own statement
ONE_OBSERVATION, VECTORS, RANDOM_VARIABLES = "one observation", "vectors", "random variables"
SAMPLES = {"a sample, with divisor n − 1": 1, "a sample, with divisor n": 0}
CENTRING = "sums of squares"
SIGMA = Symbol("\\sigma", Domain.POSITIVE)
_NAMING_REACH = 400  # characters within which words may say which fit is meant


def setting_of(reading: Reading) -> LinearSetting:
    setting: LinearSetting = reading.memo.get(LinearSetting) or reading.memo.setdefault(
        LinearSetting, LinearSetting(reading)
    )
    return setting


class LinearSetting:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.env, self.survey = reading, reading.env, reading.survey
        self.at = Frame(reading, expanding=(IN_MODEL,))
        self.mentions = self.env.mentions_in(reading.chain)
        self.model = choose_model(reading)

    def used(self) -> StatedModel:
        """The model, once the claim is seen to depend on it."""
        if not self.model.stated:
            raise Unknown("the text states no model for this passage", "assume y = X\\beta + \\varepsilon")
        use_model(self.model, self.reading)
        return self.model

    def owns(self, key: Key) -> bool:
        """Whether the model gives the symbol a role."""
        model = self.model
        has_role = key in model.coefficient_keys or key == model.error or self.is_response(key)
        return model.stated and (has_role or self.regressor_named(key) is not None)

    def is_response(self, key: Key) -> bool:
        own = self.model.response.key
        return key == own or (self.model.other_cases.get(key) == own and self._is_the_same(key, own))

    def regressor_named(self, key: Key) -> Key | None:
        if key in self.model.data:
            return key
        own = self.model.other_cases.get(key)
        return own if own and own in self.model.data and self._is_the_same(key, own) else None

    def _is_the_same(self, key: Key, own: Key) -> bool:
        """Authors write Y for y, unless they have given it a meaning of its own."""
        shape = self.env.declared(key).shape
        is_matrix = own == self.model.response.key and shape is not None and spelling(shape[1]) != "1"
        if own.is_capital and key in self.survey.uses and own in self.survey.uses:
            self.reading.doubt(f"small {key.base} may be the deviation of {own.base} from its mean")
        return not (is_matrix or key in self.env.definitions or key in self.env.spreads)

    @cached_property
    def view(self) -> str:
        """How data that are written with no index are read."""
        return self.reading.choose(f"data with no index#{self.reading.chain.span.start}", self._views())

    def _views(self) -> list[str]:
        in_matrices = self.survey.has_matrices(self.reading.chain)
        is_whole = in_matrices or self.model.form in (ModelForm.MATRIX, ModelForm.BLOCKS)
        fixed = [VECTORS] if is_whole else [ONE_OBSERVATION, VECTORS]
        bare = (each for each in self.mentions if not each.slots and not each.key.accents)
        regressors = [each for each in bare if self.regressor_named(each.key)]
        if not any(self.survey.averaged[each.key] for each in regressors):
            return [RANDOM_VARIABLES] if self.has_random_regressors else fixed
        if in_matrices:
            return [*fixed, RANDOM_VARIABLES]
        # The variance of something fixed is zero, which would make any claim about it hold.
        varies = any(each.node in self.survey.varying for each in regressors)
        return [RANDOM_VARIABLES, *([] if varies else fixed), *SAMPLES]

    @cached_property
    def has_random_regressors(self) -> bool:
        """Whether the claim takes the variance or a covariance of one observation's regressor."""
        varying = (each for each in self.mentions if each.node in self.survey.varying)
        return any(each.slots and self.regressor_named(each.key) for each in varying)

    @cached_property
    def _written_shape(self) -> tuple[Node, Node] | None:
        if self.model.form is not ModelForm.MATRIX:
            return None
        (key,) = self.model.data
        shape = self.env.declared(key.capital).shape
        is_of_one_case = shape is not None and spelling(shape[1]) == "1" and spelling(shape[0])[0] in "pkKd"
        return None if is_of_one_case else shape

    @cached_property
    def has_cases_in_columns(self) -> bool:
        """Whether the text's `X` is the design's transpose: it says so, and does not write the model as `X\\beta`."""
        is_whole = (
            self.model.stated and any(key.is_capital for key in self.model.data) and not self.model.response.slots
        )
        return self._written_shape is not None and _is_on_its_side(self._written_shape) and not is_whole

    @cached_property
    def declared_shape(self) -> tuple[Node, Node] | None:
        shape = self._written_shape
        if shape is None or not _is_on_its_side(shape):
            return shape
        return (shape[1], shape[0]) if self.has_cases_in_columns else None

    @cached_property
    def design_blocks(self) -> list[Expr]:
        """Those of a model in blocks, each as wide as the text says."""
        blocks: list[Expr] = []
        for number, key in enumerate(filter(None, (term.design for term in self.model.terms)), 1):
            declared = self.env.declared(key).shape
            written = declared[1] if declared else self.survey.part_size(str(number))
            width = self.at.read(written) if written else Symbol(plain(f"k_{number}"), Domain.COUNT)
            blocks.append(Symbol(key.latex, shape=(self.n, width)))
        return blocks

    @cached_property
    def coefficient_blocks(self) -> list[Expr]:
        pairs = zip(self.model.coefficient_keys, self.design_blocks, strict=True)
        return [Symbol(key.latex, shape=(shape_of(block)[1], ONE)) for key, block in pairs]

    @cached_property
    def size_node(self) -> Node | None:
        first = self.model.terms[0].design if self.model.terms else None
        if shape := self.declared_shape or (first and self.env.declared(first).shape):
            return shape[0]
        slots = [slot for slot in self.model.response.slots if isinstance(slot, Name)]
        found = self.survey.range_of(slots[0].base, self.model.response.node.span.start) if len(slots) == 1 else None
        is_plain = found and isinstance(found.upper, Name) and not any(map(self.survey.is_index, found.upper.children))
        return found.upper if found and is_plain and self.model.stated else None

    @cached_property
    def n(self) -> Expr:
        if self.size_node:
            return self.at.read(self.size_node)
        return Symbol(self.survey.commonest(LETTERS["samples"]), Domain.SAMPLE_SIZE)

    @cached_property
    def count_letters(self) -> list[str]:
        """The letters in which the number of columns is stated."""
        if self.declared_shape:
            return [name.base for name in names(self.declared_shape[1])]
        if self.model.form is ModelForm.DOTS:
            return [name.base for name in names(self._last_regressor)]
        return [self.survey.commonest(LETTERS["counts"][:3])] if self.model.form is ModelForm.MATRIX else []

    @cached_property
    def _last_regressor(self) -> Node:
        slot = self.model.terms[-1].coefficient.slots[0]
        summed = self.survey.range_of(slot.base, slot.span.start) if isinstance(slot, Name) else None
        return summed.upper if summed and "\\sum" in spelling(self.model.mean) else slot

    @cached_property
    def any_rank(self) -> bool:
        env = self.env
        start, says = self.model.place, env.outline.says
        is_said = self.model.form is ModelForm.MATRIX and says(
            Cue.DEFICIENT, env.outline.passage(start).start, env.passage.end
        )
        return is_said and not says(Cue.FULL_RANK_HENCEFORTH, start, env.place)

    @cached_property
    def intercept(self) -> bool:
        if self.model.form is not ModelForm.MATRIX or self.any_rank:
            return self.model.has_intercept
        return self.reading.choose("the design#0", ["any matrix", "has a column of ones"]) != "any matrix"

    @cached_property
    def _counts_every_column(self) -> bool:
        if self.declared_shape:
            return isinstance(self.declared_shape[1], Name)
        if self.model.form is ModelForm.DOTS:
            return False
        letter = self.count_letters[0]
        options = ["counts every coefficient", "leaves out the intercept"]
        guesses = {options[0]: Standing.GUESS} if self.reading.env.said_nearby(Cue.BESIDE_INTERCEPT) else {}
        return self.reading.choose(letter, options, guesses, about=Key(letter)) == options[0]

    def count(self, letter: str) -> Expr:
        """One of `count_letters`. Beside a column of ones there is at least one more."""
        if self._counts_every_column and self.intercept:
            return Symbol(f"{letter}-1", Domain.COUNT) + 1
        return Symbol(letter, Domain.COUNT)

    @cached_property
    def columns(self) -> Expr:
        if self.declared_shape:
            return self.at.read(self.declared_shape[1])
        if self.model.form is ModelForm.DOTS:
            return self.at.read(self._last_regressor) + int(self.intercept)
        if self.model.form is ModelForm.MATRIX:
            return self.count(self.count_letters[0]) + int(not self._counts_every_column)
        if self.model.form is ModelForm.BLOCKS:
            return shape_of(self.design)[1]
        return lift(len(self.model.terms))

    @cached_property
    def first_coefficient(self) -> int:
        """The number that the text gives it."""
        if self.model.form is ModelForm.MATRIX:
            key = self.model.terms[0].coefficient.key
            from_zero = any(m.spelt_slots == ("0",) for m in self.mentions if m.key.base == key.base)
            return int(not from_zero)
        slots = self.model.terms[0].coefficient.slots
        return int(slots[0].value) if slots and isinstance(slots[0], Number) else int(not self.model.has_intercept)

    @cached_property
    def design(self) -> Expr:
        if self.model.form is ModelForm.WRITTEN:
            return self.least_squares.design
        if self.model.form is ModelForm.BLOCKS:
            return side_by_side(self.design_blocks)
        (key,) = self.model.data
        if not self.intercept:
            domain = Domain.DEFICIENT if self.any_rank else Domain.REAL
            return Symbol(key.capital.latex, domain, shape=(self.n, self.columns))
        width = total_size([self.columns, -ONE])
        return Blocks(((ones(self.n), Symbol(key.latex, shape=(self.n, width))),))

    @cached_property
    def coefficients(self) -> Expr:
        terms = [term.coefficient for term in self.model.terms]
        if self.model.form is ModelForm.BLOCKS:
            return stacked(self.coefficient_blocks)
        if self.model.form is ModelForm.WRITTEN:
            return stacked([self.at.read(term.node) for term in terms])
        name = terms[-1].key.latex
        if self.model.form is ModelForm.MATRIX:
            return Symbol(name, shape=(self.columns, ONE))
        return column_of(lambda j: Symbol(name, indices=(j + (self.first_coefficient - 1),)), self.columns)

    def regressor(self, node: Node | None, i: Expr) -> Expr:
        return self.observed(self.at, i).read(node) if node else ONE

    def observed(self, at: Frame, i: Expr) -> Frame:
        """A frame in which the model's own index, and data with none, mean observation `i`."""
        return replace(at, indices=dict.fromkeys(self.model.response.spelt_slots, i), observation=i)

    def mean(self, at: Frame) -> Expr:
        """The vector of means, at the coefficients that `at` binds."""
        if self.model.form is ModelForm.WRITTEN:
            return column_of(lambda i: entry(self.observed(at, i).read(self.model.mean), i), self.n, *at.bound)
        if self.model.form is ModelForm.MATRIX:
            return self.design * at.read(self.model.terms[0].coefficient.node)
        if self.model.form is ModelForm.BLOCKS:
            parts = zip(self.design_blocks, self.model.coefficient_keys, self.coefficient_blocks, strict=True)
            return add(*(block * at.values.get((key, ()), own) for block, key, own in parts))
        return self.design * at.values.get((self.model.terms[-1].coefficient.key, ()), self.coefficients)

    @cached_property
    def variance(self) -> Expr:
        """Of the errors: a scalar where they share one and are independent, otherwise a matrix."""
        spread = spread_of(self.model, self.reading)
        if spread is None or spread.variance is None or spelling(spread.variance) == SIGMA.name:
            return SIGMA**2
        variance, letters = spread.variance, spread.variable.spelt_slots
        whole = (
            column_of(lambda i: replace(self.at, indices=dict.fromkeys(letters, i)).read(variance), self.n)
            if letters
            else None
        )
        if whole and entry(whole, ONE) is not entry(whole, ZERO):
            return diagonal_of(lambda i: entry(whole, i), self.n)
        scale, rest = split_scale(entry(whole, ONE) if whole else self.at.read(variance))
        return scale * rest

    @cached_property
    def response(self) -> Expr:
        name = self.used().response.key.latex
        noise = Symbol(f"z#{name}", Domain.NORMAL, shape=(self.n, ONE))
        expansion = add(*spread_over([self.mean(self.at), root(self.variance) * noise]))
        shape_of(expansion)
        return Random(Symbol(name, shape=(self.n, ONE)), expansion)

    @cached_property
    def least_squares(self) -> MatrixFit:
        if self.used().form is ModelForm.OTHER:
            raise Unknown("the model is not one that is fitted by linear least squares")
        metrics: dict[str, Expr] = {"ordinary least squares": ONE}
        if not is_scalar(self.variance):
            metrics["generalised least squares"] = inverse(split_scale(self.variance)[1])
        for weight in self.env.weights_in_passage():
            metrics[f"least squares weighted by {weight.key.latex}"] = self._weights(weight)
        is_named = self.env.said_since(Cue.ORDINARY, self.env.place - _NAMING_REACH)
        is_ordinary = is_named and not self.env.said_nearby(Cue.WEIGHTED)
        guesses = dict.fromkeys(list(metrics)[1:] if is_ordinary else (), Standing.GUESS)
        if not is_named and self.env.said_since(Cue.WEIGHTED_FIT, self.env.place - _NAMING_REACH):
            guesses = {next(iter(metrics)): Standing.GUESS}
        metric = metrics[self.reading.choose(f"the fit, since {self.env.passage.start}", list(metrics), guesses)]
        if self.model.is_general:
            return MatrixFit(self.response, self.design, metric, self.any_rank, self.intercept)
        regressors = [partial(self.regressor, term.regressor) for term in self.model.terms]
        return SumsFit(self.response, regressors, None if metric is ONE else _diagonal(metric))

    def _weights(self, weight: Mention) -> Expr:
        letter = weight.spelt_slots[0]
        return diagonal_of(lambda i: replace(self.at, indices={letter: i}).read(weight.node), self.n)

    def is_centred(self, about: Key) -> bool:
        """Whether sums of squares are taken about the mean."""
        options = ["about the mean", "about zero"]
        if self.model.form is ModelForm.WRITTEN:
            options = options[:1] if self.model.has_intercept else options[::-1]
        return self.reading.choose(CENTRING, options, about=about) == "about the mean"

    def free_index(self, letter: str, limit: Expr | None, shift: int = 0) -> Expr:
        """An index that nothing binds: the claim is about each of its values."""

        def make() -> Expr:
            found = None if limit else self.survey.range_of(letter, self.env.place)
            is_unusable = found and (letter in spelling(found.upper) or is_infinite(found.upper))
            upper = limit or (self.at.read(found.upper) if found and not is_unusable else self.n)
            return index(f"{letter}#free", upper) + shift

        return self.reading.remember(("free index", letter), make)


def _diagonal(metric: Expr) -> Sequence_:
    if isinstance(metric, Build):
        return lambda i: mul(*entry(metric, i, i).children[1:])
    if isinstance(metric, Pow) and isinstance(metric.base, Build):
        return lambda i: 1 / _diagonal(metric.base)(i)
    raise Unknown("a fit with correlated errors is only followed in matrices")


def _is_on_its_side(shape: tuple[Node, Node]) -> bool:
    return spelling(shape[1]) in LETTERS["samples"] and spelling(shape[0])[0] in "pkKdD"
