"""Terms and derivations as text, in a notation that is drawn at random."""

import re

from soundness.terms import SHAPES, places, term

SUM, PRODUCT, OPEN_ENDED, POWER, ATOM = range(5)  # what is open-ended, such as Σx or a/b, may only end a product
DISPLAYS = {
    "markdown": (
        "$$ROW$$",
        "$$\n\\begin{aligned}\nALIGNED\n\\end{aligned}\n$$",
        "\\begin{align}\nALIGNED\n\\end{align}",
    ),
    "text": ("\\[ROW\\]", "\\[\\begin{split} ALIGNED \\end{split}\\]", "\\(ROW\\)"),
    "latex": (
        "\\begin{align*}\nALIGNED\n\\end{align*}",
        "\\begin{eqnarray}\nARRAY\n\\end{eqnarray}",
        "\\begin{equation}\\begin{split}\nALIGNED.\n\\end{split}\\end{equation}",
        "\\[ ROW. \\]",
    ),
}


class Notation:
    def __init__(self, rng):
        pick = rng.choice
        self.format = pick(list(DISPLAYS))
        self.display = pick(DISPLAYS[self.format])
        self.indices = pick(("ijklmr", "ijklmr", "jklmrs", "tsrklm"))
        self.size = pick("nnN")
        self.sum = pick((r"\sum_{I=1}^{N}", r"\sum_{I=1}^N", r"\sum\limits_{I = 1}^{N}", r"\sum_I", r"\sum"))
        self.brackets = pick(("(%s)", "(%s)", r"\left(%s\right)", r"\bigl(%s\bigr)", r"\left[%s\right]"))
        self.fraction = pick((r"\frac", r"\frac", r"\dfrac", "/"))
        self.times = pick((" ", " ", " ", r"\,", r" \cdot "))
        self.transpose = pick(("^T", r"^\top", "'", r"^{\mathsf{T}}", "^{t}", r"^{\prime}", r"^\intercal"))
        self.words = {
            "E": pick(("E(%s)", "E[%s]", r"\mathbb{E}\left[%s\right]", r"\operatorname{E}(%s)")),
            "Var": pick((r"\operatorname{Var}(%s)", r"\mathrm{Var}[%s]", "V[%s]", r"\text{var}(%s)", "Var(%s)")),
            "Cov": pick((r"\operatorname{Cov}(%s)", r"\mathrm{Cov}[%s]", r"\text{cov}(%s)", "Cov(%s)")),
            "tr": pick((r"\operatorname{tr}(%s)", r"\mathrm{tr}\left(%s\right)", r"\text{trace}(%s)")),
        }
        self.names = self._names(pick)

    def _names(self, pick):
        x, y = pick(("xy", "xy", "XY", "zy"))
        bar, hat = pick((r"\bar{%s}", r"\overline{%s}", r"\bar %s")), pick((r"\hat{%s}", r"\widehat{%s}", r"\hat %s"))
        beta0, beta1 = pick(((r"\beta_0", r"\beta_1"), (r"\alpha", r"\beta"), (r"\beta_1", r"\beta_2")))
        bold = pick((r"\mathbf{%s}", r"\boldsymbol{%s}", r"{\bf %s}", "%s"))
        error, residual = pick(((r"\varepsilon", "e"), (r"\epsilon", "e"), ("u", hat % "u")))
        return {
            **dict(zip("abc", pick(("abc", "abc", (r"\lambda", r"\theta", r"\gamma"))), strict=True)),
            **{name: bold % name for name in (*SHAPES, "I")},
            "x": x + "_#",
            "y": y + "_#",
            "w": "w_#",
            "xbar": bar % x,
            "ybar": bar % y,
            "fit": hat % y + "_#",
            "beta0": beta0,
            "beta1": beta1,
            "b0": hat % beta0,
            "b1": hat % beta1,
            "sigma": r"\sigma",
            "error": error + "_#",
            "e": residual + "_#",
            "n": self.size,
        }

    def document(self, preface, rows):
        first, *rest = map(self.latex, rows)
        layouts = {
            "ROW": " = ".join([first, *rest]),
            "ALIGNED": f"{first} &= " + " \\\\\n&= ".join(rest),
            "ARRAY": f"{first} &=& " + " \\\\\n&=& ".join(rest),
        }
        display = re.sub("|".join(layouts), lambda found: layouts[found[0]], self.display)
        return re.sub(r"\$(.*?)\$", lambda found: self._inline(found[1]), preface) + f"\n{display}\n"

    def _inline(self, source):
        sign = " = " if "==" in source else r" \times "
        formula = sign.join(self.latex(term(side)) for side in re.split(" == | by ", source))
        return rf"\({formula}\)" if self.format == "text" else f"${formula}$"

    def latex(self, node, least=SUM, depth=0):
        text, level = self._printed(node, depth)
        return text if level >= least else self.brackets % text

    def _printed(self, node, depth):
        """`depth` counts the sums that the term stands in."""

        def part(child, least=SUM):
            return self.latex(child, least, depth)

        match node:
            case int():
                return str(node), ATOM
            case str():
                return self.names.get(node, node).replace("#", self.indices[max(depth - 1, 0)]), ATOM
            case ("+" | "-" as sign, left, right):
                could_reach = r"\sum" in part(left) and self._has_free_index(right)  # as in Σx_i + y_i
                return f"{part(left, ATOM if could_reach else SUM)} {sign} {part(right, PRODUCT)}", SUM
            case ("neg", body):
                return "-" + part(body, PRODUCT), SUM
            case ("*", left, right):
                return self._product(left, right, depth), PRODUCT
            case ("/", top, bottom) if self.fraction == "/":
                return f"{part(top, POWER)}/{part(bottom, POWER)}", OPEN_ENDED
            case ("/", top, bottom):
                return f"{self.fraction}{{{part(top)}}}{{{part(bottom)}}}", POWER
            case ("^", base, exponent):
                return f"{part(base, ATOM)}^{exponent}", POWER
            case ("T" | "inv" as name, body):
                return part(body, ATOM) + (self.transpose if name == "T" else "^{-1}"), POWER
            case ("sum", body):
                spelling = self.sum if self.sum != r"\sum" or not depth else r"\sum_I"
                sign = spelling.replace("I", self.indices[depth]).replace("N", self.size)
                is_simple = not re.search(r"\\sum|/", inner := self.latex(body, PRODUCT, depth + 1))
                return f"{sign} {inner if is_simple else self.latex(body, ATOM, depth + 1)}", OPEN_ENDED
            case ("d", name, body):
                return rf"\frac{{\partial}}{{\partial {part(name)}}} {self.brackets % part(body)}", OPEN_ENDED
        return self.words[node[0]] % ", ".join(map(part, node[1:])), POWER

    def _has_free_index(self, node):
        if isinstance(node, tuple):
            return node[0] != "sum" and any(map(self._has_free_index, node[1:]))
        return "#" in self.names.get(node, "")

    def _product(self, left, right, depth):
        last = left
        while isinstance(last, tuple) and last[0] == "*":
            last = last[2]
        is_closed = self._printed(last, depth)[1] != OPEN_ENDED
        first, second = self.latex(left, PRODUCT if is_closed else ATOM, depth), self.latex(right, OPEN_ENDED, depth)
        if re.match(r"(\\d?frac\{)?\d", second):
            return rf"{first} \cdot {second}"
        has_arrays = any(part in SHAPES for part, _ in places(right))  # between which a dot is an inner product
        return first + (" " if has_arrays else self.times) + second
