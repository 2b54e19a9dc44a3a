"""What authors take for granted of a letter. A step that fails only against these customs is not suspect."""

import re

# Step sizes, tolerances and chances; and sizes, counts and the constants of assumptions.
_SMALL = re.compile("alpha|beta|gamma|delta|(var)?epsilon|z?eta|(var)?rho|lam|[mn]u|tau|theta|xi|[pq]")
_LARGE = re.compile("[BCDGHKLMNRSTcdkmnt]|kappa")


def usual_range(name: str) -> tuple[float, float]:
    """For a plain number, or an entry of a family of them. All are positive."""
    letter = re.split(r"[\W_]", name)[0]
    return (0.02, 0.6) if _SMALL.fullmatch(letter) else (1.2, 9) if _LARGE.fullmatch(letter) else (0.2, 4)
