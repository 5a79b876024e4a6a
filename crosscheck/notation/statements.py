"""Statements that set the scene: models, laws of errors, hypotheses, and the definitions that are yet to come."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from crosscheck.latex.chains import Chain, Link
from crosscheck.latex.syntax import (
    Group,
    Listing,
    Matrix,
    Name,
    Node,
    Scripted,
    factors,
    is_mark,
    listed,
    names,
    spelling,
    unbracketed,
)
from crosscheck.notation.distributions import written_law
from crosscheck.notation.glossary import FUNCTIONS, LETTERS, cue, says
from crosscheck.notation.mentions import Mention
from crosscheck.notation.models import Form, Model, model_equation, model_with_mean
from crosscheck.notation.prose import declarations, mood_of
from crosscheck.notation.scope import COLUMN, ROW, Definition, Facts, JointLaw, Premise, Scope, Spread, head_of
from crosscheck.source import Span

_SAME_SENTENCE = 250  # characters


def look_ahead(scope: Scope, chains: Sequence[Chain]) -> None:
    """Note what a claim may need although the text says it only afterwards."""
    for mention, facts in declarations(chains, scope):
        scope.facts[mention.key].add(mention.node.span.start, facts)
    scope.noisy = frozenset(
        m.key
        for chain in chains
        for link in chain.links
        if link.relation == "~" and (m := subject_of(link.left, scope))
    )
    for chain in chains:
        place = chain.span.start
        _note_orientation(chain, scope)
        if is_hypothesis(chain):
            if is_null(chain) and all(link.relation == "=" for link in chain.links) and chain.links:
                scope.hypotheses.add(place, premise_of(chain.sides, scope, hypothesis=True))
            continue
        for link in chain.links:
            if link.relation == "~":
                _note_covariance(link, scope)
        if not chain.links or chain.links[0].relation not in ("=", ":="):
            continue
        model = None if scope.first_model else model_in(chain, len(chain.links) - 1, scope)
        if model and not model.is_multivariate:
            scope.first_model = model
        head = head_of(chain.sides[0], scope.survey)
        if head and not is_number(chain.sides[1]):
            announced = chain.links[0].relation == ":=" or mood_of(chain, scope).defines
            scope.upcoming[head.mention.key].add(place, Definition(head, chain.sides[1], place, announced))


def _note_orientation(chain: Chain, scope: Scope) -> None:
    """`x_i' \\beta` in a model, or "rows $x_i'$", shows that `x_i` is a column; `x_i \\beta`, that it is a row."""
    survey, start = scope.survey, chain.span.start
    stated = (model_in(chain, k, scope) for k in range(len(chain.links)) if survey.has_matrices(chain))
    model = next((each for each in stated if each and each.form is Form.MATRIX), None)
    regressor = model.terms[0].regressor if model else None
    if not chain.links and survey.is_transposition(chain.sides[0]) and scope.said("rows", start - 16, start):
        regressor = chain.sides[0]
    own = next(survey.mentions(regressor), None) if regressor else None
    if regressor and own and own.slots:
        scope.orientations[own.key].add(start, ROW if model and model.terms[0].has_a_row else COLUMN)
    elif not chain.links and (own := survey.mention(chain.sides[0])) and own.slots:
        for orientation, noun in ((ROW, "row"), (COLUMN, "column")):
            if _is_called(noun, chain.formula.span, scope.document.prose):
                scope.orientations[own.key].add(start, orientation)


def _is_called(noun: str, formula: Span, prose: str) -> bool:
    """As in "the row vector $x_i$", or "$x_i$ is a row vector"."""
    before, after = prose[max(formula.start - 30, 0) : formula.start].split(), prose[formula.end : formula.end + 40]
    found = cue(noun).search(after)
    is_predicate = found is not None and cue("has_shape").fullmatch(after[: found.start()].strip()) is not None
    return is_predicate or cue(noun).fullmatch(" ".join(before[-2:])) is not None


def is_number(node: Node) -> bool:
    return not any(names(node))


def is_hypothesis(chain: Chain) -> bool:
    return chain.label is not None and re.fullmatch(r"H(_\{.*\}|\d)", spelling(chain.label)) is not None


def is_null(chain: Chain) -> bool:
    return spelling(chain.label) in ("H_{0}", "H_{o}", "H0")


def premise_of(sides: Sequence[Node], scope: Scope, hypothesis: bool = False, faulty: bool = False) -> Premise:
    text = " = ".join(" ".join(side.span.of(scope.document.text).split()) for side in sides)
    return Premise(tuple(sides), text, sides[0].span.start, hypothesis, faulty=faulty)


def subject_of(node: Node, scope: Scope) -> Mention | None:
    """The variable of `y_i \\mid x_i`, or of `y_1, \\dots, y_n`, as `y_i`."""
    items = listed(node)
    mention = scope.survey.mention(items[0])
    if mention and isinstance(node, Listing) and node.joints[0] != "|":
        if len(mention.slots) != 1 or not any(is_mark(item, "...") for item in items):
            return None
        return scope.survey.mention(replace(mention.name, sub=Name(mention.node.span, "i")))
    return mention


def model_in(chain: Chain, k: int, scope: Scope) -> Model | None:
    """The model that link `k` states: by an equation, by a normal law, or by a conditional mean."""
    link, survey = chain.links[k], scope.survey
    if link.relation in ("=", ":=") and not (moment := moment_stated(link, scope)):
        return model_equation(chain.sides[0], link.right, survey, scope.noisy)
    if link.relation == "~":
        law = written_law(link.right)
        variable, mean = subject_of(link.left, scope), law.parameters[0] if law and law.family == "normal" else None
    else:
        variable, mean = (
            (moment[1], link.right) if link.relation == "=" and moment and moment[0] == "mean" else (None, None)
        )
    if (
        not variable
        or not mean
        or k
        or variable.key.accents
        or variable.key in scope.definitions
        or is_error(variable, scope)
    ):
        return None
    if is_number(mean) or any(
        m.key.accents or m.key == variable.key or m.key.base in ("E", "Var") for m in survey.mentions(mean)
    ):
        return None
    model = model_with_mean(variable, mean, None, survey)
    if link.relation != "~" and not model.data:
        return None
    return model if variable.slots or model.form is not Form.OTHER else None


def is_error(mention: Mention, scope: Scope) -> bool:
    key = mention.key
    is_usual = key.base in LETTERS["errors"][:3] and not key.accents and key not in scope.definitions
    return any(key == model.error for model in scope.recent_models()) or (
        is_usual and (key.base != "e" or not scope.models)
    )


def moment_stated(link: Link, scope: Scope) -> tuple[str, Mention] | None:
    """`E(u) = ...` or `Var(u) = ...` of a lone symbol, as ("mean" or "variance", u)."""
    parts = factors(link.left)
    if link.relation != "=" or len(parts) != 2 or not isinstance(parts[0], Name) or not isinstance(parts[1], Group):
        return None
    role, argument = FUNCTIONS.get(parts[0].base), parts[1].body
    if isinstance(argument, Listing) and argument.joints[0] == "|":
        argument = argument.items[0]
    inside = list(scope.survey.mentions(argument))
    if parts[0].accents or not inside or role not in ("mean", "variance", "covariance"):
        return None
    if scope.survey.mention(argument):
        return "mean" if role == "mean" else "variance", inside[0]
    is_pair = (
        len(inside) == 2 and inside[0].key == inside[1].key and len(factors(argument)) + len(listed(argument)) == 3
    )
    if is_pair and inside[0].spelt_slots != inside[1].spelt_slots:
        return "covariance", inside[0]
    is_square = isinstance(argument, Scripted) and spelling(argument.script) == "2" and len(inside) == 1
    is_outer = is_pair and not scope.survey.is_transposition(factors(argument)[0])
    return (
        ("variance", inside[0]) if role == "mean" and (is_square or is_outer) and is_error(inside[0], scope) else None
    )


def state_law(variable: Mention, law: Node, scope: Scope) -> None:
    written = written_law(law)
    if written and written.family == "normal":
        mean, variance = written.parameters
        scope.spreads[variable.key].append(Spread(variable, mean, variance, scope.place, normal=True))
        scope.parameters |= {(mention.key, len(mention.slots)) for mention in scope.survey.mentions(variance)}
    else:
        scope.facts[variable.key].add(scope.place, Facts(traits={"random", "undefined"}))


def state_joint_law(link: Link, scope: Scope) -> bool:
    """Whether it gives a column of two new variables a normal law whose parameters are written out."""
    law = written_law(link.right)
    written = [unbracketed(each) for each in (link.left, *(law.parameters if law and law.family == "normal" else ()))]
    cells = [each.children for each in written if isinstance(each, Matrix)]
    if list(map(len, cells)) != [2, 2, 4]:
        return False
    variables = [scope.survey.mention(cell) for cell in cells[0]]
    if not all(each and not each.key.accents and each.key not in scope.definitions for each in variables):
        return False
    scope.joint_laws.append(JointLaw(cells[0], cells[1], cells[2], scope.place))
    return True


def state_moment_in_words(chain: Chain, scope: Scope) -> None:
    """ "Let $X$ be a random vector with mean $\\mu$ and covariance matrix $\\Sigma$"."""
    prose, start = scope.document.prose, chain.formula.span.start
    before = " ".join(re.findall(r"[\w-]+", prose[max(start - 80, 0) : start])[-2:])
    kind = next((kind for kind in ("mean", "variance") if re.search(f"{cue(f'its_{kind}').pattern}$", before)), None)
    if kind is None or chain.formula.display:
        return
    earlier = reversed(scope.chains_between(start - _SAME_SENTENCE, start))
    variable = next(filter(None, (_introduced(each, start, scope) for each in earlier)), None)
    if variable and not any(mention.key == variable.key for mention in scope.survey.mentions(chain.sides[0])):
        state_moment(kind, variable, chain.sides[0], scope)


def _introduced(chain: Chain, end: int, scope: Scope) -> Mention | None:
    """The variable, if the words from it to `end` are one sentence that goes on "with" or "has"."""
    between, variable = scope.document.prose[chain.span.end : end], subject_of(chain.sides[0], scope)
    is_modelled = variable and any(
        variable.key.base.lower() in (key.base.lower() for key in (model.response.key, *model.data))
        for model in scope.recent_models()
    )
    if (
        chain.links
        or not variable
        or variable.key.accents
        or variable.key.is_greek
        or variable.key in scope.definitions
    ):
        return None
    is_variable = variable.key.base in "UVWXYZxyz" and not is_modelled
    return (
        variable
        if is_variable and says("having", between) and not re.search(r"\.\s", between.replace(".d. ", ""))
        else None
    )


def state_moment(kind: str, variable: Mention, value: Node, scope: Scope) -> None:
    if kind == "variance":
        _note_matrices(variable, None, value, scope)
        scope.parameters |= {(mention.key, len(mention.slots)) for mention in scope.survey.mentions(value)}
    elif spelling(value) != "0" and is_error(variable, scope):
        scope.irregular = scope.place
    if kind != "covariance":
        mean, variance = (value, None) if kind == "mean" else (None, value)
        scope.spreads[variable.key].append(Spread(variable, mean, variance, scope.place))


def _note_covariance(link: Link, scope: Scope) -> None:
    law, variable = written_law(link.right), subject_of(link.left, scope)
    if law and law.family == "normal" and variable:
        _note_matrices(variable, law.parameters[0], law.parameters[1], scope)


def _note_matrices(variable: Mention, mean: Node | None, variance: Node, scope: Scope) -> None:
    """A capital that stands alone in a vector's variance is a covariance matrix."""
    parts = [
        part.base if isinstance(part, Scripted) and spelling(part.script) == "-1" else part
        for part in factors(variance)
    ]
    capitals = [m for part in parts if (m := scope.survey.mention(part)) and m.key.is_capital and not m.slots]
    if variable.slots or len(capitals) != 1 or capitals[0].key.label or capitals[0].key.base in scope.survey.sizes:
        return
    place = variance.span.start
    scope.facts[capitals[0].key].add(place, Facts(traits={"matrix", "definite"}))
    for vector in filter(None, (variable, scope.survey.mention(mean) if mean else None)):
        scope.facts[vector.key].add(place, Facts(traits={"vector"}))


def state_sample(previous: Chain, chain: Chain, scope: Scope) -> None:
    """ "Let $y_1, \\dots, y_n$ be independent $N(\\mu, \\sigma^2)$", or "the errors are $N(0, \\sigma^2)$"."""
    law = written_law(chain.sides[0])
    between = scope.document.prose[previous.formula.span.end : chain.formula.span.start]
    if law is None or law.family != "normal" or chain.formula.display:
        return
    variable = subject_of(previous.sides[0], scope) if not previous.links and len(between.split()) < 12 else None
    if variable and variable.slots and not variable.key.accents and "." not in between.replace(".i.d.", ""):
        if not is_error(variable, scope) and not is_number(law.parameters[0]):
            scope.adopt(model_with_mean(variable, law.parameters[0], None, scope.survey))
        if is_error(variable, scope) or not any(variable.key in model.data for model in scope.recent_models()):
            state_law(variable, chain.sides[0], scope)


def state_value(link: Link, scope: Scope) -> None:
    """A small whole value, as in "for $n = 2$", is a special case that what follows may be about."""
    if link.relation == "=" and spelling(link.right) in ("0", "1", "2", "3") and scope.survey.mention(link.left):
        scope.premises.append(premise_of((link.left, link.right), scope))
