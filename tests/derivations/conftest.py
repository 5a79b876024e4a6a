import subprocess

import pytest
from click.testing import CliRunner

from crosscheck.cli import main


@pytest.fixture
def run():
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def compile_latex(pdflatex, tmp_path):
    """Compile a document, and give its log."""

    def compile_(text):
        (tmp_path / "page.tex").write_text(text, encoding="utf-8")
        command = [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "page.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
        return done.stdout

    return compile_
