"""The cited theorems on which `proved` rests. They are not replayed by the core."""

CLOSURE = "sums, products and non-negative multiples of kernels are kernels (Schur 1911)"
FEATURES = "a kernel is an inner product of features, so kernels stack (Aronszajn 1950)"
TAYLOR = "a convergent power series in a kernel, with no negative coefficient, is a kernel (Schoenberg 1942)"
MIXTURE = "a positive mixture of Gaussian kernels is a kernel (Schoenberg 1938)"
RESCALING = "f(x) k(x, y) f(y) is a kernel if k is (Aronszajn 1950)"
DUAL = "the dual of an activation is a kernel (Daniely, Frostig and Singer 2016)"
TANGENT = "a tangent kernel is a sum of products of kernels (Jacot, Gabriel and Hongler 2018)"
NEGATIVE = (
    "if psi is conditionally negative definite, exp(-psi) is a kernel; if also psi >= 0, so are its negative "
    "powers, and psi**p for p <= 1 and log(1 + psi) are again such functions "
    "(Schoenberg 1938; Berg, Christensen and Ressel 1984, chapter 3)"
)
