"""Slips that show whatever the symbols mean, and steps that only look like them."""

import re

import pytest

from crosscheck import check_text

EDIT = re.compile("⟦(.*?)→(.*?)⟧")


def rows(*sides):
    return "It follows that $$\\begin{aligned} Q &= " + " \\\\ &= ".join(sides) + "\\end{aligned}$$"


def alarms(text):
    return [claim for claim in check_text(text).claims if claim.verdict in ("refuted", "suspect")]


SLIPS = [
    rows(r"\frac{(m - r) u - r (1 - u)}{u (1 - u)}", r"\frac{⟦→u ⟧m - r}{u (1 - u)}"),
    rows(r"b^a (1/c)^a g(y) e^{-b y / c}", r"(b/⟦a→c⟧)^a g(y) e^{-b y / c}"),
    rows(r"\tau^2 + \rho^2 \frac{\tau^2}{1 - \rho^2} + h(t)", r"h(t) + \frac{\tau^2}{1 - \rho^⟦4→2⟧}"),
    rows(r"\sum_{x \in A} f(x) (w_0 - v)^2", r"\sum_{x \in A} f(x) (w_0^2 - 2 w_0 v + v^2) + w_1 - ⟦w_0→w_1⟧"),
    rows(r"\int (3 u - 1)^2 g(u) \, du", r"\int (9 u^2 - ⟦3→6⟧ u + 1) g(u) \, du"),
    rows(
        r"\sum_{i=1}^n (y_i - \hat\mu)",
        r"\sum_{i=1}^n y_i - \sum_{i=1}^n ⟦\mu→\hat\mu⟧",
        r"\sum_{i=1}^n y_i - n \hat\mu",
    ),
    rows(r"g(u) + (a - b) v", r"g(u) ⟦- a v +→+ a v -⟧ b v"),
    rows(r"\frac{u + v}{1 + s}", r"\frac{u}{1 + s}⟦→ + ⟧\frac{v}{1 + s}"),
]


@pytest.mark.parametrize("text", SLIPS)
def test_the_slip_is_refuted_and_its_correction_is_quiet(text):
    (alarm,) = alarms(EDIT.sub(r"\1", text))
    assert alarm.verdict == "refuted"
    assert alarm.fixes
    assert not alarms(EDIT.sub(r"\2", text))


@pytest.mark.parametrize(
    "text",
    [
        rows(r"s^2 (c_0^2 + c_1^2) + h(t)", r"s^2 + s^2 c_1^2 + h(t)"),  # c_0 may be 1
        rows(r"F_X(v) F_Y(v) (1 - v)", r"F_X(v)^2 - v F_X(v)^2"),  # the laws may be the same
        rows(r"a \gamma(h - 1) + b (1 + a)", r"a \gamma(1 - h) + b + a b"),  # the function may be even
        rows(r"\lim_{n \to \infty} \frac{n - 1}{n} g(s) + u", r"u + g(s)"),
        rows(r"c \frac{d}{dx}(x^2) (1 + x^3) g(u)", r"2 c x (1 + x^3) g(u)"),  # the derivative may end at its bracket
        rows(r"S (S y + e) + g(x)", r"S y + S e + g(x)"),  # S may be a projection
        rows(r"(z_{1 - a} - z_b)^2 s", r"(z_a + z_b)^2 s"),
        r"So $$\begin{aligned} E[X] &= 0 \cdot 1/2 + 1/2 \\ E[X^2] &= 0^2 \cdot 1/2 + 1^2 \cdot 1/2 \end{aligned}$$",
        r"One model is $$\gamma(h) = c_0 + c (1 - e^{-h/a})$$ $$\gamma(h) = c_0 + c (1 - e^{-(h/a)^2})$$",
    ],
)
def test_what_a_missed_fact_could_explain_is_left_alone(text):
    assert not alarms(text)


def test_an_equation_that_nearly_follows_from_the_one_before_is_only_suspect():
    (alarm,) = alarms(r"So $$\begin{aligned} q &= \frac{e^{u}}{1 + e^{u}} \\ q &= \frac{1}{1 + e^{u}} \end{aligned}$$")
    assert alarm.verdict == "suspect"


