"""The fixture that the tests of reports and of derivations share."""

import subprocess

import pytest


@pytest.fixture
def compile_latex(pdflatex, tmp_path):
    """Gives the log of a document that compiles."""

    def run(source):
        (tmp_path / "sheet.tex").write_text(source, encoding="utf-8")
        command = [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "sheet.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=120)
        assert done.returncode == 0, done.stdout[-1500:]
        return done.stdout

    return run
