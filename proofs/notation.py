"""The symbols that the results share. They carry no signs: each step lists all of its hypotheses."""

from symbolic_dkl.written import symbols

# Depth, sample size, a (pseudo-)dimension, and the largest dimension of any layer.
l, n, d, dmax = symbols("l n d dmax", integer=True)
# A bound on one layer, and on all layers.
r, A = symbols("r A")
# A covering radius, the failure probability, the margin (or a Gaussian's rate), the regularisation weight.
eps, delta, gamma, lam = symbols("eps delta gamma lam")
# Ours: a Lipschitz constant of the outer layers, and S = 1 + rho + ... + rho**(l - 1).
rho, S = symbols("rho S")
# The value of a kernel, and the trace of a Gram matrix.
K, T = symbols("K T")
