"""Which instances of the function table's axioms might help with some terms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, permutations

from flint import arb

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, dyadic, fraction, precision
from symbolic_dkl.core.semantics.theorem import Argument, state
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import all_of, ge, gt, le, lt
from symbolic_dkl.core.syntax.parser import template
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, bits, call, term
from symbolic_dkl.prover.engine.context import Context

POLYNOMIAL = frozenset(
    {"add", "mul", "neg", "div", "sqrt", "Abs", "Min", "Max", "floor", "ceiling", "Piecewise"}
)
_NOT_POINTWISE = ("Converges", "Tends", *OVER_OUTCOMES)
MAX_ALIKE = 7


@dataclass(frozen=True)
class Instance:
    name: str
    args: tuple[Argument, ...]

    @property
    def formula(self) -> Term:
        return _formula_of(self.name, self.args)


@lru_cache(maxsize=20_000)
def _formula_of(name: str, args: tuple[Argument, ...]) -> Term:
    return state(name, args).formula


def axiom(name: str, *args: Term) -> Instance:
    return Instance("axiom", (name, args))


def is_atom(node: Term) -> bool:
    """Whether Z3 knows nothing about it unless told."""
    if node.value is not None or not node.sort.fits(Sort.REAL) or node.op in ("var", "oo"):
        return False
    return node.args[1].value is None if node.op == "pow" else node.op not in POLYNOMIAL


def atoms(*roots: Term) -> list[Term]:
    """Each once, outer ones first."""
    return list(dict.fromkeys(atom for root in roots for atom in _atoms_of(root)))


@lru_cache(maxsize=50_000)
def _atoms_of(node: Term) -> list[Term]:
    is_closed = node.value is not None or node.bound is not None or node.op in _NOT_POINTWISE
    return [*([node] if is_atom(node) else []), *([] if is_closed else atoms(*node.args))]


def short(value: Fraction, side: int, digits: int) -> Fraction:
    """A decimal of about so many digits, at or above the value (side 1) or at or below it (side -1)."""
    if not value or (value.denominator <= 1000 and bits(value) <= 200):
        return value
    magnitude = (abs(value.numerator).bit_length() - value.denominator.bit_length()) * 3 // 10
    unit = Fraction(10) ** (magnitude - digits)
    return -side * ((-side * value) // unit) * unit


@lru_cache(maxsize=2000)
def enclosure(constant: Term, digits: int) -> Instance | None:
    work = 4 * digits + 64
    with precision(work):
        try:
            ball = arb(Evaluator({}, [2000]).value(constant))
        except NoValue:
            return None
        low, high = dyadic(ball.lower()), dyadic(ball.upper())
        if low is None or high is None or max(low.height_bits(), high.height_bits()) > 20_000:
            return None
        ends = short(fraction(low), -1, digits), short(fraction(high), 1, digits)
        formula = all_of(ge(constant, ends[0]), le(constant, ends[1]))
        return Instance("evaluation", (formula, work)) if Evaluator({}, [2000]).holds(formula) else None


def range_bounds(context: Context, atom: Term) -> list[Term]:
    """What ranges say about an atom, with short numbers."""
    low, high, low_open, high_open = context.ranges.of(atom)
    found = []
    for end, is_open, side, weak, strict in ((low, low_open, -1, ge, gt), (high, high_open, 1, le, lt)):
        if isinstance(end, Fraction) and bits(end) < 2000:
            found.append((strict if is_open else weak)(atom, short(end, side, 5)))
    return found


def _of_one(atom: Term) -> Iterator[Instance]:
    names = {"cos": ("cos", "sin"), "sin": ("sin",)}.get(atom.op, (atom.op,) if atom.op in FUNCTIONS else ())
    for function in names:
        for key, source in FUNCTIONS[function].axioms.items():
            about_one = len(template(source).free) == len(atom.args)
            if about_one and (function == atom.op or key == "circle") and key not in ("pascal", "factorials"):
                yield axiom(f"{function}.{key}", *atom.args)


_ORDERED_PAIRS = {
    "exp": ("above_tangent",),
    "log": ("below_tangent",),
    "sin": ("increasing",),
    "cos": ("decreasing",),
    **dict.fromkeys(("gamma", "digamma", "harmonic"), ("recurrence", "increasing")),
}
_PAIRS = {"sin": ("lipschitz",), "cos": ("lipschitz",), "atan": ("reciprocal",)}
_SUM_LAWS = {"exp": "exp.sum", "log": "log.product", "atan": "atan.sum"}
_INVERSES = {("exp", "log"): "exp.inverse", ("asin", "sin"): "asin.inverse", ("atan", "sin"): "atan.inverse"}


def _of_several(context: Context, op: str, alike: Sequence[Term]) -> Iterator[Instance]:
    for a, b in combinations(alike, 2):
        if not (a.free or b.free):
            continue
        if op in FUNCTIONS and FUNCTIONS[op].direction:
            yield Instance("monotone_function", (a, b))
        elif op == "pow" and (a.args[0] is b.args[0] or a.args[1] is b.args[1]):
            yield from (Instance("monotone_power", (a, b)), Instance("congruence", (a, b)))
        elif _are_congruent(a, b):
            yield Instance("congruence", (a, b))
        yield from (axiom(f"{op}.{key}", a.args[0], b.args[0]) for key in _PAIRS.get(op, ()))
    for a, b in permutations(alike, 2):
        if a.free or b.free:
            yield from (axiom(f"{op}.{key}", a.args[0], b.args[0]) for key in _ORDERED_PAIRS.get(op, ()))
    if op in _SUM_LAWS:
        yield from _sum_laws(context, op, [a.args[0] for a in alike])


def _are_congruent(a: Term, b: Term) -> bool:
    same_kind = (a.name, a.sort, a.random, [x.sort.fits(Sort.REAL) for x in a.args]) == (
        b.name, b.sort, b.random, [x.sort.fits(Sort.REAL) for x in b.args]
    )  # fmt: skip
    comparable = all(
        x is y or x.sort not in (Sort.SET, Sort.FORMULA) for x, y in zip(a.args, b.args, strict=False)
    )
    same_body = a.bound is b.bound and (a.bound is None or a.args[0] is b.args[0])
    return bool(a.args) and same_kind and comparable and same_body and a.op not in ("Expectation", "Variance")


def _sum_laws(context: Context, op: str, arguments: list[Term]) -> Iterator[Instance]:
    """Only where the arguments are so related at the sample points."""
    for u, v in combinations_with_replacement(arguments, 2):
        joined = {"exp": u + v, "log": u * v, "atan": (u + v) / (1 - u * v)}[op]
        for w in (*arguments, *((term(0),) if op == "exp" else ())):
            if w not in (u, v) and context.samples.signs(joined - w) == {0}:
                yield axiom(_SUM_LAWS[op], u, v, w)
                if w.value == 0:
                    yield Instance("simplification", (call("exp", w), "expanded", ()))


def candidates(context: Context, found: Sequence[Term]) -> list[Instance]:
    """Instances about each atom, then about pairs and triples of them."""
    instances = [instance for atom in found if atom.free for instance in _of_one(atom)]
    instances += [axiom("sin.circle", *atom.args) for atom in found if atom.op == "cos" and not atom.free]
    groups: dict[str, list[Term]] = {}
    for atom in found:
        groups.setdefault(atom.op, []).append(atom)
    if "E" in groups:
        for op, value in (("exp", ONE), ("log", groups["E"][0])):
            if op in groups:
                groups[op].append(call(op, value))
                instances.append(Instance("simplification", (call(op, value), "expanded", (gt(value, 0),))))
    for op, alike in groups.items():
        instances += _of_several(context, op, alike[:MAX_ALIKE])
    for (outer, inner), name in _INVERSES.items():
        for a in groups.get(outer, ())[:MAX_ALIKE]:
            instances += (axiom(name, a.args[0], b.args[0]) for b in groups.get(inner, ())[:MAX_ALIKE])
    return list(dict.fromkeys(instances))
