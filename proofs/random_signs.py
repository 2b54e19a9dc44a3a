"""Random signs, draws and labels: the language in which the paper's definitions are written.

A class is listed by labels: each real number k names one of its members, and each member has a label. So a
supremum over a class is one over `Labels`. In a model, an outcome is a tuple of signs and a tuple of draws.
"""

from typing import Any

from symbolic_dkl.derivations import Cited, Quantity
from symbolic_dkl.written import Eq, Expectation, ForAll, Independent, Or, Sum, Sup, symbols

from .notation import n

i, j = symbols("i j", integer=True)
k, Labels = symbols("k Labels")

sigma = Quantity("sigma", "the i-th random sign", lambda outcome, i: outcome[0][i - 1], random=True)
draw = Quantity(
    "draw", "the i-th of independent draws from P", lambda outcome, P, i: outcome[1][i - 1], random=True
)


def signed_sum(value: Any, count: Any = n) -> Any:
    return Sum(sigma(i) * value, (i, 1, count))


def largest(value: Any) -> Any:
    return Sup(value, (k, Labels))


def labelled(members: Any, label: int) -> Any:
    return members[label % len(members)]


_SIGNS = "the definition of independent Rademacher variables"
unit = Cited("definition-unit-signs", ForAll(Eq(sigma(i) ** 2, 1), (i, 1, n)), source=_SIGNS)
centred = Cited("definition-fair-signs", ForAll(Eq(Expectation(sigma(i)), 0), (i, 1, n)), source=_SIGNS)
independent = Cited(
    "definition-independent-signs",
    ForAll(ForAll(Or(Eq(i, j), Independent(sigma(i), sigma(j))), (j, 1, n)), (i, 1, n)),
    source=_SIGNS,
)
