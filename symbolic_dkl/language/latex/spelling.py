"""How names are spelled in LaTeX."""

import re
import unicodedata
from collections import Counter

from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms

_GREEK = (
    *("alpha", "beta", "gamma", "delta", "epsilon", "varepsilon", "zeta", "eta", "theta", "vartheta"),
    *("iota", "kappa", "mu", "nu", "xi", "rho", "varrho", "sigma", "tau", "upsilon", "phi", "varphi"),
    *("chi", "psi", "omega", "ell", "Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon"),
    *("Phi", "Psi", "Omega"),
)
LETTERS = {"lam": r"\lambda", **{name: f"\\{name}" for name in _GREEK}}
ACCENTS = ("hat", "bar", "tilde")
_NICKNAMES = {
    **dict.fromkeys(("eps", "ε"), "varepsilon"),
    **dict.fromkeys(("lambda", "lamda"), "lam"),
    **dict.fromkeys(("Lam", "Lamda"), "Lambda"),
}


def spelled(name: str, *, is_function: bool = False) -> str:
    r"""A spelling that no other name has. A subscript is upright, since an italic one is an index.

    >>> print(*map(spelled, ["lam", "d_max", "R_hat", "risk"]))
    \lambda d_{\mathrm{max}} \hat{R} \mathit{risk}
    """
    head, *tail = name.split("_")
    letter = LETTERS.get(head, head if re.fullmatch("[A-Za-z]", head) else None)
    if letter and tail and tail[0] in ACCENTS:
        letter = f"\\{tail.pop(0)}{{{letter}}}"
    if letter is None or not all(tail):
        return _word(name, "operatorname" if is_function else "mathit")
    return f"{letter}_{{{_word('_'.join(tail), 'mathrm')}}}" if tail else letter


def _word(name: str, font: str) -> str:
    return f"\\{font}{{" + name.replace("_", r"\_") + "}"


def customary(*terms: Term) -> dict[str, str]:
    r"""Spellings for the eye, such as \varepsilon for `eps`, wherever no other name would look the same."""
    nodes = [node for root in terms for node in subterms(root)]
    nodes += [node.bound for node in nodes if node.bound]
    kinds = {node.name: node.op for node in nodes if node.op in NAMED}
    usual = {name: _usual(name) for name in kinds}
    counts = Counter(usual.values())
    found = {}
    for name, kind in kinds.items():
        head, _, subscript = usual[name].partition("_")
        if re.fullmatch("[A-Za-z]_", name):
            # The prover names a second n so.
            found[name] = f"{{{head}'}}"
        elif subscript and kinds.get(head) == "index":
            found[name] = _word(name, "mathit")
        elif counts[usual[name]] == 1:
            spelling = spelled(usual[name], is_function=kind == "apply")
            found[name] = re.sub(r"\\mathrm\{([A-Za-z]|\d+)\}", r"\1", spelling)
    return found


def _usual(name: str) -> str:
    if parts := re.fullmatch(r"([^\W\d_]+?)(\d+|max|min)", name):
        head = _usual(parts[1])
        return f"{head}_{parts[2]}" if len(head) == 1 or head in LETTERS else name
    head, mark, tail = name.partition("_")
    if len(head) == 1 and head not in _NICKNAMES:
        kind, _, word = unicodedata.name(head, "").rpartition(" LETTER ")
        word = {"GREEK SMALL": word.lower(), "GREEK CAPITAL": word.title()}.get(kind, head)
        head = word if word in LETTERS or word in _NICKNAMES else head
    return _NICKNAMES.get(head, head) + mark + tail
