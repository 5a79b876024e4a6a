"""What is a formula, and what only looks like one."""

import json

import pytest
from stages import verdicts

from crosscheck.read import read_text

UNCLOSED = "unclosed"


def formulas(text, format):
    document = read_text(text, format=format)
    return [
        UNCLOSED if formula.problem else "".join(token.text for token in document.tokens(formula))
        for formula in document.formulas
    ]


@pytest.mark.parametrize("format", ["markdown", "text", "html"])
@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("It costs $5 and then $10.", []),
        ("From $5-$10, or US$ 3 and R$ 4, or 5$ and 6$.", []),
        ("It costs $5 when $x=1$.", ["x=1"]),
        ("It costs $5, so n = 3 if $x$ is.", ["x"]),
        ("Take data$x, fit(a)$coef and $y$.", ["y"]),
        ("Then d$x_1+d$x_2 is the sum.", []),
        (r"A \$ sign, and $a\$b$.", [r"a\$b"]),
        ("Loose $ x = 1 $ and $2x$, the $i$th, $ 5 $.", ["x=1", "2x", "i", "5"]),
        (r"$a = 1 \text{ if $b$ is so}$", [r"a=1\text{if$b$isso}"]),
        (r"$p = 95% + 1$", [r"p=95\%+1"]),
        ("$$a % a note\n= b$$", ["a=b"]),
        (r"\begin{align*} a \\[2ex] b \end{align*}", [r"\begin{align*}a\\[2ex]b\end{align*}"]),
    ],
)
def test_outside_tex(text, found, format):
    assert formulas(text, format) == found


