"""Lemma 4.1: covering a composition of two layers.

Take a cover of F on the sample, and for each of its members a cover of G on that member's image. The pairs,
listed row by row, are a cover of the composite.
"""

from fractions import Fraction
from typing import Any

from symbolic_dkl.derivations import Erratum, Have, Model, Obtain, Show, Statement, Step, Theorem
from symbolic_dkl.models import FunctionClass
from symbolic_dkl.written import Abs, And, Eq, exp, floor, symbols

from .covers import (
    a_cover,
    all_within,
    apart,
    close,
    close_at,
    covered,
    covered_on,
    covering_number,
    d_inf,
    distance,
    is_cover,
    near,
)
from .layers import after, lipschitz
from .notation import N1, N2, C, D, F, G, R, a, b, eps, gamma, h1, h2, i, k, n, p, q, rho, u, v, w
from .objects import column, image, item, pair, parts, row, row_and_column, value

first_size, second_size = symbols("first_size second_size", integer=True)
# The coordinates of a function in its RKHS, and of the difference of two features.
w1, w2, x1, x2 = symbols("w1 w2 x1 x2")

inner, outer, both = d_inf(F, n), d_inf(G, n), d_inf(after(G, F), n)
constants = FunctionClass([[Fraction(9, 10)], [1]])

printed = Statement(
    covering_number(both, 2 * eps) <= covering_number(inner, eps) * covering_number(outer, eps),
    given=[eps > 0, n >= 1],
    counterexample=Model(
        "The constant kernels 0.9 and 1, then K**5. On one point every d_p is the same.",
        F=constants,
        G=FunctionClass.of([lambda value: value**5], constants.values),
        eps="1/10",
        n=1,
    ),
    expect="refuted",
    note="F is the paper's first layer and G its second, composed in the order that the proof uses.",
)

SMOOTH = [lipschitz.holds(G, rho), rho >= 0, n >= 1]
# The member k of the composite is g after f. The centres c and e are near f and g.
f, g, point = item(k, 1), item(k, 2), item(D, i)
f_x, c_x = value(F, f, point), value(F, h1, point)

near_the_pair = Statement(
    distance(both, D, k, pair(h1, h2)) <= rho * a + b,
    given=[*SMOOTH, distance(inner, D, f, h1) <= a, distance(outer, image(F, h1, D), g, h2) <= b],
    proof=[
        Show(
            "points",
            all_within(after(G, F), k, pair(h1, h2), rho * a + b),
            i,
            [
                Have(
                    "stretch",
                    Abs(value(G, g, f_x) - value(G, g, c_x)) <= rho * a,
                    by=[close_at(k=f, h=h1, eps=a, j=i), lipschitz.means(k=g, u=f_x, v=c_x)],
                ),
                Have(
                    "outer",
                    apart(G, g, h2, c_x) <= b,
                    by=[close_at(F=G, D=image(F, h1, D), k=g, h=h2, eps=b, j=i), image.means(F, h1)],
                ),
                Have(
                    "centre",
                    Eq(value(after(G, F), pair(h1, h2), point), value(G, h2, c_x)),
                    by=[parts(x=h1, z=h2), after.means(k=pair(h1, h2), x=point)],
                ),
                after.means(x=point),
            ],
        ),
        close(F=after(G, F), h=pair(h1, h2), eps=rho * a + b),
    ],
    name="near-the-pair",
)


def second_cover(centre: Any) -> Any:
    return a_cover(outer, image(F, centre, D), b, N2)


def listed_pair(first: Any, second: Any) -> Any:
    return pair(item(C, first), item(second_cover(item(C, first)), second))


product_cover = item.define(
    "product_cover",
    (C, F, G, D, n, b, N2),
    listed_pair(row(i, floor(N2)), column(i, floor(N2))),
    "each entry of C, paired with each entry of a cover of G on its image",
)
cover, place = product_cover(C, F, G, D, n, b, N2), (p - 1) * floor(N2) + q
its_image, radius = image(F, item(C, p), D), rho * a + b

