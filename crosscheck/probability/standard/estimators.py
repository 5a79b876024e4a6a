"""The mean and variance of an estimator that the text gives as a matrix times y.

If it is A y, its mean is A X β, and its variance is A V A', where V is the variance that the text gives the errors.
"""

from __future__ import annotations

import re

import numpy as np

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Support
from crosscheck.latex import syntax as s
from crosscheck.latex.chains import Chain
from crosscheck.latex.syntax import Node
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import Values, are_close
from crosscheck.probability.standard.conventions import data_of, shown_whole
from crosscheck.probability.standard.reading import SIZE, UsualReader
from crosscheck.probability.standard.sample import TRIALS, Sample, usual_values
from crosscheck.probability.standard.table import key_of
from crosscheck.probability.terms import LawTerm, UndefinedTerm, Unread

_NEAR = 600  # characters of prose between the model and a claim that it refutes
_MODEL = re.compile(r"[yY]=Xbeta\+(u|e|epsilon|varepsilon)")
_OTHERWISE = re.compile(
    r"orthonormal|orthogonal|asymptot|approx|estimated|endogen|instrument|true model|omit", re.IGNORECASE
)


def moment_check(estimator: str, formula: Node, setting: Setting, *, is_variance: bool) -> Check | None:
    equations = [each for each in setting.chains if each.links and each.span.start < setting.place]
    model = next((each for each in equations if _MODEL.fullmatch("=".join(map(key_of, each.sides)))), None)
    definition = next((each for each in equations if key_of(each.sides[0]) == estimator), None)
    if model is None or definition is None:
        return None
    error = key_of(s.unsigned(s.terms(model.sides[1])[1]))
    reader, sources = UsualReader(), [model, definition]
    linear, written, spread = reader.quantity(definition.sides[1]), reader.quantity(formula), None
    if is_variance:
        source, node = _spread(error, setting)
        spread, sources = reader.quantity(node), [*sources, source]
    known = {"X", "I", "beta", *linear.symbols, *(spread.symbols if spread else ())} - {"y"}
    words = setting.words_since(min(each.span.start for each in sources))
    if not reader.is_consistent or not written.symbols <= known or "Z" in linear.symbols or _OTHERWISE.search(words):
        return None
    pairs = [(_moment(linear, spread, trial), Sample(usual_values(trial)).value(written)) for trial in TRIALS]
    if any(np.shape(value) != np.shape(other) for value, other in pairs):
        return None
    uses = tuple(setting.fact(setting.quoted(each.span), each.span.start) for each in sources)
    if all(are_close(*pair, 1e-7) for pair in pairs):
        return Check(formula.span, Rule.MOMENT, Agrees("it agrees with the moment on small data sets"), uses=uses)
    if len(words) > _NEAR or not linear.symbols - {"y", "I"} <= written.symbols:
        return None  # it may be about the case in which a symbol is zero, or the identity
    data = tuple(data_of(known))
    values = tuple(zip(("left side", "right side"), map(shown_whole, pairs[0]), strict=True))
    message = (
        f"on a small data set the {'variance' if is_variance else 'mean'} is {values[0][1]}, and not {values[1][1]}"
    )
    return Check(formula.span, Rule.MOMENT, Differs(message, {Support.CLOSED}), Evidence(data, values), uses=uses)


def _spread(error: str, setting: Setting) -> tuple[Chain, Node]:
    """The latest statement of the errors' variance."""
    moment = re.compile(rf"([vV]ar|V|[cC]ov)\(({error}|[yY])(\|X)?\)|E\({error}{error}\^('|T|top)(\|X)?\)")
    for chain in setting.chains:
        left = key_of(chain.sides[0])
        if chain.links and chain.links[0].relation == "=" and moment.fullmatch(left):
            return chain, chain.sides[-1]
        if chain.links and chain.links[0].relation == "~" and left.removesuffix("|X") == error:
            arguments = s.listed(s.unbracketed(s.factors(chain.sides[1])[-1]))
            if len(arguments) == 2:
                return chain, arguments[1]
    raise Unread


def _moment(linear: LawTerm, spread: LawTerm | None, trial: int) -> Values:
    values = usual_values(trial)
    matrix = np.column_stack([Sample({**values, "y": each[:, None]}).value(linear) for each in np.eye(SIZE)])
    if not are_close(matrix @ values["y"], Sample(values).value(linear)):
        raise UndefinedTerm  # it is not linear
    if spread is None:
        return matrix @ values["X"] @ values["beta"]
    variance = Sample(values).value(spread)
    if np.shape(variance) not in ((), (SIZE, SIZE)):
        raise UndefinedTerm
    return matrix @ (variance if np.ndim(variance) else variance * np.eye(SIZE)) @ matrix.T
