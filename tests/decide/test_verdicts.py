"""What is said of short texts: the verdicts in order, and the text that its fix gives."""

import pytest
from stages import LINE, MATRIX, chain, claims, verdicts

from crosscheck.core.edits import edited

SXX = r"\sum_{i=1}^n (x_i - \bar{x})^2"
RSS = r"\sum_{i=1}^n (y_i - \hat{y}_i)^2"


@pytest.mark.parametrize(
    ("scene", "formula", "slip", "right"),
    [
        ("", SXX + r" = \sum_{i=1}^n x_i^2 @ n\bar{x}^2", "+", "-"),
        ("", SXX + r" = \sum_{i=1}^n x_i^2 - n\bar{x}@", "", "^2"),
        (LINE, r"\frac{" + RSS + r"}{\sigma^2} \sim \chi^2_{n-@}", "1", "2"),
        (LINE, r"\hat\beta_0 = \bar{y} @ \hat\beta_1 \bar{x}", "+", "-"),
        (LINE, r"E(" + RSS + r") = (n-@)\sigma^2", "1", "2"),
        (MATRIX, r"\hat\beta = (X^T X)^{-1} X@ y", "", "^T"),
        (MATRIX, r"\operatorname{Var}(\hat\beta) = \sigma^2 (X^T X)@", "", "^{-1}"),
    ],
)
def test_a_slip_is_refuted_and_its_fix_is_the_true_formula(scene, formula, slip, right):
    wrong, true = (f"{scene} Then $${formula.replace('@', each)}$$" for each in (slip, right))
    assert verdicts(true)[-1] == "proved"
    claim = claims(wrong)[-1]
    assert claim.verdict == "refuted"
    assert true in [edited(wrong, fix.edits) for fix in claim.fixes]


def test_a_row_that_carries_an_error_on_is_not_blamed_again():
    text = chain(SXX, r"\sum_{i=1}^n x_i^2 + 2n\bar{x}^2 + n\bar{x}^2", r"\sum_{i=1}^n x_i^2 + 3n\bar{x}^2")
    fault, heir = claims(text)
    assert (fault.verdict, heir.verdict, heir.rule) == ("refuted", "undecided", "inherited-error")
    assert fault.inherited_by == (heir.span,)


def test_a_row_that_returns_to_the_sound_value_holds():
    text = chain(SXX, r"\sum_{i=1}^n x_i^2 + 2n\bar{x}^2 + n\bar{x}^2", r"\sum_{i=1}^n x_i^2 - n\bar{x}^2")
    assert verdicts(text) == ["refuted", "proved"]


def test_a_sign_that_centring_hides_is_suspect():
    expanded = r"\sum_{i=1}^n (x_i y_i - x_i \bar{y} - \bar{x} y_i + \bar{x} \bar{y})"
    assert verdicts(f"$${expanded}" + r" = \sum_{i=1}^n (x_i - \bar{x})(y_i + \bar{y})$$") == ["suspect"]
    assert verdicts(f"$${expanded}" + r" = \sum_{i=1}^n (x_i - \bar{x}) y_i$$") == ["proved"]


def test_an_unreadable_row_costs_only_itself():
    assert verdicts(chain(SXX, r"\sum_{i=1}^n \frac{x_i}", r"\sum_{i=1}^n x_i^2 - n\bar{x}^2")) == [
        "undecided",
        "proved",
    ]


@pytest.mark.parametrize("meaning", [RSS, r"\sum_{i=1}^n (\hat{y}_i - \bar{y})^2"])
def test_an_abbreviation_may_have_either_usual_meaning(meaning):
    assert verdicts(f"{LINE} Then $$SSR = {meaning}$$")[-1] == "proved"


@pytest.mark.parametrize(
    ("comment", "formula"),
    [
        (r"let c = \bar{x}", r"\sum_{i=1}^n (x_i - c)^2 = \sum_{i=1}^n x_i^2 - n c^2"),
        (r"assume \sum_{i=1}^n w_i = 1", r"\sum_{i=1}^n w_i (x_i + c) = \sum_{i=1}^n w_i x_i + c"),
        ("A is symmetric", r"(B A)^T = A B^T"),
        ("Q is the residual sum of squares", f"Q + Q = 2 {RSS}"),
    ],
)
def test_a_comment_settles_what_the_text_leaves_open(comment, formula):
    assert verdicts(f"{LINE} Then $${formula}$$")[-1] in ("undecided", "assumed")
    assert verdicts(f"{LINE} ¶ <!-- crosscheck: {comment} -->\n\nThen $${formula}$$")[-1] == "proved"


def test_a_declared_shape_is_held_against_a_product():
    text = "<!-- crosscheck: A is n x p -->\n\n$$B = A A$$"
    assert [(claim.verdict, claim.rule) for claim in claims(text)] == [("refuted", "shape")]


def test_a_prime_on_a_declared_vector_is_its_transpose():
    text = r"Let $D$ be an $n \times p$ matrix, $u$ an $n \times 1$ vector, and $g$ a $p \times 1$ vector."
    assert verdicts(text + "$$(D g)' u = g' D' u$$") == ["proved"]


