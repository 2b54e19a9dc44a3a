"""What the core raises."""


class ClaimError(ValueError):
    """Bad input: the message names the cause and, where there is one, the place."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows. The mistake is in the input, which the checker's frames would hide."""
        return [f"ClaimError: {self}"]


class UntrustedSolver(ClaimError):
    """The installed Z3 may give wrong answers, so nothing is checked with it."""


class Refused(Exception):
    """A rule does not apply, or a certificate does not establish its claim."""


class ShapeError(ClaimError):
    """Two sizes that should be one, or twice the same size where it should be finite."""

    def __init__(self, message: str, sizes: tuple[str, str] = ("", "")) -> None:
        super().__init__(message)
        self.sizes = sizes
