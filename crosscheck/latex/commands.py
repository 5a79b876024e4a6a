"""What each LaTeX command is, as data. Supporting another costs one entry."""

from __future__ import annotations


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _meaning(table: dict[str, str]) -> dict[str, str]:
    return {command: meaning for meaning, names in table.items() for command in _commands(names)}


GREEK = _commands(
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
    " omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell partial nabla top"
)
FUNCTIONS = _commands("log ln exp det min max arg sup inf lim sin cos tan tanh dim Pr")
BIG_OPERATORS = _commands("sum prod int iint")

ARROW = "\\Rightarrow"
EQUALS = ("=", ":=", "=:")
RELATIONS = frozenset({*EQUALS, "!=", "<", "<=", ">", ">=", "~", "≈", "∝", "∈"})
SYNONYMS = _meaning(
    {
        "\\varepsilon": "epsilon",
        "\\phi": "varphi",
        "\\theta": "vartheta",
        "\\rho": "varrho",
        "\\top": "intercal",
        "\\frac": "dfrac tfrac cfrac nicefrac sfrac",
        "\\cdot": "cdotp centerdot",
        ".": "bullet",
        "*": "ast star",
        "'": "prime",
        "/": "div slash",
        "...": "ldots cdots dots vdots ddots dotsc dotsb dotsm hdots",
        "∞": "infty",
        "|": "vert mid",
        "\\|": "Vert parallel",
        "\\{": "lbrace",
        "\\}": "rbrace",
        "[": "lbrack",
        "]": "rbrack",
        ":": "colon",
        ":=": "equiv coloneqq triangleq doteq coloneq",
        "=:": "eqqcolon",
        "!=": "neq ne",
        "<": "lt",
        ">": "gt",
        "<=": "le leq leqslant preceq",
        ">=": "ge geq geqslant succeq",
        "~": "sim thicksim",
        "≈": "approx approxeq simeq cong",
        "∝": "propto",
        "∈": "in",
        ARROW: "rightarrow to implies Longrightarrow longrightarrow iff Leftrightarrow Longleftrightarrow"
        " leftrightarrow therefore",
        "\\quad": "qquad forall",
        "\\\\": "cr newline",
    }
)
SIDED_BARS = {"\\lvert": ("|", 1), "\\rvert": ("|", -1), "\\lVert": ("\\|", 1), "\\rVert": ("\\|", -1)}
CLOSERS = {"(": ")", "[": "]", "\\{": "\\}", "\\langle": "\\rangle", "|": "|", "\\|": "\\|"}

ACCENTS = _meaning(
    {
        "hat": "hat widehat",
        "bar": "bar overline widebar",
        "tilde": "tilde widetilde",
        "check": "check widecheck",
        "breve": "breve",
        "dot": "dot",
        "ddot": "ddot",
    }
)
BOLD = _commands("mathbf boldsymbol bm pmb mathbfit symbf bold vec overrightarrow underline utilde")
# Authors' usual names for bold type, for texts whose macro file is not at hand.
BOLD |= _commands("mat Mat matr vect Vec bvec bs")
UPRIGHT = _commands("mathrm operatorname mathsf mathtt mathbb mathcal mathscr mathfrak mathds mathbbm Bbb mathit")
TEXT = _commands("text textrm textit textbf textsf texttt textnormal textup textsc emph mbox hbox")
ARITIES = {"\\frac": 2, "\\binom": 2, "\\sqrt": 1, "^": 1, "_": 1}

THIN_SPACES = frozenset({"\\,", "\\;", "\\:", "\\ ", "\\>", "~", "\\enspace", "\\thinspace", "\\space"})
SIZES = _commands("left right middle") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
INVISIBLE = {"\\!", "\\/", "\\", "$"} | _commands(
    "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag hline pause qedhere qed"
    " allowbreak displaybreak small footnotesize scriptsize tiny large Large normalsize hfill relax strut mathstrut"
    " bf rm it cal sf boldmath square blacksquare Box checkmark noindent centering xspace protect"
)
# Commands whose arguments print no mathematics: how many to drop.
DROPPED = dict.fromkeys(
    _commands("label tag color phantom hphantom vphantom hspace vspace eqref ref cssId class tikzmark require"), 1
) | {"\\textcolor": 1, "\\colorbox": 1, "\\cancelto": 1}
# Commands that print their argument as it is.
TRANSPARENT = _commands(
    "boxed fbox cancel bcancel xcancel mathop mathrel mathbin mathord smash mathclap mathllap mathrlap alert only"
    " onslide uncover visible ensuremath lefteqn shoveleft shoveright substack mathnormal displaylines"
)
STACKED = _commands("overset stackrel underset")
BRACED = _commands("underbrace overbrace underbracket overbracket")
INTERTEXT = _commands("intertext shortintertext")

MATRICES = frozenset({"matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "smallmatrix", "psmallmatrix", "array"})
CASES = frozenset({"cases", "dcases", "rcases"})
WITH_COLUMNS = frozenset({"array", "alignat", "alignedat", "IEEEeqnarray", "subarray"})
