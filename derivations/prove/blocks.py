"""Partitioned matrices. Each block is put in its place by slices of the identity."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

from derivations.prove import entries, signs, sums, words
from derivations.prove.atoms import JoinedBlocks, MatrixLetter, MatrixSum, Slice, Transposed, Unit, Value
from derivations.prove.ratio import ONE, ZERO, Ratio, total


def embedding(offset: Ratio, width: Ratio, size: Ratio) -> Value:
    """The `width` columns of the identity of `size` that come after the first `offset`."""
    if width == size:
        return entries.identity(size)
    if (columns := sums.written_out(ONE, width)) is None:
        return words.spelled(Slice(offset, width, size))
    parts = (words.times(entries.unit(offset + j, size), words.transpose(entries.unit(j, width))) for j in columns)
    return words.plus(words.zero(size, width), *parts)


def embeddings(widths: Sequence[Ratio]) -> list[Value]:
    """Those of consecutive parts."""
    offsets = accumulate(widths[:-1], initial=ZERO)
    return [embedding(offset, width, total(widths)) for offset, width in zip(offsets, widths, strict=True)]


def assemble(rows: Sequence[Sequence[Value]], heights: Sequence[Ratio], widths: Sequence[Ratio]) -> Value:
    across = [words.transpose(place) for place in embeddings(widths)]
    parts = (
        words.times(down, block, over)
        for down, row in zip(embeddings(heights), rows, strict=True)
        for over, block in zip(across, row, strict=True)
        if block
    )
    return words.plus(words.zero(total(heights), total(widths)), *parts)


def side_by_side(parts: Sequence[Value]) -> Value:
    """A design such as [1 Z] stays one letter, so that (X′X)⁻¹X′X = I needs no inverse by blocks."""
    widths = [words.shape_of(part)[1] for part in parts]
    height = words.shape_of(parts[0])[0]
    matrices = tuple(part for part in parts if isinstance(part, MatrixSum))
    if len(parts) == 1 or any(sums.is_small(size) for size in (height, total(widths))):
        return assemble([parts], [height], widths)
    return words.spelled(JoinedBlocks(matrices))


def placed_parts(joined: JoinedBlocks) -> list[tuple[MatrixSum, Value]]:
    """Each part, and the E for which it is the whole times E."""
    return list(zip(joined.parts, embeddings([part.shape[1] for part in joined.parts]), strict=True))


def partition(matrix: MatrixSum) -> list[Value]:
    """Slices that cover the columns, as the matrix's own words suggest."""
    size = matrix.shape[1]
    for word, _ in matrix.terms:
        if word and isinstance(last := words.flipped(word)[0], Slice):
            widths = [last.offset, last.width, size - last.offset - last.width]
            return embeddings([width for width in widths if width])
    return []


def _span(letter: MatrixLetter) -> tuple[Ratio, Ratio] | None:
    """The offset and the width of the columns of the identity that the letter is."""
    match letter:
        case Unit(position):
            return position - ONE, ONE
        case Slice(offset, width):
            return offset, width
    return None


def select(left: MatrixLetter, right: MatrixLetter) -> Value | None:
    """A product with a slice picks out a part."""
    if (result := _select_columns(left, right)) is not None:
        return result
    mirrored = _select_columns(*words.flipped((left, right)))
    return None if mirrored is None else words.transpose(mirrored)


def _select_columns(left: MatrixLetter, right: MatrixLetter) -> Value | None:
    if (span := _span(right)) is None:
        return None
    offset, width = span
    parts: Sequence[Value]
    match left:
        case JoinedBlocks(parts):
            start = ZERO
        case Transposed(inner) if (other := _span(inner)) is not None:
            start, parts = other[0], [entries.identity(other[1])]
            if signs.at_most(offset + width, start) or signs.at_most(start + other[1], offset):
                return words.zero(other[1], width)
        case _:
            return None
    for part in parts:
        size = words.shape_of(part)[1]
        if signs.at_most(start, offset) and signs.at_most(offset + width, start + size):
            return words.times(part, embedding(offset - start, width, size))
        start += size
    return None
