"""Functions in terms of others, as claim text in `u`. Each side is defined exactly where the other is."""

DEFINITIONS = {
    "sqrt": "u**(1/2)",
    "tan": "sin(u)/cos(u)",
    "sinh": "(exp(u) - exp(-u))/2",
    "cosh": "(exp(u) + exp(-u))/2",
    "tanh": "1 - 2/(exp(2*u) + 1)",
    "factorial": "gamma(u + 1)",
}
# These can be expanded where the function itself is not analytic: at -1 and 1, and at a pole.
AT_SINGULARITY = {
    "asin": "2*atan(u/(1 + sqrt(1 - u**2)))",
    "acos": "pi/2 - asin(u)",
    "gamma": "gamma(u + 1)/u",
}
