"""Each way to certify a correction accepts the right one, and none of the wrong ones."""

import pytest
from editions import effects

from crosscheck.comparing.jobs import try_erratum
from crosscheck.read import read_text
from crosscheck.settings import Settings

NOTHING_ELSE = "assume nothing else"
# A text with `@` for the part that changes; its wrong form, its right form, and wrong corrections; declarations.
CORRECTIONS = {
    "a definition, against what it stands for": (
        "We write $v = @$ for its variance.",
        ["np^2", "np(1 - p)", "n(1 - p)"],
        [r"assume N \sim Bin(n, p)", "let v = Var(N)"],
    ),
    "a word that is declared": (
        r"Define $$Risk(T) = Var(T) @ (E[T] - c)^2$$",
        ["-", "+", "+ 2"],
        ["let Risk(T) = E[(T - c)^2]", "c is a constant"],
    ),
    "a value": ("Its standard error is $SE = @$.", ["0.4", "2", "4"], ["let SE = s/m", "let s = 10", "let m = 5"]),
    "an exercise": ("**Exercise.** Show that $(a + b)^3 = a^3 + @a^2 b + 3ab^2 + b^3$.", ["5", "3", "2"], []),
    "a declared equation, solved": (r"So $$p = \frac{o}{@}$$", ["1 - o", "1 + o", "2 + o"], ["let o = p/(1 - p)"]),
    "two equations of the text": (
        r"One has $w = z/a$, and the other $$u = \frac{a - z}{@}$$ Since $w + u = 1$, it ends.",
        ["z", "a", "2a"],
        [],
    ),
    "a term that vanishes": (
        "Let $X$ and $Y$ be independent. Then $$Var(X + Y) = Var(X) + Var(Y) @ Cov(X, Y)$$",
        ["2", "+ 2", "- 2", "+ 3"],
        [],
    ),
    "a differential": (r"So $$G(y) = \int h(x, y) k(x) @$$", ["", "dx", "dy", "dh"], []),
    "a lone index": ("With $u_t$ noise, $$y_t - u_t = a + b @$$", ["u_i", "u_t", "u_u", "u_y"], []),
    "two signs in a row": (r"So $$g(y) = h(y) @ \pm 2 k(y)$$", ["+ 1 +", "+ 1", "+ 2"], []),
    "a number outside an interval": ("So\n\n$$\n0 @ [2.5, 3.5]\n$$\n", [r"\in", r"\notin", r"\subset"], []),
}


def tried(text, old, new, declarations):
    before, after = text.replace("@", old), text.replace("@", new)
    return try_erratum(read_text(before), Settings(premises=tuple(declarations)), before, after, None).changes


def is_certified(*arguments):
    return "mends" in [change.effect for change in tried(*arguments)]


@pytest.mark.parametrize("name", CORRECTIONS)
def test_only_the_right_correction_is_certified(name):
    text, (wrong, right, *others), declarations = CORRECTIONS[name]
    assert is_certified(text, wrong, right, declarations)
    for old, new in [(right, wrong), *((old, other) for old in (wrong, right) for other in others)]:
        assert not is_certified(text, old, new, [*declarations, NOTHING_ELSE]), (old, new)


def test_a_row_that_is_blind_to_a_sign_does_not_certify_one():
    text = "Let $u = {}a$. Then\n\n$$u^2 + 1 = 4a^2 + 1$$\n"
    assert effects(text.format("3"), text.format("-2")) == ["undecided"]


def test_a_bracket_that_vanishes_by_a_supposition_is_not_certified():
    text = r"Suppose that $a = b$, and let $T = u/s$. Then $$T = \frac{u - (@)}{s}$$"
    assert not is_certified(text, "a + b", "2a - 2b", [NOTHING_ELSE])


def test_forms_that_differ_only_for_matrices_do_not_mean_the_same():
    text = r"$$\frac{d}{dt} (A + tB)^{-1} = -@$$"
    (change,) = tried(text, "(A+tB)^{-1} B (A+tB)^{-1}", "(A+tB)^{-2} B", ["A is n x n", "B is n x n"])
    assert change.effect != "neutral"


def test_a_supposition_is_not_corrected_into_an_identity():
    text = r"Suppose that $P(A \cap B) = P(A) P(B@)$."
    assert not is_certified(text, "", " | A", [])


def test_a_declaration_of_the_correction_itself_certifies_nothing():
    (change,) = tried("So $$L = a @ b$$", "-", "+", ["let L = a + b", NOTHING_ELSE])
    assert change.effect == "undecided"
    assert "the correction itself" in change.advice


@pytest.mark.parametrize(
    ("text", "old", "new", "advice"),
    [
        ("We write $v = @$.", "np", "np(1 - p)", "`let v = ...`"),
        ("Its variance is $@$.", "np", "np(1 - p)", "`quantity`"),
        ("So $$(u + v)^2 = u^2 @ + v^2$$", "", "+ 2uv", NOTHING_ELSE),
        ("So $$E(XY) = E(X) @ E(Y)$$", "^2", "", "are independent"),
    ],
)
def test_an_undecided_change_says_what_would_settle_it(text, old, new, advice):
    (change,) = tried(text, old, new, [])
    assert advice in change.advice
