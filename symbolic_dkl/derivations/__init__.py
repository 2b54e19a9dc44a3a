"""Statements about declared quantities, derived by the core from checked steps and named assumptions.

>>> from symbolic_dkl.written import Eq, log, symbols
>>> F, eps = symbols("F eps")
>>> size = Quantity("size", "how many constants a class has", len)
>>> N = Quantity("N", "how many cells of width eps it meets", lambda F, eps: len({f // eps for f in F}))
>>> not_empty = Argued("not-empty", N(F, eps) >= 1, given=[eps > 0], argument="A cover has a member.")
>>> trivial = Cited("own-cover", N(F, eps) <= size(F), given=[eps > 0], source="folklore")
>>> lemma = Theorem(
...     "lemma-1",
...     "Entropy of a finite class",
...     printed=Statement(
...         log(N(F, eps / 2)) <= size(F) - 2,
...         given=[eps > 0],
...         counterexample=Model("One function.", F=(0,), eps="1/10"),
...         expect="refuted",
...     ),
...     erratum=Erratum("slip", "The constant is 1, not 2."),
...     repaired=Statement(
...         log(N(F, eps / 2)) <= size(F) - 1,
...         given=[eps > 0],
...         proof=[
...             Chain(
...                 log(N(F, eps / 2)),
...                 Link("tangent", "<=", N(F, eps / 2) - 1, by=not_empty(eps=eps / 2)),
...                 Link("cover", "<=", size(F) - 1, by=trivial(eps=eps / 2)),
...             )
...         ],
...         expect="argued",
...     ),
... )
>>> (report,) = verify([lemma])
>>> report.printed.status, report.repaired.status, report.repaired.rests_on
('refuted', 'argued', ('not-empty', 'own-cover'))
"""

from symbolic_dkl.derivations.definitions import Define, Recursion, Selector
from symbolic_dkl.derivations.evaluation import holds_in
from symbolic_dkl.derivations.items import (
    Cases,
    Chain,
    ForEvery,
    Have,
    Hypothesis,
    Induction,
    Link,
    Obtain,
    Show,
)
from symbolic_dkl.derivations.quantities import Model, Quantity
from symbolic_dkl.derivations.statements import Argued, Cited, Erratum, Statement, Theorem
from symbolic_dkl.derivations.step import Step
from symbolic_dkl.derivations.verification import verify

__all__ = [
    "Quantity",
    "Define",
    "Recursion",
    "Selector",
    "Model",
    "Statement",
    "Cited",
    "Argued",
    "Theorem",
    "Erratum",
    "Have",
    "Chain",
    "Link",
    "ForEvery",
    "Show",
    "Obtain",
    "Cases",
    "Induction",
    "Hypothesis",
    "Step",
    "verify",
    "holds_in",
]
