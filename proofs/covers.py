"""Definition 3.1: covers, in any metric, and the metric d_inf of Section 4.

A cover is a numbered list of members. `covered(metric, eps, N)` says that the uniform covering number is at
most N, and so that it is finite.
"""

import math
from typing import Any

from symbolic_dkl.derivations import Define, Have, Obtain, Selector, Show, Statement
from symbolic_dkl.written import Abs, And, Exists, ForAll, Inf, Sup

from .finite import Metric
from .generalities import lower_bound
from .notation import D2, N1, C, D, F, N, a, b, eps, h, i, j, k, metric, n, other, p
from .objects import item, value

distance = Selector("distance", (metric, D, k, h), "the distance between two members, on the sample D")

near = Define(
    "near",
    (metric, D, k, C, eps, N),
    Exists(distance(metric, D, k, item(C, p)) <= eps, (p, And(p >= 1, p <= N))),
    "a member is within eps of one of the first N entries of C",
)
is_cover = Define(
    "is_cover",
    (C, metric, D, eps, N),
    ForAll(near.holds(metric, D, k, C, eps, N), k),
    "those entries are a cover",
)
covered_on = Define(
    "covered_on",
    (metric, D, eps, N),
    Exists(is_cover.holds(C, metric, D, eps, N), C),
    "on the sample D, at most N members are within eps of all",
    computed=lambda metric, D, eps, N: metric.covering_number(eps, D) <= N,
)
covered = Define(
    "covered",
    (metric, eps, N),
    ForAll(covered_on.holds(metric, D, eps, N), D),
    "the uniform covering number at the radius eps is at most N (Definition 3.1)",
    computed=lambda metric, eps, N: metric.covering_number(eps) <= N,
)
covering_number = Define(
    "covering_number",
    (metric, eps),
    Inf(N, (N, covered.holds(metric, eps, N))),
    "the uniform covering number (Definition 3.1)",
    computed=Metric.covering_number,
)
a_cover = Define("a_cover", (metric, D, eps, N), is_cover.holds(C, metric, D, eps, N), "some cover", choose=C)
finer = Define(
    "finer",
    (metric, D, a, other, D2, b),
    ForAll(ForAll(distance(metric, D, k, h) <= a, (h, distance(other, D2, k, h) <= b)), k),
    "what is within b in the other metric is within a in the first",
)

not_empty = Statement(
    N >= 1,
    given=[covered.holds(metric, eps, N)],
    proof=[
        covered.means(),
        Obtain("cover", C, by=covered_on.means()),
        is_cover.means(),
        Obtain("centre", p, by=near.means()),
    ],
    name="cover-not-empty",
)
least_cover = Statement(
    covering_number(metric, eps) <= N,
    given=[covered.holds(metric, eps, N)],
    proof=[
        Show("sizes", ForAll(N1 >= 1, (N1, covered.holds(metric, eps, N1))), N1, [not_empty(N=N1)]),
        lower_bound(phi=lambda size: size, term=lambda size: covered(metric, eps, size), k=N, a=1),
        covering_number.means(),
    ],
    name="least-cover",
)

same_list = Statement(
    covered_on.holds(metric, D, a, N),
    given=[finer.holds(metric, D, a, other, D2, b), covered_on.holds(other, D2, b, N1), N1 <= N],
    proof=[
        Obtain("cover", C, by=covered_on.means(other, D2, b, N1)),
        Show(
            "each",
            is_cover.holds(C, metric, D, a, N),
            k,
            [
                is_cover.means(C, other, D2, b, N1),
                Obtain("centre", p, by=near.means(other, D2, k, C, b, N1)),
                finer.means(h=item(C, p)),
                near.met(eps=a),
            ],
        ),
        covered_on.met(eps=a),
    ],
    name="same-list",
)


def by_the_same_lists(
    wanted: tuple[Any, Any, Any], known: tuple[Any, Any, Any], closer: list[Any], sample: Any = D
) -> Show:
    """One `covered` from another, where `closer` shows of k and h that its distance bounds the wanted one."""
    (first, radius, size), (second, other_radius, other_size) = wanted, known
    return Show(
        "samples",
        covered.holds(*wanted),
        D,
        [
            covered.means(*known, D=sample),
            Show("closer", finer.holds(first, D, radius, second, sample, other_radius), (k, h), closer),
            same_list(metric=first, a=radius, N=size, other=second, D2=sample, b=other_radius, N1=other_size),
        ],
    )


wider = Statement(
    covered.holds(metric, a, N),
    given=[covered.holds(metric, b, N1), b <= a, N1 <= N],
    proof=[by_the_same_lists((metric, a, N), (metric, b, N1), [])],
    name="wider-cover",
)


def apart(members: Any, first: Any, second: Any, point: Any) -> Any:
    return Abs(value(members, first, point) - value(members, second, point))


def all_within(members: Any, first: Any, second: Any, radius: Any) -> Any:
    return ForAll(apart(members, first, second, item(D, i)) <= radius, (i, 1, n))


d_inf = distance.define(
    "d_inf",
    (F, n),
    Sup(apart(F, k, h, item(D, i)), (i, 1, n)),
    "the largest difference of two members of F on n points",
    computed=lambda F, n: Metric(F, n, math.inf),
)
close_at = Statement(
    apart(F, k, h, item(D, j)) <= eps,
    given=[distance(d_inf(F, n), D, k, h) <= eps, j >= 1, j <= n],
    proof=[d_inf.means()],
    name="close-at-a-point",
)
close = Statement(
    distance(d_inf(F, n), D, k, h) <= eps,
    given=[all_within(F, k, h, eps), n >= 1],
    proof=[Have("largest", Sup(apart(F, k, h, item(D, i)), (i, 1, n)) <= eps), d_inf.means()],
    name="close-on-the-sample",
)
