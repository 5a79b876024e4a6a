"""What a change does. Each pair is also compared the other way round."""

import pytest
from editions import changes, edition, effects
from notes import OTHER_WRONG, RIGHT, WRONG

from crosscheck import check_text
from crosscheck.comparing.changes import checked_pairs

CORRECTIONS = {
    "a sign": (r"(a + b)^2 = a^2 - 2ab + b^2", r"(a + b)^2 = a^2 + 2ab + b^2"),
    "a coefficient": (r"(a + b)^3 = a^3 + 5a^2 b + 3ab^2 + b^3", r"(a + b)^3 = a^3 + 3a^2 b + 3ab^2 + b^3"),
    "the left side": (r"(a - b)^2 = a^2 + 2ab + b^2", r"(a + b)^2 = a^2 + 2ab + b^2"),
    "arithmetic": (r"12 \cdot 12 = 154", r"12 \cdot 12 = 144"),
    "a bracket": (r"v = g((x + 1)^2", r"v = g((x + 1)^2)"),
    "an index": (r"s = \sum_{i=1}^n w_j", r"s = \sum_{i=1}^n w_i"),
    "a row between two": (r"a(b + c) = ab + c = ca + ba", r"a(b + c) = ab + ac = ca + ba"),
    "a row whose slip the next carries on": (r"a(b + c) = ab + 2ac = a(b + 2c)", r"a(b + c) = ab + ac = a(b + 2c)"),
}
NO_CORRECTIONS = {
    "another wrong value": (r"12 \cdot 12 = 154", r"12 \cdot 12 = 134"),
    "a copy of the other side": (r"(a + b)^2 = a^2 - 2ab + b^2", r"(a + b)^2 = (a + b)^2"),
    "another identity": (r"(a + b)^2 = a^2 - 2ab + b^2", r"u(v + w) = uv + uw"),
    "a weaker relation": (r"12 \cdot 12 = 154", r"12 \cdot 12 \le 154"),
    "something unreadable": (r"(a + b)^2 = a^2 - 2ab + b^2", r"(a + b)^2 = a^2 + \frac{2ab"),
    "a bracket and a power": (r"v = g((x + 1)^2", r"v = g((x + 1)^3)"),
    "a bracket in the wrong place": (r"a(b + c + d = ab + ac + ad", r"a(b + c) + d = ab + ac + ad"),
    "agreeing with the next row alone": (r"g(t) = 5(a + b)c = 3ac + 3bc", r"g(t) = 3(a + b)c = 3ac + 3bc"),
    "an index and a letter": (r"s = \sum_{i=1}^n w_j", r"s = \sum_{i=1}^n z_i"),
    "what was substituted": (r"a(b + c) = ab + m", r"a(b + c) = ab + ac"),
    "a letter for its equal": (r"a(b + c) = ab + ad", r"a(b + c) = ab + ac"),
    "a factor that was one": (r"s(b + c) + d = b + c + d", r"s(b + c) + d = sb + sc + d"),
    "a term that was zero": (r"(u + v)^2 = u^2 + v^2", r"(u + v)^2 = u^2 + 2uv + v^2"),
}


@pytest.mark.parametrize("name", CORRECTIONS)
def test_a_correction_mends(name):
    assert effects(*(f"$${each}$$" for each in CORRECTIONS[name])) == ["mends"]


@pytest.mark.parametrize("name", NO_CORRECTIONS)
def test_what_is_no_correction_is_not_certified(name):
    assert effects(*(f"$${each}$$" for each in NO_CORRECTIONS[name])) in (["undecided"], ["still-wrong"])


def test_a_correction_settles_what_a_check_leaves_open():
    old, new = (f"$${each}$$" for each in CORRECTIONS["a coefficient"])
    assert [claim.verdict for claim in check_text(old).claims] == ["undecided"]
    (change,) = changes(old, new)
    values = dict(change.old.claim.evidence.values)
    assert (change.old.claim.verdict, change.new.claim.verdict) == ("refuted", "proved")
    assert values["left side"] != values["right side"]


