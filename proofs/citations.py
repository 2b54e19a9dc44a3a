"""The published theorems that the repairs use, beside the four that the paper itself quotes as lemmas.

Each is stated in general, and says nothing of this paper's classes. None of the sources was opened: the
statements are model-labelled, and the tests try each on finite models.
"""

from typing import Any

from symbolic_dkl.derivations import Cited
from symbolic_dkl.written import (
    Abs,
    Eq,
    Expectation,
    ForAll,
    Function,
    Ne,
    Piecewise,
    Probability,
    Sum,
    binomial,
    exp,
    inner,
    norm,
    sqrt,
)

from .complexities import rademacher, signed_vectors, squares, vector
from .covers import covered, d_inf
from .dimensions import pdim_at_most
from .generalities import phi
from .kernel_classes import kernel, section, valid
from .notation import D2, B, D, F, G, Ks, P, R, b, d, eps, h, i, j, k, m, n, r, rho, s, sigma, t, u, v, x, z
from .objects import between, dot, item, value
from .samples import Z, deviation, empirical, fair, iid, risk

weight, psi, event = Function("weight"), Function("psi"), Function("event")

# Concentration


def changes(of: Any) -> Any:
    """The sum of the weights of the places where two samples differ."""
    return Sum(of(i) * Piecewise((1, Ne(item(D, i), item(D2, i))), (0, True)), (i, 1, n))


_variance = Sum(weight(i) ** 2, (i, 1, n))
mcdiarmid = Cited(
    "mcdiarmid",
    Probability(phi(Z) >= Expectation(phi(Z)) + t) <= exp(-2 * t**2 / _variance),
    given=[iid.holds(P), ForAll(ForAll(phi(D) - phi(D2) <= changes(weight), D2), D), _variance > 0, t >= 0],
    for_any=[phi, weight],
    source="McDiarmid (1989), On the method of bounded differences, Lemma 1.2",
)
hoeffding = Cited(
    "hoeffding",
    Probability(empirical(G, k, Z, n) <= risk(G, k, P) - t) <= exp(-2 * n * t**2),
    given=[iid.holds(P), between.holds(G, 0, 1), n >= 1, t >= 0],
    source="Hoeffding (1963), Probability inequalities for sums of bounded random variables, Theorem 1",
)
hoeffding_for_signs = Cited(
    "hoeffding-signs",
    Probability(dot(sigma, R, n) >= t) <= exp(-(t**2) / (2 * b)),
    given=[fair.holds(n), dot(R, R, n) <= b, b > 0, t >= 0],
    source="Hoeffding (1963), Theorem 2, for a sum with random signs",
)

# Rademacher averages

symmetrisation = Cited(
    "symmetrisation",
    Expectation(deviation(G, P, Z, n)) <= 2 * Expectation(rademacher(G, Z, n)),
    given=[iid.holds(P), fair.holds(n), between.holds(G, -B, B), n >= 1],
    source="van der Vaart & Wellner (1996), Weak Convergence and Empirical Processes, Lemma 2.3.1",
)


def contracts(maps: Any, outer: Any, inner_sample: Any, slope: Any) -> list[Any]:
    """At each place i, a Lipschitz map that keeps 0 takes the values of F to those of the outer class."""
    each = (i, 1, n)
    return [
        ForAll(Eq(maps(i, 0), 0), each),
        ForAll(ForAll(ForAll(Abs(maps(i, u) - maps(i, v)) <= slope * Abs(u - v), v), u), each),
        ForAll(ForAll(Eq(value(outer, k, item(D, i)), maps(i, value(F, k, item(inner_sample, i)))), k), each),
    ]


contraction = Cited(
    "contraction",
    rademacher(G, D, n) <= 2 * rho * rademacher(F, D2, n),
    given=[fair.holds(n), between.holds(F, -B, B), n >= 1, *contracts(psi, G, D2, rho)],
    for_any=[psi],
    source="Ledoux & Talagrand (1991), Probability in Banach Spaces, Theorem 4.12",
)
khintchine_kahane = Cited(
    "khintchine-kahane",
    Expectation(norm(signed_vectors)) >= sqrt(squares / 2),
    given=[fair.holds(n), n >= 1],
    for_any=[vector],
    source="the Khintchine-Kahane inequality, with the best constant: Latała & Oleszkiewicz (1994)",
)

# Two independent samples: the odd and the even draws

odd = item.define("odd", D, item(D, 2 * i - 1), "the entries 1, 3, 5, ... of D", computed=lambda D: D[::2])
even = item.define("even", D, item(D, 2 * i), "the entries 2, 4, 6, ... of D", computed=lambda D: D[1::2])
swapped = item.define(
    "swapped",
    (D, D2, n, s),
    Piecewise((item(D, i), i > n), (item(D, i), item(s, i) > 0), (item(D2, i), True)),
    "D, with the entry of D2 at each of the first n places where the sign is negative",
)


def after_swapping(of: Any, signs: Any = sigma) -> Any:
    return of(swapped(D, D2, n, signs), swapped(D2, D, n, signs))


in_two_samples = Probability(Eq(event(odd(Z), even(Z)), 1))
fubini = Cited(
    "fubini",
    Eq(in_two_samples, Expectation(phi(Z))),
    given=[iid.holds(P), ForAll(Eq(phi(D), Probability(Eq(event(D, Z), 1))), D)],
    for_any=[event, phi],
    source="Fubini's theorem, for an event of two independent samples",
)
random_swaps = Cited(
    "random-swaps",
    in_two_samples <= b,
    given=[
        iid.holds(P),
        fair.holds(n),
        ForAll(ForAll(Probability(Eq(after_swapping(event), 1)) <= b, D2), D),
    ],
    for_any=[event],
    source="Anthony & Bartlett (1999), Neural Network Learning, Lemma 4.5: swaps keep the law of two samples",
)

# Dimensions, and kernels

counting = Cited(
    "pseudo-dimension-cover",
    covered.holds(d_inf(F, n), eps, Sum(binomial(n, j) * (r / eps) ** j, (j, 0, d))),
    given=[between.holds(F, 0, r), pdim_at_most.holds(F, d), r > 0, d >= 1, n >= d, eps > 0],
    source="Sauer's lemma for several values (Haussler & Long, 1995), the count in Theorem 12.2 of Anthony & "
    "Bartlett (1999)",
)
span = value.define(
    "span", (F, m), Sum(item(k, i) * value(F, i, x), (i, 1, m)), "the span of the members 1 to m of F"
)
vector_space = Cited(
    "dimension-of-a-span",
    pdim_at_most.holds(span(F, m), m),
    given=[m >= 0],
    source="Dudley (1978); Anthony & Bartlett (1999), Theorem 11.4: a vector space's pseudo-dimension is "
    "its dimension",
)
moore_aronszajn = Cited(
    "moore-aronszajn",
    Eq(kernel(Ks, h, x, z), inner(section(Ks, h, x), section(Ks, h, z))),
    given=[valid.holds(Ks)],
    source="Aronszajn (1950), Theory of reproducing kernels: a valid kernel is the inner product of its "
    "sections",
)
