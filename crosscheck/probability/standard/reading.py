"""The reader of `crosscheck.probability`, for formulas in the usual symbols for data, sums of squares and matrices."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from crosscheck.latex import syntax as s
from crosscheck.latex.syntax import Node, spelling
from crosscheck.probability.reading import Reader
from crosscheck.probability.standard.table import key_of, meanings_of, parsed
from crosscheck.probability.terms import LawOp, LawTerm, Unread, make, symbol

SIZE = 5
TRANSPOSE, NORM = "transpose", "norm"
_TRANSPOSES = ("T", "t", "'", "\\top", "\\intercal", "\\mathsf{T}")
_COLUMNS = {
    "[xX]": "x",
    "[yY]": "y",
    "hat[yY]": "fitted",
    "e|hat(e|u|epsilon|varepsilon)": "residual",
    "[oO]": "observed",
    "E": "expected",
    "[pP]": "p",
    "[qQ]": "q",
}
_WHOLES = {
    "[nN]": "n",
    "[pkdKM]": "parameters",
    "(hat)?L(_max)?": "L",
    "(hat)?(ell|l)(_max)?": "ell",
    "[yY]": "y",
    "I(_[pnkdDKM])?": "I",
    "Omega|Sigma|V": "Omega",
    "lambda|alpha": "lambda",
    "sigma": "sigma",
    "beta": "beta",
    "[XZW]": "",
}


class UsualReader(Reader):
    """`choice` picks among the meanings of a symbol that has several. `unknown` is the variable of an objective."""

    def __init__(self, choice: int = 0, unknown: str = "") -> None:
        super().__init__()
        self.choice, self.unknown = choice, unknown
        self.spellings: dict[str, set[str]] = {}  # of each symbol
        self._depth = 0  # in the meanings of symbols

    def _symbol(self, name: str, written: str) -> LawTerm:
        if not self._depth:
            self.spellings.setdefault(name, set()).add(written)
        return symbol(name)

    def _quantity(self, node: Node) -> LawTerm:
        match node:
            case s.Name(base="R", sub=s.Name(base="i" | "j" | "k")):
                return self._quantity(replace(node, sub=None))
            case s.Name(sub=s.Name(base=index)) if index in self.indices:
                return self._entry(replace(node, sub=None), index)
            case s.Name() if node.base not in ("log", "ln", "exp"):
                return self._named(key_of(node))
            case s.Scripted(base=base, script=script, lower=False) if spelling(script) in _TRANSPOSES:
                return make(LawOp.CALL, self.quantity(base), name=TRANSPOSE)
            case s.Scripted(base=s.Group(bracket="\\|") as norm, script=s.Number(text="2"), lower=True):
                return self.quantity(norm)
            case s.Group(body=body, bracket="\\|"):
                return make(LawOp.CALL, self.quantity(body), name=NORM)
        return super()._quantity(node)

    def _entry(self, column: s.Name, index: str) -> LawTerm:
        name = next((name for pattern, name in _COLUMNS.items() if re.fullmatch(pattern, key_of(column))), None)
        if name is None or column.bold:
            raise Unread
        return self._symbol(f"{name}_{self.indices[index]}", key_of(column))

    def _named(self, key: str) -> LawTerm:
        if key == self.unknown:
            return symbol("unknown")
        if meanings := meanings_of(key):
            outer, self.indices, self._depth = self.indices, {}, self._depth + 1
            found = self.quantity(parsed(meanings[self.choice % len(meanings)]))
            self.indices, self._depth = outer, self._depth - 1
            return found.rewritten(lambda each: None if each.args else replace(each, span=None))
        name = next((name or key for pattern, name in _WHOLES.items() if re.fullmatch(pattern, key)), None)
        if name is None:
            raise Unread
        return self._symbol(name, "I" if name == "I" else key)

    def _factor(self, items: Sequence[Node], joints: Sequence[str], k: int) -> tuple[LawTerm, int]:
        head, after = items[k], items[k + 1] if items[k + 1 :] else None
        if isinstance(head, s.Name) and head.base in ("log", "ln") and after and not head.sub:
            argument, end = self._factor(items, joints, k + 1)
            return make(LawOp.CALL, argument, name="log"), end
        if isinstance(head, s.Name) and isinstance(after, s.Group) and not isinstance(after.body, s.Terms):
            if spelling(after.body) in self.indices:
                return self._entry(head, spelling(after.body)), k + 2
            if head.base in ("L", "l", "\\ell") and "hat" in spelling(after):
                return self.quantity(head), k + 2
            if meanings_of(key_of(head)) and len(head.base) > 1 and isinstance(after.body, s.Name):
                return self.quantity(head), k + 2  # `SSE(p)` is that of the model with p terms
        if isinstance(head, s.BigOperator):
            return super()._factor(items, joints, k)
        return self.quantity(head), k + 1

    def _run(self, node: s.BigOperator | s.Binder) -> Iterator[int]:
        """Over all the data, however its limits are written."""
        lower = node.lower.items[0] if isinstance(node.lower, s.Related) else node.lower
        is_whole = (
            not isinstance(node.lower, s.Related) or node.lower.joints == ("∈",) or spelling(node.lower.items[1]) == "1"
        )
        if (
            node.kind != "\\sum"
            or not is_whole
            or self.indices
            or not all(isinstance(each, s.Name | None) for each in (lower, node.upper))
        ):
            raise Unread
        if node.upper:
            self._symbol("n", key_of(node.upper))
        index = spelling(lower) or "i"
        for self.indices[index] in range(SIZE):
            yield self.indices[index]
        self.indices = {}

    @property
    def is_consistent(self) -> bool:
        """Whether no two letters have been taken for one symbol, as `n` and `N` or `p` and `k` would be."""
        return all(len(each) == 1 for each in self.spellings.values())
