"""Every example in the manual runs, in a scratch folder that holds a copy of examples/."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from notes import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def parsed(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page, kind):
    return [child for token in parsed(page) for child in token.children or () if child.type == kind]


def examples(page):
    return [token for token in parsed(page) if token.type == "fence" and token.info in ("python", "console")]


def output_of(command):
    program, *arguments = shlex.split(command)
    assert program == "crosscheck"
    done = run(*arguments)
    assert done.exit_code in ((0, 1) if arguments[0] == "check" else (0,)), f"{command}\n{done.output}"
    return done.output


def missing_line(shown, output):
    """The first line shown that the output lacks, after those before it. `...` stands for any text."""
    lines = (line.rstrip() for line in output.splitlines())
    for wanted in shown.splitlines():
        pattern = ".*".join(map(re.escape, wanted.rstrip().split("...")))
        if wanted.strip(". ") and not any(re.fullmatch(pattern, line) for line in lines):
            return wanted
    return None


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page):
    namespace = {"__name__": "__main__"}
    for block in examples(page):
        if block.info == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), namespace)
            continue
        for session in re.split(r"(?m)^\$ ", block.content)[1:]:
            command, _, shown = session.partition("\n")
            output = output_of(command)
            assert missing_line(shown, output) is None, f"{command}\n{output}"


def test_the_commands_in_the_table_of_the_readme_run():
    commands = [code.content for code in inline(PAGES[0], "code_inline") if code.content.startswith("crosscheck ")]
    assert commands
    for command in commands:
        output_of(command)


def test_a_line_that_is_changed_or_out_of_order_is_missed():
    assert missing_line("a\n...\nc ...", "a\nb\nc d") is None
    assert missing_line("a\nc", "a\nb\nc d") == "c"
    assert missing_line("b\na", "a\nb") == "a"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for link in inline(page, "link_open") + inline(page, "image"):
        name, _, anchor = (link.attrGet("href") or link.attrGet("src")).partition("#")
        if "://" in name:
            continue
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
