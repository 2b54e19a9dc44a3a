"""Steps with inner products and norms. Each text is a claim and then its hypotheses, parted by semicolons."""

import pytest
from support import verdict

DECLARED = {"integers": "n t", "vectors": "u v w g x y U V P", "functions": "F P", "random": "U V"}
TRUE_STEPS = [
    "norm(u + v)**2 == norm(u)**2 + 2*inner(u, v) + norm(v)**2",
    "norm(a*u + (1 - a)*v)**2 == a*norm(u)**2 + (1 - a)*norm(v)**2 - a*(1 - a)*norm(u - v)**2",
    "exp(-norm(u - v)) == exp(-norm(v - u))",
    "norm(a*u) == Abs(a)*norm(u)",
    "norm(u/norm(u)) == 1; u != 0",
    "Abs(inner(w, u)) <= B*R; norm(w) <= B; norm(u) <= R",
    "inner(g, w - u) <= G*D; norm(g) <= G; norm(u - w) <= D",
    "norm(u - w) <= norm(u - v) + norm(v - w)",
    "Abs(norm(u) - norm(v)) <= norm(u - v)",
    "norm(u - v) <= 2*R; norm(u) <= R; norm(v) <= R",
    "norm(a*u + (1 - a)*v) <= R; 0 <= a <= 1; norm(u) <= R; norm(v) <= R",
    "inner(u, v) <= a*norm(u)**2/2 + norm(v)**2/(2*a); a > 0",
    "norm(u + v)**2 <= (1 + a)*norm(u)**2 + (1 + 1/a)*norm(v)**2; a > 0",
    "norm(u + v + w)**2 <= 3*(norm(u)**2 + norm(v)**2 + norm(w)**2)",
    "inner(u, v) + inner(v, w) + inner(u, w) >= -3/2; norm(u) == 1; norm(v) == 1; norm(w) == 1",
    "inner(g, w - u) == (norm(w - u)**2 - norm(v - u)**2)/(2*h) + h*norm(g)**2/2; h > 0; v == w - h*g",
    (
        "inner(g, w - u) <= (norm(w - u)**2 - norm(v - u)**2)/(2*h) + h*G**2/2; h > 0; norm(v - u) <= "
        "norm(w - h*g - u); norm(g) <= G"
    ),
    (
        "F(v) <= F(w) - norm(g)**2/(2*L); L > 0; v == w - g/L; F(v) <= F(w) + inner(g, v - w) + L*norm(v - "
        "w)**2/2"
    ),
    "F(u) - F(w) >= -norm(g)**2/(2*m); m > 0; F(u) >= F(w) + inner(g, u - w) + m*norm(u - w)**2/2",
    "norm(w + a*v)**2 <= norm(w)**2 + R**2; a**2 == 1; a*inner(w, v) <= 0; norm(v) <= R",
    "norm(u - v) <= norm(w - g); inner(w - u, v - u) <= 0; inner(g - v, u - v) <= 0",
    "norm(v - u) <= norm(w - u); inner(w - v, u - v) <= 0",
    "norm(u - v) <= norm(g)/m; m > 0; inner(g, u - v) >= m*norm(u - v)**2",
    "inner(u - inner(u, v)*v/norm(v)**2, v) == 0; v != 0",
    "F(u + v) == F(v + u)",
    "F(v) == F(w - h*g); v + h*g == w",
    "u == v; norm(u - v) <= 0",
    "u == v; inner(u, v) == 1; norm(u) == 1; norm(v) == 1",
    "inner(u, v) == 0; u == 0",
    "u + v == 0; v == -u",
    (
        "norm(x[t + 1] - x[t]) <= h*G; h > 0; 1 <= t <= n; ForAll(x[i + 1] == x[i] - h*y[i], (i, 1, n)); "
        "ForAll(norm(y[i]) <= G, (i, 1, n))"
    ),
    (
        "norm(P(w - h*g) - u)**2 <= norm(w - u)**2 - 2*h*inner(g, w - u) + h**2*norm(g)**2; "
        "ForAll(norm(P(v) - u) <= norm(v - u), v)"
    ),
    "norm(Sum(c[i]*x[i], (i, 1, n)))**2 == Sum(Sum(c[i]*c[j]*inner(x[i], x[j]), (j, 1, n)), (i, 1, n))",
    "norm(Sum(x[i], (i, 1, n))/n) <= R; n >= 1; ForAll(norm(x[i]) <= R, (i, 1, n))",
    "Sum(c[i]*inner(w, x[i]), (i, 1, n))/n <= B*norm(Sum(c[i]*x[i], (i, 1, n)))/n; n >= 1; norm(w) <= B",
    "Sum(x[i] - v, (i, 1, n)) == 0; n >= 1; v == Sum(x[i], (i, 1, n))/n",
    "Sum(inner(w, x[i]), (i, 1, n)) == 0; Sum(x[i], (i, 1, n)) == 0",
    (
        "Sum(norm(x[i] - v)**2, (i, 1, n)) == Sum(norm(x[i])**2, (i, 1, n)) - n*norm(v)**2; n >= 1; v == "
        "Sum(x[i], (i, 1, n))/n"
    ),
    "inner(w, Sum(c[i]*x[i], (i, 1, n))) >= n*m; n >= 0; ForAll(c[i]*inner(w, x[i]) >= m, (i, 1, n))",
    "norm(Expectation(U)) <= R; norm(U) <= R",
    "Expectation(inner(U, w - u)) == inner(g, w - u); Expectation(U) == g",
    "Expectation(norm(w + U)**2) == norm(w)**2 + Expectation(norm(U)**2); Expectation(U) == 0",
    "Expectation(norm(U - Expectation(U))**2) == Expectation(norm(U)**2) - norm(Expectation(U))**2",
    "norm(Expectation(U))**2 <= Expectation(norm(U)**2)",
    (
        "Expectation(norm(w - h*U - u)**2) <= norm(w - u)**2 - 2*h*inner(g, w - u) + h**2*G**2; "
        "Expectation(U) == g; Expectation(norm(U)**2) <= G**2"
    ),
    (
        "Expectation(inner(w, U)) - Expectation(inner(w, V)) <= norm(Expectation(U) - Expectation(V)); "
        "norm(w) <= 1"
    ),
    (
        "norm(Sum(c[i]*x[i], (i, 1, n))) <= R; ForAll(c[i] >= 0, (i, 1, n)); Sum(c[i], (i, 1, n)) == 1; "
        "ForAll(norm(x[i]) <= R, (i, 1, n))"
    ),
    "inner(w, Sum(x[i], (i, 1, n))/n) <= B*R; n >= 1; norm(w) <= B; ForAll(norm(x[i]) <= R, (i, 1, n))",
    "x[n + 1] == x[1] - h*Sum(y[i], (i, 1, n)); n >= 1; ForAll(x[i + 1] == x[i] - h*y[i], (i, 1, n))",
    "n <= R**2/m**2; n >= 1; m > 0; norm(u) == 1; inner(w, u) >= n*m; norm(w)**2 <= n*R**2",
    "Expectation(norm(U - Expectation(U))**2) <= Expectation(norm(U - u)**2)",
    "norm(Sum(x[i], (i, 1, n))/n - Sum(y[i], (i, 1, n))/n) <= Sum(norm(x[i] - y[i]), (i, 1, n))/n; n >= 1",
    (
        "norm(Sum(c[i]*x[i], (i, 1, n)) - u) <= Sum(c[i]*norm(x[i] - u), (i, 1, n)); ForAll(c[i] >= 0, (i, "
        "1, n)); Sum(c[i], (i, 1, n)) == 1"
    ),
    "Sup(inner(w, u), (w, H)) <= B*norm(u); ForAll(norm(w) <= B, (w, H))",
    (
        "Abs(F(inner(w, u)) - F(inner(v, u))) <= L*R*norm(w - v); L >= 0; norm(u) <= R; "
        "ForAll(ForAll(Abs(F(a) - F(b)) <= L*Abs(a - b), a), b)"
    ),
    "norm(u/norm(u) - v/norm(v)) <= 2*norm(u - v)/norm(u); u != 0; v != 0",
    (
        "norm((u - h*P(u)) - (v - h*P(v))) <= norm(u - v); L > 0; 0 <= h <= 2/L; inner(P(u) - P(v), u - v) "
        ">= norm(P(u) - P(v))**2/L"
    ),
    "norm(g*Min(1, R/norm(g))) <= R; R > 0; g != 0",
    "norm(u + v + w + g)**2 <= 4*(norm(u)**2 + norm(v)**2 + norm(w)**2 + norm(g)**2)",
    (
        "F(v) <= F(w) - h*norm(g)**2/2 + h*norm(u - g)**2/2; 0 < h <= 1/L; L > 0; v == w - h*u; F(v) <= "
        "F(w) + inner(g, v - w) + L/2*norm(v - w)**2"
    ),
    "Abs(inner(u, v) - inner(w, g)) <= norm(u - w)*norm(v) + norm(w)*norm(v - g)",
    "norm(Sum(x[i], (i, 1, n + 1)) - x[n + 1]) == norm(Sum(x[i], (i, 1, n))); n >= 1",
    (
        "Sum(inner(y[i], x[i] - u), (i, 1, n)) <= D**2/(2*h) + h*n*G**2/2; n >= 1; h > 0; norm(x[1] - u) <= "
        "D; ForAll(x[i + 1] == x[i] - h*y[i], (i, 1, n)); ForAll(norm(y[i]) <= G, (i, 1, n))"
    ),
    (
        "Expectation(norm(U - V)**2) == Expectation(norm(U)**2) + Expectation(norm(V)**2); Independent(U, "
        "V); Expectation(U) == 0"
    ),
]
FAULTY_STEPS = [
    "inner(u, v)**2 == norm(u)**2*norm(v)**2",
    "norm(a*u) == a*norm(u)",
    "a*(u/a) == u",
    "norm(u/norm(u)) == 1",
    "inner(u, v) <= a*norm(u)**2/2 + norm(v)**2/(2*a); a != 0",
    "v == w; inner(u, v) == inner(u, w); u != 0",
    "u == v; a*u == a*v",
    "norm(Sum(c[i]*x[i], (i, 1, n))) <= Sum(c[i]*norm(x[i]), (i, 1, n))",
    "Sum(u, (i, 0, n)) == n*u; n >= 0",
    "Expectation(inner(U, V)) == inner(Expectation(U), Expectation(V))",
]


