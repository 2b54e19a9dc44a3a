"""The letters of the statements. Each keeps one meaning, and none carries a sign."""

from symbolic_dkl.written import symbols

# Depth, sample size, a (pseudo-)dimension, the largest dimension of any layer, and a number of kernels.
l, n, d, dmax, m = symbols("l n d dmax m", integer=True)
# Places in a list.
i, j, p, q = symbols("i j p q", integer=True)
# A bound on one layer, on all layers, on the values of a class, and on norms.
r, A, B, w, Lam = symbols("r A B w Lam")
# A covering radius, the failure probability, the margin (or a Gaussian's rate), the regularisation weight.
eps, delta, gamma, lam = symbols("eps delta gamma lam")
# Ours: a Lipschitz constant of the outer layers, and S = 1 + rho + ... + rho**(l - 1).
rho, S = symbols("rho S")
# The value of a kernel, and the trace of a Gram matrix.
K, T = symbols("K T")
# Bounds on the sizes of covers.
N, N1, N2 = symbols("N N1 N2")
# Plain numbers.
a, b, c, t, u, v = symbols("a b c t u v")

# Classes of functions, a class of kernels, a list of layers, and one real map.
F, G, Ks, M, g = symbols("F G Ks M g")
# Labels, each of which names a member of a class.
k, h, h1, h2 = symbols("k h h1 h2")
# Points, and a distribution of labelled points.
x, z, P = symbols("x z P")
# Lists: two samples, a cover, signs or other coefficients, and thresholds or other numbers.
D, D2, C, s, R = symbols("D D2 C s R")
# Distances between the members of a class.
metric, other = symbols("metric other")
# Vectors of a kernel's Hilbert space.
W, V = symbols("W V", vector=True)
# A list of random signs.
sigma = symbols("sigma", random=True)