def test_a_row_that_only_followed_from_the_slip_does_not_stop_its_correction():
    text = (
        r"Let $X_t = w_t + \theta w_{t-1}$, where $w_t$ is white noise with variance $\sigma^2$. Then $$Var(X_t) = "
        r"Var(w_t + \theta w_{t-1}) = \sigma^2 FACTOR + \theta \sigma^2 - \theta \sigma^2 = \theta^2 \sigma^2$$"
    )
    assert effects(*(text.replace("FACTOR", each) for each in (r"\theta^2", r"(1 + \theta^2)"))) == ["mends"]


def test_a_form_that_is_still_wrong():
    assert effects(r"$$12 \cdot 12 = 154$$", r"$$12 \cdot 12 = 134$$") == ["still-wrong"]


def test_moved_and_reworded_text_is_no_change():
    assert effects(f"First:\n\n{WRONG}\nThen:\n\n{OTHER_WRONG}", f"Note\n\n{OTHER_WRONG}\nand also\n\n{WRONG}") == []


def test_a_formula_is_followed_when_it_is_both_moved_and_mended():
    others = "$$1 + 1 = 2$$\n\nAlso\n\n$$2 + 2 = 4$$\n"
    (change,) = changes(f"{WRONG}\nNow\n\n{others}", f"{others}\nLast\n\n{RIGHT}")
    assert (change.effect, change.old.place.line, change.new.place.line) == ("mends", 1, 9)


@pytest.mark.parametrize("formula", [RIGHT, WRONG])
def test_style_is_neutral(formula):
    assert effects(formula, formula.replace("(x_i", r"\left( x_{i}").replace("})^2", r"} \right)^{2}")) == ["neutral"]


def test_each_row_has_its_own_effect():
    chain = r"$$2(3 + 4) = 6 + {} = 14 = 7 \cdot 2 = 10 + {}$$"
    assert effects(chain.format(9, 4), chain.format(8, 5)) == ["mends", "breaks"]


def test_a_definition_is_judged_by_the_rows_that_use_it():
    text = "Let $u = a {} b$. Then\n\n$$u^2 - 2ab = a^2 + b^2$$\n"
    (change,) = changes(text.format("-"), text.format("+"))
    assert (change.effect, change.old.place.line, change.old.claim.place.line) == ("mends", 1, 3)


def test_a_definition_that_mends_one_row_and_breaks_another_is_undecided():
    text = "Let $u = a {} b$. Then\n\n$$u^2 - 2ab = a^2 + b^2$$\n\nand\n\n$$u^2 + 2ab = a^2 + b^2$$\n"
    assert effects(text.format("-"), text.format("+")) == ["undecided"]


def test_a_definition_that_nothing_uses_is_undecided():
    assert effects("Let $u = a - b$.", "Let $u = a + b$.") == ["undecided"]


def test_an_added_formula():
    (change,) = changes(RIGHT, f"{RIGHT}\nAnd\n\n{OTHER_WRONG}")
    assert (change.effect, change.old) == ("breaks", None)
    assert effects("", RIGHT) == ["neutral"]


def test_silencing_an_alarm_mends_nothing():
    assert effects(WRONG, f"<!-- crosscheck: ignore -->\n{WRONG}") == []


def test_a_changed_macro_changes_its_formulas():
    text = "$\\newcommand{\\cross}{2ab}$\n\n$$(a + b)^2 = a^2 + \\cross + b^2$$\n"
    assert effects(text, text.replace("2ab", "3ab")) == ["breaks"]


def test_only_the_passages_that_a_change_reaches_are_tested():
    text = "# A\n\nLet $u = a {} b$.\n\n# B\n\n$$2 + 2 = 4$$\n\n# C\n\nThen\n\n$$u^2 - 2ab = a^2 + b^2$$\n"
    old, new = (edition(text.format(sign)) for sign in "-+")
    checked_pairs(old, new)
    assert [bool(item.rows[1].judged) for item in new.items] == [True, False, True]


def test_a_definition_from_a_passage_that_is_not_tested_still_counts():
    text = "# A\n\nLet $u = a + b$.\n\n# B\n\nThen\n\n$$u^2 {} 2ab = a^2 + b^2$$\n"
    assert effects(text.format("+"), text.format("-")) == ["mends"]


