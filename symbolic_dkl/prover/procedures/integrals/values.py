"""The value of an integral in closed form, or failing that in terms of integrals without parameters."""

from collections.abc import Callable, Iterator

from symbolic_dkl.core.semantics.derivatives import derivative, smooth
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.semantics.theorem import state
from symbolic_dkl.core.syntax.logic import conjuncts, eq, lt
from symbolic_dkl.core.syntax.terms import (
    ONE,
    OO,
    PI,
    ZERO,
    E,
    Term,
    call,
    infinity,
    replace,
    substitute,
    subterms,
    variables,
)
from symbolic_dkl.core.theorems.integrals import over
from symbolic_dkl.prover.engine.context import Effort
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, have
from symbolic_dkl.prover.engine.shapes import times
from symbolic_dkl.prover.general.splits import gaps
from symbolic_dkl.prover.procedures.integrals.antiderivatives import WAVES
from symbolic_dkl.prover.procedures.integrals.classical import classical
from symbolic_dkl.prover.procedures.integrals.convergence import by_tests
from symbolic_dkl.prover.procedures.integrals.integration import (
    Evaluated,
    Integration,
    as_it_is,
    integrals_in,
)
from symbolic_dkl.prover.procedures.integrals.monomials import Monomial
from symbolic_dkl.prover.procedures.integrals.pieces import (
    agreement_inside,
    cut,
    kinks,
    straightened,
    switches,
)
from symbolic_dkl.prover.procedures.integrals.primitives import (
    antiderivative,
    from_antiderivative,
    proposed_by_sympy,
)

MAX_DEPTH = 30


def evaluate(problem: Integration) -> Evaluated | None:
    def search() -> tuple[Evaluated | None, list[Term]]:
        start = len(problem.doubts)
        found = _oriented(problem) if problem.depth <= MAX_DEPTH else None
        return found, [] if found else problem.doubts[start:]

    found, doubts = problem.context.remember(("value", problem.integral), search, lasts=lambda pair: pair[0])
    problem.doubts += doubts
    return found


def reversed_problem(problem: Integration) -> Integration:
    return problem.related(over(problem.integral, problem.b, problem.a))


def _oriented(problem: Integration) -> Evaluated | None:
    a, b = problem.a, problem.b
    problem.context.spend(5)
    if a is b or (
        problem.finite and problem.context.plausible(eq(a, b)) and problem.context.quickly(eq(a, b))
    ):
        return problem.step("empty_integral")
    if problem.is_before(a, b, strictly=False):
        if problem.finite and problem.is_before(b, a, strictly=False):
            return problem.step("empty_integral")
        return _ascending(problem)
    if problem.is_before(b, a, strictly=False):
        other = evaluate(reversed_problem(problem))
        return other and problem.step("integral_reversal", parts=[other])
    problem.doubts.append(lt(a, b))
    return None


def _ascending(problem: Integration) -> Evaluated | None:
    if (simpler := _without_inner_integrals(problem, straightened(problem, problem.f))) is not problem.f:
        return _as_integral_of(problem, simpler)
    if kinks(problem, problem.f):
        point = cut(problem, switches(problem))
        return _in_two(problem, point) if point else _from_zero(problem)
    powers = problem.algebra.factors(problem.f).powers
    # Gamma functions are the natural form for symbolic powers, and spare the limits of exponentials.
    table_first = E in powers or any(exponent.value is None for exponent in powers.values())
    methods: list[Callable[[Integration], Evaluated | None]] = []
    methods += [classical, _by_antiderivative] if table_first else [_by_antiderivative, classical]
    methods += [_of_normal_form, _by_standard_range, _term_by_term]
    if problem.context.effort >= Effort.THOROUGH and problem.depth == 0:
        methods += [_by_symmetry, _by_sympy]
    return next((found for method in methods if (found := method(problem))), None)


def _as_integral_of(problem: Integration, f: Term) -> Evaluated | None:
    if (other := evaluate(problem.of(f))) is None:
        return None
    parts = ((ONE, other.integral),)
    agreement = agreement_inside(problem, state("integral_linearity", (problem.integral, parts)).premises[-1])
    return problem.step("integral_linearity", parts, parts=[other], lemmas=[agreement] if agreement else [])


def _without_inner_integrals(problem: Integration, f: Term) -> Term:
    for inner in integrals_in(f):
        if problem.x in inner.free and (
            found := evaluate(Integration(problem.inside, inner, [], problem.depth + 1))
        ):
            f = replace(f, inner, found.value)
    return f


def _in_two(problem: Integration, point: Term | None) -> Evaluated | None:
    if point is None or not (first := evaluate(problem.related(over(problem.integral, problem.a, point)))):
        return None
    second = evaluate(problem.related(over(problem.integral, point, problem.b)))
    return second and problem.step("integral_additivity", point, parts=[first, second])


def _from_zero(problem: Integration) -> Evaluated | None:
    """The sign of a periodic function is easiest to see in its first period."""
    a, x = problem.a, problem.x
    if not problem.finite or a is ZERO or not any(part.op in WAVES for part in subterms(problem.f)):
        return None
    moved = problem.of(substitute(problem.f, {x: x + a}), ZERO, problem.algebra.tidy(problem.b - a))
    return problem.substitution(x - a, 1, evaluate(moved))


