"""The theorems about finite sets, against an evaluator of their own over the integers from 0 to 3."""

import math
import operator
import random
from fractions import Fraction

import pytest
from support import claim_of

from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.semantics.derivatives import continuous
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import conjuncts, membership
from symbolic_dkl.core.syntax.terms import FALSE, ONE, canonical, var
from symbolic_dkl.core.theorems.sets import numbered

WORLD = range(4)
OPERATIONS = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq},
    **{"!=": operator.ne, "not": operator.not_, "neg": operator.neg, "floor": math.floor, "card": len},
    **{"Union": operator.or_, "Intersection": operator.and_, "Complement": operator.sub},
    "Subset": operator.le,
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: math.prod(xs),
    "and": lambda *xs: all(xs),
    "or": lambda *xs: any(xs),
    "Member": lambda x, members: x in members,
    "FiniteSet": lambda *xs: set(xs),
    "Integers": lambda low, high: set(range(low, high + 1)),
    "Piecewise": lambda x, test, other: x if test else other,
    "nth": lambda members, i: sorted(members)[i - 1],
}
FOLDS = {"Sum": sum, "sum_over": sum, "Product": math.prod, "product_over": math.prod, "ForAll": all}
FOLDS["Sup"] = lambda xs: max(xs, default=0)


def value(node, model):
    if node.value is not None:
        return int(node.value)
    if node.bound is not None:
        ends = [value(end, model) for end in node.args[1:]]
        points = range(ends[0], ends[1] + 1) if ends[1:] else ends[0] if ends else WORLD
        return FOLDS[node.op](value(node.args[0], {**model, node.bound.name: k}) for k in points)
    args = [value(arg, model) for arg in node.args]
    if node.op in ("var", "index"):
        return model[node.name][args[0]] if args else model[node.name]
    return OPERATIONS[node.op](*args)


def models():
    chance = random.Random(0)
    for _ in range(300):
        sets = {name: {k for k in WORLD if chance.random() < 0.5} for name in "ST"}
        families = {name: [chance.randint(-2, 2) for _ in WORLD] for name in "ab"}
        yield sets | families | {name: chance.choice(WORLD) for name in "jk"}


def read(source):
    return claim_of("1 == 1", finite_sets="S T", integers="j k").read(source)


def compared(name, left, right, relation):
    sides = (
        tuple((ONE, read(s)) if name == "index_by_index" else read(s) for s in side) for side in (left, right)
    )
    return state(name, (*sides, relation))


COMPARISONS = [
    ("index_by_index", ["Sum(a[k], (k, S))"], ["Sum(b[k], (k, T))"], "<="),
    ("index_by_index", ["Sum(a[k]*k, (k, S))", "Sum(a[j]*k, (j, T))"], ["Sum(b[k], (k, 1, k))"], "<="),
    ("index_by_index", ["Sum(a[k], (k, Union(S, T)))"], ["Sum(a[k], (k, S))", "Sum(a[k], (k, j, j))"], "=="),
    ("factor_by_factor", ["Product(a[k], (k, S))"], ["Product(b[k], (k, T))"], "<="),
    (
        "factor_by_factor",
        ["Product(a[k], (k, S))"],
        ["Product(a[k], (k, T))", "Product(a[k], (k, j, j))"],
        "==",
    ),
]


@pytest.mark.parametrize("arguments", COMPARISONS)
def test_a_comparison_holds_with_its_premise_and_not_without(arguments):
    statement = compared(*arguments)
    seen = {(value(statement.premises[0], m), value(statement.conclusion, m)) for m in models()}
    assert (True, False) not in seen and {(True, True), (False, False)} <= seen


def test_products_need_the_sign_of_their_factors():
    statement = compared("factor_by_factor", ["Product(a[k], (k, S))"], ["Product(b[k], (k, S))"], "<=")
    (premise,), model = statement.premises, {"S": {0, 1}, "a": [-2] * 4, "b": [1] * 4}
    unsigned = premise.with_args(conjuncts(premise.args[0])[1:])
    assert value(unsigned, model) and not value(premise, model) and not value(statement.conclusion, model)


@pytest.mark.parametrize(
    "arguments",
    [
        ("index_by_index", ["Sum(a[k], (k, S))"], ["Sum(b[k], (k, S))"], "<"),
        ("index_by_index", ["Sum(a[k], (k, 1, oo))"], ["Sum(b[k], (k, S))"], "<="),
        ("index_by_index", ["Sup(a[k], (k, S))"], ["Sum(b[k], (k, S))"], "<="),
        ("factor_by_factor", ["Product(a[k], (k, S))"], ["Product(b[k], (k, S))"], ">="),
        ("factor_by_factor", ["Sum(a[k], (k, S))"], ["Product(b[k], (k, S))"], "=="),
    ],
)
def test_a_comparison_refuses_other_things(arguments):
    with pytest.raises(Refused):
        compared(*arguments)


@pytest.mark.parametrize(
    "relation", ["Subset(S, Union(T, FiniteSet(k)))", "S == T", "card(S) == 0", "card(S) == 1"]
)
def test_a_set_is_its_members(relation):
    statement = state("extensionality", (read(relation),))
    assert all(value(statement.conclusion, model) for model in models())


@pytest.mark.parametrize(
    "members", ["Complement(Union(S, FiniteSet(1, j)), Intersection(T, Integers(1, j)))"]
)
def test_membership_is_spelled_out_rightly(members):
    formula = read(f"Member(k, {members})")
    assert all(value(membership(*formula.args), model) == value(formula, model) for model in models())
    whole = membership(read("1/2"), read("Integers(0, 1)"))
    assert Fraction(1, 2) in (part.args[1].value for part in conjuncts(whole) if part.op == "==")


@pytest.mark.parametrize(
    "source",
    [
        "Sum(a[k]*Sum(b[j]*k, (j, S)), (k, S)) + a[k]",
        "Product(a[k], (k, S))*Sup(b[k] + k, (k, S)) + Sum(a[k], (k, T))",
        "Indicator(ForAll(a[k] >= 0, (k, S))) + 2*Indicator(ForAll(not Member(k, S) or b[k] > 0, k))",
        "Indicator(ForAll(Member(k, S) or b[k] > 0, k))",
    ],
)
def test_numbering_changes_no_value(source):
    node = read(source)
    assert all(value(numbered(node, read("S")), model) == value(node, model) for model in models())


def test_numbering_does_not_take_a_member_for_its_number():
    source, target = read("Sum(k, (k, 1, card(S))) >= 1"), read("Sum(k, (k, S)) >= 1")
    with pytest.raises(Refused):
        state("numbering", (source, target, read("S")))


def test_a_declared_function_is_continuous_only_by_hypothesis():
    claim = claim_of("f(x**2) + g(x, 1) > 0", "Continuous(f)", functions="f g")
    first, second = (continuous(part, var("x")) for part in claim.goal.args[0].args)
    assert canonical(first) is canonical(claim.given[0]) and second is FALSE
