"""Layers, in the two ways in which the paper stacks them. M lists the class of each layer, from the first.

Section 4 composes classes of real maps. Eq (2) lets each layer combine several kernels of the one below.
"""

from typing import Any

from symbolic_dkl import models
from symbolic_dkl.derivations import Define, Recursion
from symbolic_dkl.written import Abs, And, Eq, Exists, ForAll

from . import finite
from .dimensions import pdim, pdim_at_most
from .notation import A, C, F, G, Ks, M, d, i, k, l, rho, u, v, x
from .objects import between, item, value

after = value.define(
    "after",
    (G, F),
    value(G, item(k, 2), value(F, item(k, 1), x)),
    "the class of all g(f(x)), with the outer class first",
    computed=lambda G, F: finite.network((F, G), 2),
)
network = Recursion(
    "network",
    (M, l),
    1,
    item(M, 1),
    lambda below: after(item(M, l + 1), below),
    "the composite of the first l layers of M (Section 4)",
    computed=finite.network,
)
lipschitz = Define(
    "lipschitz",
    (G, rho),
    ForAll(ForAll(ForAll(Abs(value(G, k, u) - value(G, k, v)) <= rho * Abs(u - v), v), u), k),
    "every member of G is rho-Lipschitz",
    computed=lambda G, rho: models.lipschitz_constant(G) <= rho,
)


def _each_layer(name: str, bound: Any, said: Any, meaning: str, first: int = 1) -> Define:
    return Define(name, (M, l, bound), ForAll(said, (i, first, l)), meaning)


layer_values = _each_layer(
    "layer_values", A, between.holds(item(M, i), -A, A), "the values of each layer lie in [-A, A]"
)
layer_pdims = _each_layer(
    "layer_pdims", d, pdim_at_most.holds(item(M, i), d), "each layer has a pseudo-dimension of at most d"
)
layer_slopes = _each_layer(
    "layer_slopes", rho, lipschitz.holds(item(M, i), rho), "each layer after the first is rho-Lipschitz", 2
)

values_of = item.define(
    "values_of", (Ks, C, x), value(Ks, item(C, i), x), "the values at x of the members that C lists"
)
combined = value.define(
    "combined",
    (G, Ks),
    value(G, item(k, 2), values_of(Ks, item(k, 1), x)),
    "the maps g(h(...)) of G, applied to any list of kernels of Ks",
)
domain = Recursion(
    "domain",
    (M, l),
    1,
    item(M, 1),
    lambda below: combined(item(M, l + 1), below),
    "the kernels of depth l in eq (2), from the base kernels and the maps that M lists",
    computed=lambda M, l: M.layers[l - 1],
)


def _largest_dimension(name: str, layer: Any, meaning: str) -> Define:
    each = ForAll(And(pdim_at_most.holds(layer, d), pdim(layer) >= 1), (i, 1, l))
    return Define(name, (M, l, d), And(each, Exists(Eq(pdim(layer), d), (i, 1, l))), meaning)


# As the paper has them: d is the largest dimension, and none is 0.
largest_pdim = _largest_dimension(
    "largest_pdim", item(M, i), "the layers' pseudo-dimensions are at least 1, and the largest is d"
)
domain_pdims = _largest_dimension(
    "domain_pdims",
    domain(M, i),
    "the kernels of each depth have a pseudo-dimension of at least 1, and the largest is d",
)
