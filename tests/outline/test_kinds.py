"""The kind of a statement, from its sentence alone."""

import pytest
from stages import environment

from crosscheck.outline import Kind

FORMULA = "a + b = c d"


def statement(sentence):
    env, chains = environment(sentence.replace("@", FORMULA))
    [chain] = (each for each in chains if FORMULA in each.span.of(env.document.text))
    return env.outline.statement(chain)


SENTENCES = {
    Kind.STATES: [
        "$$@$$",
        "The total is $$@$$",
        "Suppose that $a > 0$. The total is $$@$$",
        "If $a > 0$, $@$.",
        "When $a > 1$ the mean is finite, and $@$.",
        "Suppose that the rate is 0.5. The total is $@$.",
        "The false positive rate is $@$.",
        "For a randomly chosen pair with means $m$ and $n$, $@$.",
        "It is no mistake to round. The total is $$@$$",
    ],
    Kind.DEFINES: ["Let $@$.", "We define $$@$$", "This is small, where $@$.", "Sea $@$.", "Soit $@$.", "Sei $@$."],
    Kind.ASSUMES: [
        "Suppose that $@$.",
        "If $@$, then $a > 0$.",
        "If $a > 0$ and $@$, then $b > 0$.",
        "Minimise the loss subject to $$@$$",
        "So it is small for any $@$.",
        "Under $@$ the loss is small.",
        "Supongamos que $@$.",
        r"$$@ \Rightarrow a = c d - b$$",
    ],
    Kind.ASSERTS: [
        "Therefore $$@$$",
        "If $a > 0$, then $@$.",
        "Suppose that $a > 0$, and hence $@$.",
        "Let $a$ be small, so that we obtain $$@$$",
        "Por lo tanto $$@$$",
        "By the chain rule, $$@$$",
        r"Let $$a = c d - b \Rightarrow @$$",
    ],
    Kind.SOLVES: ["Setting the derivative to zero, $$@$$", "We solve $@$.", "The first-order condition is $$@$$"],
    Kind.ASKS: ["Is it true that $@$?", "Does $@$ hold here?", "## Exercises ¶ 1. Show that $@$."],
    Kind.DENIES: ["It is not true that $@$.", "It is tempting to write $$@$$", "The claim $@$ is false."],
}


@pytest.mark.parametrize(("kind", "sentence"), [(kind, each) for kind in Kind for each in SENTENCES[kind]])
def test_a_sentence_has_its_kind(kind, sentence):
    assert statement(sentence).kind is kind


@pytest.mark.parametrize(
    ("sentence", "is_unread"),
    [
        ("If the design is large, then $@$.", True),
        ("Then $@$ when the groups are alike.", True),
        ("In a balanced design, $@$.", True),
        ("If $a = 0$, then $@$.", False),
        ("If the design is large, we stop. Then $@$.", False),
    ],
)
def test_a_condition_in_words_is_known_to_be_unread(sentence, is_unread):
    assert statement(sentence).has_unread_condition == is_unread


def test_a_statement_has_the_words_of_its_own_sentence():
    found = statement("One ends here. So, e.g. for small values, $@$ holds. Another begins.")
    assert (found.before, found.after) == ("So, e.g. for small values,", "holds.")
