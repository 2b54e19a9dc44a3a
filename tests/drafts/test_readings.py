r"""Each draft proves its last step with the left choice in `«a¦b»`, and must not with the right one."""

import re

import pytest
from support import written

from symbolic_dkl.core.kernel.certificate import replay

NO_MISREADING = {
    "the value at an iterate": r"Let $«f > 0$¦f^r = f(w^r)$». \[ f^r f^{r+1} = f^{r+1} f^{r-1} f \]",
    "an iterate": r"Let $\theta > 0$«¦ and $\theta^{t+1} = \theta^t - g$». \[ \theta^{t+1} \ge 0 \]",
    "a name that is never alone": r"Let $t \ge 1$. \[ «2^{t+1} = 2 \cdot 2^t¦w^{t+2} w^t = (w^{t+1})^2» \]",
    "a rate beside iterates": r"Let $0 < \gamma < 1$, $0 < v < 1$, $k \ge 0$ and $x^{k+1} = x^k - v^k$."
    r" \[ «\gamma^k¦v^k» \le 1 \]",
    "a policy": r"Let $Q > 0$ and $p > 0$. \[ Q^«p¦\pi» > 0 \]",
    "a factor that leaves a mean": r"\[ \mathbb{E}[«\eta_t r_t¦x_t r_t»] = «\eta_t¦x_t» \mathbb{E}[r_t] \]",
    "a mean that is dropped": r"Let $B = «\mathbb{E}[G]¦G - \mathbb{E}[G]»$."
    r" \[ \mathbb{E}[A + B] = \mathbb{E}[A] + B \]",
    "a matrix that is set equal": r"Let $u \in \mathbb{R}^d$ and $«J¦I» = A^\top A$."
    r" Then \[ \langle u, I u \rangle = \|u\|^2 \]",
}
TWINS = NO_MISREADING


@pytest.mark.parametrize("name", TWINS)
def test_a_step_is_proved_only_as_it_is_meant(checked, name):
    true, false = (written(re.sub("«(.*?)¦(.*?)»", choice, TWINS[name])) for choice in (r"\1", r"\2"))
    proved = checked(true, last=True)
    assert (proved.verdict, checked(false, last=True).verdict) == ("proved", "unknown")
    replay(proved.record())
