"""What follows from the reproducing property: sums of values are inner products, and kernels are bounded."""

from typing import Any

from symbolic_dkl.derivations import Chain, Have, Link, Obtain, Show, Statement
from symbolic_dkl.written import Abs, Eq, Expectation, ForAll, Sum, inner, norm, sqrt

from .citations import khintchine_kahane, moore_aronszajn
from .complexities import moments, orthogonal_vectors, signed_sum, vector
from .generalities import root_mean_square, same_mean, term
from .kernel_classes import (
    KERNELS,
    combination,
    diagonal_at_most,
    expansions,
    gram,
    in_ball,
    in_space,
    kernel,
    quadratic,
    represents,
    section,
    trace,
    valid,
)
from .notation import A, D, F, Ks, W, h, i, k, n, s, sigma, w, x, z
from .objects import between, item, value
from .samples import fair


def feature(place: Any) -> Any:
    return section(Ks, h, item(D, place))


combined = combination(Ks, h, D, n, s)

linear = Statement(
    Eq(Sum(item(s, i) * term(i), (i, 1, n)), inner(W, Sum(item(s, i) * vector(i), (i, 1, n)))),
    given=[ForAll(Eq(term(i), inner(W, vector(i))), (i, 1, n))],
    proof=[
        Chain(
            Sum(item(s, i) * term(i), (i, 1, n)),
            Link("terms", "==", Sum(item(s, i) * inner(W, vector(i)), (i, 1, n))),
            Link("linear", "==", inner(W, Sum(item(s, i) * vector(i), (i, 1, n)))),
        )
    ],
    name="sum-of-inner-products",
)


def as_a_product(of: Any, weight: Any, each: list[Any]) -> list[Any]:
    """That the sum of s_i*of(i) is the inner product of the weight with the combination."""
    return [
        Show("terms", ForAll(Eq(of(i), inner(weight, feature(i))), (i, 1, n)), i, each),
        linear(term=of, vector=feature, W=weight),
        combination.means(),
    ]


reproduce = Statement(
    Eq(signed_sum(F, k, D, n, s), inner(W, combined)),
    given=[represents.holds(F, k, W, Ks, h)],
    proof=[
        *as_a_product(lambda place: value(F, k, item(D, place)), W, [represents.means(x=item(D, i))]),
        signed_sum.means(),
    ],
    name="reproduce",
)
correlation = Statement(
    Abs(signed_sum(F, k, D, n, s)) <= w * norm(combined),
    given=[in_space.holds(F, k, Ks, h, w)],
    proof=[
        Obtain("vector", W, by=in_space.means()),
        Chain(
            Abs(signed_sum(F, k, D, n, s)),
            Link("reproduce", "==", Abs(inner(W, combined)), by=reproduce),
            Link("cauchy-schwarz", "<=", norm(W) * norm(combined)),
            Link("radius", "<=", w * norm(combined)),
        ),
    ],
    name="correlation",
)

expansion_value = Statement(
    Eq(value(expansions(Ks, h, D, n), s, x), inner(combined, section(Ks, h, x))),
    given=[valid.holds(Ks)],
    proof=[
        *as_a_product(
            lambda place: kernel(Ks, h, item(D, place), x),
            section(Ks, h, x),
            [moore_aronszajn(x=item(D, i), z=x)],
        ),
        expansions.means(k=s),
        Have("symmetric", Eq(inner(section(Ks, h, x), combined), inner(combined, section(Ks, h, x)))),
    ],
    name="value-of-an-expansion",
)
expansion_vector = Statement(
    represents.holds(expansions(Ks, h, D, n), s, combined, Ks, h),
    given=[valid.holds(Ks)],
    proof=[
        Show("points", represents.holds(expansions(Ks, h, D, n), s, combined, Ks, h), x, [expansion_value])
    ],
    name="vector-of-an-expansion",
)
squared_norm = Statement(
    Eq(quadratic(Ks, h, D, n, s), norm(combined) ** 2),
    given=[valid.holds(Ks)],
    proof=[expansion_vector, reproduce(F=expansions(Ks, h, D, n), k=s, W=combined), quadratic.means()],
    name="squared-norm",
)