@pytest.mark.parametrize("format", ["markdown", "text", "html", "latex"])
@pytest.mark.parametrize(
    "broken",
    [
        "Let $a = 1 and so ",
        "Let $a = 1, ",
        "Let $a = 1\n\n",
        r"Let \(a = 1 and ",
        "\\[ a = 1\n\n",
        "$$ a = 1\n\nThen we have ",
        "$$\na = 1\nand from this we see that ",
        "\\begin{align} a = 1\n\n",
    ],
)
def test_an_unclosed_formula_costs_only_itself(broken, format):
    assert formulas(broken + "$b=2$ and\n$$c=3$$ and \\[d=4\\] \\(e\\)", format) == [UNCLOSED, "b=2", "c=3", "d=4", "e"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("```{math}\n:label: one\na=b\n```\n{math}`c` and $`d`$\n\n```math\ne\n```", ["a=b", "c", "d", "e"]),
        ("````{note}\n$a$\n```r\n$b$\n```\n````", ["a"]),
        ("$$\na\n~~~\nb\n~~~ \\to c\n$$\n\n$d$\n\n~~~ r\n$e$\n~~~", [r"a~~~b~~~\toc", "d"]),
        ("```{r}\n$a$\n```{r}\n$b$\n```\n$c$", ["c"]),
        ('```{r, fig.cap="of `lm`"}\n$a$\n```\n$b$\n```{r}\n```', ["b"]),
        ("````\n```{r}\n$a$\n```\n````\n$b$", ["b"]),
        ('??? note "Code"\n    ```python\n    $a$\n    ```\n\n    Here $b$.\n\n$c$', ["b", "c"]),
        ("- ```r\n  $a$\n  ```\n\n> ```\n> $b$\n\n$c$", ["c"]),
        ("<!--\n```\n-->\n$a$", ["a"]),
        ("```{math}\na\n\n\\begin{split}b\n\nc\\end{split}\n```", ["a", r"\begin{split}bc\end{split}"]),
        (":::{math}\n:label: one\na\n:::\n:::{code-cell}\n$b$\n:::", ["a"]),
        ("```{topic} T\n---\nname: $z$\n---\n$a$\n```\n```{mermaid}\n$b$\n```", ["a"]),
        ("It is 95\n% of $a$.\n\n% $b$", ["a"]),
        ("---\njupytext: {}\n---\nIt is\n% $a$", []),
        ("Use <tt>$</tt> on <tt>d</tt>.", []),
        (r"$\require{physics}$ $\abs{a}$", [r"\left|a\right|"]),
        ("> $$\n> a\n> > b\n> $$", ["ab"]),
        ("$^{math}`a`", [UNCLOSED, "a"]),
        ("```math\n{math}`a`\n```", ["{math}`a`"]),
        ("> ```math\n> a\n> ```", ["a"]),
        ("$$\na\n> b\n$$", ["a>b"]),
        ("$$\na\n=\nb\n\n+ c\n$$", ["a=b+c"]),
        ("$$\n% why\na\n$$", ["a"]),
        ("Text\n\n    $$a=b$$\n\nText\n\n    d$x + e$y", ["a=b"]),
        ("1. Item\n\n    ```{r}\n    $a$\n    ```\n    $b$", ["b"]),
        (r"$\mathrm{SS}\_{A}$ and $x^\*$", [r"\mathrm{SS}_{A}", "x^*"]),
        ("| a | b |\n|-|-|\n| $P(a\\|b)$ | $|c|$ |\n\n$\\|v\\|$", ["P(a|b)", "|c|", r"\|v\|"]),
        (r"See \[1\], and \\(a\\) and \\[b=c\\]", ["a", "b=c"]),
        (r"$$a (\#eq:one)$$", [r"a\label{eq:one}"]),
        ("$$\nf\ndx dy dz\n$$ where$x=1$.", ["fdxdydz", "x=1"]),
        (r"\begin{tabular}{l} $a$ \\[2ex] $b$ \end{tabular}", ["a", "b"]),
        ("$R^2 = `r round(s$r, 2)`$", [r"R^2=\inlinecode"]),
        ("<!--\n```math\na\n```\n-->\n<div>\n$b &lt; c$\n</div>", ["b<c"]),
        ("\\newcommand{\\a}{1}\n$\\a$\n$$\\renewcommand{\\a}{2}$$\n$\\a$ `\\def\\a{3}` $\\a$", ["1", "2", "2"]),
    ],
)
def test_markdown(text, found):
    assert formulas(text, "markdown") == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("$a$$b$ $5 $and $c\\ $", ["a", "b", "5", "c\\ "]),
        ("\\[ % $why$\n% more\na \\]", ["a"]),
        ("$a\n% note\n= b$ 5\\% $c$", ["a=b", "c"]),
        (r"\iffalse $a$ \ifx\a\b \fi $b$ \else $c$ \fi", ["c"]),
        ("\\if0\n$a$ \\fi \\iftrue $b$ \\else $c$ \\def\\d{1} \\fi $\\d$", ["b", r"\d"]),
        (r"\newif\ifa \newif\ifb \btrue \ifa $a$ \else $c$ \fi \ifb $b$ \fi", ["c", "b"]),
        (r"\newif\ifa \def\on{\atrue} \afalse \ifa $a$ \else $b$ \fi \ifx\p\q $c$ \fi", ["a", "b", "c"]),
        (r"\iffalse \ifthenelse{x}{$a$}{} $a \iff b$ \fi $c \iffalse + d \fi$", ["c"]),
        (r"\newcommand{\aside}[1]{} \aside{{$a$}} $b \aside{c}$", ["b"]),
        (r"\def\n{1} \begin{frame} \def\n{2} {\def\n{3} $\n$} $\n$ \end{frame} $\n$", ["3", "2", "1"]),
        (r"{\gdef\a{1} \global\def\b{2} \def\c{3}} \ifthenelse{x}{}{\def\d{4}} $\a\b\c\d$", [r"12\c4"]),
        (r"\usepackage{physics} $\qty((a)b)$ $\qty[a]$", [r"\left((a)b\right)", r"\left[a\right]"]),
        (r"\usepackage{physics} $\pdv[2]{f}{x}$", [r"\frac{\partial^{2}f}{\partialx^{2}}"]),
        (r"\usepackage{physics} $\dv{x} f \dd x$", [r"\frac{\mathrm{d}}{\mathrm{d}x}f\mathrm{d}x"]),
        (r"\usepackage{derivative} $\odv*{f}{x}$", [r"\frac{\mathrm{d}f}{\mathrm{d}x}"]),
        (r"$\abs{a} \norm(b)$ \def\abs#1{#1} $\abs{c}$", [r"\left|a\right|\operatorname{norm}(b)", "c"]),
        (r"\def\why#1{\ifodd\n{\marginpar{\small #1}}\fi} $a \why{b}$", ["a"]),
        (r"\def\why#1{#1\footnote{b}} $\why{a}$", [r"a\footnote{b}"]),
        (r"$a = \Sexpr{round(d$x)}$", [r"a=\inlinecode"]),
        (r"\begin{tabular}{>{\begin{math}}c<{\end{math}}} x_i \end{tabular}", ["x_i"]),
        (r"\begin{comment} $a$ \end{comment} \url{a%20b} $c$", ["c"]),
        (r"\def\be{\begin{equation}} \def\ee{\end{equation}} \be a \ee", [r"\begin{equation}a\end{equation}"]),
        (r"\newcommand{\eq}[1]{\begin{align}#1\end{align}} \eq{a}", [r"\begin{align}a\end{align}"]),
        (r"\begin{frame}<2>{$t$} \only<2->{$a$} \end{frame}", ["t", "a"]),
        (r"\begin{tabular}{l>{$}c<{$}} a & b \\ c & x_i^2 \end{tabular}", ["x_i^2"]),
        (r"\newenvironment{m}{\begin{equation}}{\end{equation}} $a$", ["a"]),
        (r"\newenvironment{m}{\[}{\]} \begin{m} a \end{m} $b$", ["a", "b"]),
        (
            r"\newenvironment{m*}[1]{\begin{equation}\begin{split}#1}{\end{split}\end{equation}}\begin{m*}{a}=b\end{m*}",
            [r"\begin{equation}\begin{split}a=b\end{split}\end{equation}"],
        ),
        (
            r"\newenvironment{col}{(\begin{array}{c}}{\end{array})} $x=\begin{col}1\end{col}$",
            [r"x=(\begin{array}{c}1\end{array})"],
        ),
        (r"\newenvironment{m}{\[}{\]} \begin{m} a", [UNCLOSED]),
        (r"\newenvironment{note}{\[x\] \itshape}{\par} \begin{note} So $a$. \end{note}", ["a"]),
        (r"\renewenvironment{align}{\[}{\]} \begin{align}a\end{align}", [r"\begin{align}a\end{align}"]),
    ],
)
def test_latex(text, found):
    assert formulas(text, "latex") == found


