"""Faulty abstract steps, as `claim | hypothesis; hypothesis | declarations`. Model-labelled."""

# ruff: noqa: E501
KINDS = {"i": "integers", "f": "functions", "v": "vectors", "r": "random"}

REFUTED = """
Sum(a[i], (i, 0, n)) == Sum(a[i], (i, 1, n)) | n >= 1 | i:n
Sum(a[i + 1] - a[i], (i, 1, n)) == a[n] - a[1] | n >= 3 | i:n
Sum(a[i], (i, 1, n))**2 <= Sum(a[i]**2, (i, 1, n)) | n >= 1 | i:n
Sum(a[i], (i, 1, n))**2 <= 2*Sum(a[i]**2, (i, 1, n)) | n >= 1 | i:n
Sum(a[i]*b[i], (i, 1, n)) <= Sum(a[i], (i, 1, n))*Sup(b[i], (i, 1, n)) | n >= 1 | i:n
Sum(Sum(y[k, t], (k, 1, t)), (t, 1, T)) == Sum(Sum(y[k, t], (t, 1, k)), (k, 1, T)) | T >= 1 | i:T
Sum(p[i]*x[i]**2, (i, 1, n)) <= Sum(p[i]*x[i], (i, 1, n))**2 | n >= 1; Sum(p[i], (i, 1, n)) == 1; ForAll(p[i] >= 0, (i, 1, n)) | i:n
Sum(p[i]*log(p[i]/q[i]), (i, 1, n)) <= 0 | n >= 1; Sum(p[i], (i, 1, n)) == 1; Sum(q[i], (i, 1, n)) == 1; ForAll(p[i] > 0 and q[i] > 0, (i, 1, n)) | i:n
x[T] <= r**(T + 1)*x[0] | T >= 1; 0 < r < 1; x[0] >= 0; ForAll(x[t + 1] <= r*x[t], (t, 0, T - 1)) | i:T
x[T] == x[0] + (T - 1)*c | T >= 2; ForAll(x[t + 1] == x[t] + c, (t, 0, T - 1)) | i:T
Sum(a[t]/sqrt(Sum(a[s], (s, 1, t))), (t, 1, T)) <= sqrt(Sum(a[t], (t, 1, T))) | T >= 1; ForAll(a[t] > 0, (t, 1, T)) | i:T
Product(1 + a[i], (i, 1, n)) >= 1 + Sum(a[i], (i, 1, n)) | n >= 1; ForAll(a[i] >= -1, (i, 1, n)) | i:n
log(Sum(exp(a[i]), (i, 1, n))) <= Sup(a[i], (i, 1, n)) | n >= 1 | i:n
ForAll(a[t] <= a[1], (t, 1, T)) | T >= 1; ForAll(a[t + 1] <= a[t], (t, 2, T)) | i:T
norm(w1 - u)**2 == norm(w - u)**2 - h*inner(g, w - u) + h**2*norm(g)**2 | w1 == w - h*g; h > 0 | v:w,w1,u,g
norm(u + v) == norm(u) + norm(v) | | v:u,v
Abs(inner(u, v)) >= norm(u)*norm(v) | | v:u,v
u == v | inner(u, w) == inner(v, w); norm(w) == 1 | v:u,v,w
norm(Sum(u[i], (i, 1, n)))**2 == Sum(norm(u[i])**2, (i, 1, n)) | n >= 1 | i:n v:u
inner(u, v) <= 0 | inner(u, w) == 0; inner(v, w) == 0; norm(w) == 1 | v:u,v,w
norm(w[T + 1] - w[1]) <= h*G | T >= 1; h > 0; ForAll(w[t + 1] == w[t] - h*g[t], (t, 1, T)); ForAll(norm(g[t]) <= G, (t, 1, T)) | i:T v:w,g
inner(G(x) - G(y), x - y) >= 0 | | v:x,y,G f:G
f((x + y)/2) <= (f(x) + f(y))/2 | | f:f
f((x + y)/2) >= (f(x) + f(y))/2 | Convex(f) | f:f
f(s*x + (1 - s)*y) <= s*f(x) + (1 - s)*f(y) | Convex(f); s >= 0 | f:f
F((u + v)/2) >= (F(u) + F(v))/2 | Convex(F) | f:F v:u,v
Abs(f(a) - f(b)) <= L*Abs(a - b)/2 | L > 0; ForAll(ForAll(Abs(f(x) - f(y)) <= L*Abs(x - y), y), x) | f:f
k(x, y) == k(y, x) | | f:k
Expectation(f(X)) <= f(Expectation(X)) | Convex(f) | f:f r:X
f(Expectation(X)) <= Expectation(f(X)) | | f:f r:X
Expectation(X*Y) == Expectation(X)*Expectation(Y) | | r:X,Y
Variance(X - Y) == Variance(X) - Variance(Y) | Independent(X, Y) | r:X,Y
Variance(X*Y) == Variance(X)*Variance(Y) | Independent(X, Y) | r:X,Y
Expectation(exp(s*X)) <= exp(s**2/8) | Expectation(X) == 0; -1 <= X <= 1 | r:X
Expectation(X**3) == 0 | Expectation(X) == 0 | r:X
Probability(Abs(X - Expectation(X)) >= t) <= Variance(X)/(2*t**2) | t > 0 | r:X
Probability(X > t or Y > t) <= Max(Probability(X > t), Probability(Y > t)) | | r:X,Y
X <= Expectation(X) | X >= 0 | r:X
Expectation(norm(g)**2) <= norm(Expectation(g))**2 | | r:g v:g
Expectation(Sum(s[i]*a[i], (i, 1, n))**2) == Sum(a[i], (i, 1, n))**2 | n >= 1; ForAll(s[i]**2 == 1 and Expectation(s[i]) == 0, (i, 1, n)); ForAll(ForAll(Independent(s[i], s[j]), (j, 1, i - 1)), (i, 1, n)) | i:n r:s
Expectation(Sup(s*f(h), (h, H))) <= 0 | Probability(s == 1) == 1/2; Probability(s == -1) == 1/2 | f:f r:s
Expectation(Sup(Z(h), (h, H))) <= Sup(Expectation(Z(h)), (h, H)) | | f:Z r:Z
Sup(f(h) + g(h), (h, H)) == Sup(f(h), (h, H)) + Sup(g(h), (h, H)) | | f:f,g
Inf(Sup(k(x, y), (y, B)), (x, A)) <= Sup(Inf(k(x, y), (x, A)), (y, B)) | | f:k
Sup(inner(w, x), (w, W)) <= B | ForAll(norm(w) <= B, (w, W)) | v:w,x
Probability(Sup(Z[j], (j, 1, m)) > t) <= delta | m >= 1; ForAll(Probability(Z[j] > t) <= delta, (j, 1, m)) | i:m r:Z
Sum(X[i], (i, 1, N)) <= X[1] | N >= 1; ForAll(X[i] >= 0, (i, 1, N)) | i:N r:N,X
inner(u, v)**2 + inner(u, w)**2 == 1 | norm(u) == 1; norm(v) == 1; norm(w) == 1; inner(v, w) == 0 | v:u,v,w
Sum(1/sqrt(t), (t, 1, T))*a[1] <= sqrt(T)*a[1] | T >= 100 | i:T
0 <= Expectation(X)**2 <= Variance(X) | | r:X
Sum(u, (i, 1, n)) == n*u | | i:n v:u
""".strip().splitlines()

UNDEFINED = """
Expectation(1/X) <= Expectation(1/X) + 1 | | r:X
Sum(log(a[i]), (i, 1, n)) <= Sum(a[i], (i, 1, n)) | n >= 1; ForAll(a[i] >= 0, (i, 1, n)) | i:n
norm(u/norm(u)) == 1 | | v:u
f(sqrt(x)) == f(sqrt(x)) | | f:f
""".strip().splitlines()


def record(line):
    claim, given, declared = (part.strip() for part in line.split("|"))
    lists = {KINDS[word[0]]: word[2:].split(",") for word in declared.split()}
    return {"claim": claim, "given": [h.strip() for h in given.split(";") if h], "integers": [], **lists}
