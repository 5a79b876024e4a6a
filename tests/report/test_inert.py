"""A document's text, and its name, stay text in every report."""

import re
from html.parser import HTMLParser

import pytest
from handmade import checked, claim_at, report
from markdown_it import MarkdownIt

from crosscheck.core.claims import Evidence, Verdict
from crosscheck.findings.results import FailedFile
from crosscheck.report.formats import FORMATS
from crosscheck.report.skipped import SkippedFile, SkipReason

ACTIVE = [
    r"\text{<script>alert(1)</script>}",
    "<img src=x onerror=alert(1)>",
    r"\href{javascript:alert(1)}{x} [a](javascript:alert(1))",
    r"\input{planted} \include{planted} \write18{touch ran} \csname input\endcsname{planted}",
    r"^^5cinput{planted} \text{^^5cinput{planted} \input{planted}}",
    r"\begin{input}{planted}\end{input} \end{document}",
    "\x1b[2J\x1b]0;title\x07 \u202egnp \x9b1m",
    "x\n::set-output name=a::b ##[error]c %0A::add-mask::d\n",
    "::error::at the start of a line",
    "`` ` <b>bold</b> `",
]


def hostile(words):
    """The words in a formula, in its fix, in a heading, in prose, in the file's name, and in what the judge says."""
    text = f"# {words}\n\n$$Q = {words} + Z$$\n\nProse {words} END"
    evidence = Evidence(((words, words),), ((words, words),), (words,), (words,))
    claims = [
        claim_at(text, "Z", words, message=f"{words} and `{words}`", evidence=evidence, settle=words),
        claim_at(text, f"Prose {words} END", words),
        claim_at(text, "Q", verdict=Verdict.UNDECIDED, message=words, settle=words),
    ]
    return checked(text, *claims, name=f"{words}.md"), FailedFile(words, words)


FILES = [file for words in ACTIVE for file in hostile(words)]


def tags(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.extend([tag, *(name for name, _ in attributes)])
    parser.feed(html)
    return set(found)


@pytest.mark.parametrize("format", FORMATS)
def test_no_control_character_gets_through(format):
    assert not re.findall("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", report(format, *FILES, verbose=True))


def test_html_gains_no_element():
    page = report("html", *FILES, skipped=tuple(SkippedFile(words, SkipReason.PDF) for words in ACTIVE))
    assert not tags(page) & {"script", "img", "src", "onerror"}
    assert all(re.fullmatch(r"#[a-z]+(-\d+)?", target) for target in re.findall(r'<a [^>]*href="([^"]*)"', page))
    assert "<b>bold" not in page


def test_markdown_gains_no_element():
    rendered = MarkdownIt().render(report("markdown", *FILES))
    assert tags(rendered) <= {"h1", "h2", "h3", "p", "strong", "em", "pre", "code"}


def test_github_gains_no_command():
    annotations = [line for file in FILES for line in report("github", file).splitlines()[:-1]]
    assert len(annotations) == 3 * len(ACTIVE)
    assert all(line.startswith("::error file=") and line.count("::") == 2 for line in annotations)
    assert "##[" not in "".join(annotations)
    past_the_limit = report("github", *FILES, *FILES).partition("\n::notice ")[2].partition("\n")[2]
    assert past_the_limit.count("\n") > len(annotations)
    assert not re.findall(r"(?m)^\s*::|##\[", past_the_limit)


def test_text_in_a_workflow_log_gains_no_command():
    shown = report("text", *FILES, verbose=True)
    assert not re.findall(r"(?m)^\s*::|##\[", shown)


def test_latex_reads_no_file(compile_latex, tmp_path):
    (tmp_path / "planted.tex").write_text(r"\typeout{WAS READ}")
    sheet = report("latex", *FILES)
    assert not re.findall(r"\\(?:input|include|write|csname|href)\b|\^\^", sheet)
    assert sheet.count(r"\end{document}") == 1
    assert "WAS READ" not in compile_latex(sheet)
