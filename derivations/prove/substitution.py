"""Putting values for indices and signs. Whatever contains one is built again, so the result is in normal form."""

from __future__ import annotations

from collections.abc import Mapping

from derivations.prove import (
    blocks,
    determinants,
    entries,
    functions,
    inverses,
    moments,
    powers,
    ranks,
    signs,
    sums,
    words,
)
from derivations.prove.atoms import (
    Array,
    BilinearForm,
    BuiltMatrix,
    Column,
    Delta,
    Det,
    Diagonal,
    EntryAtom,
    Exp,
    GeneralInverse,
    Index,
    Inverse,
    JoinedBlocks,
    Log,
    MatrixLetter,
    MatrixSum,
    OpaqueCall,
    OpenMoment,
    Power,
    Rank,
    Sign,
    SignPower,
    SignProduct,
    Slice,
    Sum,
    Trace,
    Transposed,
    Unit,
    Value,
    Word,
    fresh,
)
from derivations.prove.ratio import ONE, Ratio, lone
from derivations.prove.terms import Atom, NormalTerm, free_in
from derivations.prove.work import OutOfReach, remembered

Values = Mapping[Atom, Ratio]


def substitute(ratio: Ratio, values: Values) -> Ratio:
    changes = tuple((old, new) for old, new in values.items() if old in ratio.free and new.atom is not old)
    return _substitute(ratio, changes) if changes else ratio


@remembered
def _substitute(ratio: Ratio, changes: tuple[tuple[Atom, Ratio], ...]) -> Ratio:
    values = dict(changes)
    if ratio.atom is None:
        return ratio.replace({atom: substitute(lone(atom), values) for atom in ratio.atoms})
    return values[ratio.atom] if ratio.atom in values else _in_atom(ratio.atom, values)


def _taken(term: NormalTerm, values: Values) -> frozenset[Atom]:
    return free_in(term, *values.values())


def _in_atom(atom: Atom, values: Values) -> Ratio:
    def put(ratio: Ratio) -> Ratio:
        return substitute(ratio, values)

    match atom:
        case Index():
            return lone(atom)  # a free index keeps its range, whatever is learnt of the indices in that range
        case EntryAtom(name, domain, indices):
            return entries.symbol_entry(name, domain, tuple(map(put, indices)))
        case Delta(left, right):
            return sums.delta(put(left), put(right))
        case Sum(indices, body):
            return _in_sum(indices, body, values, _taken(atom, values))
        case Sign(argument):
            return signs.signum(powers.merge_powers(put(argument)))
        case SignPower(sign, exponent):
            return powers.sign_power(put(sign), put(exponent))
        case SignProduct(index, sign):
            renamed = fresh(put(index.lower), put(index.upper), _taken(atom, values))
            return sums.multiplied_signs(renamed, substitute(sign, {**values, index: lone(renamed)}))
        case Log(argument):
            return powers.logarithm(put(argument))
        case Exp(argument):
            return powers.exponential(put(argument))
        case Power(base, exponent):
            return powers.power(put(base), put(exponent))
        case OpaqueCall(op, arguments):
            return functions.call(op, tuple(map(put, arguments)))
        case OpenMoment(argument):
            return moments.mean(put(argument))
        case BilinearForm(word):
            return words.scalar(_in_word(word, ONE, values))
        case Trace(word):
            return ranks.trace(_in_word(word, ONE, values))
        case Det(matrix):
            return determinants.determinant(_in_matrix(matrix, values))
        case Rank(matrix):
            return ranks.rank(_in_matrix(matrix, values))
    raise OutOfReach(f"cannot substitute in {type(atom).__name__}")


def _in_sum(indices: tuple[Index, ...], body: Ratio, values: Values, taken: frozenset[Atom]) -> Ratio:
    if not indices:
        return substitute(body, values)
    index = indices[0]
    return sums.sum_over(
        substitute(index.lower, values),
        substitute(index.upper, values),
        taken,
        lambda position: _in_sum(indices[1:], body, {**values, index: position}, taken | position.free),
    )


def _in_matrix(matrix: MatrixSum, values: Values) -> Value:
    if matrix.free.isdisjoint(values):
        return matrix
    rows, columns = (substitute(size, values) for size in matrix.shape)
    terms = [words.times(substitute(scale, values), _in_word(word, rows, values)) for word, scale in matrix.terms]
    return words.plus(words.zero(rows, columns), *terms)


def _in_word(word: Word, size: Ratio, values: Values) -> Value:
    return words.times(*(_in_letter(letter, values) for letter in word)) if word else entries.identity(size)


def _in_letter(letter: MatrixLetter, values: Values) -> Value:
    if letter.free.isdisjoint(values):
        return words.spelled(letter)
    rows, columns = shape = substitute(letter.shape[0], values), substitute(letter.shape[1], values)
    taken = _taken(letter, values)
    match letter:
        case Transposed(inner):
            return words.transpose(_in_letter(inner, values))
        case Unit(position):
            return entries.unit(substitute(position, values), rows)
        case Slice(offset):
            return blocks.embedding(substitute(offset, values), columns, rows)
        case Column(index, body):
            return entries.build(shape, taken, lambda i, _: substitute(body, {**values, index: i}))
        case Diagonal(index, body):
            return entries.build(shape, taken, lambda i, j: sums.delta(i, j) * substitute(body, {**values, index: i}))
        case BuiltMatrix(row, column, body):
            return entries.build(shape, taken, lambda i, j: substitute(body, {**values, row: i, column: j}))
        case Array(name, domain, indices, _, power):
            array = entries.array(name, domain, tuple(substitute(index, values) for index in indices), shape)
            return inverses.matrix_power(array, power)
        case JoinedBlocks(parts):
            return blocks.side_by_side([_in_matrix(part, values) for part in parts])
        case Inverse(matrix):
            return inverses.inverse(_in_matrix(matrix, values))
        case GeneralInverse(matrix):
            return inverses.general_inverse(_in_matrix(matrix, values))
    raise OutOfReach(f"cannot substitute in {type(letter).__name__}")
