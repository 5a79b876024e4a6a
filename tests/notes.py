"""Small documents for the tests of the command line, and ways to run it."""

import json
import subprocess
import sys

from click.testing import CliRunner

from crosscheck.cli import main

RIGHT = r"$$\sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2 - n\bar{x}^2$$" + "\n"
WRONG = RIGHT.replace("- n", "+ n")
OTHER_WRONG = r"$$\sum_{i=1}^n (x_i + y_i) = \sum_{i=1}^n x_i - \sum_{i=1}^n y_i$$" + "\n"
UNREADABLE = r"$$\bar{x} = \frac{1}{n$$" + "\n"
COMMAND = [sys.executable, "-m", "crosscheck"]


def run(*arguments, input=None):
    return CliRunner().invoke(main, [str(each) for each in arguments], input=input, catch_exceptions=False)


def spawn(*arguments, **options):
    return subprocess.Popen([*COMMAND, *arguments], **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options})


def claims(*arguments, input=None):
    files = json.loads(run("check", "--format", "json", *arguments, input=input).stdout)["files"]
    return [claim for file in files for claim in file["claims"]]


def verdicts(*arguments, input=None):
    return [claim["verdict"] for claim in claims(*arguments, input=input)]
