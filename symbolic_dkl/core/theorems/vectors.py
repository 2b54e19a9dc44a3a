"""Vectors of one real inner-product space. Series and (Bochner) expectations lie in its completion."""

from symbolic_dkl.core.algebra.linear import Parts, coefficients, combined, times
from symbolic_dkl.core.semantics.meaning import converges
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, eq, for_all, ge, le, ne
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, TRUE, Term, add, bind, body_at, call, fresh, order, renamed
from symbolic_dkl.core.theorems.sums import convergent, integer_ends


def norm(vector: Term) -> Term:
    return call("norm", vector)


def inner(left: Term, right: Term) -> Term:
    return call("inner", left, right)


def gram_entry(left: Term, right: Term) -> Term:
    """The inner product, spelled in one way whichever vector comes first."""
    return norm(left) ** 2 if left is right else inner(*sorted((left, right), key=order))


def null_vector(equation: Term) -> Term | None:
    """The vector that a formula `u == v` or `norm(u) == 0` says is zero."""
    if equation.op != "==":
        return None
    left, right = equation.args
    if left.sort is Sort.VECTOR:
        return left - right
    return left.args[0] if left.op == "norm" and right.value == 0 else None


def _equal_to(vector: Term, parts: Parts) -> tuple[Term, ...]:
    return () if combined(parts) is vector else (eq(vector, combined(parts)),)


@theorem
def vector_algebra(goal: Term, known: tuple[tuple[Term, Term], ...], divisors: tuple[Term, ...]) -> Statement:
    """An equation between vectors holds if, less multiples of known ones, its coefficients vanish."""
    parts = []
    for weight, equation in ((-ONE, goal), *known):
        vector = null_vector(equation)
        require(vector is not None, f"{equation} is not an equation between vectors")
        assert vector is not None
        parts.append((weight, vector))
    rest = coefficients(combined(tuple(parts)), divisors.__contains__)
    premises = (*(equation for _, equation in known), *(ne(divisor, 0) for divisor in divisors))
    return Statement((*premises, *(eq(weight, 0) for weight, _ in rest)), goal)


@theorem
def equal_inner_products(left: Term, right: Term) -> Statement:
    """Vectors are equal if they have the same inner product with every vector."""
    z = fresh(renamed(left, "z"), left, right)
    return Statement((for_all(z, TRUE, eq(inner(z, left), inner(z, right))),), eq(left, right))


@theorem
def bilinearity(product: Term, left: Parts, right: Parts) -> Statement:
    """An inner product, or the square of a norm, is bilinear and symmetric."""
    is_square = product.op == "pow" and product.args[0].op == "norm" and product.args[1].value == 2
    require(is_square or product.op == "inner", "this is neither an inner product nor a squared norm")
    u, v = product.args[0].args * 2 if is_square else product.args
    premises = dict.fromkeys((*_equal_to(u, left), *_equal_to(v, right)))
    expansion = add(*(times(c, d, gram_entry(x, y)) for c, x in left for d, y in right))
    return Statement(tuple(premises), eq(product, expansion))


@theorem
def triangle_inequality(vector: Term, parts: Parts) -> Statement:
    """The norm is homogeneous and subadditive."""
    sizes = (times(ONE if c.value in (1, -1) else call("Abs", c), norm(v)) for c, v in parts)
    return Statement(_equal_to(vector, parts), (le if parts[1:] else eq)(norm(vector), add(*sizes)))


@theorem
def cauchy_schwarz_for_vectors(left: Term, right: Term) -> Statement:
    """An inner product is at most the product of the norms in size."""
    return Statement((), le(call("Abs", inner(left, right)), norm(left) * norm(right)))


@theorem
def square_of_a_vector(parts: Parts) -> Statement:
    """The squared norm of a combination is non-negative."""
    combined(parts)
    return Statement((), ge(add(*(times(c, d, gram_entry(x, y)) for c, x in parts for d, y in parts)), 0))


def _termwise(total: Term, function: str, *others: Term) -> Term:
    """The sum of a function of the others and each term."""
    integer_ends(total, "Sum")
    assert total.bound is not None
    k = fresh(total.bound, total, *others)
    return bind("Sum", k, call(function, *others, body_at(total, k)), *total.args[1:])


@theorem
def inner_product_with_sum(vector: Term, total: Term) -> Statement:
    """An inner product goes through a sum."""
    products = _termwise(total, "inner", vector)
    return Statement(convergent(total), all_of(eq(inner(vector, total), products), *convergent(products)))


@theorem
def norm_of_sum(total: Term) -> Statement:
    """The norm of a sum is at most the sum of the norms."""
    norms = _termwise(total, "norm")
    return Statement(convergent(norms), all_of(le(norm(total), norms), *convergent(total)))


@theorem
def inner_product_with_mean(vector: Term, mean: Term) -> Statement:
    """An inner product with a fixed vector goes through an expectation."""
    require(mean.op == "Expectation", "this is not an expectation")
    require(not vector.varies, f"{vector} is random")
    products = call("Expectation", inner(vector, mean.args[0]))
    return Statement((converges(mean),), all_of(eq(inner(vector, mean), products), converges(products)))
