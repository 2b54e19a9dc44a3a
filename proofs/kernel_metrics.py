"""A cover of kernels as functions of n**2 pairs is a cover in both metrics of Section 5."""

from typing import Any

from symbolic_dkl.derivations import Have, Show, Statement
from symbolic_dkl.written import Abs, And, Eq, ForAll, Sum, sqrt

from .covers import by_the_same_lists, close_at, covered, d_inf, distance
from .kernel_classes import d_2, d_sup, difference, kernel, largest_difference, squared_differences
from .notation import D, Ks, N, eps, h, i, j, k, n, p, q
from .objects import column, item, pair, place, row, row_and_column

all_pairs = item.define(
    "all_pairs", (D, n), pair(item(D, row(i, n)), item(D, column(i, n))), "the n**2 pairs of points of D"
)
on_pairs = d_inf(Ks, n**2)
CLOSE = [distance(on_pairs, all_pairs(D, n), k, h) <= eps, n >= 1]

one_entry = Statement(
    Abs(difference(p, q)) <= eps,
    given=[*CLOSE, p >= 1, p <= n, q >= 1, q <= n],
    proof=[
        Have("place", And(place >= 1, place <= n**2)),
        Have(
            "pair",
            Eq(item(all_pairs(D, n), place), pair(item(D, p), item(D, q))),
            by=[row_and_column, all_pairs.means(i=place)],
        ),
        close_at(F=Ks, D=all_pairs(D, n), n=n**2, j=place),
        *(kernel.means(Ks, member, item(D, p), item(D, q)) for member in (k, h)),
    ],
    name="one-entry",
)
close_in_d_sup = Statement(
    distance(d_sup(Ks, n), D, k, h) <= eps,
    given=CLOSE,
    proof=[
        Show(
            "entries",
            ForAll(ForAll(Abs(difference(i, j)) <= eps, (j, 1, n)), (i, 1, n)),
            (i, j),
            [one_entry(p=i, q=j)],
        ),
        Have("largest", largest_difference <= eps, by="entries"),
        d_sup.means(),
    ],
    name="close-in-d-sup",
)


def _row(place: Any) -> Any:
    return Sum(difference(i, place) ** 2, (i, 1, place - 1))


close_in_d_2 = Statement(
    distance(d_2(Ks, n), D, k, h) <= eps,
    given=[*CLOSE, eps > 0],
    proof=[
        Show(
            "rows",
            ForAll(_row(j) <= n * eps**2, (j, 1, n)),
            j,
            [
                Show(
                    "entries",
                    ForAll(difference(i, j) ** 2 <= eps**2, (i, 1, j - 1)),
                    i,
                    [one_entry(p=i, q=j)],
                ),
                Have("row", _row(j) <= (j - 1) * eps**2, by="entries"),
            ],
        ),
        Have("total", squared_differences <= n * (n * eps**2), by="rows"),
        Have("sign", squared_differences >= 0),
        Have("root", sqrt(squared_differences) / n <= eps, by=["total", "sign"]),
        d_2.means(),
    ],
    name="close-in-d-2",
)


def _from_pairs(name: str, metric: Any, closer: Statement) -> Statement:
    return Statement(
        covered.holds(metric(Ks, n), eps, N),
        given=[covered.holds(on_pairs, eps, N), n >= 1, eps > 0],
        proof=[by_the_same_lists((metric(Ks, n), eps, N), (on_pairs, eps, N), [closer], all_pairs(D, n))],
        name=name,
    )


cover_in_d_sup = _from_pairs("cover-in-d-sup", d_sup, close_in_d_sup)
cover_in_d_2 = _from_pairs("cover-in-d-2", d_2, close_in_d_2)
