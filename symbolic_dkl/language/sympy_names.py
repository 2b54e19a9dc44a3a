"""The name in a claim of a symbol that was named for its looks."""

import re

_REWRITES = (
    (r"\\(?:wide|over)?(hat|bar|tilde|line)\{([^{}]*)\}", r"\2_\1"),
    (r"\\(?:math[a-z]+|text|boldsymbol|bm)\b", ""),
    (r"\^\{?(?:\*|\\star|\\ast)\}?", "_star"),
    (r"\^\{?\\prime\}?|'", "_prime"),
    (r"(?<=\w), ?(?=\w)", "_"),
    (r"[\\{}]", ""),
)


def claim_name(name: str) -> str:
    r"""Any name that is not LaTeX stays as it is.

    >>> print(*map(claim_name, [r"\sigma_w", r"\hat{R}_{n}", "w^*", r"\mathcal{L}'", "x"]))
    sigma_w R_hat_n w_star L_prime x
    """
    plain = name
    for pattern, replacement in () if name.isidentifier() else _REWRITES:
        plain = re.sub(pattern, replacement, plain)
    return plain if plain.isidentifier() else name
