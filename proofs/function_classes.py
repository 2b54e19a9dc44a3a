"""The quantities of Section 4: covers, dimensions and layers of classes of real functions.

A layer is a class of maps between sets of reals, and a model is their composite, as in Section 4's display.
An assumption speaks only of classes whose quantities in it are finite.
In a finite model a class is a `FunctionClass`, or a tuple of them with the first layer first.
"""

from fractions import Fraction
from functools import reduce

from symbolic_dkl import models
from symbolic_dkl.derivations import Argued, Quantity
from symbolic_dkl.models import FunctionClass
from symbolic_dkl.written import And, Eq, symbols

from .notation import eps, n

Layered = FunctionClass | tuple[FunctionClass, ...]

# Two classes, and two radii.
F, G, a, b = symbols("F G a b")


def layers(functions: Layered) -> tuple[FunctionClass, ...]:
    return functions if isinstance(functions, tuple) else (functions,)


def composite(functions: Layered) -> FunctionClass:
    return reduce(lambda inner, outer: outer.after(inner), layers(functions))


def _modulus(functions: Layered, radius: Fraction) -> Fraction:
    table = composite(functions)
    graphs = [list(zip(table.points, row, strict=True)) for row in table.rows]
    return max(
        abs(y - z)
        for graph in graphs
        for u, y in graph
        for v, z in graph
        if abs(u - v) <= radius  # type: ignore[operator]
    )


N = Quantity(
    "N_inf",
    "the uniform covering number of Definition 3.1 in d_inf: at a radius, of a class, on n points",
    lambda eps, F, n: models.covering_number(composite(F), eps, n=n),
    integer=True,
)
pdim = Quantity(
    "pdim",
    "the pseudo-dimension of Definition 3.2",
    lambda F: models.pseudo_dimension(composite(F)),
    integer=True,
)
lowest = Quantity("lowest", "the infimum of a class's values", lambda F: min(composite(F).values))
highest = Quantity("highest", "the supremum of a class's values", lambda F: max(composite(F).values))
shifted = Quantity(
    "shifted", "the class with a constant added", lambda F, c: composite(F).map(lambda value: value + c)
)
lipschitz = Quantity(
    "lipschitz",
    "the least Lipschitz constant common to a class",
    lambda G: models.lipschitz_constant(composite(G)),
)
modulus = Quantity("modulus", "the supremum of |g(u) - g(v)| over a class, for |u - v| <= a", _modulus)
composable = Quantity(
    "composable",
    "the second class takes its values in the domain of the first",
    lambda G, F: set(composite(F).values) <= set(composite(G).points),
)
after = Quantity(
    "after", "the class of all g(f(x)), outer class first", lambda G, F: composite(G).after(composite(F))
)

depth = Quantity("layer_count", "the number of layers", lambda F: len(layers(F)), integer=True)
top = Quantity("top", "the last layer", lambda F: layers(F)[-1])
below = Quantity("below", "all layers but the last", lambda F: layers(F)[:-1])
min_pdim = Quantity(
    "min_pdim",
    "the least pseudo-dimension of a layer",
    lambda F: min(map(models.pseudo_dimension, layers(F))),
    integer=True,
)
max_pdim = Quantity(
    "max_pdim",
    "the largest pseudo-dimension of a layer",
    lambda F: max(map(models.pseudo_dimension, layers(F))),
    integer=True,
)
max_value = Quantity(
    "max_value",
    "the supremum of |f(x)| over every layer",
    lambda F: max(layer.bound for layer in layers(F)),
)
max_lipschitz = Quantity(
    "max_lipschitz",
    "the least Lipschitz constant common to the layers after the first",
    lambda F: max(map(models.lipschitz_constant, layers(F)[1:]), default=0),
)

cover_not_empty = Argued(
    "cover-not-empty",
    N(eps, F, n) >= 1,
    given=[eps > 0, n >= 1],
    argument="A class has a member, so each of its covers has one.",
)
wider_cover = Argued(
    "wider-cover",
    N(b, F, n) <= N(a, F, n),
    given=[a > 0, a <= b, n >= 1],
    argument="A cover at one radius is a cover at every larger radius.",
)
shift = Argued(
    "shift",
    And(
        Eq(N(eps, shifted(F, a), n), N(eps, F, n)),
        Eq(pdim(shifted(F, a)), pdim(F)),
        Eq(lowest(shifted(F, a)), lowest(F) + a),
        Eq(highest(shifted(F, a)), highest(F) + a),
    ),
    given=[eps > 0, n >= 1],
    argument="Adding a constant keeps all distances, and moves the values and the thresholds with it.",
)
top_layer = Argued(
    "top-layer",
    And(
        min_pdim(F) <= pdim(top(F)),
        pdim(top(F)) <= max_pdim(F),
        -max_value(F) <= lowest(top(F)),
        highest(top(F)) <= max_value(F),
    ),
    given=[depth(F) >= 1],
    argument="By definition: the last layer is one of those over which the extremes are taken.",
)
only_layer = Argued(
    "only-layer",
    Eq(N(eps, F, n), N(eps, top(F), n)),
    given=[Eq(depth(F), 1), eps > 0, n >= 1],
    argument="By definition: a class of depth 1 is its last layer.",
)
lower_layers = Argued(
    "lower-layers",
    And(
        Eq(depth(below(F)), depth(F) - 1),
        min_pdim(F) <= min_pdim(below(F)),
        max_pdim(below(F)) <= max_pdim(F),
        max_value(below(F)) <= max_value(F),
        max_lipschitz(below(F)) <= max_lipschitz(F),
        lipschitz(top(F)) <= max_lipschitz(F),
        composable.holds(top(F), below(F)),
    ),
    given=[depth(F) >= 2],
    argument="By definition: each extreme is taken over fewer layers, and consecutive layers compose.",
)
peel = Argued(
    "peel",
    Eq(N(eps, F, n), N(eps, after(top(F), below(F)), n)),
    given=[depth(F) >= 2, eps > 0, n >= 1],
    argument="By definition: a layered class is its last layer after the others.",
)
