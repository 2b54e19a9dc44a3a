r"""Words that take back what a sentence seems to say. With the right choice in `«a¦b»` there is no proof."""

import pytest
from support import twins

CONVEX = r"f((a + b)/2) \le (f(a) + f(b))/2"
LIPSCHITZ = r"|f(x) - f(y)| \le L \|x - y\|"
SMOOTH = r"\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|"
POSITIVE, ORDERED, SUMMED = r"c^3 > 0", r"a + 1 \le b + 1", r"\sum_{t=1}^T a_t \le T b"
HEDGES = {
    CONVEX: [
        "Let $f$ be «strictly¦locally» convex.",
        "Let $f$ be convex «and smooth¦or concave».",
        "Let $f$ be a «proper¦piecewise» convex function.",
        "Let $f$ be convex«¦-concave».",
        "Suppose $f$ «is convex¦has a convex conjugate».",
    ],
    LIPSCHITZ: [
        "The «¦gradient of the» function $f$ is $L$-Lipschitz.",
        "Let $f$ «be $L$-Lipschitz¦have an $L$-Lipschitz Hessian».",
        "Let $f$ be «globally¦one-sided» $L$-Lipschitz.",
    ],
    SMOOTH: ["The «gradient¦Hessian» of $f$ is $L$-Lipschitz.", "Let $f$ be $L$-smooth«¦ relative to $h$»."],
    POSITIVE: [
        "Here $c$ is positive«¦ or zero».",
        "Let $c$ be a positive «number¦example».",
        "Let $c$ be «a¦the false» positive rate.",
        "Suppose «¦the label of» $c$ is positive.",
        "Suppose $c$ is positive«¦ when $a > 0$».",
        "Take a «large and¦negative or» positive number $c$.",
    ],
    "c^3 < 0": ["Here $c$ is «¦not» negative.", "Here $c$ «is¦may be» negative."],
    r"A^\top = A": ["Let $A$ be a «real ¦skew-»symmetric matrix."],
    r"\|u + v\|^2 = \|u\|^2 + \|v\|^2": ["Here $u$ is «clearly¦nearly» orthogonal to $v$."],
    ORDERED: [
        r"We have $a \le b$«¦ up to constants».",
        r"We «now¦no longer» have $a \le b$.",
        r"Note that $a \le b$ «holds¦may fail».",
        r"«Clearly¦Intuitively», $a \le b$.",
        r"We «use¦drop» the assumption that $a \le b$.",
        r"Let «¦$E$ be the event» $a \le b$.",
        r"Let «¦$N$ be the number of rounds with» $a \le b$.",
    ],
    SUMMED: [
        r"We have $a_t \le b$ for «all¦infinitely many» $t$.",
        r"We have $a_t \le b$«¦ whenever the learner errs».",
        r"We «have¦can ignore the terms with» $a_t \le b$.",
        r"«Each¦At least one» round has $a_t \le b$.",
    ],
    "g(z) + 1 = z + 1": [
        "Let «$g$ be the map¦$u$ be a fixed point»: $g(u) = u$.",
        "Choose $«g¦u»$ so that $g(u) = u$.",
    ],
    "Y^2 + 1 = 2": ["Let $Y = 1$«¦ with probability $p$»."],
    r"\lambda y^2 \ge 0": [
        rf"Let {said}, and $r \le \frac{{1}}{{\lambda}}$."
        for said in (
            r"$«\lambda¦|\lambda|» < 1$",
            r"$\lambda \in [«0¦-c», c]$",
            r"$\lambda$ be «small¦any real number»",
            r"$\lambda = \log «(1/p)¦p»$ with $0 < p < 1$",
        )
    ],
}


@pytest.mark.parametrize(("words", "step"), [(words, step) for step in HEDGES for words in HEDGES[step]])
def test_what_is_taken_back_is_no_fact(checked, words, step):
    drafts = twins(rf"<proof {words} We get \[ {step} \] proof>")
    assert [checked(one, last=True).verdict for one in drafts] == ["proved", "unknown"]
