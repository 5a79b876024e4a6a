"""The refuting half of the judge: values of expressions on small exact instances."""

from derivations.evaluate.data import Cell
from derivations.evaluate.display import show_value
from derivations.evaluate.errors import Undefined, Unevaluable
from derivations.evaluate.facts import is_random
from derivations.evaluate.instance import Instance
from derivations.evaluate.sampler import SampledComparison, Sampler, Status, holds
from derivations.evaluate.shrink import Counterexample, counterexample

__all__ = [
    "Cell",
    "Counterexample",
    "Instance",
    "SampledComparison",
    "Sampler",
    "Status",
    "Undefined",
    "Unevaluable",
    "counterexample",
    "holds",
    "is_random",
    "show_value",
]
