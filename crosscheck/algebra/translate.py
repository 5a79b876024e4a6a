"""From a syntax tree to a term. A construct that has no laws of its own is an unknown function of its parts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from crosscheck.algebra import terms as t
from crosscheck.algebra.chances import indicator
from crosscheck.algebra.commands import UNDEFINED
from crosscheck.algebra.dots import without_dots
from crosscheck.algebra.notation import Notation, Variant, indicated_below
from crosscheck.algebra.operators import bound_by, evaluated, expectation, optimum_or_limit
from crosscheck.algebra.products import FactorRun
from crosscheck.algebra.terms import ARRAY, Term, TermOp, Unfollowed
from crosscheck.bind.mentions import Key, is_tag, is_transpose_mark, written_shape
from crosscheck.latex.commands import CODE
from crosscheck.latex.derivatives import is_primed_formula
from crosscheck.latex.syntax import (
    Accent,
    BigOperator,
    Binder,
    Cases,
    Evaluated,
    Group,
    Joined,
    Listing,
    Mark,
    Matrix,
    Name,
    Node,
    Number,
    Opaque,
    PlainWords,
    Product,
    Quotient,
    Related,
    Root,
    Scripted,
    Signed,
    Terms,
    factors,
    is_mark,
    listed,
    nodes,
    spelling,
    unsigned,
)

_ROOT = re.compile(r"\\sqrt\[([A-Za-z])\]")
_TURNED = {"<": ">", "<=": ">="}


class Translator:
    """`offered` collects the variants that would have made a difference."""

    def __init__(self, notation: Notation, variant: Variant | None = None) -> None:
        self.notation, self.survey, self.variant = notation, notation.survey, variant
        self.offered: dict[Variant, None] = {}
        self._read: dict[Node, Term] = {}

    def takes(self, variant: Variant) -> bool:
        self.offered[variant] = None
        return variant is self.variant

    def side(self, node: Node) -> Term:
        if node not in self._read:
            self._read[node] = self.read(self.notation.resolved(node))
        return self._read[node]

    def read(self, node: Node) -> Term:
        if node not in self._read:
            is_run = isinstance(node, (Product, Quotient, Name))
            self._read[node] = FactorRun(self, node).whole() if is_run else self.factor(node)
        return self._read[node]

    def factor(self, node: Node) -> Term:
        """What takes nothing after it as an argument."""
        match node:
            case Number(value=value, bold=bold):
                return self.named(Name(node.span, "1", bold=True)) if bold and value else t.number(value)
            case Product():
                return self.read(node)
            case Name():
                if event := indicated_below(node):
                    return indicator(self, event)
                is_euler = spelling(node) == "e" and not node.bold and self.takes(Variant.EULERS_NUMBER)
                return t.function("exp", t.ONE) if is_euler else self.named(node)
            case Opaque(command=command) if command == CODE:
                return t.symbol(node.span.of(self.notation.env.document.text))
            case Opaque(command=command, arguments=(body,)) if degree := _ROOT.fullmatch(command):
                exponent = t.divided(t.ONE, self.named(Name(node.span, degree[1])))
                return t.power(self.read(body), exponent)
            case Mark(text=text):
                return {"...": t.DOTS, "∞": t.INFINITY}.get(text) or Term(TermOp.CALL, text, ())
            case PlainWords(words=words):
                return t.symbol(f"\\text{{{words.strip()}}}")
            case Terms(items=items):
                return self._sum(items)
            case Signed(body=body, sign="+" | "-"):
                return self.read(body) if node.sign == "+" else t.negated(self.read(body))
            case Quotient(top=top, bottom=bottom):
                return t.divided(self.read(top), self.read(bottom))
            case Root(body=body, degree=degree):
                return t.power(self.read(body), t.number(Fraction(1, degree)))
            case Group():
                return self._group(node)
            case Scripted():
                return indicator(self, event) if (event := indicated_below(node)) else self._scripted(node)
            case Binder():
                return optimum_or_limit(self, node)
            case Related():
                return self._event(node)
        return self._construct(node)

    def _construct(self, node: Node) -> Term:
        match node:
            case Opaque(command=command, known=True) if command not in (CODE, "?"):
                label = command
            case Joined(joints=joints) if not isinstance(node, Product):
                is_array = self.notation.has_matrices and not isinstance(node, Listing)
                label = ARRAY * is_array + " ".join(joints)
            case Matrix(rows=((top,), (bottom,))) if not self.notation.has_matrices:  # it may be a binomial coefficient
                return Term(TermOp.CALL, "column", (self.read(top), self.read(bottom)))
            case Evaluated():
                return evaluated(self, node)
            case Matrix(rows=rows):
                label = f"{ARRAY}{[len(row) for row in rows]}"
            case Accent(kind=kind):
                label = ARRAY * self.notation.has_matrices + kind
            case Cases(rows=rows):
                label = f"cases {[condition is None for _, condition in rows]}"
            case _:
                raise Unfollowed
        return Term(TermOp.CALL, label, tuple(map(self.read, node.children)))

    def _sum(self, items: Sequence[Node]) -> Term:
        found = [t.DOTS if is_mark(unsigned(item), "...") else self.read(item) for item in items]
        for k, term in enumerate(found):
            *outside, last = t.factors_of(term)
            is_open = any(isinstance(each, (BigOperator, Binder)) for each in factors(unsigned(items[k])))
            if is_open and last.op in t.BINDERS and last.name != "integral":
                variables = bound_by(last)
                holding = [m for m in range(k + 1, len(found)) if variables & set(t.free_symbols(found[m]))]
                if holding and not self.takes(Variant.SHORT_SUM):  # it reaches over the terms that hold its variable
                    wide = t.multiply((*outside, _extended(last, found[k + 1 : holding[-1] + 1])))
                    return t.add([*found[:k], wide, *([self._sum(rest)] if (rest := items[holding[-1] + 1 :]) else [])])
        return t.add(without_dots(TermOp.SUM, found))

    def _group(self, node: Group) -> Term:
        body = node.body
        if node.bracket == "\\langle" and len(listed(body)) == 1:
            return expectation(self, "mean", None, body)
        if node.bracket == "\\langle" and _is_a_pair(body):
            return _inner_product(*map(self.read, listed(body)))
        if node.closer or node.bracket == "\\langle" or isinstance(body, (Listing, Related)):
            label = ARRAY * (self.notation.has_matrices and node.bracket in "([") + node.bracket + node.closer
            return Term(TermOp.CALL, label, tuple(map(self.read, (body,))))
        if node.bracket == "|":
            return t.function("bars", self.read(body))
        return t.function("norm", self.read(body)) if node.bracket == "\\|" else self.read(body)

    def _event(self, node: Related) -> Term:
        parts, values, joints = [], list(map(self.read, node.items)), node.joints
        if values[0].name == "bars" and joints in (("<",), ("<=",)) and self.takes(Variant.NAMED):
            values, joints = [t.negated(values[1]), *values[0].args, values[1]], joints * 2
        for a, joint, b in zip(values, joints, values[1:], strict=False):
            if joint in ("=", ">", ">=", *_TURNED):
                gap = t.minus(b, a) if joint in _TURNED else t.minus(a, b)
                parts.append(Term(TermOp.EVENT, _TURNED.get(joint, joint), (gap,)))
            else:
                parts.append(Term(TermOp.CALL, joint, (a, b)))
        return Term(TermOp.JOINT, "and", tuple(parts)) if parts[1:] else parts[0]

    def named(self, node: Name, tag: str = "", above: Sequence[Term] = ()) -> Term:
        """Small letters and numbers in a subscript are indices. All else there is part of the name."""
        if node.base in ("\\partial", "\\nabla"):
            raise Unfollowed
        if self.survey.may_be_identity(node) and self.notation.has_matrices and not tag:
            return Term(TermOp.IDENTITY, str(node.span.start), ())
        labels, indices = self.subscript(None if node.sub and written_shape(node.sub) else node.sub)
        bare = Name(node.span, node.base, node.accents, None, node.bold, font=node.font).strict_spelling
        bare = node.base + "".join(node.accents) if node.font == UNDEFINED else bare
        name = bare + f"_{{{labels}}}" * bool(labels) + f"^{{{tag}}}" * bool(tag)
        if name not in self.notation.spelt:
            self.notation.spelt[name], self.notation.keys[name] = node, self._key(node)
        return t.symbol(name, *indices, *above)

    def _key(self, node: Name) -> Key:
        if node.font == UNDEFINED:  # it may be random, and a matrix if its name has a capital
            return Key("z" if node.base.islower() else "Z", label=node.base)
        mention = self.survey.mention(node)
        return mention.key if mention else Key(node.base)

    def subscript(self, sub: Node | None) -> tuple[str, list[Term]]:
        labels, indices = [], []
        for item in (part for each in (listed(sub) if sub else ()) for part in factors(each)):
            letters = (each for each in nodes(item) if isinstance(each, Name) and not each.upright)
            is_index = isinstance(item, Number) or any(each.base.lstrip("\\").islower() for each in letters)
            is_index = is_index or (isinstance(item, (Name, Terms)) and spelling(item)[0] in self.survey.sizes)
            labels.append(("(·)" if isinstance(item, Group) else "·") if is_index else spelling(item))
            indices += [self.read(item)] if is_index else []
        joints = sub.joints if isinstance(sub, Listing) and "|" in sub.joints else ()
        return "".join((*labels, *joints)), indices

    def tagged(self, node: Node) -> Term | None:
        """A name, with any superscript that is no power and no transpose."""
        if isinstance(node, Name):
            return self.named(node)
        if not isinstance(node, Scripted) or node.lower or not isinstance(node.base, Name):
            return None
        base, script = node.base, node.script
        if spelling(base) == "e" and not base.bold:
            return None
        if isinstance(script, Group) and (is_tag(script) or not self.takes(Variant.PLAIN_POWER)):
            return self.named(base, script.bracket + "·", [self.read(script.body)])
        if is_transpose_mark(script):
            is_primed = is_mark(script, "'") and not (self.notation.has_matrices and self.survey.is_transposition(node))
            return self.named(base, "'") if is_primed else None
        if is_tag(script) or (isinstance(script, Mark) and script.text not in ("!", "∞")):
            return self.named(base, spelling(script))
        is_tagged = self.survey.mention(node) is not None and not self.takes(Variant.PLAIN_POWER)
        return self.named(base, "·", [self.read(script)]) if is_tagged else None

    def _scripted(self, node: Scripted) -> Term:
        base, script = node.base, node.script
        if found := self.tagged(node):
            return found
        if spelling(base) == "e" and not node.lower and not self.notation.has_matrices and spelling(script) == "2":
            return t.power(self.read(base), t.TWO)
        if spelling(base) == "e" and not node.lower and not (is_transpose_mark(script) and self.notation.has_matrices):
            return t.function("exp", self.read(script))
        if node.lower and isinstance(base, Group) and base.bracket == "\\langle" and len(listed(base.body)) == 1:
            return expectation(self, "mean", script, base.body)
        if node.lower and isinstance(base, Group) and base.bracket == "\\|" and spelling(script) in ("2", "F"):
            return t.function("norm" if spelling(script) == "2" else "frobenius", self.read(base.body))
        if node.lower and isinstance(base, Group) and base.bracket == "\\|":
            if spelling(script) == "0":  # it counts entries, and no factor comes out of it
                return Term(TermOp.CALL, "norm_0", (self.read(base.body),))
            labels, indices = self.subscript(script)
            return _other_norm(f"norm_{labels}", self.read(base.body), indices)
        if node.lower and isinstance(base, Group) and base.bracket == "\\langle" and _is_a_pair(base.body):
            labels, indices = self.subscript(script)
            return t.multiply((Term(TermOp.CALL, f"inner_{labels}", tuple(indices)), self.read(base)))
        if isinstance(base, Scripted) and base.lower and isinstance(base.base, Group) and base.base.bracket == "[":
            return evaluated(self, Evaluated(node.span, base.base.body, base.script, script))
        return self.under(self.read(base), node)

    def under(self, value: Term, node: Scripted) -> Term:
        """`value` with the script of `node`."""
        script = node.script
        if node.lower:
            labels, indices = self.subscript(script)
            return Term(TermOp.CALL, f"_{labels}", (value, *indices))
        if is_transpose_mark(script) and self.notation.has_matrices and not is_primed_formula(node):
            return t.transposed(value)
        if is_mark(script, "!"):
            return t.factorial(value)
        if is_mark(script, "'") or spelling(script) in ("\\top", "H"):
            raise Unfollowed
        if isinstance(script, Mark) or (is_tag(script) and not isinstance(script, Group)):
            return Term(TermOp.CALL, f"{ARRAY * self.notation.has_matrices}^{spelling(script)}", (value,))
        if self.notation.has_matrices and isinstance(script, Signed) and is_transpose_mark(script.body):
            return t.transposed(t.power(value, t.MINUS_ONE))
        return t.power(value, self.read(script))


def _is_a_pair(body: Node) -> bool:
    return isinstance(body, Listing) and body.joints == (",",)


def _inner_product(first: Term, second: Term) -> Term:
    """By polarisation, which also gives the two one shape."""
    whole, *parts = (t.power(t.function("frobenius", each), t.TWO) for each in (t.add((first, second)), first, second))
    return t.divided(t.minus(whole, t.add(parts)), t.TWO)


def _other_norm(name: str, vector: Term, indices: Sequence[Term]) -> Term:
    """The length, times an unknown function of the direction that is the same for the opposite one."""
    length = t.function("frobenius", vector)
    direction = t.divided(
        t.multiply((vector, Term(TermOp.TRANSPOSE, "if an array", (vector,)))), t.power(length, t.TWO)
    )
    return t.multiply((length, Term(TermOp.CALL, name, (direction, *indices))))


def _extended(total: Term, more: Sequence[Term]) -> Term:
    variable, body, *rest = total.args
    body = _extended(body, more) if body.op is total.op else t.add((body, *more))
    return Term(total.op, total.name, (variable, body, *rest))