def _by_antiderivative(problem: Integration) -> Evaluated | None:
    if (primitive := antiderivative(problem)) is None:
        return None
    # The antiderivative may jump, as tan(x/2) does, where the integrand is smooth.
    doubtful = (c for c in conjuncts(smooth(primitive, problem.x)) if not problem.algebra.holds(c))
    if (point := cut(problem, gaps(*doubtful))) is not None:
        return _in_two(problem, point)
    return from_antiderivative(problem, primitive)


def _of_normal_form(problem: Integration) -> Evaluated | None:
    """Simplification may cancel what hid the integrand's kind."""
    if problem.depth > 2:
        return None
    normal = problem.inside.simplified(problem.f, "together")[0]
    return (
        _as_integral_of(problem, normal) if normal.size < problem.f.size or kinks(problem, normal) else None
    )


def _by_standard_range(problem: Integration) -> Evaluated | None:
    """Move the range to (0, 1) or (0, oo), where the table's integrals are and parameters may come out."""
    a, b, x = problem.a, problem.b, problem.x
    if infinity(a) and infinity(b):
        return _in_two(problem, ZERO)
    if problem.depth > 3:
        return None
    if (a, b) == (ZERO, PI / 2) and call("sin", x) not in subterms(problem.f):
        mirror = problem.of(replace(problem.f, call("cos", x), call("sin", x)))
        return problem.substitution(b - x, -1, classical(mirror))
    for origin, scale in _frames(problem):
        direction, high = -1 if scale.value == -1 else 1, ONE if problem.finite else OO
        moved = problem.of(
            times(direction, scale, substitute(problem.f, {x: origin + scale * x})), ZERO, high
        )
        found = classical(moved) or (_without_parameters(moved) if problem.integral.free else None)
        if result := problem.substitution((x - origin) / scale, direction, found):
            return result
    return None


def _frames(problem: Integration) -> Iterator[tuple[Term, Term]]:
    a, b = problem.a, problem.b
    if problem.finite:
        if (a, b) != (ZERO, ONE) and problem.is_before(a, b, strictly=True):
            yield a, problem.algebra.tidy(b - a)
    elif a is not ZERO:
        yield (b, -ONE) if infinity(a) else (a, ONE)
    elif problem.depth < 2:
        for parameter in variables(problem.integral):
            if problem.holds(lt(0, parameter)):
                yield from ((ZERO, parameter), (ZERO, 1 / parameter))


def _without_parameters(problem: Integration) -> Evaluated | None:
    """A constant times an integral that is a plain number."""
    for f in (problem.f, problem.inside.simplified(problem.f, "factored")[0]):
        product = problem.algebra.factors(f)
        unit = problem.of(Monomial(ONE, product.powers).term())
        if problem.integral.free and not unit.integral.free and (convergence := by_tests(unit)):
            return problem.combination([(product.weight, as_it_is(convergence))])
    return None


def _term_by_term(problem: Integration) -> Evaluated | None:
    monomials = problem.algebra.collected(problem.algebra.monomials(problem.f))
    if len(monomials) == 1 or problem.depth > 2:
        return _without_parameters(problem)
    parts = []
    for monomial in monomials:
        if (part := evaluate(problem.of(Monomial(ONE, monomial.powers).term()))) is None:
            return _without_parameters(problem)
        parts.append((monomial.weight, part))
    return problem.combination(parts)


def _by_symmetry(problem: Integration) -> Evaluated | None:
    """The integrand plus its mirror image may be simpler than either."""
    a, b, x = problem.a, problem.b, problem.x
    images = [a + b - x] if problem.finite else [-x] if infinity(a) and infinity(b) else []
    if a is ZERO and b in (ONE, OO):
        images.append(1 / x if b is OO else (1 - x) / (1 + x))
    return next((found for image in images if (found := _with_mirror(problem, image))), None)


def _with_mirror(problem: Integration, image: Term) -> Evaluated | None:
    x = problem.x
    mirror = problem.of(times(-1, substitute(problem.f, {x: image}), derivative(image, x)))
    if (convergence := by_tests(problem)) is None:
        return None
    both = problem.f + mirror.f
    total = problem.inside.assuming(defined(both)).simplified(both, "together")[0]
    if total.size > 2 * problem.f.size or not (summed := evaluate(problem.of(total))) or summed.value.binders:
        return None
    if not (mirrored := mirror.substitution(image, -1, as_it_is(convergence))):
        return None
    if not (twice := problem.combination([(ONE, summed), (-ONE, mirrored)])):
        return None
    halved = eq(problem.integral, summed.value / 2)
    if (proof := problem.routine.using([twice.fact], halved)) is None:
        return None
    return Evaluated(problem.integral, halved.args[1], have([convergence, Fact(halved, proof)], ASSUMPTION))


def _by_sympy(problem: Integration) -> Evaluated | None:
    primitive = proposed_by_sympy(problem) if problem.context.effort is Effort.EXHAUSTIVE else None
    return from_antiderivative(problem, primitive) if primitive else None
