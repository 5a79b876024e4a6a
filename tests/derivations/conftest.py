import notes
import pytest
from compiling import compile_latex

__all__ = ["compile_latex"]


@pytest.fixture
def run():
    return notes.run
