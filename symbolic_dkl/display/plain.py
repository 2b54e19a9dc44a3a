"""Users' text, made safe for a terminal."""


def printable(text: str) -> str:
    r"""Spell out control characters, which could otherwise redraw a verdict.

    >>> print(printable("δ\x1b[2K"))
    δ\x1b[2K
    """
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
