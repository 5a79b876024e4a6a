"""Short documents as lecturers write them, one to a line of true.txt and wrong.txt, where ¶ ends a paragraph."""

import json
from pathlib import Path

import pytest

from crosscheck import check_text


def statements(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("# ")]


def verdicts(statement):
    return [claim.verdict for claim in check_text(statement.replace(" ¶ ", "\n\n"), "markdown").claims]


@pytest.mark.parametrize("statement", statements("true.txt"))
def test_a_true_statement_raises_no_alarm(statement):
    assert not {"refuted", "suspect"} & set(verdicts(statement))


@pytest.mark.parametrize("statement", statements("wrong.txt"))
def test_a_wrong_conclusion_does_not_hold(statement):
    assert not verdicts(statement)[-1].holds


def test_inputs_that_other_tools_get_wrong(shared):
    for case in json.loads((shared / "corpus" / "small.json").read_text(encoding="utf-8")):
        last = verdicts(case["text"])[-1]
        assert {"holds": last.holds, "not holds": not last.holds, "refuted": last == "refuted"}[case["expect"]], case
