"""A general statement is used for other terms, and regrouping reaches under binders."""

import random

import pytest
from abstract_reference import Total, Unclear
from support import claim_of

from symbolic_dkl.core.algebra.regrouping import Regrouping
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.instantiation import instantiated
from symbolic_dkl.core.kernel.rows import Row
from symbolic_dkl.core.kernel.rules import Proof, sequent, verify
from symbolic_dkl.core.semantics.theorem import Statement, state
from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import TRUE, canonical

NAMES = {"integers": "i j k m n", "functions": "f g", "vectors": "u v", "random": "X Y"}
DECLARED = claim_of("True", **NAMES).declared
ASSUMPTION = Proof("assumption")


def read(source):
    return parse(source, DECLARED)


def values_of(*definitions):
    return tuple(tuple(map(read, definition.split(" := "))) for definition in definitions)


def at(formula, *definitions):
    return instantiated(Statement((), read(formula)), values_of(*definitions)).conclusion


@pytest.mark.parametrize(
    ("formula", "definitions", "instance"),
    [
        ("Sum(a[k], (k, 1, n)) > 0", ["a[j] := b[j, k]"], "Sum(b[i, k], (i, 1, n)) > 0"),
        ("f(x) < f(y)", ["f(z) := z + y", "x := y", "y := x"], "y + y < x + y"),
        ("Sum(k, (k, 1, k)) > k", ["k := n"], "Sum(k, (k, 1, n)) > n"),
        ("Expectation(X) > x", ["X := Y**2", "x := Y"], "Expectation(Y**2) > Y"),
        ("Convex(f) or f(x) > 0", ["f(z) := g(z)"], "Convex(g) or g(x) > 0"),
        (
            "Probability(X == 1) > Probability(X != 1)",
            ["X := Y > 2"],
            "Probability(Y > 2) > Probability(Y <= 2)",
        ),
    ],
)
def test_names_are_exchanged(formula, definitions, instance):
    assert canonical(at(formula, *definitions)) is canonical(read(instance))


@pytest.mark.parametrize(
    ("formula", "definitions"),
    [
        ("Expectation(c*X) == c*Expectation(X)", ["c := Y"]),
        ("Expectation(f(X)) > 0", ["f(z) := z*Y"]),
        ("Expectation(Sum(a[k], (k, 1, n))) > 0", ["a[k] := X"]),
        ("f(X) > 0", ["f(z) := Expectation(z*Y)"]),
        ("Convex(f)", ["f(z) := -g(z)"]),
        ("n > 0", ["n := x"]),
        ("Sum(1, (k, 1, n)) > 0", ["n := oo"]),
        ("a[x] > 0", ["a[k] := floor(k) - k"]),
        ("f(x) > 0", ["f(y, z) := y"]),
        ("f(x, y) > 0", ["f(z, z) := z"]),
        ("f(x) > 0", ["f(z + 1) := z"]),
        ("x > 0", ["x := 1", "x := 2"]),
        ("x > 0", ["x := y > 0"]),
        ("norm(u) > 0", ["u := x"]),
    ],
)
def test_a_value_is_refused(formula, definitions):
    with pytest.raises((Refused, ClaimError)):
        at(formula, *definitions)


def lemma(premises, conclusion, own, *definitions):
    args = ("lemma", tuple(map(read, premises)), read(conclusion), values_of(*definitions))
    return Proof("lemma", args, (own, *[ASSUMPTION] * len(premises)))


def test_a_lemma_is_proved_from_its_own_premises_alone():
    wanted = sequent(read("y > 0"), read("y > 0"), read("x > 0"))
    verify(lemma(["x > 0"], "x > 0", ASSUMPTION, "x := y"), wanted)
    with pytest.raises(Refused):
        verify(lemma([], "x > 0", ASSUMPTION, "x := y"), wanted)


def test_a_users_theorem_must_be_granted_as_it_is_used():
    proof, wanted = lemma([], "x**2 >= 0", Proof("granted", ("mine",)), "x := y"), sequent(read("y**2 >= 0"))
    assert verify(proof, wanted, {"mine": Row("mine", {"claim": "x**2 >= 0"})}) == ("granted:mine",)
    for granted in ({}, {"claim": "x**2 >= -1"}, {"claim": "x**2 >= 0", "given": ["x > 0"]}):
        with pytest.raises(Refused):
            verify(proof, wanted, {"mine": Row("mine", granted)} if granted else {})