in_the_table = Statement(
    And(place >= 1, place <= N1 * N2),
    given=[p >= 1, p <= N1, q >= 1, q <= N2],
    proof=[
        Have("column", And(q <= floor(N2), floor(N2) <= N2)),
        Have("first", place >= 1, by="column"),
        Have("row", place <= p * floor(N2), by="column"),
        Have("last", p * floor(N2) <= N1 * N2, by="column"),
    ],
    name="in-the-table",
)
covers_each = Statement(
    near.holds(both, D, k, cover, radius, N1 * N2),
    given=[*SMOOTH, is_cover.holds(C, inner, D, a, N1), covered.holds(outer, b, N2)],
    proof=[
        is_cover.means(C, inner, D, a, N1, k=f),
        Obtain("first-centre", p, by=near.means(inner, D, f, C, a, N1)),
        covered.means(outer, b, N2, D=its_image),
        Obtain("second-cover", R, by=covered_on.means(outer, its_image, b, N2)),
        a_cover.means(outer, its_image, b, N2, C=R),
        is_cover.means(second_cover(item(C, p)), outer, its_image, b, N2, k=g),
        Obtain("second-centre", q, by=near.means(outer, its_image, g, second_cover(item(C, p)), b, N2)),
        Have(
            "listed",
            Eq(item(cover, place), listed_pair(p, q)),
            by=[row_and_column(n=floor(N2)), product_cover.means(i=place)],
        ),
        Have(
            "near",
            distance(both, D, k, item(cover, place)) <= radius,
            by=["listed", near_the_pair(h1=item(C, p), h2=item(second_cover(item(C, p)), q))],
        ),
        in_the_table,
        near.met(both, D, k, cover, radius, N1 * N2, p=place),
    ],
    name="product-cover",
)

repaired = Statement(
    covered.holds(both, radius, N1 * N2),
    given=[covered.holds(inner, a, N1), covered.holds(outer, b, N2), *SMOOTH],
    proof=[
        Show(
            "samples",
            covered.holds(both, radius, N1 * N2),
            D,
            [
                covered.means(inner, a, N1),
                Obtain("first-cover", C, by=covered_on.means(inner, D, a, N1)),
                Show("members", is_cover.holds(cover, both, D, radius, N1 * N2), k, [covers_each]),
                covered_on.met(both, D, radius, N1 * N2, C=cover),
            ],
        )
    ],
    note="That is, N(rho*a + b, G after F) <= N(a, F)*N(b, G), in d_inf, which is what Lemma 4.2 uses.",
)


def gaussian(value: Any) -> Any:
    return exp(-2 * gamma * (1 - value))


STEPS = [
    Step(
        "lemma-4.1/cauchy-schwarz",
        (w1 * x1 + w2 * x2) ** 2 <= (w1**2 + w2**2) * (x1**2 + x2**2),
        note="In the plane that the function and the difference of two features span. So a function is "
        "Lipschitz in its own feature distance, which is not the distance of the cover.",
    ),
    Step(
        "lemma-4.1/lipschitz",
        gaussian(b) - gaussian(a) <= b - a,
        given=[gamma > 0, a >= -1, a <= b, b <= 1],
        variant="implied",
        expect="refuted",
        note="The proof takes the outer layer to be 1-Lipschitz. A Gaussian layer need not be.",
    ),
    Step(
        "lemma-4.1/lipschitz",
        gaussian(b) - gaussian(a) <= 2 * gamma * (b - a),
        given=[gamma > 0, a >= -1, a <= b, b <= 1],
        variant="repaired",
        note="A Gaussian layer has the Lipschitz constant 2*gamma.",
    ),
    Step(
        "lemma-4.1/triangle",
        Abs(u - w) <= 2 * eps,
        given=[eps > 0, Abs(u - v) <= eps, Abs(v - w) <= eps],
        note="True, once the outer layer is 1-Lipschitz.",
    ),
    Step(
        "lemma-4.1/triangle",
        Abs(u - w) <= (1 + rho) * eps,
        given=[eps > 0, rho > 0, Abs(u - v) <= rho * eps, Abs(v - w) <= eps],
        variant="repaired",
        note="For an outer layer that is rho-Lipschitz.",
    ),
    Step(
        "lemma-4.1/card-equality",
        Eq(first_size + second_size, 2 * first_size),
        given=[first_size >= 1, second_size >= 1],
        variant="implied",
        expect="refuted",
        note="With two centres, the sizes of their covers may differ. The proof only needs the larger one.",
    ),
]

RESULT = Theorem(
    "lemma-4.1",
    "Covering a composition of two layers",
    printed,
    repaired=repaired,
    erratum=Erratum(
        "reading",
        "With d_p measured on function values, as Lemmas 4.2 and 5.1 use it, the outer layer can stretch "
        "distances and the lemma fails. It is true in the feature distance of its proof, where a function "
        "of norm at most 1 is 1-Lipschitz, but Lemma B.1 does not bound covers in that distance. For a "
        "rho-Lipschitz outer layer the radius is (1 + rho)*eps, so the printed form holds when rho <= 1. "
        "Two typos do no harm: the statement composes the layers in the reverse of the order of its proof, "
        "and Definition 3.1 says 'for any eps > 0' inside its condition, where eps must be fixed first.",
    ),
    asides=STEPS,
)