def test_a_term_that_crosses_an_event_with_its_sign_is_suspect_unless_symmetry_is_said():
    wrong = rows(r"P(U + V \le z)", r"P(U \le z + V)")
    assert [alarm.verdict for alarm in alarms(wrong)] == ["suspect"]
    assert not alarms(wrong.replace("z + V", "z - V"))
    assert not alarms(wrong.replace("It follows that", "By symmetry,"))


def test_a_wrong_sign_on_a_term_that_another_section_makes_zero_is_only_suspect():
    before = "# One\n\nAssume $\\sum_{i=1}^n u_i = 0$.\n\n# Two\n\n"
    wrong = rows(r"\sum_{i=1}^n (a + u_i)^2", r"n a^2 - 2 a \sum_{i=1}^n u_i + \sum_{i=1}^n u_i^2")
    assert [alarm.verdict for alarm in alarms(before + wrong)] == ["suspect"]


GENERAL = (
    r"Let $U$ and $W$ be random variables{}, and let $c$ be a constant. Then $$E(c U + W)^2 = E(c U)^2 + E(W).$$ {}"
)


def test_what_is_said_of_any_symbols_is_refuted_with_no_near_miss():
    (alarm,) = alarms(GENERAL.format("", ""))
    assert "the text says that its symbols may be anything" in alarm.evidence.grounds


@pytest.mark.parametrize(
    "words", [(" from separate experiments", ""), ("", "This needs them to be independent."), (", $U = W$", "")]
)
def test_any_other_word_about_the_symbols_may_be_a_condition(words):
    assert not alarms(GENERAL.format(*words))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("(a - b)^2 + E[(S - c)^2]", "(a - b)^2 + c (1 - c) / n"),
        (r"\sum_{x \in A} g(x) P(X = x)", r"\sum_{x \in A} g(x) q(x)"),
        (r"2 \log (u + K(x, y))", r"2 \log (u + \langle x, y \rangle)"),
    ],
)
def test_the_comment_that_is_offered_settles_the_step(before, after):
    text = rows(before, after)
    step = check_text(text).claims[-1]
    assert (step.verdict, "it needs" in step.message) == ("undecided", True)
    assert check_text(f"<!-- crosscheck: {step.settle} -->\n\n{text}", "markdown").claims[-1].verdict.holds


def test_a_command_that_only_ends_rows_prints_nothing():
    text = r"$$\begin{aligned} Q &= (a + b)^2 \nn \\ &= a^2 + 2ab + b^2 \nn \\ &= a (a + 2b) + b^2 \end{aligned}$$"
    assert [claim.verdict for claim in check_text(text).claims][1:] == ["proved", "proved"]


@pytest.mark.parametrize(
    "text",
    [
        rows(
            r"\sum_{x \in A} w(x) \log \frac{u(x)}{w(x)}",
            r"\sum_{x \in A} w(x) \log u(x) ⟦+→-⟧ \sum_{x \in A} w(x) \log w(x)",
            "0",
        ),
        rows(r"E[(U - m)^2 c \, g(V)]", r"c \, E[(U^2 ⟦+→-⟧ 2 m U + m^2) g(V)]"),
    ],
)
def test_a_sign_that_the_chain_has_otherwise_raises_one_alarm_in_its_own_row(text):
    wrong = EDIT.sub(r"\1", text)
    (alarm,) = alarms(wrong)
    assert [edit.span.start for edit in alarm.fixes[0].edits] == [text.index("⟦")]
    assert not alarms(EDIT.sub(r"\2", text))


@pytest.mark.parametrize(
    "text",
    [
        rows(r"\frac{g(u) (1 - r^2)}{(1 - r)^2}", r"\frac{k (1 + r)}{1 - r}"),
        rows(
            r"\delta_1 - \delta_2",
            r"x^T S (m_1 - m_2) - (m_1 + m_2)^T S (m_1 - m_2) / 2",
            r"(m_1 - m_2)^T w (m_1 - m_2)",
        ),
        rows(r"\|u - v\|_H + g(u + v)", r"\|v - u\|_G + h(u)"),
        rows(r"\int_0^\infty x f(m - x) \, dx", r"c \int_0^\infty x f(m + x) \, dx"),
    ],
)
def test_a_sum_that_has_a_reason_to_differ_in_sign_is_left_alone(text):
    assert not alarms(text)
