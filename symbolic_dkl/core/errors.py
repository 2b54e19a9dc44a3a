"""What the core raises."""


class ClaimError(ValueError):
    """Bad input: the message names the cause and, where there is one, the place."""


class UntrustedSolver(ClaimError):
    """The installed Z3 may give wrong answers, so nothing is checked with it."""


class Refused(Exception):
    """A rule does not apply, or a certificate does not establish its claim."""
