"""Steps that hold whatever their symbols mean, and the wrong forms of each."""

from pathlib import Path

import pytest

from crosscheck import check_text
from crosscheck.core.claims import Verdict

LINES = [line.split(" ;; ") for line in Path(__file__).with_name("steps.txt").read_text().splitlines()[1:]]


def last_claim(step, before=""):
    left, right = step.split(" = ")
    return check_text(
        f"{before}\n\nWe have\n$$\\begin{{aligned}} Q &= {left} \\\\ &= {right} \\end{{aligned}}$$"
    ).claims[-1]


def wrong_forms():
    for step, *edits in LINES:
        left, right = step.split(" = ")
        for old, new in (edit.split(" => ") for edit in edits):
            assert old in right
            yield f"{left} = {right.replace(old, new, 1)}"


@pytest.mark.parametrize("step", [line[0] for line in LINES])
def test_a_true_step_holds(step):
    assert last_claim(step).verdict.holds


@pytest.mark.parametrize("step", list(wrong_forms()))
def test_a_wrong_step_does_not_hold(step):
    assert last_claim(step).verdict in (Verdict.REFUTED, Verdict.SUSPECT, Verdict.UNDECIDED)


@pytest.mark.parametrize(
    ("cases", "left", "right", "wrong"),
    [
        (
            r"x/2 & 0 < x < 2 \\ 0 & \text{otherwise}",
            r"\int_{-\infty}^\infty x f(x) dx",
            r"\int_0^2 \frac{x^2}{2} dx",
            r"\int_0^\infty \frac{x^2}{2} dx",
        ),
        (
            r"c e^{-cx} & x \ge 0 \\ 0 & x < 0",
            r"\int_{-\infty}^a f(y) dy",
            r"\int_0^a c e^{-cy} dy",
            r"\int_1^a c e^{-cy} dy",
        ),
        (
            r"x/2 & x \in [0, 2] \\ 0 & \text{else}",
            r"\int_1^\infty f(x) dx",
            r"\int_1^2 \frac{x}{2} dx",
            r"\int_0^2 \frac{x}{2} dx",
        ),
    ],
)
def test_an_integral_runs_over_the_support_of_a_function_given_by_cases(cases, left, right, wrong):
    given = rf"Let $f(x) = \begin{{cases}} {cases} \end{{cases}}$."
    assert last_claim(f"{left} = {right}", given).verdict.holds
    assert not last_claim(f"{left} = {wrong}", given).verdict.holds


def test_a_limit_outside_the_support_is_not_kept():
    given = r"Let $f(x) = \begin{cases} x/2 & 0 < x < 2 \\ 0 & \text{otherwise} \end{cases}$."
    assert not last_claim(r"\int_0^3 f(x) dx = \int_0^3 \frac{x}{2} dx", given).verdict.holds


@pytest.mark.parametrize("step", [r"P(Z \le a - b) = F_Z(a + b)", r"\Phi(a) - \Phi(-a) = 2\Phi(a) + 1"])
def test_a_sign_that_shows_only_by_convention_is_suspect(step):
    assert last_claim(step).verdict is Verdict.SUSPECT
