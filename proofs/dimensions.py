"""Definitions 3.2 and 3.5: the pseudo-dimension. A kernel is a function of pairs, so one serves for both."""

from typing import Any

from symbolic_dkl import models
from symbolic_dkl.derivations import Define, Obtain, Show, Statement
from symbolic_dkl.written import And, Exists, ForAll, Sup

from .finite import functions
from .notation import D, F, G, R, d, h, i, k, n, s, t
from .objects import item, same, signs, subclass, value


def clearance(members: Any, label: Any, thresholds: Any = R) -> Any:
    return item(s, i) * (value(members, label, item(D, i)) - item(thresholds, i))


realises = Define(
    "realises",
    (F, k, D, R, s, n, t),
    ForAll(And(clearance(F, k) > 0, clearance(F, k) >= t), (i, 1, n)),
    "a member takes the signs s on D, against the thresholds R and by at least t",
)
fits = Define("fits", (F, D, R, s, n, t), Exists(realises.holds(F, k, D, R, s, n, t), k), "some member does")
shatters = Define(
    "shatters",
    (F, D, R, n, t),
    ForAll(fits.holds(F, D, R, s, n, t), (s, signs.holds(s, n))),
    "F takes all signs on n points of D, against the thresholds R and by at least t",
)
shattered = Define(
    "shattered",
    (F, n),
    Exists(Exists(shatters.holds(F, D, R, n, 0), R), D),
    "F pseudo-shatters some n points",
    computed=lambda F, n: n <= models.pseudo_dimension(functions(F)),
)
pdim = Define(
    "pdim",
    F,
    Sup(n, (n, shattered.holds(F, n))),
    "the pseudo-dimension (Definitions 3.2 and 3.5)",
    computed=lambda F: models.pseudo_dimension(functions(F)),
)
pdim_at_most = Define(
    "pdim_at_most",
    (F, d),
    ForAll(n <= d, (n, shattered.holds(F, n))),
    "the pseudo-dimension is at most d (Definitions 3.2 and 3.5)",
    computed=lambda F, d: models.pseudo_dimension(functions(F)) <= d,
)

larger_class_fits = Statement(
    fits.holds(F, D, R, s, n, t),
    given=[subclass.holds(G, F), fits.holds(G, D, R, s, n, t)],
    proof=[
        Obtain("member", k, by=fits.means(G)),
        Obtain("copy", h, by=subclass.means()),
        Show("points", realises.holds(F, h, D, R, s, n, t), i, [realises.means(G), same.means(x=item(D, i))]),
        fits.met(k=h),
    ],
    name="larger-class-fits",
)
smaller_class = Statement(
    pdim_at_most.holds(G, d),
    given=[subclass.holds(G, F), pdim_at_most.holds(F, d)],
    proof=[
        Show(
            "sizes",
            pdim_at_most.holds(G, d),
            n,
            [
                Obtain("points", D, by=shattered.means(G)),
                Obtain("thresholds", R, by="points"),
                Show(
                    "signs",
                    shatters.holds(F, D, R, n, 0),
                    s,
                    [shatters.means(G, t=0), larger_class_fits(t=0)],
                ),
                shattered.met(),
                pdim_at_most.means(),
            ],
        )
    ],
    name="smaller-class",
)
