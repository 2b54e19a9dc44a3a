"""Why a piece of LaTeX gives no term."""

from symbolic_dkl.core.errors import ClaimError


class LatexError(ClaimError):
    """The message is the cause alone; `offset` is its place in the text that was tokenized."""

    def __init__(self, cause: str, offset: int = 0) -> None:
        super().__init__(cause)
        self.offset = offset


class Malformed(LatexError):
    """TeX would reject it too."""


class Unreadable(LatexError):
    """It is ambiguous, or outside the language."""


class Unbalanced(Unreadable):
    """A bracket has no partner, which TeX lets pass."""
