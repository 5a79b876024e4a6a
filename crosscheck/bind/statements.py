"""Statements that set the scene: models, laws of errors, hypotheses, and the definitions that are yet to come."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from crosscheck.bind.bindings import COLUMN, ROW, Declaration, Definition, JointLaw, Premise, Spread, Trait, head_of
from crosscheck.bind.declarations import declarations
from crosscheck.bind.environment import Environment
from crosscheck.bind.glossary import FUNCTIONS, LETTERS
from crosscheck.bind.laws import written_law
from crosscheck.bind.mentions import Mention
from crosscheck.bind.models import NO_MODEL, ModelForm, StatedModel, model_equation, model_with_mean
from crosscheck.latex.chains import Chain, Link
from crosscheck.latex.commands import ARROW
from crosscheck.latex.syntax import (
    Group,
    Listing,
    Matrix,
    Name,
    Node,
    Quotient,
    Root,
    Scripted,
    factors,
    is_mark,
    listed,
    names,
    spelling,
    unbracketed,
)
from crosscheck.outline import Cue, Kind
from crosscheck.outline.cues import FORMULA

_SAME_SENTENCE = 250  # characters


def look_ahead(env: Environment, chains: Sequence[Chain]) -> None:
    """Note what a claim may need although the text says it only afterwards."""
    for mention, declaration in list(declarations(chains, env)):
        env.declare(mention.key, declaration)
    env.noisy = frozenset(
        m.key for chain in chains for link in chain.links if link.relation == "~" and (m := subject_of(link.left, env))
    )
    for chain in chains:
        place = chain.span.start
        _note_orientation(chain, env)
        if is_hypothesis(chain):
            if is_null(chain) and all(link.relation == "=" for link in chain.links) and chain.links:
                env.hypotheses.add(place, premise_of(chain.sides, env))
            continue
        for link in chain.links:
            if link.relation == "~":
                _note_covariance(link, env)
        if not chain.links or chain.links[0].relation not in ("=", ":="):
            continue
        head = head_of(chain.sides[0], env.survey)
        # What is concluded from a claim cannot be what proves it.
        if head and not is_number(chain.sides[1]) and chain.lead != ARROW:
            announced = chain.links[0].relation == ":=" or env.outline.statement(chain).kind is Kind.DEFINES
            env.upcoming[head.mention.key].add(place, Definition(head, chain.sides[1], place, announced))


def _note_orientation(chain: Chain, env: Environment) -> None:
    """`x_i' \\beta` in a model, or "rows $x_i'$", shows that `x_i` is a column; `x_i \\beta`, that it is a row."""
    survey, start = env.survey, chain.span.start
    stated = (model_in(chain, k, env) for k in range(len(chain.links)) if survey.has_matrices(chain))
    model = next((each for each in stated if each and each.form is ModelForm.MATRIX), None)
    regressor = model.terms[0].regressor if model else None
    if not chain.links and survey.is_transposition(chain.sides[0]) and env.outline.says(Cue.ROWS, start - 16, start):
        regressor = chain.sides[0]
    own = next(survey.mentions(regressor), None) if regressor else None
    if regressor and own and own.slots:
        env.orientations[own.key].add(start, ROW if model and model.terms[0].has_a_row else COLUMN)
    elif not chain.links and (own := survey.mention(chain.sides[0])) and own.slots:
        for orientation, noun in ((ROW, Cue.ROW), (COLUMN, Cue.COLUMN)):
            if env.outline.statement(chain).calls_it(noun):
                env.orientations[own.key].add(start, orientation)


def is_number(node: Node) -> bool:
    return not any(names(node))


def is_hypothesis(chain: Chain) -> bool:
    return chain.label is not None and re.fullmatch(r"H(_\{.*\}|\d)", spelling(chain.label)) is not None


def is_null(chain: Chain) -> bool:
    return spelling(chain.label) in ("H_{0}", "H_{o}", "H0")


def premise_of(sides: Sequence[Node], env: Environment) -> Premise:
    text = " = ".join(" ".join(side.span.of(env.document.text).split()) for side in sides)
    return Premise(tuple(sides), text, sides[0].span.start)


def subject_of(node: Node, env: Environment) -> Mention | None:
    """The variable of `y_i \\mid x_i`, or of `y_1, \\dots, y_n`, as `y_i`."""
    items = listed(node)
    mention = env.survey.mention(items[0])
    if mention and isinstance(node, Listing) and node.joints[0] != "|":
        if len(mention.slots) != 1 or not any(is_mark(item, "...") for item in items):
            return None
        return env.survey.mention(replace(mention.name, sub=Name(mention.node.span, "i")))
    return mention


def model_in(chain: Chain, k: int, env: Environment) -> StatedModel | None:
    """The model that link `k` states: by an equation, by a normal law, or by a conditional mean."""
    model = _model_written(chain, k, env)
    if model is None:
        return None
    # `E(X) = np` has the form of a model too, so one in Latin letters needs an error or a word to show it.
    has_parameters = any(each.key.is_greek for each in env.survey.mentions(model.mean))
    has_an_error = model.error is not None and model.error.base in LETTERS["errors"][:3]
    is_a_model = has_parameters or has_an_error or env.outline.statement(chain).says(Cue.MODEL)
    return replace(model, place=chain.links[k].sign.start) if is_a_model else None


def model_of_a_function(link: Link, env: Environment) -> StatedModel | None:
    """`\\log(y_i) = \\beta x_i + u_i`. It takes the place of the model before it, and gives `y` no role."""
    inside = [each for each in env.survey.mentions(link.left) if each.key.base not in FUNCTIONS]
    model = model_equation(inside[0].node, link.right, env.survey, env.noisy) if len(inside) == 1 else None
    is_a_function = FUNCTIONS.get(spelling(factors(link.left)[0])) == "log" or isinstance(link.left, (Root, Quotient))
    if model is None or not is_a_function:
        return None
    return replace(model, response=NO_MODEL.response, form=ModelForm.OTHER, place=link.sign.start)


def _model_written(chain: Chain, k: int, env: Environment) -> StatedModel | None:
    link, survey = chain.links[k], env.survey
    if link.relation in ("=", ":=") and not (moment := moment_stated(link, env)):
        return model_equation(chain.sides[0], link.right, survey, env.noisy)
    if link.relation == "~":
        law = written_law(link.right)
        variable, mean = subject_of(link.left, env), law.parameters[0] if law and law.family == "normal" else None
    else:
        variable, mean = (
            (moment[1], link.right) if link.relation == "=" and moment and moment[0] == "mean" else (None, None)
        )
    if (
        not variable
        or not mean
        or k
        or variable.key.accents
        or variable.is_a_new_observation
        or variable.key in env.definitions
        or is_error(variable, env)
    ):
        return None
    if is_number(mean) or any(
        m.key.accents or m.key == variable.key or m.key.base in ("E", "Var") for m in survey.mentions(mean)
    ):
        return None
    model = model_with_mean(variable, mean, None, survey)
    if link.relation != "~" and not any(key.base in "xXzZ" for key in model.data):
        return None
    return model if variable.slots or model.form is not ModelForm.OTHER else None


def is_error(mention: Mention, env: Environment) -> bool:
    key = mention.key
    is_usual = key.base in LETTERS["errors"][:3] and not key.accents and key not in env.definitions
    return any(key == model.error for model in env.recent_models()) or (
        is_usual and (key.base != "e" or not env.recent_models())
    )


def moment_stated(link: Link, env: Environment) -> tuple[str, Mention] | None:
    """`E(u) = ...` or `Var(u) = ...` of a lone symbol, as ("mean" or "variance", u)."""
    parts = factors(link.left)
    if link.relation != "=" or len(parts) != 2 or not isinstance(parts[0], Name) or not isinstance(parts[1], Group):
        return None
    role, argument = FUNCTIONS.get(parts[0].base), parts[1].body
    if isinstance(argument, Listing) and argument.joints[0] == "|":
        argument = argument.items[0]
    inside = list(env.survey.mentions(argument))
    if parts[0].accents or not inside or role not in ("mean", "variance", "covariance"):
        return None
    if env.survey.mention(argument):
        return "mean" if role == "mean" else "variance", inside[0]
    is_pair = (
        len(inside) == 2 and inside[0].key == inside[1].key and len(factors(argument)) + len(listed(argument)) == 3
    )
    if is_pair and inside[0].spelt_slots != inside[1].spelt_slots:
        return "covariance", inside[0]
    is_square = isinstance(argument, Scripted) and spelling(argument.script) == "2" and len(inside) == 1
    is_outer = is_pair and not env.survey.is_transposition(factors(argument)[0])
    return ("variance", inside[0]) if role == "mean" and (is_square or is_outer) and is_error(inside[0], env) else None


def state_law(variable: Mention, law: Node, env: Environment) -> None:
    written = written_law(law)
    if written and written.family == "normal":
        mean, variance = written.parameters
        env.give_spread(Spread(variable, mean, variance, env.place, normal=True))
        env.parameters |= {(mention.key, len(mention.slots)) for mention in env.survey.mentions(variance)}
    else:
        env.spreads.pop(variable.key, None)
        env.declare(variable.key, Declaration(traits={Trait.RANDOM, Trait.UNREAD}, place=env.place))


def state_joint_law(link: Link, env: Environment) -> bool:
    """Whether it gives a column of two new variables a normal law whose parameters are written out."""
    law = written_law(link.right)
    written = [unbracketed(each) for each in (link.left, *(law.parameters if law and law.family == "normal" else ()))]
    cells = [each.children for each in written if isinstance(each, Matrix)]
    if list(map(len, cells)) != [2, 2, 4]:
        return False
    variables = [env.survey.mention(cell) for cell in cells[0]]
    if not all(each and not each.key.accents and each.key not in env.definitions for each in variables):
        return False
    env.joint_laws.append(JointLaw(cells[0], cells[1], cells[2], env.place))
    return True


def state_moment_in_words(chain: Chain, env: Environment) -> None:
    """ "Let $X$ be a random vector with mean $\\mu$ and covariance matrix $\\Sigma$"."""
    statement, start = env.outline.statement(chain), chain.formula.span.start
    nouns = {"mean": Cue.ITS_MEAN, "variance": Cue.ITS_VARIANCE}
    kind = next((kind for kind, noun in nouns.items() if statement.follows(noun)), None)
    if kind is None or chain.formula.display:
        return
    earlier = env.outline.chains_between(max(start - _SAME_SENTENCE, env.outline.prose.sentence(start).start), start)
    variable = next(filter(None, (_introduced(each, start, env) for each in reversed(earlier))), None)
    if kind == "variance" and Cue.ERRORS.is_in(statement.before.rpartition(FORMULA)[2]):
        variable = variable or _error_with_the_index_of(chain.sides[0], earlier, env)
    if variable and not any(mention.key == variable.key for mention in env.survey.mentions(chain.sides[0])):
        state_moment(kind, variable, chain.sides[0], env)


def _error_with_the_index_of(variance: Node, chains: Sequence[Chain], env: Environment) -> Mention | None:
    """As in "with errors of variance $\\sigma_i^2$"."""
    slots = {each.spelt_slots for each in env.survey.mentions(variance) if each.slots}
    errors = (each for chain in chains for each in env.mentions_in(chain) if is_error(each, env))
    return next((each for each in errors if slots == {each.spelt_slots}), None)


def _introduced(chain: Chain, end: int, env: Environment) -> Mention | None:
    """The variable, if the words from it to `end` are one sentence that goes on "with" or "has"."""
    variable = subject_of(chain.sides[0], env)
    is_modelled = variable and any(
        variable.key.base.lower() in (key.base.lower() for key in (model.response.key, *model.data))
        for model in env.recent_models()
    )
    if chain.links or not variable or variable.key.accents or variable.key.is_greek or variable.key in env.definitions:
        return None
    is_variable = variable.key.base in "UVWXYZxyz" and not is_modelled
    return variable if is_variable and env.outline.says(Cue.HAVING, chain.span.end, end) else None


def state_moment(kind: str, variable: Mention, value: Node, env: Environment) -> None:
    if kind == "variance":
        _note_matrices(variable, None, value, env)
        env.parameters |= {(mention.key, len(mention.slots)) for mention in env.survey.mentions(value)}
    elif spelling(value) != "0" and is_error(variable, env):
        env.irregular = env.place
    if kind != "covariance":
        mean, variance = (value, None) if kind == "mean" else (None, value)
        env.give_spread(Spread(variable, mean, variance, env.place))


def _note_covariance(link: Link, env: Environment) -> None:
    law, variable = written_law(link.right), subject_of(link.left, env)
    if law and law.family == "normal" and variable:
        _note_matrices(variable, law.parameters[0], law.parameters[1], env)


def _note_matrices(variable: Mention, mean: Node | None, variance: Node, env: Environment) -> None:
    """A capital that stands alone in a vector's variance is a covariance matrix."""
    parts = [
        part.base if isinstance(part, Scripted) and spelling(part.script) == "-1" else part
        for part in factors(variance)
    ]
    capitals = [m for part in parts if (m := env.survey.mention(part)) and m.key.is_capital and not m.slots]
    if variable.slots or len(capitals) != 1 or capitals[0].key.label or capitals[0].key.base in env.survey.sizes:
        return
    place = variance.span.start
    env.declare(capitals[0].key, Declaration(traits={Trait.MATRIX, Trait.DEFINITE}, place=place))
    for vector in filter(None, (variable, env.survey.mention(mean) if mean else None)):
        env.declare(vector.key, Declaration(traits={Trait.VECTOR}, place=place))


def state_sample(previous: Chain, chain: Chain, env: Environment) -> None:
    """ "Let $y_1, \\dots, y_n$ be independent $N(\\mu, \\sigma^2)$", or "the errors are $N(0, \\sigma^2)$"."""
    law = written_law(chain.sides[0])
    if law is None or law.family != "normal" or chain.formula.display:
        return
    is_subject = not previous.links and env.outline.prose.sentence(env.place).start <= previous.span.start
    variable = subject_of(previous.sides[0], env) if is_subject else None
    if variable and variable.slots and not variable.key.accents:
        if not is_error(variable, env) and not is_number(law.parameters[0]):
            env.adopt(replace(model_with_mean(variable, law.parameters[0], None, env.survey), place=env.place))
        if is_error(variable, env) or not any(variable.key in model.data for model in env.recent_models()):
            state_law(variable, chain.sides[0], env)
