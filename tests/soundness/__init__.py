"""Derivations whose truth is known without the checker: `cd tests && python -m soundness` checks thousands of them."""
