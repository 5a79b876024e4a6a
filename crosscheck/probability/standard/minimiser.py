"""A closed form for the coefficients that minimise a quadratic objective."""

from __future__ import annotations

import numpy as np

from crosscheck.core.claims import Evidence, Rule
from crosscheck.core.outcomes import Agrees, Check, Differs, Support
from crosscheck.latex.syntax import Node
from crosscheck.probability.setting import Setting
from crosscheck.probability.space import Values, are_close
from crosscheck.probability.standard.conventions import data_of, shown_whole
from crosscheck.probability.standard.reading import UsualReader
from crosscheck.probability.standard.sample import TRIALS, Sample, usual_values
from crosscheck.probability.terms import LawTerm, UndefinedTerm

_FITS = ({"X", "y", "unknown"}, {"x_0", "y_0", "unknown"})  # in matrices, or with one coefficient in sums


def minimiser_check(objective: Node, unknown: str, formula: Node, setting: Setting) -> Check | None:
    reader = UsualReader(unknown=unknown)
    cost, answer = reader.quantity(objective), reader.quantity(formula)
    is_closed = answer.symbols - {"I", "n"} == cost.symbols - {"I", "n", "unknown"}
    if not reader.is_consistent or not is_closed or not any(each <= cost.symbols for each in _FITS):
        return None
    pairs = [(_minimum(cost, trial), Sample(usual_values(trial)).value(answer)) for trial in TRIALS]
    if any(np.shape(best) != np.shape(written) for best, written in pairs):
        return None
    uses = (setting.fact(f"the objective is {setting.quoted(objective.span)}", objective.span.start),)
    if all(are_close(*pair, 1e-6) for pair in pairs):
        return Check(formula.span, Rule.DERIVATIVE, Agrees("the gradient of the objective is zero there"), uses=uses)
    data = tuple(data_of(cost.symbols - {"unknown"}))
    values = tuple(zip(("the minimiser", "this formula"), map(shown_whole, pairs[0]), strict=True))
    message = f"on a small data set the objective is least at {values[0][1]}, and this gives {values[1][1]}"
    return Check(formula.span, Rule.DERIVATIVE, Differs(message, {Support.CLOSED}), Evidence(data, values), uses=uses)


def _minimum(cost: LawTerm, trial: int) -> Values:
    """Differences give the gradient and Hessian of a quadratic exactly. One more point shows that it is one."""
    values = usual_values(trial)

    def at(point: Values) -> float:
        found = Sample({**values, "unknown": point[:, None] if point[1:].size else point[0]}).value(cost)
        if np.ndim(found):
            raise UndefinedTerm
        return float(found)

    axes = np.eye(values["X"].shape[1] if "X" in cost.symbols else 1)
    base = at(0 * axes[0])
    gradient = np.array([(at(each) - at(-each)) / 2 for each in axes])
    hessian = np.array([[at(a + b) - at(a) - at(b) + base for b in axes] for a in axes])
    far = np.linspace(-2, 3, len(axes))
    if (
        not are_close(at(far), base + gradient @ far + far @ hessian @ far / 2)
        or np.linalg.eigvalsh(hessian)[0] <= 1e-9
    ):
        raise UndefinedTerm
    best = np.linalg.solve(hessian, -gradient)
    return best[:, None] if best[1:].size else best[0]