THEOREM = (
    "**Theorem:** The risk is\n\n$$R(d) = {}$$\n\n**Proof:** We have\n\n$$R(d) = \\int L(d) dP = b(d)^2 + v(d)$$\n"
)
AROUND = "The weights $w$ give the total $t$, and $w > 0$. So\n\n$${}$$\n"
# Each is a text, its wrong form, its right form, and forms that are no correction of either.
IN_A_TEXT = {
    "a theorem against its proof": (THEOREM, "v(d) - b(d)^2", "v(d) + b(d)^2", ["v(d) + b(d)^3"]),
    "a symbol that nothing else has": (AROUND, "w(t + 1) = wt + q", "w(t + 1) = wt + w", ["w(t + 1) = wt + t"]),
    "a value": (
        r"The margin is $m = 2s/\sqrt{{n}}$. The poll has $s = 3$ and $n = 110$. Its margin is $m = {}$.",
        "0.29",
        "0.57",
        ["0.58", "5.7", "1"],
    ),
    "a hat": (
        "So\n\n$${}$$",
        r"\hat{c}(a + b) = \hat{c}a + cb",
        r"\hat{c}(a + b) = \hat{c}a + \hat{c}b",
        [r"\hat{c}(a + b) = \hat{c}a + \bar{c}b"],
    ),
    "a supposition that is meant as an identity": (
        "Suppose that ${}$.",
        "1 - (1 - p)/2 + (1 - p)/2 = p",
        "1 - (1 - p)/2 - (1 - p)/2 = p",
        ["1 + (1 - p)/2 + (1 - p)/2 = p"],
    ),
    "a sign between events": (
        "So\n\n$$P(A {} B) = P(A) + P(B) - P(A \\cap B)$$",
        r"\subseteq",
        r"\cup",
        [r"\setminus"],
    ),
    "the index of a sum": (
        "So\n\n$$s_j = q_j + {}$$",
        r"\sum_{z \ne j} q_k",
        r"\sum_{k \ne j} q_k",
        [r"\sum_{z \ne j} q_j", r"\sum_{i \ne j} q_k"],
    ),
    "an operand from the formula before": (
        "The largest is $\\max x_i$, so $c \\ge \\max {}$.",
        "_i",
        "x_i",
        ["z_i", "2x_i"],
    ),
}


@pytest.mark.parametrize("name", IN_A_TEXT)
def test_the_text_around_a_row_bears_out_one_correction(name):
    text, wrong, right, others = IN_A_TEXT[name]
    assert effects(text.format(wrong), text.format(right)) == ["mends"]
    for other in others:
        assert "mends" not in effects(text.format(wrong), text.format(other))
        assert "mends" not in effects(text.format(right), text.format(other))


def test_a_second_case_is_not_corrected_into_the_first():
    text = "If $g$ rises, then $f(y) = h(y) g'(y)$. If it falls, then $f(y) = {}h(y) g'(y)$."
    assert effects(text.format("-"), text.format("")) == ["undecided"]


def test_a_theorem_and_its_proof_that_change_together_bear_out_nothing():
    old = THEOREM.format("v(d) + b(d)^2")
    assert effects(old, old.replace("+", "-")) == ["undecided", "undecided"]


def test_a_symbol_that_the_text_introduces_may_have_been_substituted():
    text = f"Call the weight $q$ as well. {AROUND}"
    assert effects(text.format("w(t + 1) = wt + q"), text.format("w(t + 1) = wt + w")) == ["undecided"]


def test_a_rewrite_of_a_row_that_cannot_be_tested_is_neutral():
    text = "The loss is $$L = {}$$"
    assert effects(text.format(r"\frac{(y - f(x))^2}{n}"), text.format("(f(x) - y)^2 / n")) == ["neutral"]


@pytest.mark.parametrize("name", NO_CORRECTIONS)
def test_with_no_other_condition_any_change_to_a_row_that_holds_mends_it(name):
    is_true_now = name in (
        "what was substituted",
        "a letter for its equal",
        "a factor that was one",
        "a term that was zero",
    )
    found = effects(*(f"<!-- crosscheck: assume nothing else -->\n$${each}$$" for each in NO_CORRECTIONS[name]))
    assert (found == ["mends"]) is is_true_now
