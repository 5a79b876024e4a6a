"""What a failure is worth when a formula that we could not follow stands between it and the facts that it uses."""

from stages import verdicts

DEFINED = r"Let $u = a + b$ and $v = a - b$. "
UNFOLLOWED = r"We know that $\Xi(u) = \Upsilon(v) + \Xi(a)$. "
ONE_FACT = r"Then $$u^2 - b^2 = a^2 - 2ab$$"
TWO_FACTS = r"Then $$u^2 - v^2 + ab = -4ab + ba$$"


def test_with_nothing_between_it_is_refuted():
    assert verdicts(DEFINED + ONE_FACT)[-1] == verdicts(DEFINED + TWO_FACTS)[-1] == "refuted"


def test_a_near_miss_on_one_fact_is_only_suspect():
    assert verdicts(DEFINED + UNFOLLOWED + ONE_FACT)[-2:] == ["undecided", "suspect"]


def test_on_several_facts_it_is_undecided():
    assert verdicts(DEFINED + UNFOLLOWED + TWO_FACTS)[-1] == "undecided"


def test_a_claim_that_holds_by_the_same_facts_bears_them_out():
    assert verdicts(DEFINED + r"So $u v = a^2 - b^2$. " + UNFOLLOWED + TWO_FACTS)[-1] == "refuted"


def test_in_a_text_that_is_mostly_not_followed_only_a_displayed_near_miss_is_refuted():
    text, step = (
        6 * UNFOLLOWED.replace("We know that", "We have $p = q$ and"),
        r"Q = (a + b)^2 - c = a^2 - 2ab + b^2 - c",
    )
    assert verdicts(f"Then ${step}$.")[-1] == verdicts(f"{text} Then $${step}$$")[-1] == "refuted"
    assert verdicts(f"{text} Then ${step}$.")[-1] == "suspect"


def test_a_definition_that_several_rows_fail_by_may_be_the_slip():
    text = r"Let $p = \frac{1}{1 + e^{-a + bx}}$. Then $$o = \frac{p}{1 - p} = e^{a + bx}$$ "
    assert verdicts(text)[-1] == "refuted"
    assert verdicts(text + r"And $$l = \ln \frac{p}{1 - p} = a + bx$$").count("suspect") == 2
