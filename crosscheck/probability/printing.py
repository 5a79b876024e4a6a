"""LaTeX for a term, to say what the right answer is."""

from __future__ import annotations

from crosscheck.probability.terms import SURE, LawOp, LawTerm, Unread, number

_SIGNS = {LawOp.SUM: "\\sum", LawOp.PRODUCT: "\\prod", LawOp.INTEGRAL: "\\int"}
_RELATIONS = {"<": "<", "<=": "\\le", "=": "="}
_HEADS = {LawOp.PROBABILITY: "P", LawOp.MEAN: "E"}


def latex(term: LawTerm) -> str:
    """Raises `Unread` for a term that has no short form."""
    parts = term.args
    match term.op:
        case LawOp.NUMBER:
            return f"{term.value:.10g}".replace("inf", "\\infty")
        case LawOp.SYMBOL | LawOp.EVENT | LawOp.BOUND:
            return term.name.lstrip("#")
        case LawOp.ADD:
            return " + ".join(map(latex, parts)).replace("+ -", "- ")
        case LawOp.NEGATE:
            return f"-{_factor(parts[0])}"
        case LawOp.MULTIPLY:
            first, *others = map(_factor, parts)
            return " ".join([first, *("\\cdot " * each[0].isdigit() + each for each in others)])
        case LawOp.DIVIDE:
            return f"\\frac{{{latex(parts[0])}}}{{{latex(parts[1])}}}"
        case LawOp.POWER if parts[1] == number(0.5):
            return f"\\sqrt{{{latex(parts[0])}}}"
        case LawOp.POWER:
            return f"{_atom(parts[0])}^{{{latex(parts[1])}}}"
        case LawOp.CALL:
            return _call(term.name, parts)
        case LawOp.SUM | LawOp.PRODUCT | LawOp.INTEGRAL:
            letter, (body, low, high) = term.name.lstrip("#"), parts
            start, end = ("", f"\\,d{letter}") if term.op is LawOp.INTEGRAL else (f"{letter}=", "")
            return f"{_SIGNS[term.op]}_{{{start}{latex(low)}}}^{{{latex(high)}}} {_factor(body)}{end}"
        case LawOp.CASES:
            rows = zip(parts[1::2], parts[::2], strict=True)
            cases = (
                latex(value) + " & " + ("\\text{otherwise}" if where == SURE else latex(where)) for value, where in rows
            )
            return "\\begin{cases} " + " \\\\ ".join(cases) + " \\end{cases}"
        case LawOp.AND if (
            len(parts) == 2 and parts[0].op is parts[1].op is LawOp.COMPARE and parts[0].args[1] == parts[1].args[0]
        ):
            return latex(parts[0]) + latex(parts[1]).removeprefix(latex(parts[1].args[0]))
        case LawOp.COMPARE:
            return f"{latex(parts[0])} {_RELATIONS[term.name]} {latex(parts[1])}"
        case LawOp.DENSITY if len(parts) == 3 and not parts[2].args:
            return f"f_{{{latex(parts[0])}}}({latex(parts[1])})"
        case LawOp.NOT:
            return f"{_atom(parts[0])}^c"
        case LawOp.AND | LawOp.OR if parts:
            return (" \\cap " if term.op is LawOp.AND else " \\cup ").join(map(_factor, parts))
        case LawOp.PROBABILITY | LawOp.MEAN | LawOp.COVARIANCE:
            head = _HEADS.get(term.op) or ("Cov" if parts[2:] else "Var")
            given = " \\mid " + ", ".join(map(latex, parts[-1].args)) if parts[-1].args else ""
            return f"{head}({', '.join(map(latex, parts[:-1]))}{given})"
    raise Unread


def _call(name: str, parts: tuple[LawTerm, ...]) -> str:
    texts = list(map(latex, parts))
    if name == "\\Gamma" and parts[0].op is LawOp.ADD and parts[0].args[1:] == (number(1),):
        return f"{_atom(parts[0].args[0])}!"
    forms = {"exp": "e^{{{}}}", "abs": "|{}|", "binom": "\\binom{{{}}}{{{}}}"}
    if name in forms:
        return forms[name].format(*texts)
    head = name if name.startswith("\\") or len(name) == 1 else f"\\{name}"
    return f"{head}({', '.join(texts)})"


def _factor(term: LawTerm) -> str:
    return f"({latex(term)})" if term.op in (LawOp.ADD, LawOp.NEGATE, LawOp.AND, LawOp.OR) else latex(term)


def _atom(term: LawTerm) -> str:
    return latex(term) if term.op in (LawOp.SYMBOL, LawOp.EVENT, LawOp.BOUND, LawOp.NUMBER) else f"({latex(term)})"
