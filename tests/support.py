"""Shorthands for the tests."""

import re

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.core.semantics.claim import read_claim


def claim_of(claim, *given, **declared):
    return read_claim(
        {"claim": claim, "given": given, **{kind: names.split() for kind, names in declared.items()}}
    )


def decided(claim, *given, **declared):
    """The result, computed in this process, without waiting for repairs."""
    for result in decide(claim_of(claim, *given, **declared), 5):
        if result.certificate:
            break
    return result


def verdict(claim, *given, **declared):
    return decided(claim, *given, **declared).verdict


def proves(claim, *given, **declared):
    return verdict(claim, *given, **declared) == "proved"


def written(text):
    r"""A draft in shorthand: `<proof` and `proof>` open and close an environment, and § needs x >= 1."""
    for name in ("theorem", "lemma", "proof", "example", "assumption", "definition", "remark", "enumerate"):
        text = text.replace(f"<{name}", rf"\begin{{{name}}}").replace(f"{name}>", rf"\end{{{name}}}")
    return text.replace("§", r"\[ x^2 \ge x \]").replace("¶", "\n\n")


def twins(text):
    """The two drafts with the left and with the right choice in each `«a¦b»`."""
    return [written(re.sub("«(.*?)¦(.*?)»", choice, text)) for choice in (r"\1", r"\2")]