@pytest.mark.parametrize("step", TRUE_STEPS)
def test_a_true_step_is_proved(step):
    assert verdict(*step.split("; "), **DECLARED) == "proved"


@pytest.mark.parametrize("step", FAULTY_STEPS)
def test_a_faulty_step_is_caught(step):
    assert verdict(*step.split("; "), **DECLARED) in ("refuted", "undefined")


@pytest.mark.parametrize(("divisor", "holds"), [(2, True), (4, False)])
def test_the_regret_of_projected_gradient_descent_is_one_step(divisor, holds):
    each_round = (
        "w[t + 1] == P(w[t] - eta*g[t])",
        "f(t, u) >= f(t, w[t]) + inner(g[t], u - w[t])",
        "norm(g[t]) <= G",
    )
    found = verdict(
        f"Sum(f(t, w[t]) - f(t, u), (t, 1, T)) <= D**2/(2*eta) + eta*T*G**2/{divisor}",
        *("T >= 1", "eta > 0", "norm(w[1] - u) <= D", "ForAll(norm(P(x) - u) <= norm(x - u), x)"),
        *(f"ForAll({fact}, (t, 1, T))" for fact in each_round),
        integers="t T",
        vectors="w g u x P",
        functions="P f",
    )
    assert (found == "proved") is holds
