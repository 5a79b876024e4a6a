"""The prover never proves what the evaluator refutes."""

from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from trees import any_trees, edited, slips, valid_rewrites
from true_claims import CLAIMS, LAWS

from derivations.evaluate import Sampler, Status
from derivations.laws import check_law
from derivations.prove import Prover
from derivations.tree import ZERO


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


def assert_sound(*claims):
    prover, sampler = Prover(), Sampler()
    for claim in claims:
        if prover.prove(*claim):
            assert sampler.compare(*claim).status is not Status.DIFFER


@seeded(200)
@given(any_trees(), st.data())
def test_on_random_trees_and_their_rewrites(tree, data):
    same = data.draw(edited(tree, valid_rewrites))
    near = [data.draw(edited(same, slips)) for _ in range(3)]
    assert_sound(*((tree, "=", other) for other in (same, *near)), *((tree, sign, ZERO) for sign in ("=", ">=", ">")))


@seeded(100)
@given(st.sampled_from(list(CLAIMS)), st.data())
def test_on_true_claims_with_one_slip(name, data):
    left, relation, right = CLAIMS[name]
    assert_sound((data.draw(edited(left, slips)), relation, right), (left, relation, data.draw(edited(right, slips))))


@seeded(50)
@given(st.sampled_from(list(LAWS)), st.data())
def test_on_true_laws_with_one_slip(name, data):
    statistic, law = LAWS[name]
    wrong_law = replace(law, parameters=(*law.parameters[:-1], data.draw(edited(law.parameters[-1], slips))))
    prover = Prover()
    for claim in ((data.draw(edited(statistic, slips)), law), (statistic, wrong_law)):
        if prover.prove_law(*claim):
            assert check_law(Sampler(), *claim).status is not Status.DIFFER
