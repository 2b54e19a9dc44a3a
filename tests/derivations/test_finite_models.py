"""The finite models, against known values and against the definitions written out without any shortcut."""

import math
from dataclasses import FrozenInstanceError
from fractions import Fraction
from itertools import combinations, product

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symbolic_dkl import ClaimError
from symbolic_dkl.models import (
    FunctionClass,
    KernelClass,
    ModelTooLarge,
    chaos_complexity,
    covering_number,
    fat_shattering_dimension,
    is_positive_semidefinite,
    kernel_pseudo_dimension,
    lipschitz_constant,
    pseudo_dimension,
    pseudo_shattering,
    rademacher_complexity,
    vc_dimension,
)

quick = settings(max_examples=40)
halves = st.integers(-3, 3).map(lambda k: Fraction(k, 2))
radii = st.integers(0, 8).map(lambda k: Fraction(k, 4))


def tables(values, width, least, most):
    return st.lists(st.tuples(*[values] * width), min_size=least, max_size=most)


def gram(features):
    return [[sum(a * b for a, b in zip(u, v, strict=True)) for v in features] for u in features]


function_classes = tables(halves, 3, 1, 9).map(FunctionClass)
kernel_classes = st.lists(tables(halves, 2, 2, 2).map(gram), min_size=1, max_size=6).map(KernelClass)


def cube(width):
    return FunctionClass(product((-1, 1), repeat=width))


def mean(values):
    values = list(values)
    return Fraction(sum(values), len(values))


def least_cover(members, close):
    return next(
        size
        for size in range(1, len(members) + 1)
        for centres in combinations(members, size)
        if all(any(close(member, centre) for centre in centres) for member in members)
    )


def most_shattered(rows, thresholds, margin):
    def shattered(columns, levels):
        gaps = [[row[c] - level for c, level in zip(columns, levels, strict=True)] for row in rows]
        patterns = {tuple(g > 0 for g in gap) for gap in gaps if all(g and abs(g) >= margin for g in gap)}
        return len(patterns) == 2 ** len(columns)

    return max(
        size
        for size in range(len(rows).bit_length())
        for columns in combinations(range(len(rows[0])), size)
        if any(shattered(columns, levels) for levels in product(thresholds, repeat=size))
    )


@quick
@given(function_classes, radii, st.integers(1, 3), st.sampled_from([1, 2, math.inf]))
def test_covers_of_functions_follow_the_definition(functions, eps, n, p):
    def on(sample):
        def close(f, g):
            gaps = [abs(f[x] - g[x]) for x in sample]
            return max(gaps) <= eps if p == math.inf else mean(gap**p for gap in gaps) <= eps**p

        return least_cover(functions.rows, close)

    samples = {tuple(sorted(sample)) for sample in product(range(3), repeat=n)}
    assert covering_number(functions, eps, n=n, p=p) == max(map(on, samples))
    assert covering_number(functions, eps, sample=[2, 0, 2], p=p) == on([2, 0, 2])


@quick
@given(kernel_classes, radii, st.integers(1, 3), st.sampled_from([2, math.inf]))
def test_covers_of_kernels_follow_the_definition(kernels, eps, n, p):
    def on(sample):
        def close(f, g):
            if p == 2:
                return sum((f[x][y] - g[x][y]) ** 2 for x, y in combinations(sample, 2)) <= (n * eps) ** 2
            return all(abs(f[x][y] - g[x][y]) <= eps for x in sample for y in sample)

        return least_cover(kernels.grams, close)

    assert covering_number(kernels, eps, n=n, p=p) == max(map(on, product(range(2), repeat=n)))


def test_known_covers():
    # Covering codes: 2 balls of radius one cover the 3-cube, 4 the 4-cube and 7 the 5-cube.
    assert [covering_number(cube(k), Fraction(2, k), p=1) for k in (3, 4, 5)] == [2, 4, 7]
    # An outside centre at 1 would do alone.
    assert covering_number(FunctionClass([[0], [2]]), 1) == 2
    assert covering_number(FunctionClass([[0], [2]]), 2) == 1


@quick
@given(tables(st.integers(-1, 1), 3, 1, 16).map(FunctionClass))
def test_dimensions_follow_the_definition(functions):
    levels = [Fraction(k, 2) for k in range(-2, 3)]
    assert pseudo_dimension(functions) == most_shattered(functions.rows, levels, 0)
    assert vc_dimension(functions) == most_shattered(functions.rows, [Fraction(1, 2)], 0)
    for margin in (Fraction(1, 2), 1):
        assert fat_shattering_dimension(functions, margin) == most_shattered(functions.rows, levels, margin)


@quick
@given(function_classes)
def test_a_shattering_is_its_own_evidence(functions):
    found = pseudo_shattering(functions)
    assert set(found.witnesses) <= {tuple(row[x] for x in found.points) for row in functions.rows}
    gaps = [[v - r for v, r in zip(row, found.thresholds, strict=True)] for row in found.witnesses]
    assert all(all(gap) for gap in gaps)
    assert len({tuple(g > 0 for g in gap) for gap in gaps}) == 2 ** len(found)


