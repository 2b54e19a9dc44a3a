"""Eqs (1) and (3): what is learned, with one kernel or with any of a class."""

from symbolic_dkl.derivations import Define, Have, Statement
from symbolic_dkl.written import Eq, ForAll, norm

from .kernel_classes import in_space, represents
from .notation import D, F, Ks, V, W, gamma, h, h1, h2, k, lam, n
from .samples import costs, costs_are_bounded, empirical, mean_is_bounded

objective = Define(
    "objective",
    (F, k, W, gamma, lam, D, n),
    empirical(costs(F, gamma), k, D, n) + lam * norm(W),
    "the mean cost of a member on the sample, and lam times the norm of its vector W",
)
_is_no_better = objective(F, k, W, gamma, lam, D, n) <= objective(F, h1, V, gamma, lam, D, n)
minimises = Define(
    "minimises",
    (F, k, W, Ks, gamma, lam, D, n),
    ForAll(ForAll(ForAll(_is_no_better, (V, represents.holds(F, h1, V, Ks, h2))), h2), h1),
    "no member of F has a smaller objective in the space of any kernel of Ks (eqs (1) and (3))",
)

minimiser = Statement(
    in_space.holds(F, k, Ks, h, 1 / lam),
    given=[
        *(represents.holds(F, k, W, Ks, h), minimises.holds(F, k, W, Ks, gamma, lam, D, n)),
        *(represents.holds(F, h1, V, Ks, h2), Eq(norm(V), 0), lam > 0, gamma > 0, n >= 1),
    ],
    proof=[
        costs_are_bounded,
        Have(
            "norm",
            norm(W) <= 1 / lam,
            by=[
                *(minimises.means(), objective.means(), objective.means(k=h1, W=V)),
                *(mean_is_bounded(G=costs(F, gamma), k=member) for member in (k, h1)),
            ],
        ),
        in_space.met(w=1 / lam),
    ],
    name="minimiser",
    note="So if F holds the zero function, h1, the function that is learned lies in the ball of the bound.",
)
