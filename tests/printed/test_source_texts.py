"""The printed output of two real texts."""

import json
import re

import pytest
from printed.support import claims_of


def source(shared, name):
    return (shared / "corpus/source" / name).read_text(encoding="utf-8")


def excerpt(text, first, last):
    return "\n".join(text.split("\n")[first - 1 : last]) + "\n"


@pytest.mark.parametrize(("name", "first", "last"), [("regresion-simple.txt", 136, 218), ("regresion.txt", 484, 528)])
def test_changing_any_leading_digit_is_refuted_at_that_number(shared, name, first, last):
    text = excerpt(source(shared, name), first, last)
    lines = [line for line in re.finditer(r"(?m)^##.*", text) if "1Q" not in line[0]]
    numbers = [
        line.start() + n.start(1) for line in lines for n in re.finditer(r"(?<=[ -])[0.]*([1-9])[-\d.e]*", line[0])
    ]
    assert len(numbers) > 20
    for at in numbers:
        wrong = text[:at] + str(int(text[at]) % 9 + 1) + text[at + 1 :]
        refuted = [claim.span for claim in claims_of(wrong, "text.txt") if claim.verdict == "refuted"]
        assert [span.start <= at < span.end for span in refuted] == [True], text[at - 30 : at + 10]


def test_the_boston_fits_are_confirmed_from_their_rows(shared, tmp_path):
    header, *rows = (shared / "numeric/boston.csv").read_text().splitlines()
    train = json.loads((shared / "numeric/splits.json").read_text())["boston_train"]["rows"]
    parts = {"train": train, "test": sorted(set(range(1, len(rows) + 1)) - set(train))}
    for name, part in parts.items():
        (tmp_path / f"{name}.csv").write_text("\n".join([header, *(rows[k - 1] for k in part)]))
    text = excerpt(source(shared, "regresion.txt"), 567, 843)
    claims = claims_of(text, "text.txt", data={name: tmp_path / f"{name}.csv" for name in parts})
    assert len(claims) > 280
    assert all(claim.verdict == "confirmed" and "the data" in claim.message for claim in claims)
    assert "4.8235100" in [claim.span.of(text) for claim in claims]
