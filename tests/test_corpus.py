"""The scores on the labelled documents. docs/coverage.md has the figures, and where they fall short of the aims."""

import os
import shlex
import subprocess
import sys

import pytest

SOUND = ["passed_wrong<=0", "false_alarms<=0"]
ALGEBRA = "algebra,calculus,matrix,shape"
STATISTICS = f"{ALGEBRA},moment,distribution,formula"
# A mutant costs a check of its whole document, so the longest documents get fewer here than in the documented runs.
SCORES = [
    ("source", ALGEBRA, 0, "caught>=1 decided>=0.95 proved>=0.85"),
    ("source", STATISTICS, 20, "caught>=1 decided>=0.95 proved>=0.8 noise<=3 survived<=0.05"),
    ("source", "", 0, "caught>=1 decided>=0.95 proved>=0.8 noise<=3"),
    ("traps", STATISTICS, 60, "caught>=0.94 decided>=0.95 proved>=0.8 noise<=3 survived<=0.05"),
    ("traps", "", 0, "caught>=0.94 decided>=0.95 proved>=0.74 noise<=3"),
    ("proofbook", "", 60, "caught>=0.8 decided>=0.85 noise<=6 survived<=0.05"),
    ("wild", "", 60, "caught>=0.7 decided>=0.75 noise<=2 survived<=0.05"),
]


@pytest.mark.parametrize(("folder", "kinds", "mutants", "needs"), SCORES)
def test_the_score(shared, folder, kinds, mutants, needs):
    command = [sys.executable, shared / "tools" / "score", "-v", shared / "corpus" / folder, f"--mutants={mutants}"]
    command += [f"--kinds={kinds}"] * bool(kinds) + [f"--need={need}" for need in (*SOUND, *needs.split())]
    environment = os.environ | {"CROSSCHECK": shlex.join([sys.executable, "-m", "crosscheck"])}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
