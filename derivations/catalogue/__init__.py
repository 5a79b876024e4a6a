"""The derivations of simple, weighted and multiple regression, by name, in the order in which they are taught."""

from derivations.catalogue import (
    families,
    gauss_markov,
    inference,
    least_squares,
    likelihood,
    matrix_line,
    multiple,
    variation,
    weighted,
)
from derivations.writing.derivation import derivations_in

_CHAPTERS = (least_squares, likelihood, variation, inference, matrix_line, families, weighted, multiple, gauss_markov)
CATALOGUE = {found.name: found for chapter in _CHAPTERS for found in derivations_in(vars(chapter))}
