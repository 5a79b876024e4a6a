import subprocess
import sys

import pytest
from notes import RIGHT, UNREADABLE, WRONG, run

import crosscheck


def test_a_file_and_its_text_give_the_same_claims_as_the_command(write):
    from_file, from_text = crosscheck.check(write("a.md", WRONG)), crosscheck.check_text(WRONG)
    (claim,) = from_text.refuted
    assert (claim.verdict, claim.place.line, from_text.ok) == (crosscheck.Verdict.REFUTED, 1, False)
    assert [(each.span, each.fix) for each in from_file.claims] == [(claim.span, claim.fix)]
    assert from_file.report("json") == run("check", "a.md", "--format", "json").stdout


def test_settings_can_be_given():
    assert crosscheck.check_text(UNREADABLE).ok
    assert not crosscheck.check_text(UNREADABLE, settings=crosscheck.Settings(strict=True)).ok


def test_a_missing_file_raises_and_a_bad_one_in_a_folder_is_listed(write):
    with pytest.raises(crosscheck.InputError, match="does not exist"):
        crosscheck.check("missing.md")
    write("notes/a.md", RIGHT)
    write("notes/b.ipynb", "{")
    result = crosscheck.check("notes")
    assert (len(result.claims), len(result.errors), result.ok) == (1, 1, False)


def test_a_result_displays():
    result = crosscheck.check_text(WRONG)
    assert repr(result) == "<Result: 1 claim in 1 file: 1 refuted, 0 undecided>"
    assert str(result).startswith("refuted[algebra]")
    assert result._repr_html_().startswith('<div class="crosscheck')
    assert "<math" in result._repr_html_()


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8").stdout


def test_pytest_collects_documents(write):
    write("crosscheck.toml", "exclude = ['draft.md']")
    for name, text in {"right.md": RIGHT, "wrong.tex": WRONG, "draft.md": WRONG}.items():
        write(f"notes/{name}", text)
    shown = run_pytest("--crosscheck", "notes/")
    assert "1 failed, 1 passed" in shown
    assert "--> notes/wrong.tex:1:" in shown


def test_without_its_option_the_plugin_loads_and_collects_nothing(write):
    write("wrong.md", WRONG)
    loaded = "[name for name in sys.modules if name.startswith('crosscheck.')]"
    write("test_it.py", f"import sys\ndef test_it(): assert {loaded} == ['crosscheck.pytest_plugin']")
    assert run_pytest().splitlines()[-1].startswith("1 passed")


def test_settings_from_python_take_a_path_as_a_string_and_refuse_an_unknown_language(write):
    run("check", write("a.md", WRONG), "--baseline", "known.json")
    assert crosscheck.check("a.md", settings=crosscheck.Settings(baseline="known.json")).ok
    with pytest.raises(crosscheck.InputError, match="choose from en, es"):
        crosscheck.Settings(lang="fr")
