"""The documents in folders."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from crosscheck.read.formats import format_of_name

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_GENERATED_FOLDERS = ("node_modules", "__pycache__", "site-packages", "renv", "_book", "_build", "_site", "_freeze")
_KNITTED = (".rmd", ".qmd", ".rnw")
# For the suffix of a file that may be rendered, the suffixes that its source may have.
_SOURCES = {
    ".html": (*_KNITTED, ".ipynb", ".md", ".tex"),
    ".tex": (*_KNITTED, ".ipynb"),
    ".md": (*_KNITTED, ".ipynb"),
    ".ipynb": (".qmd",),
}


def find_documents(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    """Each folder's documents in a fixed order, and any other path as it was given, each once."""
    found: dict[str, str] = {}
    for given in map(os.fspath, paths):
        for path in _walk(given, _inherited_rules(Path(given))) if os.path.isdir(given) else [given]:
            found.setdefault(os.path.realpath(path), path)
    return list(found.values())


def _walk(top: str, inherited: list[tuple[Path, GitIgnoreSpec]]) -> Iterator[str]:
    rules = {top: inherited}
    for folder, folders, files in os.walk(top):
        place = Path(folder).resolve()
        here = rules.pop(folder) + _rules(place)
        folders[:] = sorted(
            name for name in folders if _is_written(place / name) and not _ignored(place, f"{name}/", here)
        )
        rules |= {os.path.join(folder, name): here for name in folders}
        kept = sorted(name for name in files if _is_document(place / name) and not _ignored(place, name, here))
        lowered = {name.lower() for name in kept}
        yield from (os.path.join(folder, name) for name in kept if not _is_rendered(name.lower(), lowered))


def _is_written(folder: Path) -> bool:
    generated = folder.name in _GENERATED_FOLDERS or os.path.exists(folder / "pyvenv.cfg")
    return not (folder.name.startswith(".") or generated)


def _is_document(path: Path) -> bool:
    """A link is left out: it may lead out of the folder, and what it leads to inside is found anyway."""
    return (
        not path.name.startswith(".")
        and bool(format_of_name(path.name))
        and os.path.isfile(path)
        and not path.is_symlink()
    )


def _is_rendered(name: str, siblings: set[str]) -> bool:
    stem, suffix = os.path.splitext(name)
    stem = stem.removesuffix(".nb").removesuffix(".knit")
    return any(stem + source in siblings for source in _SOURCES.get(suffix, ()))


def _inherited_rules(folder: Path) -> list[tuple[Path, GitIgnoreSpec]]:
    """Those of the folders above, up to the repository's root. A folder that they ignore was asked for by name."""
    folder = folder.resolve()
    root = next((above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), folder)
    rules = [rule for above in reversed(folder.parents) if above.is_relative_to(root) for rule in _rules(above)]
    return [] if _ignored(folder.parent, f"{folder.name}/", rules) else rules


def _rules(folder: Path) -> list[tuple[Path, GitIgnoreSpec]]:
    path = folder / ".gitignore"
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return []
    from pathspec import GitIgnoreSpec

    patterns = []
    for line in path.read_text("utf-8-sig", "replace").splitlines():
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except ValueError:  # Git skips a malformed pattern too
            continue
    return [(folder, GitIgnoreSpec(patterns))]


def _ignored(folder: Path, name: str, rules: Sequence[tuple[Path, GitIgnoreSpec]]) -> bool:
    """The nearest .gitignore that speaks of it decides."""
    verdicts = (
        spec.check_file("/".join([*folder.relative_to(base).parts, name])).include for base, spec in reversed(rules)
    )
    return next((verdict for verdict in verdicts if verdict is not None), False)
