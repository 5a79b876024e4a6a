"""A seeded slice of `python -m soundness`."""

import pytest

from soundness.families import FAMILIES
from soundness.trial import trial

PER_FAMILY = 18


@pytest.mark.parametrize("wrong", [False, True], ids=["true", "wrong"])
@pytest.mark.parametrize("family", FAMILIES)
def test_no_true_step_is_refuted_and_no_wrong_step_holds(family, wrong):
    first = list(FAMILIES).index(family)
    trials = [trial(first + k * len(FAMILIES), wrong) for k in range(PER_FAMILY)]
    assert not "\n\n".join(each.fault for each in trials if each.fault)
    assert ("refuted" if wrong else "held") in {each.outcome for each in trials}
