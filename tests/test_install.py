"""The package as users get it, outside the checkout. Its dependencies are those that are already installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("crosscheck", "derivations", "numeric")
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")
# Each command, its exit status, and something that it prints.
COMMANDS = [
    (["demo"], 0, "this is t(n−2)"),
    (["check", "notes.md", "--format", "html"], 1, "<math"),
    (["verify", "slope", "--examples", "3"], 0, "slope"),
    (["derive", "slope"], 0, r"\frac{S_{xy}}{S_{xx}}"),
    (["fit", "seedlings.csv", "height ~ light", "--plot", "fit.png"], 0, "Residual standard error"),
]


def output_of(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == status, done.stderr
    return done.stdout


def pip(command, *arguments):
    output_of(sys.executable, "-m", "pip", command, *OFFLINE, *arguments)


def as_wheel(source):
    pip("wheel", "--wheel-dir", source / "dist", source)
    return next(source.glob("dist/*.whl"))


def as_git_url(source):
    if not shutil.which("git"):
        pytest.skip("needs git")
    alone = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}  # with none of the user's hooks or signing
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Test"]):
        output_of("git", "-c", "user.name=test", "-c", "user.email=", *arguments, cwd=source, env=alone)
    return f"git+{source.as_uri()}"


def package_files(folder):
    files = (path for package in PACKAGES for path in (folder / package).rglob("*"))
    return {path.relative_to(folder).as_posix() for path in files if "__pycache__" not in path.parts}


@pytest.mark.parametrize("packaged", [as_wheel, as_git_url])
def test_every_file_ships_and_every_command_runs(packaged, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, source / package, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    pip("install", "--target", site, packaged(source))
    assert package_files(site) == package_files(source)
    assert {f"{package}/py.typed" for package in PACKAGES} <= package_files(site)

    outside = {"cwd": shutil.copytree(ROOT / "examples", tmp_path / "work"), "env": os.environ | {"PYTHONPATH": site}}
    for package in PACKAGES:
        finder = f"from importlib.util import find_spec; print(find_spec({package!r}).origin)"
        assert Path(output_of(sys.executable, "-c", finder, **outside)).is_relative_to(site)
    for arguments, status, expected in COMMANDS:
        assert expected in output_of(site / "bin" / "crosscheck", *arguments, status=status, **outside)
