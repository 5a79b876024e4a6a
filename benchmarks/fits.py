"""`numeric.ols` beside statsmodels: a full fit with inference. Prints a Markdown table.

python benchmarks/fits.py          wall-clock time, for a quiet machine
python benchmarks/fits.py --cpu    CPU time, for a busy one
"""

import sys
import time
import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm

import numeric

# The shape of X, the least speed-up that is aimed for, and the fits in each timing.
CASES = [((30, 2), 3, 300), ((404, 14), 3, 100), ((40_000, 2), 3, 20), ((10**6, 20), 5, 1), ((10_000, 30, 3), 50, 1)]
ROUNDS = 3


def ours(X: Any, y: Any) -> list[Any]:
    fit = numeric.ols(X, y)
    return [fit.coef, fit.se, fit.t, fit.p, fit.sigma, fit.r2, fit.adj_r2, fit.f]


def theirs(X: Any, y: Any) -> list[Any]:
    if X.ndim == 3:
        return list(zip(*map(theirs, X, y), strict=True))
    fit = sm.OLS(y, X).fit()
    return [fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.scale**0.5, fit.rsquared, fit.rsquared_adj, fit.fvalue]


def problem(shape: tuple[int, ...]) -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    X = random.normal(10, 3, shape)
    X[..., 0] = 1
    return X, X @ random.normal(size=shape[-1]) + random.normal(size=shape[:-1])


def peak_memory(fit: Callable[[Any, Any], Any], X: Any, y: Any) -> float:
    """As a multiple of the data, the data included."""
    tracemalloc.start()
    fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return float(1 + peak / (X.nbytes + y.nbytes))


def main() -> None:
    clock = time.process_time if "--cpu" in sys.argv else time.perf_counter
    print("| (n, p) | numeric | statsmodels | speed-up | aim | peak memory ÷ data |\n|---|--:|--:|--:|--:|--:|")
    for shape, aim, number in CASES:
        X, y = problem(shape)
        for found, expected in zip(ours(X, y), theirs(X, y), strict=True):
            np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-300)
        timers = [timeit.Timer(partial(fit, X, y), timer=clock) for fit in (ours, theirs)]
        fast, slow = np.min([[timer.timeit(number) / number for timer in timers] for _ in range(ROUNDS)], axis=0)
        label = f"{shape[0]:,} fits of {shape[1:]}" if len(shape) == 3 else str(shape)
        memory = f"{peak_memory(ours, X, y):.1f}" if X.size > 10**6 else ""
        print(f"| {label} | {fast * 1e3:,.3f} ms | {slow * 1e3:,.3f} ms | {slow / fast:.1f}× | {aim}× | {memory} |")


if __name__ == "__main__":
    main()
