"""Proofs for all values and all sizes. A failure to prove says nothing of the truth of a claim."""

from derivations.prove.prover import Proof, Prover

__all__ = ["Proof", "Prover"]
