"""Statistical models, recognised by the structure of their equation, whatever the letters."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import replace
from enum import Enum

from crosscheck.bind.glossary import LETTERS, WORDS
from crosscheck.bind.mentions import Key, Mention, is_ones, is_transpose_mark
from crosscheck.bind.survey import Survey
from crosscheck.core.source import Span
from crosscheck.latex.chains import Chain, formula_chains
from crosscheck.latex.syntax import (
    BigOperator,
    Group,
    Name,
    Node,
    Product,
    Scripted,
    Signed,
    Terms,
    factors,
    is_mark,
    names,
    nodes,
    spelling,
    swapped,
    terms,
    unsigned,
)
from crosscheck.read.document import Formula
from crosscheck.tex.lexer import tokenize
from crosscheck.tex.tokens import Macro
from derivations.memo import cached_property, entity

_REGRESSORS = "xXzZ"


class ModelForm(Enum):
    WRITTEN = "written out"  # each coefficient has its own term
    DOTS = "with dots"  # β₀ + β₁x₁ + … + βₚxₚ
    MATRIX = "in matrices"
    BLOCKS = "in blocks"  # X₁β₁ + X₂β₂
    OTHER = "not linear in named coefficients"


@entity
class ModelTerm:
    coefficient: Mention
    regressor: Node | None  # None for the intercept
    design: Key | None = None  # where the regressor is a block of the design

    @property
    def has_a_row(self) -> bool:
        """Whether it is written `x\\beta`, as against `x'\\beta` and `\\beta'x`."""
        own = self.regressor
        is_transposed = isinstance(own, Scripted) and is_transpose_mark(own.script)
        return own is not None and not is_transposed and own.span < self.coefficient.node.span


@entity
class StatedModel:
    """`response` is `mean` plus an error. Where the form is DOTS the last term stands for the whole run."""

    response: Mention
    mean: Node
    error: Key | None
    form: ModelForm
    terms: tuple[ModelTerm, ...] = ()
    data: frozenset[Key] = frozenset()  # the regressors' keys
    place: int = 0
    is_the_users: bool = False

    @property
    def stated(self) -> bool:
        return self is not NO_MODEL

    @cached_property
    def spelling(self) -> str:
        return f"{spelling(self.response.node)} = {spelling(self.mean)}" + (" + error" if self.error else "")

    @cached_property
    def coefficient_keys(self) -> list[Key]:
        return [term.coefficient.key for term in self.terms]

    @cached_property
    def other_cases(self) -> dict[Key, Key]:
        """The response and the regressors, by their letters in the other case."""
        return {key.other_case: key for key in (self.response.key, *self.data)}

    @cached_property
    def is_general(self) -> bool:
        return self.form in (ModelForm.DOTS, ModelForm.MATRIX, ModelForm.BLOCKS)

    @property
    def is_multivariate(self) -> bool:
        """As `Y = XB + E` is. Such a model lends its letters no roles."""
        return self.response.key.is_capital and all(Key(name.base).is_capital for name in names(self.mean))

    @property
    def has_intercept(self) -> bool:
        return any(term.regressor is None for term in self.terms)


_NOBODY = Name(Span(0, 0), "∅")
NO_MODEL = StatedModel(Mention(_NOBODY, _NOBODY, Key("∅")), _NOBODY, None, ModelForm.OTHER)  # it gives no symbol a role


def model_equation(left: Node, right: Node, survey: Survey, noisy: frozenset[Key]) -> StatedModel | None:
    """The model that `left = right` states, if it is one. `noisy` are the symbols that the text gives a law."""
    response = survey.mention(left)
    if response is None or response.key.accents or response.is_a_new_observation or not isinstance(right, Terms):
        return None
    *parts, last = right.items
    error = survey.mention(unsigned(last))
    if error is None or (isinstance(last, Signed) and last.sign != "+"):
        return None
    is_error = error.key.base in LETTERS["errors"] or error.key in noisy
    if not is_error or error.spelt_slots != response.spelt_slots or response.key.base in LETTERS["errors"][:3]:
        return None
    keys = [mention.key for mention in survey.mentions(right)]
    is_centred = [key.accents == ("bar",) and key.base in _REGRESSORS for key in keys]
    if response.key in keys or any(key.accents and not centred for key, centred in zip(keys, is_centred, strict=True)):
        return None
    mean = Terms(parts[0].span.to(parts[-1].span), tuple(parts)) if len(parts) > 1 else parts[0]
    return model_with_mean(response, mean, error.key, survey)


def fitted_model(left: Node, right: Node, survey: Survey) -> StatedModel | None:
    """The model behind a fitted line, `\\hat y_i = \\hat\\theta_0 + \\hat\\theta_1 x_i`, if none is stated."""
    if not isinstance(left, Name) or left.accents != ("hat",) or left.base not in "yY" or not isinstance(right, Terms):
        return None
    response = survey.mention(replace(left, accents=()))
    mean = swapped(right, {name: replace(name, accents=()) for name in names(right) if name.accents == ("hat",)})
    model = model_with_mean(response, mean, None, survey) if response and not response.is_a_new_observation else None
    is_line = model and model.form is ModelForm.WRITTEN and all(key.is_greek for key in model.coefficient_keys)
    return model if is_line else None


def model_with_mean(response: Mention, mean: Node, error: Key | None, survey: Survey) -> StatedModel:
    parts = [unsigned(part) for part in terms(mean) if not is_mark(unsigned(part), "...")]
    if not response.slots and (blocks := _block_terms(terms(mean), survey)):
        designs = frozenset(term.design for term in blocks if term.design)
        return StatedModel(response, mean, error, ModelForm.BLOCKS, tuple(blocks), designs)
    observed = {spelling(slot) for slot in response.slots if survey.is_index(slot)}
    found = [_term(part, observed, survey) for part in parts]
    linear = [term for term in found if term]
    is_subtracted = any(isinstance(part, Signed) and part.sign != "+" for part in terms(mean))
    constants = sum(term.regressor is None for term in linear)
    is_partitioned = any(mention.is_block for mention in survey.mentions(mean))
    if len(linear) < len(found) or is_partitioned or is_subtracted or constants > 1 or len(response.slots) > 1:
        return StatedModel(response, mean, error, ModelForm.OTHER)
    regressors = [term.regressor for term in linear if term.regressor]
    data = frozenset(
        mention.key for regressor in regressors for mention in survey.mentions(regressor) if not mention.key.accents
    )
    form = ModelForm.WRITTEN
    if len(parts) < len(terms(mean)) or any(isinstance(node, BigOperator) for node in nodes(mean)):
        form = (
            ModelForm.DOTS
            if len(data) == 1 and linear[-1].regressor and linear[-1].coefficient.slots
            else ModelForm.OTHER
        )
    elif any(_is_design(term, survey) for term in linear):
        form = ModelForm.MATRIX if len(linear) == 1 and len(data) == 1 else ModelForm.OTHER
    if form is ModelForm.OTHER or not (regressors or response.slots):
        return StatedModel(response, mean, error, ModelForm.OTHER)
    return StatedModel(response, mean, error, form, tuple(linear), data)


def _block_terms(parts: tuple[Node, ...], survey: Survey) -> list[ModelTerm]:
    """Those of a mean that is a sum of several designs, each times its coefficients."""
    found = []
    for part in parts:
        pair = [survey.mention(item) for item in factors(unsigned(part))]
        design, coefficient = pair if len(pair) == 2 else (None, None)
        if not design or not coefficient or design.slots or coefficient.slots or spelling(part).startswith("-"):
            return []
        if not design.key.is_capital or not coefficient.key.is_greek or coefficient.key.is_capital:
            return []
        found.append(ModelTerm(coefficient, design.node, design.key))
    return found if len({term.design for term in found}) == len(found) > 1 else []


def _term(part: Node, observed: set[str], survey: Survey) -> ModelTerm | None:
    items = [item for item in factors(part) if not isinstance(item, BigOperator)]

    def varies(node: Node) -> bool:
        return any(observed & set(mention.spelt_slots) for mention in survey.mentions(node))

    def rank(mention: Mention) -> tuple[bool, bool, bool]:
        key = mention.key
        return key.is_capital, not key.is_greek, key.base in _REGRESSORS or len(key.base) > 2

    candidates = [mention for item in items if (mention := survey.mention(_untransposed(item))) and not varies(item)]
    if any(spelling(item).startswith(("\\nabla", "\\partial")) for item in items):
        return None
    if not candidates or (isinstance(part, Product) and "/" in part.joints):
        return None
    coefficient = min(candidates, key=rank)
    rest = [item for item in items if _untransposed(item) is not coefficient.node]
    if not rest or (len(rest) == 1 and is_ones(rest[0])):
        return ModelTerm(coefficient, None)
    is_call = isinstance(rest[0], Group) and coefficient.key.base in LETTERS["functions"]
    if is_call or (observed and not any(map(varies, rest))):
        return None
    regressor = Product(rest[0].span.to(rest[-1].span), tuple(rest), ("",) * (len(rest) - 1)) if rest[1:] else rest[0]
    return ModelTerm(coefficient, regressor)


def _untransposed(node: Node) -> Node:
    return node.base if isinstance(node, Scripted) and is_transpose_mark(node.script) else node


def _is_design(term: ModelTerm, survey: Survey) -> bool:
    """In `X\\beta` and `x_i'\\beta` the coefficient is a vector."""
    if term.regressor is None or term.coefficient.slots:
        return False
    design = survey.mention(_untransposed(term.regressor))
    if design is None:
        return False
    comes_first = design.node.span.start < term.coefficient.node.span.start
    is_transposed = design.node is not term.regressor or term.coefficient.key in survey.transposed
    return (
        is_transposed
        or design.name.bold
        or (comes_first and (design.key.is_capital or design.key in survey.transposed_parts))
    )


def read_latex(latex: str, words: Container[str] = WORDS, macros: Mapping[str, Macro] | None = None) -> list[Chain]:
    """The chains of LaTeX that stands in no document."""
    span = Span(0, len(latex))
    return formula_chains(Formula(span, display=True), tokenize(latex, span, macros or {}), words)
