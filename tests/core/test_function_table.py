"""Each entry of the function table, against mpmath, at random points and at the edges of its guards."""

import itertools
import operator
import random

import mpmath
import pytest
import sympy
from flint import arb

from symbolic_dkl.core.enclosures.balls import Evaluator
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import SIGNS
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.terms import call, subterms, var, variables

mp = mpmath.mp.clone()
mp.prec = 200
U, V, W = var("u"), var("v"), var("w")
TOLERANCE = mp.mpf(2) ** -150
REFERENCE = {
    "add": lambda *parts: mp.fsum(parts),
    "mul": lambda *parts: mp.fprod(parts),
    "neg": operator.neg,
    "div": operator.truediv,
    "pow": operator.pow,
    "Abs": abs,
    "ceiling": mp.ceil,
    "Min": min,
    "Max": max,
    "E": lambda: +mp.e,
    "pi": lambda: +mp.pi,
}
_random = random.Random(0)
EDGES = [
    *(mp.mpf(k) / 2 for k in (-4, -2, -1, 0, 1, 2, 3, 4, 6)),
    *(k * mp.pi / 2 for k in (-4, -2, -1, 1, 2, 3, 4)),
]
POINTS = [*EDGES, *(mp.mpf(_random.uniform(-size, size)) for size in (0.01, 1, 1, 2, 2, 4, 4, 7))]
AXIOMS = {f"{name}.{key}": text for name, entry in FUNCTIONS.items() for key, text in entry.axioms.items()}


def value(node, point, junk=0):
    """Outside its domain a function takes the value `junk`."""
    if node.value is not None:
        return mp.mpf(node.value.numerator) / node.value.denominator
    if node in point:
        return point[node]
    if node.op == "Sum":
        indices = range(*(int(value(end, point)) + step for step, end in enumerate(node.args[1:])))
        return sum(value(node.args[0], {**point, node.bound: mp.mpf(k)}) for k in indices)
    args = [value(arg, point, junk) for arg in node.args]
    domain = FUNCTIONS[node.op].domain if node.op in FUNCTIONS else "v != 0" if node.op == "div" else "True"
    if not holds(template(domain), dict(zip((U, V), args, strict=False))):
        return mp.mpf(junk)
    name = (node.op in FUNCTIONS and FUNCTIONS[node.op].mpmath) or node.op
    return mp.re((REFERENCE.get(node.op) or getattr(mp, name))(*args))


def holds(formula, point, junk=0):
    if formula.op not in SIGNS:
        return (all if formula.op in ("and", "True") else any)(
            holds(arg, point, junk) for arg in formula.args
        )
    left, right = (value(side, point, junk) for side in formula.args)
    return (0 if abs(left - right) <= TOLERANCE * (1 + abs(left)) else mp.sign(left - right)) in SIGNS[
        formula.op
    ]


def points_for(axiom):
    """A grid, and the points at which the axiom's guards on its last variable are equalities."""
    *first, last = sorted(variables(axiom), key=lambda v: v.name)
    guards = [t.args[0] - t.args[1] for t in subterms(axiom) if t.op == "!=" and last in t.free]
    for values in itertools.product(POINTS, repeat=len(first)):
        point = dict(zip(first, values, strict=True))
        yield from ({**point, last: p} for p in (POINTS if len(first) < 2 else POINTS[3:5]))
        for guard in guards:
            at_0, at_1 = (value(guard, {**point, last: mp.mpf(k)}) for k in (0, 1))
            if abs(at_0 - at_1) > 1e-3 and abs(root := at_0 / (at_0 - at_1)) < 100:
                yield {**point, last: root}
    if first == [U]:
        yield from ({U: f(p), last: p} for p in POINTS for f in (mp.sin, mp.atan, lambda p: mp.tan(p / 5)))
        yield from ({U: p, last: f(p)} for p in POINTS for f in (mp.exp, mp.atan))


def counterexample(text):
    axiom = template(text)
    junks = itertools.cycle((-7, 0, 7))
    return next((p for p in points_for(axiom) if not holds(axiom, p, next(junks))), None)


@pytest.mark.parametrize("name", AXIOMS)
def test_axiom(name):
    assert counterexample(AXIOMS[name]) is None


@pytest.mark.parametrize(
    "text", ["exp(u) > 1 + u", "log(u) <= u - 1", "w != u + v or exp(w) == exp(u) + exp(v)"]
)
def test_a_false_axiom_is_caught(text):
    assert counterexample(text) is not None


def where(formula):
    return [p for p in sorted(POINTS) if holds(template(formula), {U: p})]


@pytest.mark.parametrize("name", [name for name, entry in FUNCTIONS.items() if entry.derivative])
def test_derivative(name):
    entry, step = FUNCTIONS[name], mp.mpf(2) ** -60
    for p in where(entry.smooth):
        above, below = (value(call(name, U), {U: p + side * step}) for side in (1, -1))
        assert mp.almosteq(
            (above - below) / (2 * step), value(template(entry.derivative), {U: p}), 1e-25, 1e-25
        )


@pytest.mark.parametrize("name", [name for name, entry in FUNCTIONS.items() if entry.direction])
def test_direction(name):
    values = [FUNCTIONS[name].direction * value(call(name, U), {U: p}) for p in where(FUNCTIONS[name].domain)]
    assert all(a < b for a, b in itertools.pairwise(values))


@pytest.mark.parametrize("name", [name for name, entry in FUNCTIONS.items() if entry.definition])
def test_a_definition_is_of_sympys_function(name):
    for p in ("-3", "-1", "-1/2", "0", "1/3", "1", "5/2"):
        wanted = getattr(sympy, name)(sympy.Rational(p))
        assert Evaluator({}).holds(defined(call(name, template(p)))) is bool(wanted.is_real)
        if wanted.is_real:
            assert float(arb(Evaluator({}).value(call(name, template(p))))) == pytest.approx(float(wanted))


@pytest.mark.parametrize("name", [name for name, entry in FUNCTIONS.items() if entry.arb])
def test_enclosure_is_of_the_same_function(name):
    for p in where(FUNCTIONS[name].domain):
        found = getattr(arb(float(p)), FUNCTIONS[name].arb)()
        assert mp.almosteq(float(found), value(call(name, U), {U: mp.mpf(float(p))}), 1e-12, 1e-12)
