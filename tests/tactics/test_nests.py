"""A relation that holds throughout is carried through any nest of three operators.

There are 1,000 nests. A seeded few run here, and NESTS=1000 runs them all.
"""

import os
import random
from itertools import product

import pytest

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.core.semantics.claim import read_claim

# Each is increasing. `{}` is the body, and `#` the index that it may bind.
OPERATORS = {
    "sum": "Sum({}, (#, 1, n))",
    "weighted": "Sum(p[#]**2*{}, (#, 1, n))/n",
    "max": "Sup({}, (#, 1, n))",
    "min": "Inf({}, (#, 1, n))",
    "sup": "Sup({}, (#, H))",
    "mean": "Expectation({})",
    "exp": "exp({})",
    "softplus": "log(1 + exp({}))",
    "clip": "Max({}, c)",
    "affine": "(c**2*{} - 3)",
}
IRRELEVANT = [
    "0 < delta < 1",
    "T >= 2",
    "eta == D/(G*sqrt(T))",
    "G > 0",
    "ForAll(w[t + 1] == w[t] - eta*v[t], (t, 1, T))",
    "ForAll(norm(v[t]) <= G, (t, 1, T))",
    "Convex(F)",
    "Expectation(Z**2) <= log(n/delta)",
    "Sum(q[t], (t, 1, n)) == 1",
    "ForAll(F(w[1]) <= F(w[t]) + c, (t, 1, T))",
]
NAMES = {"integers": ["n", "T"], "functions": ["f", "g", "F"], "vectors": ["w", "v"], "random": ["Z"]}
NESTS = random.Random(0).sample(list(product(OPERATORS, repeat=3)), int(os.environ.get("NESTS", "8")))


def verdict_on(nest, given, claimed, others=()):
    bound = [(name, index) for name, index in zip(nest, "ijk", strict=True) if "#" in OPERATORS[name]]
    left, right = (f"{name}({', '.join(['Z', *(index for _, index in bound)])})" for name in "fg")
    pointwise = f"{left} {given} {right}"
    for name, index in zip(nest, "ijk", strict=True):
        left, right = (OPERATORS[name].replace("#", index).format(side) for side in (left, right))
    for name, index in bound:
        pointwise = f"ForAll({pointwise}, ({index}, {'H' if name == 'sup' else '1, n'}))"
    record = {"claim": f"{left} {claimed} {right}", "given": [*others[:5], "n >= 1", pointwise, *others[5:]]}
    return next(decide(read_claim(record | NAMES), 3)).verdict


@pytest.mark.parametrize("others", [(), IRRELEVANT], ids=["alone", "among others"])
@pytest.mark.parametrize("relation", ["<=", "=="])
@pytest.mark.parametrize("nest", NESTS, ids="-".join)
def test_a_relation_is_carried_through_a_nest(nest, relation, others):
    assert verdict_on(nest, relation, relation, others) == "proved"


@pytest.mark.parametrize("others", [(), IRRELEVANT], ids=["alone", "among others"])
@pytest.mark.parametrize("nest", NESTS[: len(NESTS) // 4], ids="-".join)
def test_it_is_not_carried_the_other_way(nest, others):
    assert verdict_on(nest, "<=", ">=", others) == "refuted"


TIMES, ARMS = "(t, 1, T)", "(k, 1, n)"


@pytest.mark.parametrize(
    "line",
    [
        f"Expectation(Sup(Z[k], {ARMS})) <= log(Sum(Expectation(exp(c*Z[k])), {ARMS}))/c; n >= 1; c > 0",
        f"log(Sum(exp(Sum(a[k, t], {TIMES})), {ARMS})) >= Sup(Sum(a[k, t], {TIMES}), {ARMS}); n >= 1",
        f"Expectation(Sup(Abs(Z[k]), {ARMS})) <= sqrt(Sum(Expectation(Z[k]**2), {ARMS})); n >= 1",
        f"Sum(1/p[k], {ARMS}) >= n**2; n >= 1; ForAll(p[k] > 0, {ARMS}); Sum(p[k], {ARMS}) == 1",
        "c*f(Expectation(Z)) <= log(Expectation(g(Z))); exp(c*f(Expectation(Z))) <= Expectation(g(Z))",
        f"Sum(Expectation(Z[t]**2), {TIMES}) <= (Expectation(f(Z[1])) - M)/c; T >= 1; c > 0; f(Z[T + 1]) >= M"
        f"; ForAll(Expectation(f(Z[t + 1])) <= Expectation(f(Z[t])) - c*Expectation(Z[t]**2), {TIMES})",
        "norm(w) == 0; w == Sum(a[k]*v[k], (k, 1, 0))",
    ],
)
def test_a_step_through_several_operators_is_proved(line):
    claim, *given = line.split("; ")
    assert next(decide(read_claim({"claim": claim, "given": given, **NAMES}), 3)).verdict == "proved"