on_the_diagonal = Statement(
    Eq(norm(section(Ks, h, x)) ** 2, kernel(Ks, h, x, x)),
    given=[valid.holds(Ks)],
    proof=[moore_aronszajn(z=x)],
    name="on-the-diagonal",
)
short_sections = Statement(
    norm(section(Ks, h, x)) <= A,
    given=KERNELS,
    proof=[on_the_diagonal, diagonal_at_most.means(b=A**2)],
    name="short-sections",
)


def _bounded_product(first: Any, bound: Any) -> Chain:
    second = section(Ks, h, x)
    return Chain(
        Abs(inner(first, second)),
        Link("cauchy-schwarz", "<=", norm(first) * norm(second)),
        Link("lengths", "<=", bound * A, by=short_sections),
    )


bounded_entries = Statement(
    Abs(kernel(Ks, h, z, x)) <= A**2,
    given=KERNELS,
    proof=[short_sections(x=z), _bounded_product(section(Ks, h, z), A), moore_aronszajn(x=z, z=x)],
    name="bounded-kernels",
)
bounded_ball = Statement(
    between.holds(F, -(w * A), w * A),
    given=[*KERNELS, in_ball.holds(F, Ks, w)],
    proof=[
        Show(
            "values",
            between.holds(F, -(w * A), w * A),
            (k, x),
            [
                Obtain("kernel", h, by=in_ball.means()),
                Obtain("vector", W, by=in_space.means()),
                _bounded_product(W, w),
                represents.means(),
            ],
        )
    ],
    name="bounded-ball",
)

# With random signs

length, written_out = norm(combination(Ks, h, D, n, sigma)), norm(Sum(item(sigma, i) * feature(i), (i, 1, n)))
SIGNS = [valid.holds(Ks), fair.holds(n), n >= 1]

squared_features = Statement(
    Eq(Sum(norm(feature(i)) ** 2, (i, 1, n)), trace(Ks, h, D, n)),
    given=[valid.holds(Ks)],
    proof=[
        Show(
            "terms",
            ForAll(Eq(norm(feature(i)) ** 2, gram(h, i, i)), (i, 1, n)),
            i,
            [on_the_diagonal(x=item(D, i))],
        ),
        Have("sum", Eq(Sum(norm(feature(i)) ** 2, (i, 1, n)), Sum(gram(h, i, i), (i, 1, n))), by="terms"),
        trace.means(),
    ],
    name="squared-features",
)
second_moment = Statement(
    Eq(Expectation(length**2), trace(Ks, h, D, n)),
    given=SIGNS,
    proof=[
        moments,
        orthogonal_vectors(vector=feature),
        Have("unfold", Eq(length**2, written_out**2), by=combination.means(s=sigma)),
        Have(
            "mean",
            Eq(Expectation(length**2), Expectation(written_out**2)),
            by=same_mean(X=length**2, Y=written_out**2),
        ),
        squared_features,
    ],
    name="second-moment",
)
small_trace = Statement(
    trace(Ks, h, D, n) <= n * A**2,
    given=[diagonal_at_most.holds(Ks, A**2), n >= 1],
    proof=[
        Show(
            "terms",
            ForAll(gram(h, i, i) <= A**2, (i, 1, n)),
            i,
            [diagonal_at_most.means(b=A**2, x=item(D, i))],
        ),
        Have("sum", Sum(gram(h, i, i), (i, 1, n)) <= n * A**2, by="terms"),
        trace.means(),
    ],
    name="small-trace",
)
short_on_average = Statement(
    Expectation(length) <= A * sqrt(n),
    given=[*SIGNS, diagonal_at_most.holds(Ks, A**2), A >= 0],
    proof=[
        second_moment,
        Chain(
            Expectation(length),
            Link("jensen", "<=", sqrt(Expectation(length**2)), by=root_mean_square(X=length)),
            Link("trace", "<=", sqrt(n * A**2), by=["jensen", small_trace]),
            Link("root", "==", A * sqrt(n)),
        ),
    ],
    name="short-on-average",
)
long_on_average = Statement(
    Expectation(length) >= sqrt(trace(Ks, h, D, n) / 2),
    given=SIGNS,
    proof=[
        khintchine_kahane(vector=feature),
        Have("unfold", Eq(length, written_out), by=combination.means(s=sigma)),
        same_mean(X=length, Y=written_out),
        squared_features,
    ],
    name="long-on-average",
)
