"""Links that set the scene and assert nothing: hypotheses, ranges, models, and the moments of errors."""

from __future__ import annotations

from crosscheck.claims import Claim
from crosscheck.judge.case import Case
from crosscheck.judge.definitions import is_known
from crosscheck.judge.goals import Relation
from crosscheck.judge.verdicts import assumed
from crosscheck.latex.syntax import Group, Listing, Node, is_mark, names, spelling
from crosscheck.notation.glossary import FUNCTIONS
from crosscheck.notation.mentions import Mention
from crosscheck.notation.models import Form, fitted_model
from crosscheck.notation.ranges import stated_range
from crosscheck.notation.scope import Head
from crosscheck.notation.setting import setting_of
from crosscheck.notation.statements import is_error, is_hypothesis, model_in, moment_stated, premise_of, state_moment
from crosscheck.notation.symbols import AFRESH, is_primitive

_MOMENTS = ("mean", "variance", "covariance", "correlation", "deviation", "standard_error")
_LONGEST_MOMENT = 3  # symbols in the mean or the variance that a text gives a variable


def scene_claim(case: Case, k: int) -> Claim | None:
    chain, link = case.chain, case.chain.links[k]
    span, right = link.right.span, link.right
    if is_hypothesis(chain):
        return assumed(span, "a hypothesis")
    if case.mood.is_denied:
        return assumed(span, "the text asks or denies this, and does not assert it")
    if link.relation == "∈" or stated_range(chain):
        return assumed(span, "a range of values")
    if isinstance(right, Group) and right.bracket == "\\{" and isinstance(right.body, Listing):
        return assumed(span, "a set")
    if k == 0 and spelling(link.left) in ("y", "Y") and _is_a_line(case, right):
        return assumed(span, "the equation of the fitted line")
    if any(is_mark(side, "...") for side in chain.sides[1:-1]) and case.scope.survey.mention(chain.sides[0]):
        if k == 0:
            case.scope.premises.append(premise_of(chain.sides, case.scope))
        return assumed(span, "an assumption")
    if len(chain.links) > 1 and _lists_constraints(case):
        case.scope.premises.append(premise_of((link.left, chain.sides[-1]), case.scope))
        return assumed(span, "a constraint")
    return (_model(case, k) or _moment(case, k)) if link.relation != "~" else None


def _lists_constraints(case: Case) -> bool:
    """`\\sum \\alpha_i = \\sum \\beta_j = 0`: each side is about another parameter."""
    *sides, last = case.chain.sides
    if spelling(last) != "0" or any(link.relation != "=" for link in case.chain.links):
        return False
    about = [{each.key for each in case.scope.survey.mentions(side) if each.key.is_greek} for side in sides]
    is_plain = all(len(keys) == 1 and not any(key.accents for key in keys) for keys in about)
    return is_plain and len(set().union(*about)) > 1 and all(spelling(side).startswith("\\sum") for side in sides)


def _is_a_line(case: Case, side: Node) -> bool:
    """In `y = \\hat\\beta_0 + \\hat\\beta_1 x` the letters are coordinates, and not the data."""
    others = [each for each in case.scope.survey.mentions(side) if each.key.accents != ("hat",)]
    has_estimates = any(
        name.accents == ("hat",) and name.base[0] == "\\" and name.base != "\\varepsilon" for name in names(side)
    )
    return (
        has_estimates
        and all(each.key.base in "xX" for each in others)
        and not case.scope.survey.has_matrices(case.chain)
    )


def _model(case: Case, k: int) -> Claim | None:
    """An equation in Latin letters that holds under the model in scope is its fit, and no new model."""
    scope, link = case.scope, case.chain.links[k]
    model = model_in(case.chain, k, scope)
    if model is None:
        if (
            k == 0
            and not scope.models
            and not scope.first_model
            and (fitted := fitted_model(link.left, link.right, scope.survey))
        ):
            scope.adopt(fitted)
        return None
    if model.is_multivariate:
        return assumed(link.right.span, "a model for several responses")
    is_latin = bool(model.terms) and not any(key.is_greek for key in model.coefficient_keys)
    may_follow = k > 0 or (bool(scope.models) and (is_latin or not model.error))
    trial = case.trial(Relation((link.left, link.right))) if may_follow else None
    if not (trial and trial.holds and (not model.error or (is_latin and k == 0))):
        scope.adopt(model)
    if trial and trial.held and trial.holds:
        return case.verdicts.holding(trial.held, link.right.span)
    return case.well_formed(link.right, link.right.span, "the model", AFRESH)


def model_of_exercise(case: Case, k: int) -> Claim:
    """An exercise asserts nothing, but the model that it sets up must make sense."""
    link = case.chain.links[k]
    model = model_in(case.chain, k, case.scope) if link.relation == "=" and not case.mood.is_denied else None
    if model and model.form is Form.BLOCKS:
        return case.well_formed(link.right, link.right.span, "part of an exercise", AFRESH)
    return assumed(link.right.span, "part of an exercise")


def _moment(case: Case, k: int) -> Claim | None:
    """`Var(u) = E(uu') = D` states the variance by its first side that has no moment in it."""
    scope, link = case.scope, case.chain.links[k]
    stated = moment_stated(link, scope) if k == 0 else None
    value = next(
        (
            side
            for side in case.chain.sides[1:]
            if not any(FUNCTIONS.get(x.base) in _MOMENTS and x.base not in ("V", "D") for x in names(side))
        ),
        None,
    )
    if stated is None or value is None:
        return None
    kind, variable = stated
    of_error = is_error(variable, scope)
    if value is not link.right:
        if of_error and kind == "variance":
            state_moment(kind, variable, value, scope)
        return None
    if not of_error and not _is_given(case, kind, variable, value):
        return None
    state_moment(kind, variable, value, scope)
    return case.well_formed(value, value.span, f"an assumption about the {kind}")


def _is_given(case: Case, kind: str, variable: Mention, value: Node) -> bool:
    """Whether the text is giving a sample its moment, or the responses a new covariance."""
    mentions, setting = list(case.scope.survey.mentions(value)), setting_of(case.frame.reading)
    has_no_spread = not (setting.model.error or case.scope.spreads_of(variable.key))
    if kind == "variance" and has_no_spread and case.scope.models and setting.is_response(variable.key):
        return not case.trial(Relation(case.chain.sides[:2])).holds
    if (
        variable.key.accents
        or len(mentions) > _LONGEST_MOMENT
        or any(m.key.base == variable.key.base for m in mentions)
    ):
        return False
    if is_primitive(variable, case.frame):
        is_new = any(m.slots or m.key.base in ("V", "\\Sigma", "\\Omega") for m in mentions if m.key.base != "I")
        is_response, is_new = setting.is_response(variable.key), is_new or has_no_spread
        return kind == "variance" and is_response and is_new and not case.trial(Relation(case.chain.sides[:2])).holds
    return bool(variable.slots) and (variable.key in case.scope.spreads or not is_known(case, Head(variable)))
