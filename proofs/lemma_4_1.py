"""Lemma 4.1: covering a composition of two layers."""

from fractions import Fraction
from typing import Any

from symbolic_dkl.derivations import Argued, Chain, Erratum, Link, Model, Statement, Step, Theorem
from symbolic_dkl.models import FunctionClass
from symbolic_dkl.written import Abs, And, Eq, exp, symbols

from .function_classes import F, G, N, a, after, b, composable, lipschitz, modulus, wider_cover
from .notation import eps, gamma, n, rho

u, v, w = symbols("u v w")
first_size, second_size = symbols("first_size second_size", integer=True)
# The coordinates of a function in its RKHS, and of the difference of two features.
w1, w2, x1, x2 = symbols("w1 w2 x1 x2")

constants = FunctionClass([[Fraction(9, 10)], [1]])

printed = Statement(
    N(2 * eps, after(G, F), n) <= N(eps, F, n) * N(eps, G, n),
    given=[composable.holds(G, F), eps > 0, n >= 1],
    counterexample=Model(
        "The constant kernels 0.9 and 1, then K**5. On one point every d_p is the same.",
        F=constants,
        G=FunctionClass.of([lambda value: value**5], constants.values),
        eps="1/10",
        n=1,
    ),
    expect="refuted",
    note="F is the paper's first layer and G its second, composed in the order that the proof uses.",
)

product_cover = Argued(
    "product-cover",
    N(modulus(G, a) + b, after(G, F), n) <= N(a, F, n) * N(b, G, n),
    given=[composable.holds(G, F), a > 0, b > 0, n >= 1],
    argument="Fix a sample and an a-cover of F on it. Each centre c maps the sample to n points of the "
    "domain of G; take a b-cover of G on those. Given g and f, choose c near f, and then h near g on the "
    "image of c. At each point g(f) is within the modulus of g(c), which is within b of h(c). So the "
    "functions h(c) are a cover, and there are at most N(b, G, n) of them for each c.",
)
lipschitz_modulus = Argued(
    "lipschitz-modulus",
    And(modulus(G, a) >= 0, modulus(G, a) <= rho * a),
    given=[lipschitz(G) <= rho, a > 0],
    argument="By definition: |g(u) - g(v)| lies between 0 and rho*|u - v|.",
)

repaired = Statement(
    N(rho * a + b, after(G, F), n) <= N(a, F, n) * N(b, G, n),
    given=[composable.holds(G, F), lipschitz(G) <= rho, a > 0, b > 0, n >= 1],
    proof=[
        Chain(
            N(rho * a + b, after(G, F), n),
            Link(
                "stretch",
                "<=",
                N(modulus(G, a) + b, after(G, F), n),
                by=[lipschitz_modulus, wider_cover(F=after(G, F), a=modulus(G, a) + b, b=rho * a + b)],
            ),
            Link("count", "<=", N(a, F, n) * N(b, G, n), by=product_cover),
        )
    ],
    expect="argued",
    note="In d_inf, which is what Lemma 4.2 uses.",
)


def gaussian(value: Any) -> Any:
    return exp(-2 * gamma * (1 - value))


STEPS = [
    Step(
        "lemma-4.1/cauchy-schwarz",
        (w1 * x1 + w2 * x2) ** 2 <= (w1**2 + w2**2) * (x1**2 + x2**2),
        note="In the plane that the function and the difference of two features span. So a function is "
        "Lipschitz in its own feature distance, which is not the distance of the cover.",
    ),
    Step(
        "lemma-4.1/lipschitz",
        gaussian(b) - gaussian(a) <= b - a,
        given=[gamma > 0, a >= -1, a <= b, b <= 1],
        variant="implied",
        expect="refuted",
        note="The proof takes the outer layer to be 1-Lipschitz. A Gaussian layer need not be.",
    ),
    Step(
        "lemma-4.1/lipschitz",
        gaussian(b) - gaussian(a) <= 2 * gamma * (b - a),
        given=[gamma > 0, a >= -1, a <= b, b <= 1],
        variant="repaired",
        note="A Gaussian layer has the Lipschitz constant 2*gamma.",
    ),
    Step(
        "lemma-4.1/triangle",
        Abs(u - w) <= 2 * eps,
        given=[eps > 0, Abs(u - v) <= eps, Abs(v - w) <= eps],
        note="True, once the outer layer is 1-Lipschitz.",
    ),
    Step(
        "lemma-4.1/triangle",
        Abs(u - w) <= (1 + rho) * eps,
        given=[eps > 0, rho > 0, Abs(u - v) <= rho * eps, Abs(v - w) <= eps],
        variant="repaired",
        note="For an outer layer that is rho-Lipschitz.",
    ),
    Step(
        "lemma-4.1/card-equality",
        Eq(first_size + second_size, 2 * first_size),
        given=[first_size >= 1, second_size >= 1],
        variant="implied",
        expect="refuted",
        note="With two centres, the sizes of their covers may differ. The proof only needs the larger one.",
    ),
]

RESULT = Theorem(
    "lemma-4.1",
    "Covering a composition of two layers",
    printed,
    repaired=repaired,
    erratum=Erratum(
        "reading",
        "With d_p measured on function values, as Lemmas 4.2 and 5.1 use it, the outer layer can stretch "
        "distances and the lemma fails. It is true in the feature distance of its proof, where a function "
        "of norm at most 1 is 1-Lipschitz, but Lemma B.1 does not bound covers in that distance. For a "
        "rho-Lipschitz outer layer the radius is (1 + rho)*eps, so the printed form holds when rho <= 1. "
        "Two typos do no harm: the statement composes the layers in the reverse of the order of its proof, "
        "and Definition 3.1 says 'for any eps > 0' inside its condition, where eps must be fixed first.",
    ),
    asides=STEPS,
)
