"""Cold runs of crosscheck, side by side with what they are held against. Prints Markdown tables. Needs Linux.

python benchmarks/checks.py TEXT... [--peer peer_steps.py] [--book FOLDER]... [--release PROGRAM]
    [--only SECTION]... [--rounds N]

The sections that need one document take the largest TEXT.
"""

import argparse
import hashlib
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from crosscheck.report.formats import FORMATS

CROSSCHECK = [sys.executable, "-m", "crosscheck"]
PAGE = files("crosscheck").joinpath("demo.md").read_text(encoding="utf-8")
PAGES, ROWS, COPIES = 500, 10**6, 10
CHECK_FROM_PYTHON = "import sys, crosscheck; print(crosscheck.check(sys.argv[1]))"
# As the language server does after each edit: in a new process, which has only imported the checker.
CHECK_AFTER_AN_EDIT = """import sys, time, pathlib, scipy.special, crosscheck.read.latex, crosscheck.read.markdown
from crosscheck.core.source import Span
from crosscheck.editor.analysis import Buffer
from crosscheck.editor.checker import analyse
path = pathlib.Path(sys.argv[1])
text = path.read_text(encoding="utf-8")
at = text.rindex("=", 0, text.rindex("\\\\sum"))
start = time.process_time()
assert analyse(Buffer(text, path.name, path, None, Span(at, at + 1))).part
print(time.process_time() - start)"""
LINKS, CHAPTERS = 50, 60
_LINEAR = "at most 12× the time"

Command = Sequence[str | Path]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.wall:.2f} s | {self.cpu:.2f} s | {self.megabytes:.0f} MB"


def cost(command: Command) -> Cost:
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read()
    # Status 1 is that of a refuted claim, and also of an exception.
    if process.returncode not in (0, 1) or "Traceback" in said:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{said}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def table(costs: Mapping[str, Cost | str]) -> str:
    rows = "".join(f"| {label} | {found} |\n" for label, found in costs.items())
    return f"| run | wall time | CPU time | peak memory |\n|---|--:|--:|--:|\n{rows}"


def peer_python(script: Path) -> Path:
    """That of an environment with the pins in the script's docstring, which is made once."""
    pins = re.findall(r"\S+==[\d.]+", script.read_text(encoding="utf-8").split('"""')[1])
    key = hashlib.sha256(" ".join([sys.version, *pins]).encode()).hexdigest()[:12]
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "crosscheck" / f"peer-{key}"
    python, complete = folder / "bin" / "python", folder / "complete"
    if not complete.exists():
        # An old pip passes over extras with an underscore in their names.
        subprocess.run(
            [sys.executable, "-m", "venv", "--clear", "--upgrade-deps", folder], check=True, stdout=sys.stderr
        )
        subprocess.run([python, "-m", "pip", "install", "--quiet", *pins], check=True, stdout=sys.stderr)
        complete.touch()
    return python


