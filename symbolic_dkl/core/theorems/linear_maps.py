"""Two laws that no row can state, since each holds for a whole class of expressions."""

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.semantics.meaning import converges, own_domain
from symbolic_dkl.core.semantics.theorem import Statement, require, theorem
from symbolic_dkl.core.syntax.logic import all_of, eq, for_all
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, call, fresh, substitute, var

_ON_EIGENVALUES = {
    **{op: op for op in ("add", "neg", "mul", "div")},
    **{"matmul": "mul", "matrix_sqrt": "sqrt", "matrix_power": "pow"},
}


def _eigenvalue(function: Term, matrix: Term, x: Term, domain: list[Term]) -> Term:
    """The function at a number. What it needs in order to be defined at the matrix is added to the domain."""
    if function is matrix or function.is_number:
        return x if function is matrix else function
    require(function.shape == matrix.shape, f"{function} is not a function of {matrix}")
    if function.op in ("Identity", "ZeroMatrix"):
        return ONE if function.op == "Identity" else ZERO
    require(function.op in (*_ON_EIGENVALUES, "Inverse"), f"{function} is not a function of {matrix}")
    args = [_eigenvalue(arg, matrix, x, domain) for arg in function.args]
    domain.append(own_domain(function))
    return ONE / args[0] if function.op == "Inverse" else call(_ON_EIGENVALUES[function.op], *args)


@theorem
def spectral_mapping(extreme: Term, matrix: Term, formula: Term) -> Statement:
    """An extreme eigenvalue of a function of a symmetric matrix is taken at a unit eigenvector of the matrix.

    The operator norm is the size of one of them.
    """
    require(extreme.op in ("lambda_min", "lambda_max", "operator_norm"), f"{extreme} is no eigenvalue")
    symmetric, domain = call("Symmetric", matrix), list[Term]()
    z = fresh(var("z", Sort.VECTOR, matrix.shape[:1]), extreme, matrix, formula)
    value = _eigenvalue(extreme.args[0], matrix, call("inner", z, call("matmul", matrix, z)), domain)
    taken = eq(extreme, call("Abs", value) if extreme.op == "operator_norm" else value)
    found = all_of(call("Symmetric", *extreme.args), eq(call("norm", z), 1), taken)
    return Statement((symmetric, *domain, for_all(z, found, formula)), formula)


@theorem
def linear_map_of_mean(mean: Term, hole: Term, image: Term) -> Statement:
    """A fixed linear map goes through an expectation.

    The image is the map's value at the variable `hole`. What regrouping shows to be linear is continuous.
    """
    require(mean.op == "Expectation" and mean.shape, "this is not the expectation of a vector or a matrix")
    require(hole.op == "var" and hole.kind == mean.kind and not image.varies, "the map is not a fixed one")
    other = fresh(hole, image, hole)
    c = fresh(var("c"), image, hole, other)

    def at(point: Term) -> Term:
        return substitute(image, {hole: point})

    require(not PLAIN.poly(at(c * hole + other) - c * image - at(other)), "the map is not linear")
    whole = call("Expectation", at(mean.args[0]))
    return Statement((converges(mean),), all_of(eq(at(mean), whole), converges(whole)))