@pytest.mark.parametrize(
    "page",
    [
        r"\(a<b\)",
        '<script type="math/tex; mode=display">% <![CDATA[\na<b %]]></script>',
        '<span class="math inline">a&lt;b</span>',
        '<span class="katex"><math><mi>a</mi><annotation encoding="application/x-tex">a&lt;b</annotation></math>'
        '<span class="katex-html"><span>$z$</span></span></span>',
        r"\[a<br/>&#60;b\]",
    ],
)
def test_html(page):
    assert formulas(f"<p>{page} and $c$</p>", "html") == ["a<b", "c"]


def test_no_formula_runs_into_the_next_cell():
    cells = [{"cell_type": "markdown", "source": source} for source in ("$$a=1", "$$b=2$$")]
    assert formulas(json.dumps({"cells": cells}), "notebook") == [UNCLOSED, "b=2"]


def test_a_cell_that_is_typeset_is_text():
    cells = [{"cell_type": "code", "source": source} for source in ("%%latex\n$$a=1$$", "print('$b$')")]
    assert formulas(json.dumps({"cells": cells}), "notebook") == ["a=1"]


def test_two_dollars_are_a_display_in_a_text_that_has_single_ones():
    document = read_text("Take $x$. Its mean is $$m=1$$", format="md")
    assert [formula.display for formula in document.formulas] == [False, True]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_formula_over_two_lines_of_a_grid_table_is_not_read(end):
    rows = ["+--------+--------+", "| $f(    | 1      |", "| x)$    | 2      |", "+--------+--------+"]
    found = read_text(end.join(rows), format="md").formulas
    assert {formula.problem for formula in found} == {"it runs over several lines of a grid table"}


def test_kramdown_writes_inline_formulas_with_two_dollars():
    document = read_text("The mean $$m$$ is\n\n$$m=1$$", format="md")
    assert [formula.display for formula in document.formulas] == [False, True]


def test_macros_that_open_and_close_two_environments_at_once():
    text = r"\newcommand*\ba{\[ \begin{aligned}} \newcommand*\ea{\end{aligned} \]} So \ba a &= b \\ &= c \ea and $d$."
    document = read_text(text, format="latex")
    assert [each.span.of(text) for each in document.formulas] == [r"\ba a &= b \\ &= c \ea", "d"]


def test_backslashes_that_are_doubled_for_markdown_are_read_as_single():
    text = (
        r"Let $A = \\{x > 0\\}$. Then $$\begin{aligned} (a + b)^2 &= (b + a)^2 \\\\ &= a^2 + 2ab + b^2 \end{aligned}$$"
    )
    assert verdicts(text) == ["assumed", "proved", "proved"]
