"""The derivation of the minimiser of any quadratic objective. It proposes steps; the prover decides on them."""

from derivations.minimize.steps import NotQuadraticError, minimize

__all__ = ["NotQuadraticError", "minimize"]
