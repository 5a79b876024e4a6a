"""The derivation of the minimiser of any quadratic objective. It proposes steps; the prover decides on them."""

from derivations.minimize.quadratic import NotQuadraticError
from derivations.minimize.steps import minimize

__all__ = ["NotQuadraticError", "minimize"]
