"""Checks generated derivations, as many true as wrong, and prints the counts. Exits 1 if a verdict is wrong."""

import argparse
import os
from collections import Counter
from functools import partial
from multiprocessing import Pool

from soundness.families import FAMILIES
from soundness.trial import trial

OUTCOMES = ("refuted", "held", "undecided")


def print_counts(title, trials):
    print(f"\n{title:<16}", *(f"{outcome:>10}" for outcome in OUTCOMES))
    for family in (*FAMILIES, "all"):
        counts = Counter(each.outcome for each in trials if family in (each.family, "all"))
        print(f"{family:<16}", *(f"{counts[outcome]:>10,}" for outcome in OUTCOMES))


def main():
    parser = argparse.ArgumentParser(prog="python -m soundness", description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    with Pool(options.jobs) as pool:
        true, wrong = (pool.map(partial(trial, wrong=wrong), seeds, chunksize=50) for wrong in (False, True))
    faults = [each.fault for each in true + wrong if each.fault]
    print(*faults, sep="\n\n")
    print_counts("true", true)
    print_counts("one wrong step", wrong)
    print(f"\n{len(faults):,} derivations got a wrong verdict")
    return bool(faults)


if __name__ == "__main__":
    raise SystemExit(main())
