"""The named quantities of formulas.toml."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from crosscheck.latex.chains import read_chains
from crosscheck.latex.syntax import Node, spelling
from crosscheck.read import read_text
from derivations.memo import entity

_WORDS = frozenset({"RSS", "TSS"})


@entity
class StandardQuantity:
    name: str
    head: str
    formulas: Sequence[str]
    named: str = ""
    unless: str = "(?!)"
    needs: str = ""  # a symbol without which a formula is of another kind, as an AIC in terms of the RSS is
    loosely: Sequence[str] = ()
    either: bool = False

    def is_meant(self, words: str) -> bool:
        return all(
            (re.search(rf"(?<!\w)(?:{pattern})", words, re.IGNORECASE) is not None) == is_wanted
            for pattern, is_wanted in ((self.named, True), (self.unless, False))
            if pattern
        )


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("formulas.toml").read_text(encoding="utf-8"))


@cache
def _quantities() -> list[StandardQuantity]:
    return [StandardQuantity(**each) for each in _table()["quantity"]]


@cache
def _any_head() -> re.Pattern[str]:
    return re.compile("|".join(each.head for each in _quantities()))


def quantities_with(head: Node) -> list[StandardQuantity]:
    key = key_of(head)
    return [each for each in _quantities() if re.fullmatch(each.head, key)] if _any_head().fullmatch(key) else []


def meanings_of(key: str) -> list[str]:
    return next((each for pattern, each in _table()["symbols"].items() if re.fullmatch(pattern, key)), [])


def key_of(node: Node) -> str:
    """`\\bar{R}^{2}` is "barR^2"."""
    return re.sub(r"\\math(?:rm|bb|cal)|[\\{} ]", "", spelling(node))


@cache
def parsed(formula: str) -> Node:
    return read_chains(read_text(f"${formula}$", format="markdown"), _WORDS)[0].sides[0]
