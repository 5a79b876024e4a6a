"""What the whole document shows of its notation before any claim is judged: indices, their ranges, and habits."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from crosscheck.bind.blocks import blocks_in
from crosscheck.bind.glossary import FUNCTIONS, LETTERS, roles_of
from crosscheck.bind.mentions import Habits, Key, Mention, is_transpose_mark, mention_of, written_shape
from crosscheck.bind.ranges import Range, operator_range, stated_range
from crosscheck.bind.timeline import Timeline
from crosscheck.latex.chains import Chain
from crosscheck.latex.derivatives import is_primed_formula, primed_functions
from crosscheck.latex.syntax import (
    BigOperator,
    Binder,
    Group,
    Listing,
    Matrix,
    Name,
    Node,
    Number,
    Product,
    Related,
    Scripted,
    Signed,
    Terms,
    factors,
    is_mark,
    listed,
    names,
    nodes,
    spelling,
    terms,
    unsigned,
)

_USUAL_INDICES = ("i", "j", "k", "l", "t", "\\ell")


class Survey:
    def __init__(self, chains: Sequence[Chain]) -> None:
        self.ranges: dict[str, Timeline[Range]] = defaultdict(Timeline)
        self.sizes: Counter[str] = Counter()  # letters that end a range or give a dimension
        self.part_sizes: dict[str, Name] = {}  # numbered sizes, such as `p_1`, by their spelling
        self._blocks = blocks_in(chains)
        self._last_start = 0
        self.powers: set[Node] = set()  # each superscript t or T whose letter also counts something in its formula
        self._mentions: dict[Node, Mention | None] = {}
        self._mentions_below: dict[Node, tuple[Mention, ...]] = {}
        for chain in chains:
            self._note_ranges(chain)
        self.indices = {*_USUAL_INDICES, *self.ranges}
        every = [node for chain in chains for side in chain.sides for node in nodes(side)]
        self._other_is = {node for chain in chains for node in _no_identities(chain)}
        self._primed = {item for node in every for item in primed_functions(node) if _is_called(item, node)}
        self._primed |= {node for chain in chains for node in _primed_variables(chain)}
        self._primed.update(filter(is_primed_formula, every))
        self._letters = Counter(node.base for node in every if isinstance(node, Name))
        raised = Counter(spelling(node.children[1]) for node in every if _is_raised_on_a_parameter(node))
        tags = {letter for letter, count in raised.items() if self._letters[letter] == count and letter not in "Ttnk"}
        self._habits = Habits({*self.indices, *self.sizes, "n", "N", "p"}, self._blocks, tags)
        paired = {m.key.base for node in every if (m := self.mention(node)) and len(m.slots) > 1}
        self._habits = replace(self._habits, paired=paired)
        self._mentions.clear()
        self.last_factors = {
            m.key for node in every if isinstance(node, (Product, Signed)) and (m := self.mention(node.children[-1]))
        }
        self.accented = {(node.base, accent) for node in every if isinstance(node, Name) for accent in node.accents}
        pairs = (pair for node in every if isinstance(node, Listing) for pair in pairwise(node.items))
        self.twins = {spelling(first) for first, second in pairs if _is_primed(second, first)}  # as in k(x, x')
        marks = [node.script for node in every if isinstance(node, Scripted) and is_transpose_mark(node.script)]
        self._primes_are_rare = 6 * sum(is_mark(mark, "'") for mark in marks) < len(marks)
        self.subtracted = {name.base for node in every if _is_degrees_of_freedom(node) for name in names(node)}

        self.uses: dict[Key, Timeline[tuple[Mention, Mapping[str, Range]]]] = defaultdict(Timeline)
        self.bold: set[Key] = set()
        self._bold_parts: set[Key] = set()
        self.transposed: Counter[Key] = Counter()
        self.transposed_parts: Counter[Key] = Counter()  # transposed with an index, as the row x_i is
        self.multiplied: set[Key] = set()  # a capital among matrices, or the last factor after one
        self._in_matrices: dict[Chain | Node, bool] = {}
        self.among_matrices: set[str] = set()  # the letters of formulas that have matrices
        self.standing: Counter[str] = Counter()  # how often a name stands with no bracket after it
        self.has_sigma_operator = False  # whether it writes Σ(X) for a covariance matrix
        self.varying: set[Node] = set()  # each whole argument of a variance or a covariance
        self.averaged: Counter[Key] = Counter()  # how often it is the whole argument of a moment
        for chain in chains:
            for side in chain.sides:
                self._note_uses(side, {}, chain.formula.span.start)
        for chain in chains:
            self._note_matrices(chain)
        self.transposition = next((n for n in every if isinstance(n, Scripted) and self.is_transposition(n)), None)
        named = [node for node in every if isinstance(node, Name) and roles_of(node.base, spelling(node.sub))]
        self.abbreviations = list({spelling(name): name for name in named}.values())[:12]

    def mention(self, node: Node) -> Mention | None:
        if not isinstance(node, (Name, Scripted)):
            return None
        if node not in self._mentions:
            self._mentions[node] = mention_of(node, self._habits)
        return self._mentions[node]

    def mentions(self, root: Node) -> Iterator[Mention]:
        """The symbols on the line and in exponents, each with its indices and tags."""
        if (found := self._mentions_below.get(root)) is None:
            scripted = [node for node in nodes(root) if isinstance(node, Scripted) and self.mention(node)]
            whole: dict[Node, Node] = {node.base: node for node in scripted}
            in_tags = {inner for node in scripted for inner in nodes(node.script)}
            each = (self.mention(whole.get(name, name)) for name in names(root) if name not in in_tags)
            found = self._mentions_below[root] = tuple(filter(None, each))
        return iter(found)

    def range_of(self, letter: str, place: int) -> Range | None:
        """The nearest that is whole. A sum from 2, as of differences, shows only where the index ends."""
        near = self.ranges[letter].around(place, 4) if letter in self.ranges else []
        whole = (found for found in near if found.is_stated or spelling(found.lower) in ("0", "1"))
        return next(whole, None) or (
            replace(near[0], lower=Number(near[0].lower.span, "1", Fraction(1))) if near else None
        )

    def commonest(self, letters: Sequence[str]) -> str:
        """The one of these letters that the text most uses as a size."""
        return max(letters, key=lambda letter: (self.sizes[letter], letter != "T" and self.standing[letter]))

    def part_size(self, number: str) -> Name | None:
        """The text's name for the width of a block, such as `k_1`."""
        found = (name for name in self.part_sizes.values() if spelling(name.sub) == number)
        return next((name for name in found if name.base not in LETTERS["samples"]), None)

    def is_index(self, node: Node) -> bool:
        return isinstance(node, Name) and node.base in self.indices and not node.sub and not node.accents

    def is_array_with_index(self, mention: Mention) -> bool:
        """As the row `x_i` is. Where the text sets those in bold, one in light type is a number."""
        return mention.name.bold or (mention.key in self.transposed_parts and mention.key not in self._bold_parts)

    def is_sequence(self, key: Key) -> bool:
        return key in self.uses and any(self.is_index(slot) for m, _ in self.uses[key].values[:40] for slot in m.slots)

    def _note_ranges(self, chain: Chain) -> None:
        inside = [node for side in chain.sides for node in nodes(side)]
        ranges = [stated_range(chain), *(operator_range(node) for node in inside if isinstance(node, BigOperator))]
        for found in filter(None, ranges):
            # `i = 1, ..., n` follows what it is about.
            self.ranges[found.letter].add(self._last_start if found.is_stated else found.lower.span.start, found)
            self.sizes.update(name.base for name in names(found.upper) if name.base not in self.ranges)
        self._last_start = self._last_start if ranges[0] else chain.span.start
        marks = [node.script for node in inside if isinstance(node, Scripted) and is_transpose_mark(node.script)]
        if marks:
            others = {node.base for node in inside if isinstance(node, Name) and node not in marks}
            self.powers.update(
                mark for mark in marks if isinstance(mark, Name) and mark.base in others and not mark.upright
            )
        self._note_sizes(chain, inside)

    def _note_sizes(self, chain: Chain, inside: list[Node]) -> None:
        subscripts = [node.sub for node in inside if isinstance(node, Name) and node.sub]
        spaces = [
            link.right.script for link in chain.links if link.relation == "∈" and isinstance(link.right, Scripted)
        ]
        written = [*subscripts, *spaces, *(label.note for label in chain.labels), *([] if chain.links else chain.sides)]
        orders = [(node.sub,) for node in inside if isinstance(node, Name) and node.base == "I" and node.sub]
        for shape in (*filter(None, map(written_shape, written)), *orders):
            letters = [name for size in shape for name in names(size)]
            numbered = {spelling(name): name for name in letters if spelling(name.sub).isdigit()}
            is_plain = all(len(name.base) == 1 and name.base not in "xyXY" for name in letters)
            if is_plain and (len(shape) == 2 or numbered):
                self.sizes.update(name.base for name in letters)
                self.part_sizes |= numbered

    def _note_uses(self, node: Node, summed: Mapping[str, Range], place: int) -> None:
        if isinstance(node, Product):
            for item, following in zip(node.items, [*node.items[1:], None], strict=True):
                if isinstance(item, BigOperator) and (found := operator_range(item)):
                    summed = {**summed, found.letter: found}
                if isinstance(item, Name) and isinstance(call := _without_power(following), Group):
                    self.standing[item.base] -= 1
                    self._note_moment(item, call.body)
                    self.has_sigma_operator |= spelling(item) == "\\Sigma" and spelling(call) in ("(X)", "(Y)")
                if item not in self._primed:
                    self._note_uses(item, summed, place)
            return
        if mention := self.mention(node):
            self.standing[mention.key.base] += 1
            if mention.slots:
                self.uses[mention.key].add(place, (mention, summed))
                self._bold_parts.update([mention.key] * mention.name.bold)
            elif mention.name.bold:
                self.bold.add(mention.key)
            return
        if self.is_transposition(node) and (base := self.mention(node.children[0])):
            (self.transposed_parts if base.slots else self.transposed)[base.key] += 1
        for child in node.children:
            self._note_uses(child, summed, place)

    def may_be_identity(self, name: Name) -> bool:
        return name.base == "I" and not name.accents and name not in self._other_is

    def is_a_rare_prime(self, node: Node) -> bool:
        return self._primes_are_rare and isinstance(node, Scripted) and is_mark(node.script, "'")

    def is_transposition(self, node: Node) -> bool:
        """`p'` may be a count, `f'` a derivative and `\\rho^t` a power."""
        if not isinstance(node, Scripted) or node.lower or not is_transpose_mark(node.script) or node in self._primed:
            return False
        base, script = node.base, node.script
        if is_mark(script, "'") and (
            spelling(base) in self.twins or (self._primes_are_rare and _is_small_letter(base))
        ):
            return False
        if not isinstance(base, Name):
            return script not in self.powers or any(each.bold or Key(each.base).is_capital for each in names(base))
        if base.bold:
            return True
        if isinstance(script, Name):
            return script not in self.powers or Key(base.base).is_capital
        return base.base not in (*LETTERS["counts"], "n", "f", "g", "h", "F", "\\ell") or base.base in "rdP"

    def has_matrices(self, chain: Chain) -> bool:
        if chain not in self._in_matrices:
            self._in_matrices[chain] = any(map(self.shows_matrices, chain.sides))
        return self._in_matrices[chain]

    def shows_matrices(self, side: Node) -> bool:
        if side not in self._in_matrices:
            self._in_matrices[side] = any(map(self._shows_a_matrix, nodes(side)))
        return self._in_matrices[side]

    def has_blocks(self, chain: Chain) -> bool:
        return any(name.span in self._blocks for side in chain.sides for name in names(side))

    def _shows_a_matrix(self, node: Node) -> bool:
        if not (mention := self.mention(node)):
            is_inverse = (
                isinstance(node, Scripted) and spelling(node.script) == "-1" and spelling(node.base) in ("A", "B", "C")
            )
            return isinstance(node, Matrix) or is_inverse or self.is_transposition(node)
        key = mention.key
        is_matrix = key.is_capital and not mention.slots and key in self.transposed and not self.averaged[key]
        is_identity = key == Key("I") and self.may_be_identity(mention.name) and not self.averaged[key]
        is_array = mention.name.bold or mention.is_block or is_matrix or is_identity
        return is_array or FUNCTIONS.get(key.base) in ("trace", "det", "rank")

    def _note_matrices(self, chain: Chain) -> None:
        if not self.has_matrices(chain):
            return
        self.among_matrices.update(name.base for side in chain.sides for name in names(side))
        for total in (node for side in chain.sides for node in nodes(side) if isinstance(node, Terms)):
            own = [each.key for term in total.items if (each := self.mention(unsigned(term))) and not each.slots]
            self.multiplied.update(key for key in own if key.is_capital and Key("I") in own and key != Key("I"))
        for product in (node for side in chain.sides for node in nodes(side) if isinstance(node, Product)):
            found = [self.mention(_without_power(item) or item) for item in product.items]
            keys = [m.key if m and not m.slots and m.key.base not in self.sizes else None for m in found]
            self.multiplied.update(key for key in keys if key and key.is_capital)
            last, before = keys[-1], product.items[-2]
            follows = (keys[-2] and keys[-2].is_capital) or self.is_transposition(before)
            if last and follows and isinstance(product.items[-1], Name) and last.base not in LETTERS["positive"]:
                self.multiplied.add(last)

    def _note_moment(self, function: Name, argument: Node) -> None:
        if FUNCTIONS.get(function.base) not in ("mean", "variance", "covariance", "correlation"):
            return
        items = listed(argument)
        if FUNCTIONS[function.base] in ("variance", "covariance"):
            self.varying.update(items)
        if isinstance(argument, Listing) and "|" in argument.joints:
            items = items[: argument.joints.index("|") + 1]
        for item in items:
            alone = item.base if isinstance(item, Scripted) and spelling(item.script) == "2" else item
            mention = self.mention(alone) if len(factors(item)) == 1 else None
            if mention and (mention.key.accents or mention.key.base not in LETTERS["constants"]):
                self.averaged[mention.key] += 1


