"""Which links a text gives, and does not assert. This looks at words, form and bindings, and never at truth."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from crosscheck.bind.bindings import Definition, Head, head_of
from crosscheck.bind.glossary import FUNCTIONS, LETTERS, MOMENTS
from crosscheck.bind.laws import quantiles_written
from crosscheck.bind.mentions import Mention
from crosscheck.bind.models import fitted_model
from crosscheck.bind.ranges import stated_range
from crosscheck.bind.statements import (
    is_error,
    is_hypothesis,
    is_number,
    model_in,
    model_of_a_function,
    moment_stated,
    premise_of,
    state_joint_law,
    state_law,
    state_moment,
    subject_of,
)
from crosscheck.core.source import Span
from crosscheck.decide.case import Case
from crosscheck.elaborate.conventions import roles_for
from crosscheck.elaborate.expression import has_both_signs
from crosscheck.elaborate.symbols import is_primitive
from crosscheck.latex.chains import Link
from crosscheck.latex.commands import EQUALS
from crosscheck.latex.syntax import BigOperator, Group, Listing, Node, is_mark, listed, names, nodes, spelling
from crosscheck.outline import Cue, Kind
from derivations.memo import record
from derivations.names import plain

_LONGEST_MOMENT = 3  # symbols in the mean or the variance that a text gives a variable
_SUPPOSING = (Kind.ASSUMES, Kind.DEFINES, Kind.SOLVES)
_ORDERS = ("<", "<=", ">", ">=", "!=")


@record
class Stipulation:
    what: str
    bind: Callable[[], object] = lambda: None  # puts it in scope
    restates: bool = False  # it may only say again what is already known, and can then be shown as well


def stipulation(case: Case, k: int) -> Stipulation | None:
    """None where the link is asserted."""
    link, kind = case.chain.links[k], case.statement.kind
    if kind in (Kind.ASKS, Kind.DENIES):
        return Stipulation("the text asks this" if kind is Kind.ASKS else "the text denies or only quotes this")
    if is_hypothesis(case.chain):
        return Stipulation("a hypothesis")
    if stated_range(case.chain) or (link.relation == "∈" and all(map(case.env.survey.mention, listed(link.left)[:1]))):
        return None if has_both_signs(link.right) else Stipulation("a range of values")
    if link.relation in EQUALS:
        return _model(case, k) or _moment(case, k) or _definition(case, k) or _condition(case, k)
    if link.relation == "~":
        return _law(case, k)
    if link.relation in _ORDERS and k > 0 and _has_a_quantile(link):
        return None  # it says which law the statistic has
    is_bound = link.relation in _ORDERS and (_is_a_bound(case, link) or _has_a_quantile(link))
    if link.relation == "!=" and any(is_error(each, case.env) for each in case.env.survey.mentions(link.left)):
        case.env.irregular = case.env.place  # the errors have a moment that the model does not give them
    return Stipulation("a condition") if is_bound or _is_supposed(case, k) else None


def remember(case: Case, k: int, fault: Span | None) -> None:
    """What the text concludes and we could not show is still what it goes on from. `fault` is where it is refuted."""
    link, env = case.chain.links[k], case.env
    head, moment = head_of(link.left, env.survey), moment_stated(link, env)
    variable = subject_of(case.chain.sides[0], env)
    if link.relation == "~":
        if variable and not fault and not variable.key.accents and variable.key not in env.definitions:
            _give_law(case, k, variable)
    elif link.relation not in EQUALS or k:
        return
    elif head and _can_define(case, head, link.right) and not is_primitive(head.mention, case.frame):
        case.define(
            k,
            Definition(
                head, link.right, link.right.span.start, faulty=fault is not None, is_instance=case.is_known(head)
            ),
        )
    elif not fault and moment and not _has_a_moment(link.right) and _is_modest(case, moment[1], link.right):
        state_moment(*moment, link.right, env)
    elif (not fault and not is_number(link.right)) or spelling(link.right) in ("0", "1"):
        env.premises.append(replace(premise_of((link.left, link.right), env), is_supposed=False, fault=fault))


def _is_supposed(case: Case, k: int) -> bool:
    """The rows that a supposition is then rewritten in are asserted."""
    is_one_row = "\\\\" not in case.chain.span.of(case.env.document.text)
    return case.statement.kind in _SUPPOSING and (k == 0 or (is_one_row and not case.defined))


def _is_a_bound(case: Case, link: Link) -> bool:
    """Such as `0 < p` or `n > k + 1`: a lone symbol is held against little else."""
    sides, survey = (link.left, link.right), case.env.survey
    symbols = [name for side in sides for name in names(side)]
    is_short = len(symbols) < 3 and not any(name.accents for name in symbols)
    is_plain = all(is_number(side) or survey.mention(side) for side in sides)
    is_shown_off = case.statement.says(Cue.UNIVERSAL) or (case.chain.formula.display and len(case.chain.links) == 1)
    is_beside = is_plain and not case.chain.lead and not case.env.outline.opens_its_formula(case.chain)
    return is_short and (is_plain or not is_shown_off) and (case.statement.kind is not Kind.ASSERTS or is_beside)


def _has_a_quantile(link: Link) -> bool:
    return any(quantile for side in (link.left, link.right) for quantile in quantiles_written(side, is_critical=False))


def _model(case: Case, k: int) -> Stipulation | None:
    env, link = case.env, case.chain.links[k]
    if k == 0 and spelling(link.left) in ("y", "Y") and _is_a_line(case, link.right):
        return Stipulation("the equation of the fitted line")
    model = model_in(case.chain, k, env)
    if model is None and k == 0 and (transformed := model_of_a_function(link, env)):
        return Stipulation("a model for a function of the response", partial(env.adopt, transformed))
    is_first = model is None and k == 0 and not env.recent_models()
    if is_first and (fitted := fitted_model(link.left, link.right, env.survey)):
        env.adopt(replace(fitted, place=env.place))
    if model is None or (case.statement.kind is Kind.ASSERTS and not model.error):
        return None
    if model.is_multivariate:
        return Stipulation("a model for several responses")
    # An equation in Latin letters may be the fit of the model in scope, and a mean may follow from that model.
    is_latin = bool(model.terms) and not any(key.is_greek for key in model.coefficient_keys)
    restates = k > 0 or (bool(env.recent_models()) and (is_latin or not model.error))
    if k > 0 and model.error:
        env.adopt(model)
    return Stipulation("the model", partial(env.adopt, model), restates)


def _is_a_line(case: Case, side: Node) -> bool:
    """In `y = \\hat\\beta_0 + \\hat\\beta_1 x` the letters are coordinates, and not the data."""
    mentions, survey = list(case.env.survey.mentions(side)), case.env.survey
    estimates = [each for each in mentions if each.key.accents == ("hat",) and each.key.base not in LETTERS["errors"]]
    are_coordinates = all(each.key.base in "xX" for each in mentions if each not in estimates)
    return any(each.key.is_greek for each in estimates) and are_coordinates and not survey.has_matrices(case.chain)


def _moment(case: Case, k: int) -> Stipulation | None:
    """`Var(u) = E(uu') = D` states the variance by its first side that has no moment in it."""
    env, chain = case.env, case.chain
    stated = moment_stated(chain.links[0], env)
    value = next((side for side in chain.sides[1:] if not _has_a_moment(side)), None)
    if stated is None or value is not chain.links[k].right:
        return None
    kind, variable = stated
    bind = partial(state_moment, kind, variable, value, env)
    is_said = case.statement.kind in _SUPPOSING or case.statement.says(Cue.MODEL)
    if is_error(variable, env) and (is_said or case.statement.kind is Kind.STATES):
        return Stipulation(f"an assumption about the {kind}", bind, restates=k > 0)
    is_given = is_said and k == 0 and _is_modest(case, variable, value)
    return Stipulation(f"an assumption about the {kind}", bind, restates=True) if is_given else None


def _has_a_moment(side: Node) -> bool:
    return any(FUNCTIONS.get(name.base) in MOMENTS and name.base not in ("V", "D", "C") for name in names(side))


def _is_modest(case: Case, variable: Mention, value: Node) -> bool:
    """Whether it could be a moment that is simply given to a variable of the text."""
    mentions = list(case.env.survey.mentions(value))
    is_own = not variable.key.accents and variable.key not in case.env.definitions
    is_short = len(mentions) <= _LONGEST_MOMENT and all(each.key.base != variable.key.base for each in mentions)
    return is_own and is_short and (bool(variable.slots) or is_primitive(variable, case.frame))


def _definition(case: Case, k: int) -> Stipulation | None:
    link, env, kind = case.chain.links[k], case.env, case.statement.kind
    is_announced = link.relation != "=" or (kind in (Kind.DEFINES, Kind.ASSUMES) and k == 0)
    for own, body in ((link.left, link.right), (link.right, link.left))[:: -1 if link.relation == "=:" else 1]:
        head = head_of(own, env.survey)
        if head is None or not _can_define(case, head, body) or case.is_solved_for(head):
            continue
        is_known, key = case.is_known(head), head.mention.key
        is_first = own is link.left and k == 0
        earlier = (each.key for side in case.chain.sides[:k] for each in env.survey.mentions(side))
        is_new = not is_known and (is_first or not (key in env.seen or key in earlier or key.base in env.survey.sizes))
        if is_known and (
            is_primitive(head.mention, case.frame) or not (is_announced and (is_first or link.relation != "="))
        ):
            continue
        is_concluded = kind is Kind.ASSERTS and (k == 0 or key.is_greek) and case.chain.links[-1].relation != "~"
        is_a_result = own is link.right and (
            key.base in ("n", "p", "k", "\\pi") or moment_stated(case.chain.links[0], env) is not None
        )
        if (
            not is_known
            and link.relation == "="
            and (is_a_result or (not is_announced and (is_concluded or not is_new)))
        ):
            continue
        is_instance = not case.chain.formula.display and key in env.seen and len(list(names(body))) < 2
        definition = Definition(head, body, body.span.start, is_announced, is_instance=is_instance)
        return Stipulation(f"the definition of {plain(key.latex)}", partial(case.define, k, definition), is_known)
    return None


def _can_define(case: Case, head: Head, body: Node) -> bool:
    """`\\mu = \\sum w_i \\mu_i` is not circular: there the two are different symbols."""
    own = head.mention
    uses = [each.spelt_slots for each in case.env.survey.mentions(body) if each.key == own.key]
    is_aggregate = all(uses) and not own.name.bold and any(isinstance(node, BigOperator) for node in nodes(body))
    is_circular = own.spelt_slots in uses or (bool(uses) and not own.slots and not is_aggregate)
    return not (is_circular or is_number(body) or isinstance(body, Listing))


def _condition(case: Case, k: int) -> Stipulation | None:
    chain, env, link = case.chain, case.env, case.chain.links[k]
    is_a_list = isinstance(link.right, Listing) or (isinstance(link.right, Group) and link.right.bracket == "\\{")
    is_a_run = any(is_mark(each, "...") for each in listed(link.right))
    if is_a_list and head_of(link.left, env.survey) and (case.statement.kind is not Kind.ASSERTS or is_a_run):
        return Stipulation("a list of values")
    if any(is_mark(side, "...") for side in chain.sides[1:-1]) and env.survey.mention(chain.sides[0]):
        return Stipulation("an assumption", partial(env.premises.extend, [] if k else [premise_of(chain.sides, env)]))
    is_stationary = spelling(link.right) == "0" and case.is_stationary and case.statement.kind is not Kind.ASSERTS
    is_a_value = all(is_number(side) or head_of(side, env.survey) for side in chain.sides)
    is_a_value = is_a_value and is_number(chain.sides[-1]) and case.statement.kind is not Kind.ASSERTS
    if not (is_stationary or is_a_value or _is_supposed(case, k)):
        return None
    sides = (link.left, chain.sides[-1] if is_a_value else link.right)
    what = "an equation to solve" if case.is_solving else "a value that is given" if is_a_value else "an assumption"
    return Stipulation(what, partial(case.suppose, premise_of(sides, env)), restates=not is_a_value)


def _law(case: Case, k: int) -> Stipulation | None:
    env, link = case.env, case.chain.links[k]
    if case.statement.kind is Kind.ASSERTS:
        return None
    if state_joint_law(link, env):
        return Stipulation("an assumed law")
    variable = subject_of(case.chain.sides[0], env)
    if variable is None or variable.key.accents or variable.key in env.definitions or roles_for(variable, case.frame):
        return Stipulation("an assumed law", restates=True) if _is_supposed(case, k) else None
    restates = is_primitive(variable, case.frame) and not is_error(variable, env)
    return Stipulation("an assumed law", partial(_give_law, case, k, variable), restates)


def _give_law(case: Case, k: int, variable: Mention) -> None:
    if model := model_in(case.chain, k, case.env):
        case.env.adopt(model)
    state_law(variable, case.chain.links[k].right, case.env)
