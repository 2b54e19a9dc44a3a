"""A proof module as the first release read it, with each kind of statement and of proof item."""

from symbolic_dkl.derivations import (
    Argued,
    Cases,
    Chain,
    Cited,
    Erratum,
    ForEvery,
    Have,
    Hypothesis,
    Induction,
    Link,
    Model,
    Quantity,
    Statement,
    Step,
    Theorem,
)
from symbolic_dkl.written import Abs, Expectation, Integral, log, symbols

F, eps, a, t = symbols("F eps a t")
n = symbols("n", integer=True)
X = symbols("X", random=True)

size = Quantity("size", "how many constants a class has", len)
N = Quantity("N", "how many cells of width eps it meets", lambda F, eps: len({f // eps for f in F}))
risk = Quantity("risk", "the risk after n rounds")

not_empty = Argued("not-empty", N(F, eps) >= 1, given=[eps > 0], argument="A cover has a member.")
own_cell = Cited("own-cell", N(F, eps) <= size(F), given=[eps > 0], source="folklore")
start = Cited("start", risk(0) <= 1, source="the loss is at most 1")
descent = Cited("descent", risk(n + 1) <= risk(n), given=[n >= 0], source="no round adds risk")

square = Statement(a**2 <= a, given=[a >= 0, a <= 1])
RESULTS = [
    Theorem(
        "entropy",
        "Entropy of a finite class",
        printed=Statement(
            log(N(F, eps / 2)) <= size(F) - 2,
            given=[eps > 0],
            counterexample=Model("One function.", F=(0,), eps="1/10"),
            expect="refuted",
        ),
        erratum=Erratum("slip", "The constant is 1, not 2."),
        repaired=Statement(
            log(N(F, eps / 2)) <= size(F) - 1,
            given=[eps > 0],
            proof=[
                Chain(
                    log(N(F, eps / 2)),
                    Link("tangent", "<=", N(F, eps / 2) - 1, by=not_empty(eps=eps / 2)),
                    Link("cover", "<=", size(F) - 1, by=own_cell(eps=eps / 2)),
                )
            ],
            expect="argued",
        ),
        asides=[Step("not-strict", log(a) < a - 1, [a > 0], expect="refuted")],
    ),
    Theorem("own-cell", "Each constant has a cell", own_cell),
    Theorem(
        "moments",
        "Moments in the unit interval",
        Statement(
            Expectation(X**2) <= Expectation(X),
            given=[X >= 0, X <= 1],
            proof=[Have("pointwise", X**2 <= X, by=square(a=X))],
        ),
    ),
    Theorem(
        "area",
        "Areas",
        Statement(
            Integral(t**2, (t, 0, 1)) <= Integral(t, (t, 0, 1)),
            proof=[ForEvery("below", t, [t >= 0, t <= 1], [Have("at-t", t**2 <= t, by=square(a=t))])],
        ),
    ),
    Theorem(
        "modulus",
        "A number and its modulus",
        Statement(
            a <= Abs(a),
            proof=[Cases("sign", a >= 0, [Have("plus", Abs(a) >= a)], [Have("minus", Abs(a) >= -a)])],
        ),
    ),
    Theorem(
        "rounds",
        "The risk stays bounded",
        Statement(
            risk(n) <= 1,
            given=[n >= 0],
            proof=[
                Induction(
                    n,
                    0,
                    [Have("base", risk(0) <= 1, by=start())],
                    [Have("next", risk(n + 1) <= 1, by=[Hypothesis(), descent()])],
                )
            ],
        ),
    ),
]
