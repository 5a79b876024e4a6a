"""What opens a scope, and where it ends. Each list of scopes goes from the marked place outwards."""

import pytest
from stages import environment, marked


def scopes(text, format="markdown"):
    outline = environment(text, format)[0].outline
    *inner, root = (scope.kind.name.lower() for scope in outline.scope_at(marked(text)).outwards())
    assert root == "document"
    return " ".join(inner)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Some ‸words.", ""),
        ("# One ¶ ## Two ¶ ‸Words.", "section section"),
        ("# One ¶ ## Two ¶ # Three ¶ ‸Words.", "section"),
        ("## Example 2 ¶ ‸Words.", "example"),
        ("## Example 2 ¶ ### Data ¶ ‸Words.", "section example"),
        ("## Example 2 ¶ Words. ¶ ## Theory ¶ ‸Words.", "section"),
    ],
)
def test_a_heading_opens_a_scope_until_the_next_of_its_level(text, expected):
    assert scopes(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Example 2.1 (Coins).** Words. ¶ ‸More.", "example"),
        ("**Ejemplo.** ‸Palabras.", "example"),
        ("For example: ‸words.", ""),
        ("**Example.** Words. ¶ **Remark.** ‸More.", ""),
        ("**Example.** Words. ¶ # Theory ¶ ‸More.", "section"),
        ("**Lemma 3.** Words. ¶ *Proof.* ‸More.", "proof theorem"),
        ("**Exercise 1.** Words. ¶ **Solution.** ‸More.", "proof exercise"),
        ("Proof: Words. ¶ Case 1: Words. ¶ Case 2: ‸More.", "case proof"),
        (r"$$x \sim N(0, 1) \Rightarrow ‸2x \sim N(0, 4)$$", "sentence"),
        (r"$$x \sim N(0, 1) \Rightarrow 2x \sim N(0, 4)$$ ¶ ‸More.", ""),
    ],
)
def test_a_label_opens_a_scope_until_the_next_label_or_heading(text, expected):
    assert scopes(text) == expected


@pytest.mark.parametrize(
    ("text", "format", "expected"),
    [
        (r"\begin{example} ‸Words. \end{example}", "latex", "example"),
        (r"\begin{example} Words. \end{example} ‸More.", "latex", ""),
        (r"\section{One} \begin{exercise} ‸Words. \end{exercise}", "latex", "exercise section"),
        (r"\begin{lemma} Words. \end{lemma} \begin{proof} ‸More. \end{proof}", "latex", "proof theorem"),
        (r"\begin{lemma} Words. \end{lemma} \begin{proof} More. \end{proof} ‸After.", "latex", ""),
        (r"\newenvironment{key}{\color{red}\textbf{Solution.}}{} \begin{key} ‸Words. \end{key}", "latex", "solution"),
        (r"\begin{center} ‸Words. \end{center}", "latex", ""),
        ("::: {.example}\n‸Words.\n:::\n", "markdown", "example"),
        ("::: {#thm-mean}\n‸Words.\n:::\n", "markdown", "theorem"),
        ("::: {.example}\nWords.\n::: ¶ ‸More.", "markdown", ""),
    ],
)
def test_an_environment_opens_a_scope_until_its_end(text, format, expected):
    assert scopes(text, format) == expected


def test_a_passage_runs_from_one_heading_to_the_next_of_any_level():
    text = "# One ¶ First. ¶ ## Two ¶ **Example.** ‸Second. ¶ ### Three ¶ Third."
    env, _ = environment(text)
    passage = env.outline.passage(marked(text)).of(env.document.text)
    assert [word in passage for word in ("First", "Two", "Second", "Three")] == [False, True, True, False]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("If $w = 1$, then $‸a = b$; if $w = 0$, then $a = c$. So $a = d$.", "case"),
        ("If $w = 1$, then $a = b$. When $w = 0$, $‸a = c$. So $a = d$.", "case"),
        ("If $w = 1$, then $a = b$; if $w = 0$, then $a = c$. So $‸a = d$.", ""),
        ("If $w = 1$, then $a = b$; if $v = 0$, then $‸a = c$.", ""),
        ("If $w = 1$, then $a = b$. Hence $a = e$. If $w = 0$, then $a = c$. Hence $‸a = d$.", ""),
    ],
)
def test_alternatives_that_take_a_sentence_each_end_with_it(text, expected):
    assert scopes(text) == expected


def test_each_question_of_an_exam_has_a_scope_of_its_own():
    text = "\\begin{questions}\n\\question One.\n\\question ‸Two.\n\\end{questions}"
    scope = environment(text, "latex")[0].outline.scope_at(marked(text))
    assert scope.kind.is_private
    assert not scope.holds(text.index("One"))