def test_of_a_list_of_exercises_only_the_one_that_is_worked_out_is_asserted():
    worked = chain(SXX, r"\sum_{i=1}^n x_i^2 - 2n\bar{x}^2 + n\bar{x}^2", r"\sum_{i=1}^n x_i^2 + n\bar{x}^2")
    text = f"## Exercises\n\n1. Discuss $(a + b)^2 = a^2 - 2ab + b^2$.\n\n2. Expand the square.\n\n{worked}\n"
    assert verdicts(text) == ["assumed", "proved", "refuted"]


@pytest.mark.parametrize(
    ("words", "verdict"),
    [("Expand the square, which is easy.", "refuted"), ("Which step is wrong?", "assumed")],
)
def test_only_the_exercise_that_asks_for_a_mistake_may_have_one(words, verdict):
    worked = chain("(a + b)^2", "(a + b)(a + b)", "a^2 - 2ab + b^2")
    text = f"## Exercises\n\n### First\n\nFind the mistake in your notes.\n\n### Second\n\n{words}\n\n{worked}\n"
    assert verdicts(text)[-1] == verdict


@pytest.mark.parametrize(
    "formula",
    [
        r"\prod_{i=1}^n a y_i e^{-b y_i} = a^n \prod_{i=1}^n y_i \exp(-b \sum_{i=1}^n y_i)",
        r"\int_0^1 x^2 \quad dx = \frac{1}{3}",
        r"Ln(a^2 b) = 2 Ln(a) + Ln(b)",
    ],
)
def test_loose_notation_is_read_as_it_is_meant(formula):
    assert verdicts(f"Then $${formula}$$")[-1].holds


@pytest.mark.parametrize(
    "text",
    [
        r"The fourth moment is $\Phi^{(4)}(0) = \frac{13}{80}$.",
        r"The Jacobian is $$J = \begin{vmatrix} 0 & 1 \\ \frac{1}{v} & \frac{-u}{v^2} \end{vmatrix} = \frac{1}{v}$$",
        r"So $$\binom{1}{0} x^0 y^{1 - 0} + \binom{1}{1} x^1 y^{1 - 1} "
        r"= \frac{1!}{0! 1!} y^1 + \frac{1!}{1! 0!} x^1 = y + x$$",
        r"For any integer $k$, $$\int_k^{k+1} (\frac{1}{2} - \{u\}) du = 0$$",
        r"If $A$ is symmetric, $$\frac{\partial \sum_i \sum_j x_i A_{ij} x_j}{\partial A_{ij}} "
        r"= (2 - \delta_{ij}) x_i x_j$$",
        r"So $V_n = \sigma^2 \mu^{n-1} + \mu^2 V_{n-1}$ and $V_1 = \sigma^2$. If $\mu = 1$, $V_n = n\sigma^2$. "
        r"If $\mu \neq 1$, $$\frac{V_n}{\mu^{2n}} = \frac{V_{n-1}}{\mu^{2n-2}} + \frac{\sigma^2}{\mu^{n+1}} "
        r"= \sum_{i=1}^n \frac{\sigma^2}{\mu^{i+1}}$$",
        r"With $b_{12}$ and $b_{21}$ known, $b_{.5} = b_{12}$.",
    ],
)
def test_notation_with_another_meaning_raises_no_alarm(text):
    assert not any(verdict in ("refuted", "suspect") for verdict in verdicts(text))


def test_a_row_that_repeats_the_slip_of_an_undecided_row_is_not_blamed_for_it():
    rows = ("D (a^2 (b - 1))", "2a (b - 1) + a^2 D (b - 1)", "2a (b + 1) + a^2 D (b)", "2a (b + 1) + 0")
    text = "By the product rule, $$" + " = ".join(rows).replace("D", r"\frac{\partial}{\partial a}") + "$$"
    assert verdicts(text) == ["proved", "suspect", "undecided"]


@pytest.mark.xfail(reason="only a wrong sign is looked for in a term that vanishes", strict=True)
def test_a_lost_hat_that_the_normal_equations_hide_is_suspect():
    squares = r"(y - X\hat\beta)^T (y - X\hat\beta)"
    assert verdicts(rf"{MATRIX} Then $$2 {squares} = {squares} + (y - X\beta)^T (y - X\hat\beta)$$")[-1] == "suspect"


def test_a_letter_that_is_an_array_elsewhere_is_a_number_where_only_that_makes_sense():
    earlier = r"# One ¶ Let $\mathbf{x}$ be a vector, with $\mathbf{x}^T \mathbf{x} = 1$. ¶ # Two ¶ Then "
    assert verdicts(earlier + r"$$E[\mathbf{x} (\mathbf{x}^3 + 1)] = E[\mathbf{x}^4] + E[\mathbf{x}]$$")[-1].holds
    assert not verdicts(earlier + r"$$\mathbf{A} \mathbf{x} + 1 = 1 + \mathbf{x} \mathbf{A}$$")[-1].holds


def test_the_letter_that_sums_run_to_may_be_called_the_sample_size():
    text = r"The sample size is $n$. Then $$\sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2 - n \bar{x}^2$$"
    assert verdicts(text)[-1] == "proved"