def test_a_lemma_of_the_library_is_no_axiom():
    with pytest.raises(Refused):
        state("row", ("sums.triangle", ()))


@pytest.mark.parametrize(
    ("formula", "conditions"),
    [
        ("Sum(c*a[i] + b[i], (i, 1, n)) == Sum(b[j], (j, 1, n)) + Sum(a[k], (k, 1, n))*c", []),
        ("Sum(a[i]*Sum(b[i, j], (j, 1, m)), (i, 1, n)) == Sum(Sum(b[j, i]*a[j], (j, 1, n)), (i, 1, m))", []),
        ("norm(Sum(u[i], (i, 1, n)))**2 == Sum(Sum(inner(u[j], u[i]), (j, 1, n)), (i, 1, n))", []),
        ("Expectation(Sup(norm(X*(u - v))/2, (h, H))) == Expectation(Sup(Abs(X/2)*norm(v - u), (z, H)))", []),
        ("Sum(x/n, (i, 1, n)) == x", ["n != 0", "1 <= n + 1"]),
    ],
)
def test_regrouping_needs_just_its_conditions(formula, conditions):
    conditions = tuple(map(read, conditions))
    state("regrouping", (TRUE, read(formula), conditions))
    for left_out in conditions:
        with pytest.raises(Refused):
            state("regrouping", (TRUE, read(formula), tuple(c for c in conditions if c is not left_out)))


@pytest.mark.parametrize(
    ("formula", "conditions"),
    [
        ("Sum(k/k, (k, 0, 1)) == 2", ["k != 0"]),
        ("Expectation(X/X) == Expectation(1)", ["X != 0"]),
        ("Sum(Sum(a[j], (j, 1, i)), (i, 1, n)) == Sum(Sum(a[j], (i, 1, n)), (j, 1, i))", []),
        ("Sum(a[k] + b[k], (k, 1, oo)) == Sum(a[k], (k, 1, oo)) + Sum(b[k], (k, 1, oo))", []),
        ("Sum(a[k], (k, 1, 1*oo)) == Sum(a[k], (k, 1, oo))", []),
        ("Sum(1, (k, 1, x)) == x", ["1 <= x + 1"]),
    ],
)
def test_regrouping_refuses(formula, conditions):
    with pytest.raises(Refused):
        state("regrouping", (TRUE, read(formula), tuple(map(read, conditions))))


def number(chance, depth):
    if not depth:
        return chance.choice(["x", "2", "n", "i", "a[i]", "a[j]", "b[i, j]", "X", "(-1)"])
    a, b = number(chance, depth - 1), number(chance, chance.randrange(depth))
    ends = chance.choice(["i, 1, n", "j, 0, m", "j, 1, i", "i, i, 2", "n, 1, 2"])
    shapes = [
        f"({a} - {b})",
        f"({a}*{b})",
        f"({a}/{b})",
        f"({a})**2",
        f"({a})**-1",
        f"Abs({a})",
        f"Max({a}, {b})",
    ]
    shapes += [
        f"Sum({a}, ({ends}))",
        f"Sum({a}*{b}, ({ends}))",
        f"Expectation({a})",
        f"norm({a}*u[i] - v)**2",
    ]
    return chance.choice([*shapes, f"inner(Sum({a}*u[j], ({ends})), v/{b})", f"norm({a}*v)"])


class ZeroQuotients(Total):
    def undefined(self, node):
        return self.zero(node)


def test_a_regrouped_term_has_the_same_value():
    chance, compared = random.Random(0), 0
    conditions = tuple(map(read, ["n != 0", "1 <= n + 1", "i != 0"]))
    for _ in range(300):
        node, model = read(number(chance, 3)), ZeroQuotients(chance)
        granted = frozenset(filter(model.holds, conditions))
        try:
            assert model.surely(eq(node, Regrouping(granted).form(node))), node
            compared += 1
        except Unclear:
            continue
    assert compared > 250
