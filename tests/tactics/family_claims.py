"""Claims about families, as `claim | hypothesis | ...`. `record` says what the letters stand for."""

EACH_I, EACH_T = "(i, 1, n)", "(t, 1, T)"
WEIGHTS = f"ForAll(p[i] >= 0, {EACH_I}) | Sum(p[i], {EACH_I}) == 1"

TRUE = {
    "nested instance": "y[2, j] <= B | n >= 2 | 1 <= j | j <= m | ForAll(ForAll(y[i, k]"
    f" <= B, (k, 1, m)), {EACH_I})",
    "three steps": f"a[4] <= a[1] | T >= 3 | ForAll(a[t + 1] <= a[t], {EACH_T})",
    "linearity": f"Sum(2*a[i] - b[i]/c + d, {EACH_I}) == 2*Sum(a[j], (j, 1, n)) - Sum(b[i], {EACH_I})/c"
    " + n*d | n >= 0 | c > 0",
    "gaps": f"T*M - Sum(a[i]*N[i], {EACH_I}) == Sum((M - a[i])*N[i], {EACH_I}) | T == Sum(N[i], {EACH_I})",
    "variance": f"Sum((a[i] - M)**2, {EACH_I}) == Sum(a[i]**2, {EACH_I}) - n*M**2 | n >= 1 | M"
    f" == Sum(a[i], {EACH_I})/n",
    "mean below a bound": f"Sum(a[i], {EACH_I})/n <= B | n >= 1 | ForAll(a[i] <= B, {EACH_I})",
    "weighted mean": f"Sum(p[i]*a[i], {EACH_I}) <= B | {WEIGHTS} | ForAll(a[i] <= B, {EACH_I})",
    "logarithms": f"Sum(log(1 + a[i]), {EACH_I}) <= Sum(a[i], {EACH_I}) | ForAll(a[i] >= 0, {EACH_I})",
    "Gibbs": f"Sum(p[i]*log(p[i]/q[i]), {EACH_I}) >= 0 | ForAll(p[i] > 0, {EACH_I})"
    f" | ForAll(q[i] > 0, {EACH_I}) | Sum(p[i], {EACH_I}) == 1 | Sum(q[i], {EACH_I}) == 1",
    "Hoelder": f"Abs(Sum(a[i]*b[i], {EACH_I})) <= B*Sum(Abs(a[i]), {EACH_I}) | ForAll(Abs(b[i])"
    f" <= B, {EACH_I})",
    "one term": f"p[j] <= 1 | 1 <= j | j <= n | {WEIGHTS}",
    "log-sum-exp": f"log(Sum(exp(a[i]), {EACH_I})) >= a[j] | 1 <= j | j <= n",
    "sub-range": f"Sum(a[i], (i, 1, m)) <= Sum(a[i], {EACH_I}) | 0 <= m | m <= n"
    f" | ForAll(a[i] >= 0, {EACH_I})",
    "split": f"Sum(a[i], (i, 1, m)) + Sum(a[i], (i, m + 1, n)) == Sum(a[i], {EACH_I}) | 0 <= m | m <= n",
    "shift": f"Sum(a[t + 1], (t, 0, T - 1)) == Sum(a[t], {EACH_T}) | T >= 0",
    "reflection": f"Sum(a[T + 1 - t], {EACH_T}) == Sum(a[t], {EACH_T}) | T >= 0",
    "rectangle": f"Sum(Sum(p[i]*y[i, t], {EACH_I}), {EACH_T}) == Sum(p[i]*Sum(y[i, t], {EACH_T}), {EACH_I})",
    "triangle": f"Sum(Sum(a[s], (s, 1, t)), {EACH_T}) == Sum((T - t + 1)*a[t], {EACH_T}) | T >= 1",
    "product of sums": f"Sum(a[i], {EACH_I})*Sum(b[t], {EACH_T}) == Sum(Sum(a[i]*b[t], {EACH_T}), {EACH_I})",
    "diagonal": f"Sum(a[i], {EACH_I})**2 == Sum(a[i]**2, {EACH_I})"
    f" + 2*Sum(Sum(a[i]*a[j], (j, 1, i - 1)), {EACH_I}) | n >= 1",
    "upper triangle": f"Sum(a[i], {EACH_I})**2 == Sum(a[i]**2, {EACH_I}) + 2*Sum(Sum(a[i]*a[j], (j, i"
    f" + 1, n)), {EACH_I}) | n >= 1",
    "telescope": f"Sum(V[t] - V[t + 1], {EACH_T}) <= V[1] | T >= 1 | V[T + 1] >= 0",
    "summed steps": f"Sum(r[t], {EACH_T}) <= V[1] + c*T | T >= 1 | V[T + 1] >= 0 | ForAll(r[t]"
    f" <= V[t] - V[t + 1] + c, {EACH_T})",
    "gradient descent": f"Sum(r[t], {EACH_T}) <= R**2/(2*h) + h*T*G**2/2 | T >= 1 | h > 0 | D[1] <= R**2"
    f" | D[T + 1] >= 0 | ForAll(D[t + 1] <= D[t] - 2*h*r[t] + h**2*g[t]**2, {EACH_T}) | ForAll(Abs(g[t])"
    f" <= G, {EACH_T})",
    "Abel": f"Sum((D[t] - D[t + 1])/h[t], {EACH_T}) <= B/h[T] | T >= 1 | ForAll(h[t] > 0, {EACH_T})"
    " | ForAll(h[t + 1] <= h[t], (t, 1, T - 1)) | ForAll(0 <= D[t] <= B, (t, 1, T + 1))",
    "telescoping product": f"Product(W[t + 1]/W[t], {EACH_T}) == W[T + 1]/W[1] | T >= 1"
    " | ForAll(W[t] > 0, (t, 1, T + 1))",
    "telescoping logarithms": f"Sum(log(W[t + 1]/W[t]), {EACH_T}) == log(W[T + 1]/W[1]) | T >= 1"
    " | ForAll(W[t] > 0, (t, 1, T + 1))",
    "product below exp": f"Product(1 - a[t], {EACH_T}) <= exp(-Sum(a[t], {EACH_T})) | T >= 1 | ForAll(0"
    f" <= a[t] <= 1, {EACH_T})",
    "log of a product": f"log(Product(a[t], {EACH_T})) == Sum(log(a[t]), {EACH_T}) | T >= 1"
    f" | ForAll(a[t] > 0, {EACH_T})",
    "Cauchy-Schwarz": f"Sum(a[i]*b[i], {EACH_I})"
    f" <= sqrt(Sum(a[i]**2, {EACH_I}))*sqrt(Sum(b[i]**2, {EACH_I}))",
    "roots of counts": f"Sum(sqrt(N[i]), {EACH_I}) <= sqrt(n*T) | n >= 1 | ForAll(N[i] >= 0, {EACH_I})"
    f" | Sum(N[i], {EACH_I}) == T",
    "harmonic mean": f"Sum(a[i], {EACH_I})*Sum(1/a[i], {EACH_I}) >= n**2 | n >= 1"
    f" | ForAll(a[i] > 0, {EACH_I})",
    "squares below the square": f"Sum(a[i]**2, {EACH_I}) <= Sum(a[i], {EACH_I})**2 | n >= 1"
    f" | ForAll(a[i] >= 0, {EACH_I})",
    "two points": "f(c*x + (1 - c)*z) <= c*f(x) + (1 - c)*f(z) | Convex(f) | 0 <= c | c <= 1",
    "Jensen": f"f(Sum(p[i]*a[i], {EACH_I})) <= Sum(p[i]*f(a[i]), {EACH_I}) | Convex(f) | {WEIGHTS}",
    "online to batch": f"f(Sum(a[t], {EACH_T})/T) - M <= Sum(f(a[t]) - M, {EACH_T})/T | Convex(f) | T >= 1",
    "Jensen for exp": f"exp(Sum(p[i]*a[i], {EACH_I})) <= Sum(p[i]*exp(a[i]), {EACH_I}) | {WEIGHTS}",
    "entropy": f"-Sum(p[i]*log(p[i]), {EACH_I}) <= log(n) | n >= 1 | ForAll(p[i] > 0, {EACH_I})"
    f" | Sum(p[i], {EACH_I}) == 1",
    "contraction": "a[T + 1] <= r**T*a[1] + c/(1 - r) | T >= 0 | 0 < r | r < 1 | c >= 0 | ForAll(a[t + 1]"
    f" <= r*a[t] + c, {EACH_T})",
    "quadratic decrease": f"a[T] <= 1/T | T >= 1 | ForAll(0 <= a[t] <= 1, {EACH_T}) | ForAll(a[t + 1]"
    f" <= a[t] - a[t]**2, {EACH_T})",
    "weights": f"W[T + 1] <= W[1]*exp(-h*Sum(a[t], {EACH_T})) | T >= 1 | ForAll(W[t + 1]"
    f" <= W[t]*exp(-h*a[t]), {EACH_T})",
    "AdaGrad": f"Sum(a[t]/sqrt(Sum(a[s], (s, 1, t))), {EACH_T}) <= 2*sqrt(Sum(a[t], {EACH_T})) | T >= 1"
    f" | ForAll(a[t] > 0, {EACH_T})",
    "potential": f"Sum(a[t]/(1 + Sum(a[s], (s, 1, t))), {EACH_T}) <= log(1 + Sum(a[t], {EACH_T})) | T >= 1"
    f" | ForAll(a[t] >= 0, {EACH_T})",
    "shrinking errors": f"Sum(r[t], {EACH_T}) <= 2*c*sqrt(T) | T >= 1 | c >= 0 | ForAll(r[t]"
    f" <= c/sqrt(t), {EACH_T})",
    "vectors": f"Sum(2*u[i] - v, {EACH_I}) == 2*Sum(u[i], {EACH_I}) - n*v | n >= 1",
    "expectations": f"Sum(Expectation(X[i]), {EACH_I}) <= n*B | n >= 1 | ForAll(Expectation(X[i])"
    f" <= B, {EACH_I})",
    "from zero": "Sum(g[t]**2, (t, 0, T - 1))/T <= 2*L*(F[0] - M)/T | T >= 1 | L > 0 | F[T] >= M"
    " | ForAll(F[t + 1] <= F[t] - g[t]**2/(2*L), (t, 0, T - 1))",
    "iterates": f"Sum(inner(v[t], u[t]), {EACH_T}) <= norm(u[1])**2/(2*h)"
    f" + h*Sum(norm(v[t])**2, {EACH_T})/2 | T >= 1 | h > 0 | ForAll(u[t + 1] == u[t] - h*v[t], {EACH_T})",
    "l1 and l2": f"Sum(Abs(a[i]), {EACH_I}) <= sqrt(n)*sqrt(Sum(a[i]**2, {EACH_I})) | n >= 1",
    "mean square": f"(Sum(a[i], {EACH_I})/n)**2 <= Sum(a[i]**2, {EACH_I})/n | n >= 1",
    "weighted square": f"Sum(p[i]*a[i], {EACH_I})**2 <= Sum(p[i]*a[i]**2, {EACH_I}) | {WEIGHTS}",
    "softmax": f"Sum(exp(a[i])/Sum(exp(a[j]), (j, 1, n)), {EACH_I}) == 1 | n >= 1",
    "log-sum-exp above": f"log(Sum(exp(h*a[i]), {EACH_I})) <= log(n) + h*B | n >= 1 | h > 0 | ForAll(a[i]"
    f" <= B, {EACH_I})",
    "Weierstrass": f"Product(1 - a[i], {EACH_I}) >= 1 - Sum(a[i], {EACH_I}) | n >= 1 | ForAll(0 <= a[i]"
    f" <= 1, {EACH_I})",
    "exp of a sum": f"Product(exp(h*a[i]), {EACH_I}) == exp(h*Sum(a[i], {EACH_I})) | n >= 1",
    "elliptical": f"Sum(Min(1, a[t]), {EACH_T}) <= 2*Sum(log(1 + a[t]), {EACH_T}) | T >= 1"
    f" | ForAll(a[t] >= 0, {EACH_T})",
    "one changed": f"Abs(Sum(a[i], {EACH_I})/n - Sum(b[i], {EACH_I})/n) <= c | n >= 1"
    f" | ForAll(Abs(a[i] - b[i]) <= c, {EACH_I})",
    "vector Jensen": f"f(Sum(u[t], {EACH_T})/T) <= Sum(f(u[t]), {EACH_T})/T | Convex(f) | T >= 1",
    "batch": f"f(Sum(a[t], {EACH_T})/T) - f(z) <= R/T | Convex(f) | T >= 1 | Sum(f(a[t]) - f(z), {EACH_T})"
    " <= R",
    "midpoint": "f((x + z)/2) <= (f(x) + f(z))/2 | Convex(f)",
    "segment": "f(x + c*(z - x)) - f(x) <= c*(f(z) - f(x)) | Convex(f) | 0 <= c | c <= 1",
    "between": "f(y) <= Max(f(x), f(z)) | Convex(f) | x <= y | y <= z",
    "importance": f"Sum(p[i]*(a[i]/p[i])**2, {EACH_I}) <= n/c | n >= 1 | c > 0"
    f" | ForAll(p[i] >= c, {EACH_I}) | ForAll(0 <= a[i] <= 1, {EACH_I})",
    "bounded double sum": f"Sum(Sum(y[i, t], {EACH_I}), {EACH_T}) <= n*T | n >= 1 | T >= 1"
    f" | ForAll(ForAll(y[i, t] <= 1, {EACH_I}), {EACH_T})",
    "running mean": "Sum(a[i], (i, 1, n + 1))/(n + 1) == M + (a[n + 1] - M)/(n + 1) | n >= 1 | M"
    " == Sum(a[i], (i, 1, n))/n",
    "Lipschitz": f"Sum(f(a[i]) - f(b[i]), {EACH_I}) <= L*Sum(Abs(a[i] - b[i]), {EACH_I})"
    f" | ForAll(Abs(f(a[i]) - f(b[i])) <= L*Abs(a[i] - b[i]), {EACH_I})",
}
FALSE = {
    "beyond the range": f"a[n + 1] >= 0 | n >= 1 | ForAll(a[i] >= 0, {EACH_I})",
    "longer sum": f"Sum(a[i], (i, 1, n + 1)) >= 0 | n >= 1 | ForAll(a[i] >= 0, {EACH_I})",
    "empty range": f"Sum(a[i], {EACH_I}) > 0 | ForAll(a[i] > 0, {EACH_I})",
    "negative length": f"Sum(a[i] + 1, {EACH_I}) == Sum(a[i], {EACH_I}) + n",
    "signed weights": f"f(Sum(p[i]*a[i], {EACH_I})) <= Sum(p[i]*f(a[i]), {EACH_I}) | Convex(f)"
    f" | Sum(p[i], {EACH_I}) == 1",
}


def record(text):
    claim, *given = text.split(" | ")
    names = {"integers": "ijkmnstKT", "functions": "f", "vectors": "uv", "random": "X"}
    return {"claim": claim, "given": given, **{kind: list(letters) for kind, letters in names.items()}}
