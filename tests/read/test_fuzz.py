import fuzz
import pytest


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_no_input_crashes(target):
    fuzz.run(target, examples=60)
