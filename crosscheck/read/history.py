"""The macros of a document, as they stand at each place in it."""

from __future__ import annotations

from bisect import bisect_right, insort
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from operator import itemgetter

from crosscheck.latex.tokens import Macro


@dataclass
class MacroHistory:
    """Those that are `fixed`, by the user's settings, always win."""

    fixed: Mapping[str, Macro] = field(default_factory=dict)
    definitions: dict[str, list[tuple[int, Macro]]] = field(default_factory=dict)

    def define(self, name: str, macro: Macro, offset: int) -> None:
        insort(self.definitions.setdefault(name, []), (offset, macro), key=itemgetter(0))

    def at(self, offset: int) -> Mapping[str, Macro]:
        return _MacrosAt(self, offset)


@dataclass(frozen=True, eq=False)
class _MacrosAt(Mapping[str, Macro]):
    history: MacroHistory
    offset: int

    def __getitem__(self, name: str) -> Macro:
        if name in self.history.fixed:
            return self.history.fixed[name]
        definitions = self.history.definitions[name]
        if count := bisect_right(definitions, self.offset, key=itemgetter(0)):
            return definitions[count - 1][1]
        raise KeyError(name)

    def __contains__(self, name: object) -> bool:
        return (name in self.history.definitions or name in self.history.fixed) and super().__contains__(name)

    def __iter__(self) -> Iterator[str]:
        return (name for name in {**self.history.definitions, **self.history.fixed} if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
