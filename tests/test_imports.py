"""What each package may import, and what the command line imports before it has work to do."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from crosscheck.cli import COMMANDS

ROOT = Path(__file__).parents[1]
HEAVY = {"sympy", "numpy", "scipy", "flint", "matplotlib", "hypothesis"}
FILES_AND_TERMINAL = {
    *("os", "sys", "io", "pathlib", "shutil", "tempfile", "glob", "fileinput", "subprocess", "runpy", "logging"),
    *("click", "open", "print", "input", "breakpoint"),
}


def names_used(source):
    """The packages that code imports, at any depth, and the bare names that it calls."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=modules):
                yield from (module.name.partition(".")[0] for module in modules)
            case ast.ImportFrom(module=module, level=0):
                yield module.partition(".")[0]
            case ast.Call(func=ast.Name(id=name)):
                yield name


def imported_by(*arguments):
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "crosscheck", *arguments], capture_output=True)
    assert done.returncode == 0
    imported = {line.split()[-1] for line in done.stderr.decode().splitlines()}
    assert "click" in imported
    return imported


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [("derivations", {"crosscheck", "numeric", *FILES_AND_TERMINAL}), ("numeric", {"crosscheck", "derivations"})],
)
def test_the_import_rule(package, forbidden):
    uses = {(file, name) for file in (ROOT / package).rglob("*.py") for name in names_used(file.read_bytes())}
    assert uses
    assert not [f"{file} uses {name}" for file, name in uses if name in forbidden]


# Each part of `derivations` imports nothing from a later line than its own. The first four lines are the kernel.
LAYERS = [
    {"memo", "tree", "shapes", "latex", "names", "plain_math"},
    {"evaluate"},
    {"laws"},
    {"prove"},
    {"statements"},
    {"symbolic"},
    {"writing"},
    {"typeset"},
    {"authoring"},
    {"catalogue", "minimize"},
]


def test_the_parts_of_derivations_import_in_one_direction():
    level = {part: place for place, parts in enumerate(LAYERS) for part in parts}
    for file in set((ROOT / "derivations").rglob("*.py")) - {ROOT / "derivations" / "__init__.py"}:
        own = file.relative_to(ROOT / "derivations").with_suffix("").parts[0]
        for part in re.findall(r"(?m)^ *from derivations\.(\w+)", file.read_text(encoding="utf-8")):
            assert level[part] <= level[own], f"{file} imports {part}"


def test_no_packages_of_crosscheck_import_each_other_in_a_circle():
    imports = defaultdict(set)
    for file in (ROOT / "crosscheck").rglob("*.py"):
        own = file.relative_to(ROOT / "crosscheck").with_suffix("").parts[0]
        imports[own] |= set(re.findall(r"(?m)^ *from crosscheck\.(\w+)", file.read_text(encoding="utf-8"))) - {own}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("read") < order.index("decide") < order.index("report")


def test_no_modules_of_the_prover_import_each_other_in_a_circle():
    imports = defaultdict(set)
    for file in (ROOT / "derivations" / "prove").glob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("derivations.prove"):
                module = node.module.removeprefix("derivations.prove").lstrip(".")
                imports[file.stem] |= {module} if module else {each.name for each in node.names}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("signs") < order.index("words") < order.index("substitution") < order.index("prover")


def test_the_rule_sees_inside_functions():
    source = "def f():\n import os.path\n from numeric.fit import Fit\n print()"
    assert set(names_used(source)) == {"os", "numeric", "print"}


@pytest.mark.parametrize("command", ["--help", "explain", *(f"{name} --help" for name in COMMANDS)])
def test_help_imports_nothing_heavy(command):
    assert not imported_by(*command.split()) & HEAVY


def test_checking_imports_no_computer_algebra():
    assert not imported_by("demo") & {"sympy", "chardet", "matplotlib", "hypothesis"}


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in (
        path for package in ("crosscheck", "derivations", "numeric") for path in (ROOT / package).rglob("*.py")
    ):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path.relative_to(ROOT))
    assert {name: paths for name, paths in homes.items() if paths[1:]} == {}