def _is_raised_on_a_parameter(node: Node) -> bool:
    is_letter = isinstance(node, Scripted) and isinstance(node.script, Name) and len(node.script.base) == 1
    return (
        is_letter
        and isinstance(base := node.children[0], Name)
        and base.base in ("\\alpha", "\\beta", "\\gamma", "\\theta", "\\tau", "\\mu")
    )


def _is_called(primed: Node, product: Node) -> bool:
    """`Q'(y - Xb)` may be a product of matrices."""
    items = factors(product)
    is_capital = spelling(primed)[0].isupper()
    bracket = _without_power(items[items.index(primed) + 1])
    return not is_capital or (isinstance(bracket, Group) and isinstance(bracket.body, (Name, Number)))


def _is_small_letter(node: Node) -> bool:
    return isinstance(node, Name) and node.base.islower() and not node.bold


def _primed_variables(chain: Chain) -> list[Node]:
    """Each `x'` of a chain in which that is an index, a limit, or the variable of a sum or an integral."""
    inside = [node for side in chain.sides for node in nodes(side)]
    primed = [node for node in inside if isinstance(node, Scripted) and is_mark(node.script, "'")]
    places: list[Node] = []
    for node in inside if primed else ():
        if isinstance(node, Name) and node.sub:
            places += [each for item in listed(node.sub) for each in factors(item)[-1:]]
        elif isinstance(node, (BigOperator, Binder)):
            limits = [item for limit in (node.lower, node.upper) if limit for item in listed(limit)]
            places += [each.items[0] if isinstance(each, Related) else each for each in limits]
        elif isinstance(node, Product) and any(isinstance(each, BigOperator) for each in node.items):
            places += [second for first, second in pairwise(node.items) if spelling(first) == "d"]
    variables = set(map(spelling, places))
    return [node for node in primed if spelling(node) in variables]


