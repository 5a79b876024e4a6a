"""A step is as good as the parts that it changes."""

from stages import chain, claims

REST = r"\operatorname{KL}(p \| q) + \sup_{u} h(u, \cdot) + "


def last(before, after, words=""):
    return claims(words + chain("Q", before, after))[-1]


def test_a_part_is_worked_out_whatever_the_rest_means():
    before = REST + r"\int_0^\infty x^2 e^{-x} dx"
    assert last(before, REST + "2").verdict == "confirmed"
    assert not last(before, REST + "3").verdict.holds


def test_each_part_must_hold():
    before = r"F\left(\sum_{k=0}^\infty 2^{-k}, \int_0^1 2x \, dx\right)"
    assert last(before, r"F\left(1 + 1, 3 - 2\right)").verdict.holds
    assert not last(before, r"F\left(1 + 1, 3 - 1\right)").verdict.holds


def test_what_the_text_says_of_a_letter_is_not_said_of_a_bound_variable():
    assert not last(r"\int g(2 x) \, dx", r"\int g(2 a + 2) \, dx", "Let $x = a + 1$. ").verdict.holds


def test_a_definition_that_cannot_be_followed_is_named_as_the_reason():
    claim = claims(r"Let $A = \{x : x > 0\} \cup B$. Then $$Q = \frac{d}{dx} A x = 2c$$")[-1]
    assert "the definition of A is not followed" in claim.message


def test_a_step_may_use_the_definition_that_follows_it():
    step = r"$$Q = \sum_{k \in K} g(k) u = \sum_{k \in K} h(k) u,$$"
    assert claims(step + " where $h(k) = g(k)$.")[1].verdict.holds
    assert not claims(step)[1].verdict.holds