@dataclass
class Bench:
    texts: list[Path]
    peer_script: Path | None
    rounds: int
    scratch: Path
    book_folders: list[Path]
    release: Path | None

    @property
    def largest(self) -> Path:
        return max(self.texts, key=os.path.getsize)

    def best(self, commands: Mapping[str, Command]) -> dict[str, Cost]:
        """The commands take turns, so that a change in the machine's load meets them all."""
        rounds = [{label: cost(command) for label, command in commands.items()} for _ in range(self.rounds)]
        return {label: min(costs[label] for costs in rounds) for label in commands}

    def pair(self, commands: Mapping[str, Command], aim: str) -> Iterator[str]:
        costs = self.best(commands)
        first, second = costs.values()
        yield table(costs)
        wall, cpu, memory = (f"{other / one:.2f}×" for one, other in zip(first, second, strict=True))
        yield f"The second takes {wall} the time of the first, {cpu} its CPU time and {memory} its memory."
        yield f"The aim is {aim}."

    def write(self, name: str, content: bytes) -> Path:
        path = self.scratch / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return path

    def peer(self) -> Iterator[str]:
        if not self.peer_script:
            yield "Skipped: give the peer's script with --peer."
            return
        ours: Command = [*CROSSCHECK, "check", *self.texts]
        theirs = [peer_python(self.peer_script), self.peer_script, *self.texts]
        yield from self.pair({"`crosscheck check`": ours, "the peer": theirs}, "at least 15× the time")

    def books(self) -> Iterator[str]:
        if not (self.book_folders and self.release):
            yield "Skipped: give each book with --book, and the `crosscheck` of the release with --release."
            return
        rows = {book.name: self._of_a_book(book, self.release) for book in self.book_folders}
        rows["all"] = release, cold, _ = [sum(column) for column in zip(*rows.values(), strict=True)]
        yield "| CPU time of | the release | cold | from the cache |\n|---|--:|--:|--:|"
        yield from (f"| {name} | {' | '.join(f'{cpu:.2f} s' for cpu in row)} |" for name, row in rows.items())
        yield f"\nCold, it takes {cold / release:.2f}× the time of the release. The aims are a third, and 1 s a book."

    def _of_a_book(self, book: Path, release: Path) -> list[float]:
        rounds = []
        for _ in range(self.rounds):
            cache = f"CROSSCHECK_CACHE_DIR={tempfile.mkdtemp(dir=self.scratch)}"
            ours: Command = ["env", cache, *CROSSCHECK]
            theirs: Command = ["env", "-u", "PYTHONPATH", release]
            rounds.append([cost([*each, "check", book, "-j", "1"]).cpu for each in (theirs, ours, ours)])
        return [min(column) for column in zip(*rounds, strict=True)]

    def edit(self) -> Iterator[str]:
        yield "| document | CPU time to a verdict after an edit of its last sum |\n|---|--:|"
        for name, text in {"demo.md": PAGE.encode(), **{path.name: path.read_bytes() for path in self.texts}}.items():
            command = [sys.executable, "-c", CHECK_AFTER_AN_EDIT]
            times = (float(subprocess.check_output([*command, self.write(name, text)])) for _ in range(self.rounds))
            yield f"| {name}, {len(text) // 1000} kB | {min(times):.2f} s |"
        yield "\nThe aim is half a second."

    def chain(self) -> Iterator[str]:
        def of(links: int) -> Command:
            rows = (f"&= a^2 + {k + 2}ab + b^2 {'-' if k % 25 else '+'} {k}ab" for k in range(1, links + 1))
            text = "\\begin{align*}\n(a + b)^2 " + " \\\\\n".join(rows) + "\n\\end{align*}\n"
            return [*CROSSCHECK, "check", self.write(f"chain-{links}.tex", text.encode())]

        yield from self.pair({f"a chain of {links} links": of(links) for links in (LINKS, 10 * LINKS)}, _LINEAR)

    def chapters(self) -> Iterator[str]:
        def of(count: int) -> Command:
            for k in range(count):
                macro = "\\m" + "".join(chr(ord("a") + int(digit)) for digit in str(k))
                text = f"\\newcommand{{{macro}}}{{b}}\n{'Some words. ' * 100}$(a + {macro})^2 = a^2 + 2ab + b^2$\n"
                self.write(f"tex-{count}/{k}.tex", text.encode())
            inputs = "".join(f"\\input{{{k}}}\n" for k in range(count))
            main = self.write(f"tex-{count}/main.tex", f"\\documentclass{{book}}\n{inputs}".encode())
            return [*CROSSCHECK, "check", main.parent]

        yield from self.pair({f"{count} `.tex` files": of(count) for count in (CHAPTERS, 10 * CHAPTERS)}, _LINEAR)

    def page(self) -> Iterator[str]:
        imports = [sys.executable, "-c", "import sympy, numpy, scipy.special"]
        check: Command = [*CROSSCHECK, "check", self.write("page.md", PAGE.encode())]
        commands = {"importing SymPy, NumPy and `scipy.special`": imports, "checking the demo page": check}
        yield from self.pair(commands, "under 1.5× the time")

    def long(self) -> Iterator[str]:
        text = self.largest.read_bytes() + b"\n\n"
        paths = [self.write(f"{copies}-{self.largest.name}", text * copies) for copies in (1, COPIES)]
        labels = self.largest.name, f"the same, {COPIES} times over"
        commands = {label: [*CROSSCHECK, "check", path] for label, path in zip(labels, paths, strict=True)}
        yield from self.pair(commands, _LINEAR)

    def folder(self) -> Iterator[str]:
        for count in (PAGES // 10, PAGES):
            for number in range(count):
                self.write(f"{count}/{number:03}.md", PAGE.encode())
        few, many = ([*CROSSCHECK, "check", str(self.scratch / str(count))] for count in (PAGES // 10, PAGES))
        commands = {f"{PAGES // 10} copies of the demo page": few, f"{PAGES} copies": many}
        yield from self.pair(commands, "the same memory, and a CPU time near the wall time × the cores")

    def interfaces(self) -> Iterator[str]:
        check: Command = [*CROSSCHECK, "check", self.largest]
        commands: dict[str, Command] = {
            **{f"`{words}`": [*CROSSCHECK, *words.split()] for words in ("--help", "demo", "verify", "derive slope")},
            "`derive --all --format latex`": [*CROSSCHECK, "derive", "--all", "--format", "latex"],
            f"`fit`, {ROWS:,} rows": [*CROSSCHECK, "fit", self._data(), "y ~ a + b + c"],
            **{f"`check --format {format}`": [*check, "--format", format] for format in FORMATS},
            "`crosscheck.check`": [sys.executable, "-c", CHECK_FROM_PYTHON, self.largest],
        }
        fixing = min(cost([*CROSSCHECK, "check", self._copy(), "--fix"]) for _ in range(self.rounds))
        watching = f"{self._watch_round():.2f} s | |"
        yield table({**self.best(commands), "`check --fix`": fixing, "`check --watch`, after a save": watching})
        yield f"Each check is of {self.largest.name}."

    def _copy(self) -> Path:
        return Path(shutil.copyfile(self.largest, self.scratch / self.largest.name))

    def _data(self) -> Path:
        draw, path = random.Random(0).gauss, self.scratch / "rows.csv"
        with path.open("w") as stream:
            stream.write("y,a,b,c\n")
            for _ in range(ROWS):
                a, b, c = draw(10, 3), draw(0, 1), draw(100, 20)
                stream.write(f"{draw(a - b + c / 10, 1):.4f},{a:.4f},{b:.4f},{c:.4f}\n")
        return path

    def _watch_round(self) -> float:
        path, waits = self._copy(), []
        command: Command = [*CROSSCHECK, "check", path, "--watch"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            assert process.stderr
            try:
                for _ in range(self.rounds + 1):
                    start = time.perf_counter()
                    if not any(line.startswith(b"watching") for line in process.stderr):
                        sys.exit("check --watch ended")
                    waits.append(time.perf_counter() - start)
                    path.touch()
            finally:
                process.terminate()
        return min(waits[1:])


SECTIONS: dict[str, Callable[[Bench], Iterator[str]]] = {
    name: getattr(Bench, name)
    for name in ("peer", "books", "edit", "page", "long", "chain", "chapters", "folder", "interfaces")
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts", nargs="+", type=Path, metavar="TEXT")
    parser.add_argument("--peer", type=Path, help="a script that checks the texts, with its pins in its docstring")
    parser.add_argument("--book", action="append", default=[], type=Path, help="the folder of a whole book")
    parser.add_argument("--release", type=Path, help="an earlier `crosscheck` program, to check the books too")
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section (default: all)")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the best of so many runs (default: 3)")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # Every program runs from bytecode, as pip installs it.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["CROSSCHECK_CACHE_DIR"] = os.devnull  # which is no folder, so that a run is cold
        cost([*CROSSCHECK, "demo"])
        bench = Bench(asked.texts, asked.peer, asked.rounds, Path(scratch), asked.book, asked.release)
        for name in asked.only or SECTIONS:
            print(f"### {name}\n", *SECTIONS[name](bench), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