def _no_identities(chain: Chain) -> Iterator[Node]:
    """Each `I` that is a set, an indicator, a function, a term of a sum or a number, as one with a power may be."""
    inside = [node for side in chain.sides for node in nodes(side)]
    if not any(isinstance(node, Name) and node.base == "I" for node in inside):
        return
    limits = [limit for node in inside if isinstance(node, BigOperator) for limit in node.children]
    summed = {found.letter for node in inside if isinstance(node, BigOperator) and (found := operator_range(node))}
    yield from (each for limit in limits for each in nodes(limit))
    inverted = {spelling(node.base) for node in inside if isinstance(node, Scripted) and spelling(node.script) == "-1"}
    is_an_integral = any(isinstance(node, BigOperator) and "int" in node.kind for node in inside)
    raised = {spelling(node.base) for node in inside if isinstance(node, Scripted) and spelling(node.script).isdigit()}
    added = {spelling(unsigned(term)) for node in inside if len(terms(node)) > 1 for term in terms(node)}
    is_light = not any(getattr(node, "bold", False) for node in inside)
    is_a_number = "I" in inverted | (raised - added) or (is_an_integral and is_light)
    yield from (node for node in inside if spelling(node) == "I" and is_a_number)
    for node in inside:
        if isinstance(node, Related) and node.joints == ("∈",):
            yield node.items[1]
        elif isinstance(node, Name) and node.sub and not node.bold:
            is_of_an_event = any(isinstance(each, Related) for each in nodes(node.sub))
            yield from [node] * (is_of_an_event or spelling(node.sub) in (*summed, "0"))
        elif isinstance(node, Product):
            yield from (name for name, after in pairwise(node.items) if _is_an_argument(_without_power(after)))


def _is_an_argument(node: Node | None) -> bool:
    """Nobody puts brackets round a lone factor, or multiplies by a list or an event."""
    return isinstance(node, Group) and node.bracket != "|" and isinstance(node.body, (Name, Number, Listing, Related))


def _is_primed(node: Node, other: Node) -> bool:
    return isinstance(node, Scripted) and is_mark(node.script, "'") and spelling(node.base) == spelling(other)


def _is_degrees_of_freedom(node: Node) -> bool:
    return isinstance(node, Terms) and spelling(node)[:2] in ("n-", "N-") and len(spelling(node)) < 10


def _without_power(node: Node | None) -> Node | None:
    return node.base if isinstance(node, Scripted) else node
