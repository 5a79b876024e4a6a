from derivations.tree import ONE, SCALAR, Domain, Reduce, Symbol, index, substitute, walk

x, y, n, i = Symbol("x"), Symbol("y"), Symbol("n", Domain.SAMPLE_SIZE), index("i")


def test_a_node_is_the_same_however_its_fields_are_given():
    assert Symbol("x", Domain.REAL, (), SCALAR, ONE) is Symbol("x", shape=SCALAR) is Symbol(name="x") is x
    assert Symbol("x", limit=n) is not x


def test_substitution_visits_a_part_that_many_sums_share_only_once():
    def tower(expr):
        for _ in range(60):
            expr = Reduce(expr, i, ONE, n) * Reduce(expr + 1, i, ONE, n)
        return expr

    assert substitute(tower(x), {x: y}) is tower(y)


def test_substitution_neither_replaces_nor_captures_a_bound_index():
    total = Reduce(x * i, i, ONE, n)
    assert substitute(total + i, {i: y, x: y}) is Reduce(y * i, i, ONE, n) + y
    renamed = substitute(total, {x: i})
    assert i in renamed.symbols
    assert renamed.index in walk([renamed.body])
