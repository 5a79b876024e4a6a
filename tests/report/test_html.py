import html
import json
import os
import re
import subprocess

import pytest
from handmade import checked, claim_at, report

from crosscheck.claims import Curve, Evidence, Verdict
from crosscheck.report.plot import AXIS, plot

TEXT = "# Sums\n\n$$\\begin{aligned} a &= P \\\\ &= " + "x_i y_i + " * 40 + "R \\end{aligned}$$\n\n# More\n\n$u = U$\n"
LAWS = Evidence((("n", "3"),), claimed_law=Curve("t", (2,)), true_law=Curve("t", (1,)))
PAGE = report(
    "html",
    checked(
        TEXT,
        claim_at(TEXT, "P", verdict=Verdict.PROVED),
        claim_at(TEXT, "R", "z", evidence=LAWS),
        claim_at(TEXT, "U", verdict=Verdict.UNDECIDED),
    ),
)
# The report forbids scripts, so a page around it does the looking.
PROBE = """<body><script>
const frame = document.createElement("iframe");
frame.width = %d;
frame.srcdoc = %s;
frame.onload = () => {
  const page = frame.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  const visible = () => all(".badge, h3").filter((each) => each.checkVisibility()).map((each) => each.textContent);
  const [printed, corrected] = all(".forms > div").map((each) => each.getBoundingClientRect());
  const seen = {before: visible(), sideBySide: printed.top == corrected.top};
  seen.overflows = [page.documentElement, ...all(".math")].some((each) => each.scrollWidth > each.clientWidth + 2);
  all("[value=proved], [value=undecided]").forEach((box) => box.click());
  document.body.textContent = JSON.stringify({...seen, after: visible()});
};
document.body.append(frame);
</script>"""
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --dump-dom"
)


@pytest.mark.parametrize(("width", "side_by_side"), [(1100, True), (360, False)])
def test_in_a_browser(chromium, tmp_path, width, side_by_side):
    probe = tmp_path / "probe.html"
    probe.write_text(PROBE % (width, json.dumps(PAGE)))
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [chromium, *FLAGS.split(), *as_root, f"--user-data-dir={tmp_path / 'profile'}", probe.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    assert json.loads(html.unescape(re.search("<body>(.*)</body>", dom)[1])) == {
        "before": ["Sums", "✓ proved", "✗ refuted", "More", "? undecided"],
        "after": ["Sums", "✗ refuted"],
        "sideBySide": side_by_side,
        "overflows": False,
    }


def test_the_page_needs_nothing_from_outside():
    assert "default-src 'none'" in PAGE
    assert not re.findall(r"https?:|url\(|src=|<link|<script", PAGE)


def test_an_erratum_shows_its_change_and_its_laws():
    assert re.findall(r'class="changed"><mi>(\w)', PAGE) == ["R", "z"]
    assert "claimed: t(2)" in PAGE
    assert "true: t(1)" in PAGE


def peaks(figure):
    lines = re.findall(r'<polyline points="([^"]*)"', figure)
    return [max(AXIS - float(point.split(",")[1]) for point in line.split()) for line in lines]


@pytest.mark.parametrize(
    ("claimed", "true", "ratio"),
    [
        (Curve("t", (2,)), Curve("t", (1, 0)), 1.111),
        (Curve("normal", (0, 1)), Curve("normal", (1, 4)), 2),
        (Curve("chi2", (6,)), Curve("chi2", (6, 0), 3), 3),
        (Curve("F", (8, 9)), Curve("F", (8, 9, 0), -2), 2),
    ],
)
def test_the_plot_draws_densities(claimed, true, ratio):
    first, second = peaks(plot(claimed, true))
    assert first / second == pytest.approx(ratio, rel=0.02)


def test_a_law_with_no_density_has_no_plot():
    assert plot(Curve("t", (0,)), Curve("t", (1,))) == ""
