"""The expression tree. Shape, value, normal form and LaTeX are each one interpretation of it.

Nodes are frozen and interned: equal trees are the same object, so they share work and compare in constant time.
Hashes are therefore addresses, and nothing that reaches the user may depend on the order of a set of nodes.

An expression is closed: premises are met by construction (Σw = 1 is `w = v / Σv`; the normal equations are
`β̂ = G X′y`), so an identity is a statement about all values of its symbols. A 1×1 matrix is a scalar.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import chain

from derivations.memo import cached_property, interned, recent


class Domain(Enum):
    """The values that a symbol, or each entry of it, ranges over."""

    REAL = "real"  # a matrix is generic: of full rank, and not symmetric
    POSITIVE = "positive"
    UNIT = "unit"  # strictly between 0 and 1
    SAMPLE_SIZE = "sample size"  # a whole number, above every COUNT by at least 2; or, with indices, at least 2
    COUNT = "count"  # a whole number from 1: regressors, groups
    INDEX = "index"  # bound by Reduce or Build; where free, any whole number from 1 to its `limit`
    SYMMETRIC = "symmetric"
    DEFINITE = "positive definite"  # its powers k/2 are those of its symmetric root
    DEFICIENT = "any rank"  # a tall matrix whose columns may be dependent
    NOISE = "noise"  # entries are independent, with mean 0 and variance 1; nothing else is known of their law
    NORMAL = "normal noise"  # entries are independent and standard normal
    RANDOM = "random"  # any law, dependent on every other RANDOM symbol in any way

    __hash__ = object.__hash__  # that of Enum is slow


class Op(Enum):
    """The functions that `Apply` knows. A matrix inverse is `Pow(m, -1)` and a root is `Pow(x, 1/2)`."""

    LOG = "log"
    EXP = "exp"
    ABS = "abs"
    PI = "pi"  # no arguments
    GAMMA = "gamma"
    POLYGAMMA = "polygamma"  # (order, x): the digamma function at order 0
    SIN = "sin"
    COS = "cos"
    ARCSIN = "arcsin"
    ARCTAN = "arctan"
    NORMAL_CDF = "Phi"
    GENERIC = (
        "a function"  # (symbol, arguments...): any smooth function, the same one for symbols of one name and place
    )
    INFINITY = "infinity"  # no arguments; it has no value, and only ends a Reduce, an Integral or a Limit
    MIN = "min"
    MAX = "max"
    DELTA = "delta"  # (i, j): 1 where they are equal, otherwise 0
    TRANSPOSE = "transpose"
    GINVERSE = "ginverse"  # some G with AGA = A, always the same one for the same A; it need not be symmetric
    TRACE = "trace"
    DET = "det"
    RANK = "rank"
    IDENTITY = "identity"  # (n)
    ENTRY = "entry"  # (matrix, row, column), from 1
    MEAN = "E"
    COV = "Cov"  # (u, v): E[(u − Eu)(v − Ev)′]; a variance is COV(u, u)
    QUANTILE_NORMAL = "z"  # (lower-tail probability)
    QUANTILE_T = "t"  # (probability, df)
    QUANTILE_CHI2 = "chi2"  # (probability, df)
    QUANTILE_F = "F"  # (probability, df1, df2)

    __hash__ = object.__hash__


class Expr:
    """Operators build nodes and drop only zeros and ones; `*` is the ordered product of scalars and matrices."""

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return ()

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        """This node with other children, given in the order of `children`."""
        return self

    @cached_property
    def symbols(self) -> frozenset[Symbol]:
        """The free symbols, those in indices, shapes and the expansions of `Random` included."""
        parts = [child.symbols for child in self.children]
        if bound := bound_by(self):  # only in the body: a derivative in x may be taken at x
            parts[0] = parts[0].difference(bound)
        found = frozenset().union(*parts)
        return found | {self} if isinstance(self, Symbol) else found

    def __add__(self, other: Expr | int) -> Expr:
        return add(self, lift(other))

    def __radd__(self, other: int) -> Expr:
        return add(lift(other), self)

    @recent
    def __neg__(self) -> Expr:
        return Num(-self.value) if isinstance(self, Num) else mul(MINUS_ONE, self)

    def __sub__(self, other: Expr | int) -> Expr:
        return add(self, -lift(other))

    def __rsub__(self, other: int) -> Expr:
        return add(lift(other), -self)

    def __mul__(self, other: Expr | int) -> Expr:
        return mul(self, lift(other))

    def __rmul__(self, other: int) -> Expr:
        return mul(lift(other), self)

    def __truediv__(self, other: Expr | int) -> Expr:
        return mul(self, Pow(lift(other), MINUS_ONE))

    def __rtruediv__(self, other: int) -> Expr:
        return lift(other) / self

    def __pow__(self, other: Expr | int | Fraction) -> Expr:
        return Pow(self, lift(other))

    @property
    def T(self) -> Expr:
        return Apply(Op.TRANSPOSE, (self,))


@interned
class Num(Expr):
    """A rational number. Zero also stands for a zero matrix of any shape."""

    value: Fraction


ZERO, ONE, MINUS_ONE, HALF = Num(Fraction(0)), Num(Fraction(1)), Num(Fraction(-1)), Num(Fraction(1, 2))
Shape = tuple[Expr, Expr]
SCALAR: Shape = (ONE, ONE)


@interned
class Symbol(Expr):
    """A free quantity. `name` is its LaTeX without indices; a `#` and what follows only tell namesakes apart.

    Symbols of one name and domain are views of one array: entry i of the vector `y` is the scalar `y` with indices
    (i,), and entry (i, j) of the matrix `X` is the scalar `X` with indices (i, j). A matrix's own indices come first.
    """

    name: str
    domain: Domain = Domain.REAL
    indices: tuple[Expr, ...] = ()
    shape: Shape = SCALAR
    limit: Expr = ONE  # of a free INDEX

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return (*self.indices, *self.shape, self.limit)

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        *indices, rows, columns, limit = children
        return Symbol(self.name, self.domain, tuple(indices), (rows, columns), limit)


@interned
class Random(Expr):
    """Observed data: the free `symbol` in algebra, and its `expansion` in noise under MEAN and COV and in a law."""

    symbol: Expr
    expansion: Expr

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return (self.symbol, self.expansion)

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        return Random(*children)


@interned
class Add(Expr):
    terms: tuple[Expr, ...]

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return self.terms

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        return Add(children)


@interned
class Mul(Expr):
    """Multiplied from the left; a factor or a partial product that is 1×1 is a scalar."""

    factors: tuple[Expr, ...]

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return self.factors

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        return Mul(children)


@interned
class Pow(Expr):
    base: Expr
    exponent: Expr

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return (self.base, self.exponent)

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        return Pow(*children)


@interned
class Apply(Expr):
    op: Op
    args: tuple[Expr, ...]

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return self.args

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        return Apply(self.op, children)


@interned
class Reduce(Expr):
    """The sum, or the product, of `body` as `index` runs from `lower` to `upper`. The body may be a matrix."""

    body: Expr
    index: Symbol
    lower: Expr
    upper: Expr
    product: bool = False

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return (self.body, self.lower, self.upper)

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        return Reduce(children[0], self.index, children[1], children[2], self.product)


@interned
class Build(Expr):
    """The matrix of `shape` whose entry (row, column) is the scalar `body`."""

    body: Expr
    row: Symbol
    column: Symbol
    shape: Shape

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return (self.body, *self.shape)

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        return Build(children[0], self.row, self.column, (children[1], children[2]))


@interned
class Blocks(Expr):
    """A matrix written out, row by row; each entry is a scalar or a block."""

    rows: tuple[tuple[Expr, ...], ...]

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return tuple(entry for row in self.rows for entry in row)

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        entries = iter(children)
        return Blocks(tuple(tuple(next(entries) for _ in row) for row in self.rows))


@interned
class Derivative(Expr):
    """The derivative of `body` in the bound `variable`, taken where the variable equals `at`.

    That of a scalar has the variable's shape. That of a vector in a vector has a row for each entry of the body.
    """

    body: Expr
    variable: Symbol
    at: Expr

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return (self.body, self.at)

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        return Derivative(children[0], self.variable, children[1])


@interned
class Integral(Expr):
    """The integral of the scalar `body` as the bound `variable` runs from `lower` to `upper`."""

    body: Expr
    variable: Symbol
    lower: Expr
    upper: Expr

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return (self.body, self.lower, self.upper)

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        return Integral(children[0], self.variable, children[1], children[2])


@interned
class Limit(Expr):
    """What the scalar `body` tends to as the bound `variable` tends to `at`."""

    body: Expr
    variable: Symbol
    at: Expr
    side: int = 0  # 1 from above, and −1 from below

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        return (self.body, self.at)

    def rebuild(self, children: tuple[Expr, ...]) -> Expr:
        return Limit(children[0], self.variable, children[1], self.side)


INFINITY = Apply(Op.INFINITY, ())


@recent
def lift(value: Expr | int | Fraction) -> Expr:
    return value if isinstance(value, Expr) else Num(Fraction(value))


@recent
def add(*terms: Expr) -> Expr:
    kept = tuple(term for term in terms if term is not ZERO)
    return Add(kept) if len(kept) > 1 else kept[0] if kept else ZERO


@recent
def mul(*factors: Expr) -> Expr:
    kept = tuple(factor for factor in factors if factor is not ONE)
    return Mul(kept) if len(kept) > 1 else kept[0] if kept else ONE


def apply(op: Op, *args: Expr) -> Expr:
    return Apply(op, args)


@recent
def index(name: str, limit: Expr = ONE) -> Symbol:
    return Symbol(name, Domain.INDEX, limit=limit)


def walk(roots: Iterable[Expr]) -> Iterator[Expr]:
    """Each distinct node once, parents first, in a fixed order."""
    return iter(dict.fromkeys(chain.from_iterable(map(_nodes, roots))))


@lru_cache(maxsize=256)
def _nodes(root: Expr) -> dict[Expr, None]:
    seen: dict[Expr, None] = {}
    stack = [root]
    while stack:
        if (node := stack.pop()) not in seen:
            seen[node] = None
            stack += node.children[::-1]
    return seen


def rewrite(expr: Expr, rule: Callable[[Expr], Expr]) -> Expr:
    """Apply `rule` to every node, children first."""
    return _rewritten(expr, rule, {})


def _rewritten(node: Expr, rule: Callable[[Expr], Expr], done: dict[Expr, Expr]) -> Expr:
    own = node.children
    children = tuple([done.get(child) or _rewritten(child, rule, done) for child in own]) if own else ()
    result = done[node] = rule(node if children == own else node.rebuild(children))
    return result


def bound_by(node: Expr) -> tuple[Symbol, ...]:
    match node:
        case Reduce(index=bound) | Derivative(variable=bound) | Integral(variable=bound) | Limit(variable=bound):
            return (bound,)
        case Build(row=row, column=column):
            return (row, column)
    return ()


def substitute(expr: Expr, values: Mapping[Symbol, Expr]) -> Expr:
    """Replace free symbols, renaming any bound symbol that would capture one."""
    return _Substitution(values).visit(expr)


class _Substitution:
    def __init__(self, values: Mapping[Symbol, Expr]) -> None:
        self._values, self._replaced = values, frozenset(values)
        self._done: dict[Expr, Expr] = dict(values.items())

    def visit(self, node: Expr) -> Expr:
        if self._replaced.isdisjoint(node.symbols):
            return node
        if node not in self._done:
            bound = bound_by(node)
            self._done[node] = (
                self._under_binder(node, bound) if bound else node.rebuild(tuple(map(self.visit, node.children)))
            )
        return self._done[node]

    def _under_binder(self, node: Expr, bound: tuple[Symbol, ...]) -> Expr:
        values = self._values
        body, *outside = node.children
        inner = {symbol: value for symbol, value in values.items() if symbol not in bound and symbol in body.symbols}
        incoming = frozenset().union(*(value.symbols for value in inner.values()))
        names = []
        for symbol in bound:
            fresh = symbol
            while fresh in incoming or (fresh is not symbol and fresh in body.symbols):
                fresh = Symbol(fresh.name + "#", fresh.domain, fresh.indices, fresh.shape, fresh.limit)
            names.append(fresh)
            if fresh is not symbol:
                inner[symbol] = fresh
        is_unaffected = tuple(names) == bound and not any(symbol in values for symbol in bound)
        body = self.visit(body) if is_unaffected else substitute(body, inner)  # `visit` keeps shared parts shared
        rest = [self.visit(child) for child in outside]
        if isinstance(node, Reduce):
            return Reduce(body, names[0], rest[0], rest[1], node.product)
        if isinstance(node, Build):
            return Build(body, names[0], names[1], (rest[0], rest[1]))
        if isinstance(node, Integral):
            return Integral(body, names[0], rest[0], rest[1])
        if isinstance(node, Limit):
            return Limit(body, names[0], rest[0], node.side)
        return Derivative(body, names[0], rest[0])
