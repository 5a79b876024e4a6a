"""Expressions to and from SymPy. Nothing that checks a document imports this package."""

from derivations.symbolic.export import to_sympy
from derivations.symbolic.translator import SympyTranslator, UnsupportedError, from_sympy

__all__ = ["SympyTranslator", "UnsupportedError", "from_sympy", "to_sympy"]
