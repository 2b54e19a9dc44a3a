"""Eq (9): the Rademacher complexity of a ball of functions, from the chaos complexity of its kernels.

A kernel and a function are 0 at whatever is not a point of their domain.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from symbolic_dkl.derivations import (
    Chain,
    Cited,
    ForEvery,
    Have,
    Hypothesis,
    Induction,
    Link,
    Quantity,
    Statement,
)
from symbolic_dkl.models import FunctionClass, KernelClass
from symbolic_dkl.written import Abs, Eq, Expectation, Sum, inner, norm, oo, sqrt, symbols

from .kernel_classes import VALID, Ks, P, U_n, diagonal
from .notation import A, n
from .ramp_risks import F, R_mean, Row, in_ball, within
from .random_signs import draw, i, j, k, labelled, largest, sigma, signed_sum, unit

w, x, z = symbols("w x z")


def _coordinates(gram: Sequence[Row], values: Row) -> tuple[str, ...]:
    """Those of a function of the kernel's space in an orthonormal basis, by Cholesky's elimination."""
    rows, found = [*gram, values], []
    for place in range(len(gram)):
        pivot = rows[place]
        share = [Fraction(row[place]) / pivot[place] if pivot[place] else 0 for row in rows]
        found.append(f"({share[-1]})*sqrt({pivot[place]})")
        rows = [
            [a - c * b for a, b in zip(row, pivot, strict=True)] for row, c in zip(rows, share, strict=True)
        ]
    return tuple(found)


def _section(kernels: KernelClass, label: int, point: int) -> tuple[str, ...]:
    gram = labelled(kernels.grams, label)
    return _coordinates(gram, gram[point])


def _home(functions: FunctionClass, kernels: KernelClass, radius: Fraction, label: int) -> int:
    return [within(labelled(functions.rows, label), gram, radius) for gram in kernels.grams].index(True)


def _element(functions: FunctionClass, kernels: KernelClass, radius: Fraction, label: int) -> tuple[str, ...]:
    return _coordinates(
        kernels.grams[_home(functions, kernels, radius, label)], labelled(functions.rows, label)
    )


kernel = Quantity(
    "kernel", "K(x, z), for the kernel labelled k", lambda Ks, k, x, z: labelled(Ks.grams, k)[x][z]
)
section = Quantity("section", "K(., x) in the Hilbert space of the kernel labelled k", _section, vector=True)
f_at = Quantity("f_at", "f(x), for the function labelled k", lambda F, k, x: labelled(F.rows, k)[x])
home = Quantity("home", "the label of a kernel in whose ball the function labelled k lies", _home)
element = Quantity("element", "that function, as a vector of that kernel's space", _element, vector=True)


def chaos_sum(label: Any, count: Any = n) -> Any:
    return Sum(
        Sum(sigma(i) * sigma(j) * kernel(Ks, label, draw(P, i), draw(P, j)), (i, 1, j - 1)), (j, 1, count)
    )


def sections(label: Any, count: Any = n) -> Any:
    return signed_sum(section(Ks, label, draw(P, i)), count)


largest_chaos = largest(Abs(chaos_sum(k) / n))
correlation = signed_sum(f_at(F, k, draw(P, i)))
BOUNDED = [n >= 1, diagonal(Ks) <= A**2, VALID]
IN_BALL = [in_ball.holds(F, Ks, w), w > 0]

# Definitions, and the reproducing property

chaos_complexity = Cited(
    "definition-3.4",
    Eq(U_n(Ks, P, n), Expectation(largest_chaos)),
    given=BOUNDED,
    source="Definition 3.4 of the paper, for bounded kernels",
)
chaos_supremum = Cited(
    "definition-3.4-supremum",
    Abs(chaos_sum(k) / n) <= largest_chaos,
    given=BOUNDED,
    source="the supremum in Definition 3.4 is over the whole class, so it bounds the term of each kernel",
)
mean_complexity = Cited(
    "definition-3.3",
    Eq(R_mean(F, P, n), Expectation(largest(Abs(correlation / n)))),
    given=[*BOUNDED, *IN_BALL],
    source="Definition 3.3 of the paper, for a ball of bounded kernels",
)
on_the_diagonal = Cited(
    "definition-diagonal",
    kernel(Ks, k, x, x) <= A**2,
    given=[diagonal(Ks) <= A**2],
    source="the definition of the supremum of K(x, x) over a class",
)
moore_aronszajn = Cited(
    "moore-aronszajn",
    Eq(kernel(Ks, k, x, z), inner(section(Ks, k, x), section(Ks, k, z))),
    given=[VALID],
    source="the Moore-Aronszajn theorem: a kernel is the inner product of its sections",
)
own, vector = home(F, Ks, w, k), element(F, Ks, w, k)
ball = Cited(
    "definition-ball",
    norm(vector) <= w,
    given=IN_BALL,
    source="the definition of the ball in C.2: each member has norm at most w for some kernel of the class",
)
reproducing = Cited(
    "reproducing",
    Eq(f_at(F, k, x), inner(vector, section(Ks, own, x))),
    given=IN_BALL,
    source="the reproducing property",
)

# What follows from them

u, v = symbols("u v", vector=True)
square_of_a_sum = Statement(
    Eq(norm(u + w * v) ** 2, norm(u) ** 2 + 2 * (w * inner(u, v)) + norm(v) ** 2),
    given=[Eq(w**2, 1)],
    name="square-of-a-sum",
)


def one_more_point(count: Any) -> list[Any]:
    """The square of the signed sum grows by a diagonal term and a row of the chaos."""
    point = draw(P, count)
    new = section(Ks, k, point)
    row = Sum(sigma(i) * sigma(count) * kernel(Ks, k, draw(P, i), point), (i, 1, n))
    return [
        Have("unit", Eq(sigma(count) ** 2, 1), by=unit(n=count)),
        Have(
            "diagonal",
            norm(new) ** 2 <= A**2,
            by=[moore_aronszajn(x=point, z=point), on_the_diagonal(x=point)],
        ),
        ForEvery("entries", i, [], [moore_aronszajn(x=draw(P, i), z=point)]),
        Chain(
            sigma(count) * inner(sections(k), new),
            Link(
                "linear",
                "==",
                Sum(sigma(i) * sigma(count) * inner(section(Ks, k, draw(P, i)), new), (i, 1, n)),
            ),
            Link("as-kernels", "==", row, by="entries"),
            name="row",
        ),
        Have("last-term", Eq(sections(k, count), sections(k) + sigma(count) * new)),
        Have("last-row", Eq(chaos_sum(k, count), chaos_sum(k) + row)),
        Chain(
            norm(sections(k, count)) ** 2,
            Link(
                "expand",
                "==",
                norm(sections(k)) ** 2 + 2 * (sigma(count) * inner(sections(k), new)) + norm(new) ** 2,
                by=["last-term", "unit", square_of_a_sum(u=sections(k), v=new, w=sigma(count))],
            ),
            Link("new-point", "<=", norm(sections(k)) ** 2 + 2 * row + A**2, by=["row", "diagonal"]),
            Link("earlier", "<=", 2 * chaos_sum(k, count) + count * A**2, by=[Hypothesis(), "last-row"]),
        ),
    ]


chaos_and_trace = Statement(
    norm(sections(k)) ** 2 <= 2 * chaos_sum(k) + n * A**2,
    given=[n >= 0, diagonal(Ks) <= A**2, VALID],
    proof=[Induction(n, 0, base=[], step=one_more_point(n + 1))],
    name="chaos-and-trace",
)

chaos_is_not_negative = Statement(
    U_n(Ks, P, n) >= 0,
    given=BOUNDED,
    proof=[chaos_complexity, Have("mean", Expectation(largest_chaos) >= 0)],
    name="chaos-sign",
)

radicand = 2 * n * largest_chaos + n * A**2

one_function = Statement(
    Abs(correlation / n) <= w * sqrt(radicand) / n,
    given=[*BOUNDED, *IN_BALL],
    proof=[
        Have(
            "square", norm(sections(own)) ** 2 <= radicand, by=[chaos_and_trace(k=own), chaos_supremum(k=own)]
        ),
        ForEvery("values", i, [], [reproducing(x=draw(P, i))]),
        Chain(
            correlation,
            Link("terms", "==", signed_sum(inner(vector, section(Ks, own, draw(P, i)))), by="values"),
            Link("linear", "==", inner(vector, sections(own))),
            name="reproduce",
        ),
        Chain(
            Abs(correlation / n),
            Link("as-a-product", "==", Abs(inner(vector, sections(own))) / n, by="reproduce"),
            Link("cauchy-schwarz", "<=", w * norm(sections(own)) / n, by=ball),
            Link("largest", "<=", w * sqrt(radicand) / n, by="square"),
        ),
    ],
    name="one-function",
)

ball_complexity = Statement(
    R_mean(F, P, n) <= w * sqrt(2 * n * U_n(Ks, P, n) + n * A**2) / n,
    given=[*BOUNDED, *IN_BALL],
    proof=[
        chaos_is_not_negative,
        mean_complexity,
        chaos_complexity,
        ForEvery("each", k, [], [one_function]),
        Have("supremum", largest(Abs(correlation / n)) <= w * sqrt(radicand) / n, by="each"),
        Have("radicand", Eq(Expectation(radicand), 2 * n * U_n(Ks, P, n) + n * A**2)),
        Have("not-negative", radicand >= 0, by="supremum"),
        Have("dominated", sqrt(radicand) <= 1 + radicand, by="not-negative"),
        Have("finite", Expectation(sqrt(radicand)) < oo, by=["dominated", "radicand"]),
        Have("root", Expectation(sqrt(radicand)) <= sqrt(Expectation(radicand)), by="not-negative"),
        Chain(
            R_mean(F, P, n),
            Link("unfold", "==", Expectation(largest(Abs(correlation / n)))),
            Link("average", "<=", w * Expectation(sqrt(radicand)) / n, by="supremum"),
            Link("jensen", "<=", w * sqrt(Expectation(radicand)) / n, by="root"),
            Link("fold", "==", w * sqrt(2 * n * U_n(Ks, P, n) + n * A**2) / n, by="radicand"),
        ),
    ],
    name="ball",
)