@quick
@given(kernel_classes)
def test_kernel_dimension_is_over_all_ordered_pairs(kernels):
    flat = FunctionClass([entry for row in matrix for entry in row] for matrix in kernels.grams)
    assert kernel_pseudo_dimension(kernels) == pseudo_dimension(flat)


def test_known_dimensions():
    lines = FunctionClass([[a * x + b for x in range(4)] for a in range(-2, 3) for b in range(-2, 3)])
    assert pseudo_dimension(lines) == 2
    assert pseudo_dimension(cube(6)) == vc_dimension(cube(6)) == fat_shattering_dimension(cube(6), 1) == 6
    assert fat_shattering_dimension(cube(6), "1.01") == 0
    diagonal = KernelClass([[a, 0], [0, b]] for a in (0, 1) for b in (0, 1))
    assert pseudo_shattering(diagonal).points == ((0, 0), (1, 1))


@quick
@given(function_classes, st.integers(1, 3))
def test_rademacher_complexity_follows_the_definition(functions, n):
    def on(sample):
        return mean(
            max(abs(mean(e * f[x] for e, x in zip(signs, sample, strict=True))) for f in functions.rows)
            for signs in product((-1, 1), repeat=len(sample))
        )

    assert rademacher_complexity(functions) == on([0, 1, 2])
    assert rademacher_complexity(functions, n=n) == mean(map(on, product(range(3), repeat=n)))
    uneven = rademacher_complexity(functions, n=n, distribution={2: "2/3", 0: "1/3", 1: 0})
    assert uneven == mean(map(on, product([0, 2, 2], repeat=n)))


@quick
@given(kernel_classes, st.integers(1, 3))
def test_chaos_complexity_follows_the_definition(kernels, n):
    def on(x):
        pairs = list(combinations(range(n), 2))
        return mean(
            max(abs(sum(e[i] * e[j] * k[x[i]][x[j]] for i, j in pairs)) for k in kernels.grams)
            for e in product((-1, 1), repeat=n)
        )

    assert chaos_complexity(kernels, n=n) == mean(map(on, product(range(2), repeat=n))) / n


def test_known_complexities():
    assert rademacher_complexity(cube(4)) == 1
    assert rademacher_complexity(FunctionClass([[1]]), n=4) == Fraction(3, 8)
    assert chaos_complexity(KernelClass([[[0]], [[1]]]), n=2) == Fraction(1, 2)


@quick
@given(tables(st.integers(-1, 1), 2, 3, 3), st.integers(0, 2), st.integers(0, 2), st.integers(-1, 1))
def test_semidefiniteness_agrees_with_the_principal_minors(features, i, j, change):
    matrix = sympy.Matrix(gram(features))
    matrix[i, j] = matrix[j, i] = matrix[i, j] + change
    minors = [matrix.extract(s, s).det() for k in (1, 2, 3) for s in map(list, combinations(range(3), k))]
    assert is_positive_semidefinite(matrix.tolist()) == (min(minors) >= 0)


def test_composition_and_slopes():
    inner = FunctionClass([["0.9"], [1]], points=["x"])
    outer = FunctionClass.of([lambda k: k**5, lambda k: 1 - k], reversed(inner.values))
    assert outer.after(inner) == FunctionClass([["0.59049"], ["0.1"], [1], [0]], points=["x"])
    assert lipschitz_constant(outer) == Fraction("4.0951")
    with pytest.raises(FrozenInstanceError):
        inner.rows = ()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: FunctionClass([[0.1]]), "function 0 is the float 0.1"),
        (lambda: FunctionClass([[sympy.sqrt(2)]]), "not a rational number"),
        (lambda: FunctionClass([[1, 2], [3]]), "function 1 has 1 values for 2 points"),
        (lambda: FunctionClass([1, 2]), "a list of values is needed"),
        (lambda: FunctionClass([]), "at least one function"),
        (lambda: FunctionClass([[1, 2]], "aa"), "not all different"),
        (lambda: KernelClass([[[1, 2], [2, 1]]]), "kernel 0 is not positive semidefinite"),
        (lambda: KernelClass([[[1, 0], [1, 1]]]), "not symmetric at row 0, column 1"),
        (lambda: cube(1).after(cube(1)), "-1 is not among the points"),
        (lambda: covering_number(cube(1), 0.5), "eps is the float"),
        (lambda: covering_number(cube(1), -1), "cannot be negative"),
        (lambda: covering_number(cube(1), 1, n=1, sample=[0]), "not both"),
        (lambda: covering_number(KernelClass([[[1]]]), 1, p=1), "not p=1"),
        (lambda: chaos_complexity(cube(1)), "a KernelClass is needed"),
        (lambda: rademacher_complexity(cube(2), n=0), "n must be a positive integer"),
        (lambda: rademacher_complexity(cube(2), n=1, distribution={0: "1/2"}), "sum to 1"),
    ],
)
def test_bad_input_is_named(ask, message):
    with pytest.raises(ClaimError, match=message):
        ask()


def test_a_large_model_is_refused_with_its_size():
    with pytest.raises(ModelTooLarge, match=r"4 members, 2\*\*100 patterns of signs and 101 samples"):
        rademacher_complexity(cube(2), n=100)
    with pytest.raises(ModelTooLarge, match="32 members on 5 points, with samples of 1000"):
        covering_number(cube(5), 1, n=1000, p=2)
