"""The same claim, written in other ways."""

from dataclasses import asdict, replace

from symbolic_dkl.core.semantics.claim import read_claim
from symbolic_dkl.core.syntax.terms import NAMED, make, subterms
from symbolic_dkl.verdicts.standard_form import mirrored


def swapped(claim, chance):
    """The goal, and about half of the hypotheses, from right to left."""
    given = tuple(mirrored(formula) if chance.random() < 0.5 else formula for formula in claim.given)
    return replace(claim, goal=mirrored(claim.goal), given=given)


def reordered(claim, chance):
    return replace(claim, given=tuple(chance.sample(claim.given, len(claim.given))))


def renamed(claim, chance):
    """Every name, free or bound, becomes another."""
    nodes = [node for formula in (claim.goal, *claim.given) for node in subterms(formula)]
    old = sorted({node.name for node in (*nodes, *(n.bound for n in nodes if n.bound)) if node.op in NAMED})
    pool = [letter + suffix for letter in "abcdghjkmnpqrstuvwxyzABCKLMN" for suffix in ("", "1")]
    new = dict(zip(old, chance.sample(pool, len(old)), strict=True))

    def walk(node):
        name = new[node.name] if node.op in NAMED else node.name
        bound = node.bound and walk(node.bound)
        return make(node.op, tuple(map(walk, node.args)), name, bound, node.sort, node.random)

    declared = {kind: [new[n] for n in names if n in new] for kind, names in asdict(claim.declared).items()}
    return read_claim(
        {"claim": str(walk(claim.goal)), "given": [str(walk(f)) for f in claim.given], **declared}
    )
