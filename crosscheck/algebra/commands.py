"""What a command whose definition is not at hand may be, by the way that the document uses it."""

from __future__ import annotations

import re
from dataclasses import replace

from crosscheck.bind.environment import Environment
from crosscheck.latex.syntax import (
    Name,
    Node,
    Opaque,
    Scripted,
    nodes,
    spelling,
    swapped,
)

UNDEFINED = "?"  # the font of the name that stands for such a command
_ENDS_TERM = re.compile(r"(_\w|_\{\w+\})?\s*([-+=),$]|(\\[a-z]+\s*)?\\\\|\\right\b|\^\s*\{?\s*(T|\\top|-1))")
_MOST_USES = 200


class UndefinedCommands:
    def __init__(self, env: Environment) -> None:
        self.text = env.document.text
        self._uses: dict[str, list[int]] = {}

    def resolved(self, side: Node, *, has_matrices: bool) -> Node:
        """The side with a name for each command that is a symbol."""
        swaps: dict[Node, Node] = {}
        for node in nodes(side):
            if isinstance(node, Opaque) and not node.known and (name := self._name(node, has_matrices)):
                swaps[node] = name
            elif isinstance(node, Scripted) and node.lower and isinstance(node.base, Opaque) and not node.base.known:
                name = self._name(node.base, has_matrices)
                swaps |= {node: replace(name, span=node.span, sub=node.script)} if name and not name.sub else {}
        return swapped(side, swaps) if swaps else side

    def _name(self, node: Opaque, has_matrices: bool) -> Name | None:
        """One that somewhere has nothing after it to act on is no operator. One around a letter is a typeface."""
        if len(node.arguments) == 1 and isinstance(letter := node.arguments[0], Name):
            return replace(letter, span=node.span, font=UNDEFINED + node.command, bold=has_matrices, upright=False)
        if len(node.arguments) == 1 and spelling(node.arguments[0]) == "1":
            return Name(node.span, "1", bold=has_matrices, font=UNDEFINED + node.command)
        is_symbol = not node.arguments and any(_ENDS_TERM.match(self.text, end) for end in self._ends(node.command))
        if is_symbol and node.command[1:].isalpha():
            return Name(node.span, node.command, bold=has_matrices, font=UNDEFINED)
        return None

    def _ends(self, command: str) -> list[int]:
        if command not in self._uses:
            found = re.finditer(re.escape(command) + "(?![A-Za-z])", self.text)
            self._uses[command] = [each.end() for each, _ in zip(found, range(_MOST_USES), strict=False)]
        return self._uses[command]
