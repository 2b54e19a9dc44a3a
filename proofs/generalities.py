"""Facts about any supremum, sum or mean. They are proved once, and used for many terms."""

from collections.abc import Callable, Sequence
from typing import Any

from sympy import true

from symbolic_dkl.derivations import Chain, Define, Have, Link, Statement
from symbolic_dkl.written import (
    Abs,
    And,
    Eq,
    Exists,
    Expectation,
    ForAll,
    Function,
    Inf,
    Or,
    Probability,
    Sum,
    Sup,
    oo,
    sqrt,
    symbols,
)

from .notation import B, a, b, c, delta, h, i, k, n, t

phi, term = Function("phi"), Function("term")
X, Y = symbols("X Y", random=True)

_largest = Sup(phi(h), (h, true))
least_upper_bound = Statement(
    And(phi(k) <= _largest, _largest <= b),
    given=[ForAll(phi(h) <= b, h)],
    proof=[Have("finite", _largest < oo), Have("upper", phi(k) <= _largest), Have("least", _largest <= b)],
    name="least-upper-bound",
)

_allowed = (h, Eq(term(h), 1))
_smallest = Inf(phi(h), _allowed)
lower_bound = Statement(
    _smallest <= phi(k),
    given=[ForAll(phi(h) >= a, _allowed), Eq(term(k), 1)],
    proof=[
        Have("some", Exists(Eq(term(h), 1), h)),
        Have("finite", _smallest < oo, by="some"),
        Have("lower", _smallest <= phi(k)),
    ],
    name="lower-bound",
)


def supremum(
    name: str, arguments: Sequence[Any], of: Callable[[Any], Any], meaning: str, computed: Any = None
) -> tuple[Define, Statement]:
    """The supremum of a term over all labels, and that it lies between each term and any bound on them."""
    defined = Define(name, arguments, Sup(of(k), (k, true)), meaning, computed=computed)
    return defined, Statement(
        And(of(k) <= defined(*arguments), defined(*arguments) <= b),
        given=[ForAll(of(h) <= b, h)],
        proof=[least_upper_bound(phi=of), defined.means()],
        name=f"{name}-is-a-supremum".replace("_", "-"),
    )


bounded_sum = Statement(
    Abs(Sum(term(i), (i, 1, n))) <= n * b,
    given=[n >= 0, ForAll(Abs(term(i)) <= b, (i, 1, n))],
    proof=[Have("terms", Abs(Sum(term(i), (i, 1, n))) <= n * b)],
    name="bounded-sum",
)

bounded_mean = Statement(
    And(Expectation(X) >= a, Expectation(X) <= b),
    given=[X >= a, X <= b],
    proof=[
        Have("size", Abs(X) <= Abs(a) + Abs(b)),
        Have("finite", Expectation(X) < oo, by="size"),
        Have("lower", Expectation(X) >= a),
        Have("upper", Expectation(X) <= b),
    ],
    name="bounded-mean",
)
same_mean = Statement(
    Eq(Expectation(X), Expectation(Y)),
    given=[Eq(X, Y), Expectation(Y) < oo],
    proof=[Have("finite", Expectation(X) < oo), Have("equal", Eq(Expectation(X), Expectation(Y)))],
    name="same-mean",
)
root_mean_square = Statement(
    Expectation(X) <= sqrt(Expectation(X**2)),
    given=[Expectation(X**2) < oo],
    proof=[
        Have("size", Abs(X) <= 1 + X**2),
        Have("finite", Expectation(X) < oo, by="size"),
        Have("jensen", Expectation(X) <= sqrt(Expectation(X**2))),
    ],
    name="root-mean-square",
)

_inside = a * X + t
mean_of_a_root = Statement(
    Expectation(Y) <= c * sqrt(a * Expectation(X) + t) + b,
    given=[X >= 0, X <= B, a >= 0, t >= 0, c >= 0, Y >= 0, Y <= c * sqrt(_inside) + b],
    proof=[
        bounded_mean(a=0, b=B),
        Have("radicand", Eq(sqrt(_inside) ** 2, _inside)),
        Have("linear", Eq(Expectation(_inside), a * Expectation(X) + t)),
        Have(
            "square",
            Eq(Expectation(sqrt(_inside) ** 2), Expectation(_inside)),
            by=["radicand", "linear", same_mean(X=sqrt(_inside) ** 2, Y=_inside)],
        ),
        Have(
            "jensen",
            Expectation(sqrt(_inside)) <= sqrt(a * Expectation(X) + t),
            by=["linear", "square", root_mean_square(X=sqrt(_inside))],
        ),
        Have("size", Abs(Y) <= c * sqrt(_inside) + b),
        Have("finite", Expectation(Y) < oo, by=["size", "jensen"]),
        Chain(
            Expectation(Y),
            Link("average", "<=", c * Expectation(sqrt(_inside)) + b),
            Link("root", "<=", c * sqrt(a * Expectation(X) + t) + b, by="jensen"),
        ),
    ],
    name="mean-of-a-root",
)
outside_the_tail = Statement(
    Probability(Y <= b) >= 1 - delta,
    given=[Probability(X >= a) <= delta, Y <= X, a <= b],
    proof=[
        Have("cases", Or(Y <= b, X >= a)),
        Have("complement", Probability(Y <= b) + Probability(X >= a) >= 1, by="cases"),
    ],
    name="outside-the-tail",
)
more_likely = Statement(
    Probability(Y <= b) >= 1 - delta,
    given=[Probability(Y <= a) >= 1 - delta, a <= b],
    proof=[Have("included", Probability(Y <= b) >= Probability(Y <= a))],
    name="larger-bound",
)
