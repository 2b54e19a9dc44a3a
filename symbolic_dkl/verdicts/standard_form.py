"""One way of writing a claim, whichever way round its relations stand and however its hypotheses are ordered.

The search sees only this form, so those choices cannot change a verdict.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from symbolic_dkl.core.kernel.certificate import Certificate, obligation
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.syntax.logic import MIRRORED, conjuncts, surely
from symbolic_dkl.core.syntax.printer import is_chain, text
from symbolic_dkl.core.syntax.terms import NAMED, Term, infinity, make, subterms
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have


def mirrored(formula: Term) -> Term:
    """A relation or a chain read from right to left; any other formula as it is."""
    if formula.op in MIRRORED:
        return make(MIRRORED[formula.op], formula.args[::-1])
    return formula.with_args(map(mirrored, formula.args[::-1])) if is_chain(formula) else formula


def standard_form(claim: Claim) -> Claim:
    goal = max(claim.goal, mirrored(claim.goal), key=_as_a_goal)
    names = list(dict.fromkeys(node.name for node in subterms(goal) if node.op in NAMED))

    def places(formula: Term) -> list[int]:
        """Where its names first stand in the goal: this tells `x > 0` from `y > 0` under any naming."""
        used = (node.name for node in subterms(formula) if node.op in NAMED)
        return [names.index(name) if name in names else len(names) for name in used]

    links = {link for formula in claim.given for link in (formula.args if is_chain(formula) else [formula])}
    given = {
        min(link, mirrored(link), key=lambda f: (_as_a_hypothesis(f), places(f), text(f))) for link in links
    }
    in_order = sorted(given, key=lambda f: (f.binders, f.size, places(f), _shape(f), text(f)))
    return replace(claim, goal=goal, given=tuple(in_order))


@lru_cache(maxsize=20_000)
def _shape(node: Term) -> tuple[Any, ...]:
    """All of a term but its names."""
    return node.op, "" if node.op in NAMED else node.name, node.sort.name, tuple(map(_shape, node.args))


def _weight(side: Term) -> tuple[object, ...]:
    return not infinity(side), side.binders, side.value is None, bool(side.free), side.size


def _as_a_goal(formula: Term) -> tuple[object, ...]:
    """Greatest with the harder side on the left, or for a chain that ascends."""
    left = _weight(formula.args[0]) if formula.op in MIRRORED else ()
    ascends = sum(link.op in ("<", "<=") for link in conjuncts(formula))
    return left, ascends, _shape(formula), text(formula)


def _as_a_hypothesis(formula: Term) -> tuple[object, ...]:
    """Least with a bare unknown on the left, and otherwise with a constant on the right."""
    if formula.op not in MIRRORED:
        return ()
    left, right = formula.args
    is_descending = formula.op in (">", ">=")
    return left.op not in NAMED, left.op != "var", _weight(right), is_descending, _shape(formula)


def for_the_claim(claim: Claim, standard: Claim, certificate: Certificate) -> Certificate:
    """A certificate for the standard form as one for the claim."""
    if (step := certificate.proof).rule == "factor":
        rest = for_the_claim(claim, standard, replace(certificate, proof=step.children[0])).proof
        return replace(certificate, proof=replace(step, children=(rest,)))
    wanted, shown = (obligation(c, certificate.verdict, certificate.witness) for c in (claim, standard))
    proof = certificate.proof
    if set(conjuncts(wanted.goal)) != set(conjuncts(shown.goal)):
        proof = by("mirroring", shown.goal, wanted.goal, premises=[proof]).proof
    elif wanted.goal is not shown.goal:
        proof = have([Fact(shown.goal, proof)], ASSUMPTION)
    if wanted.facts != shown.facts:
        stated = {part for formula in claim.given for part in conjuncts(meaning(formula))}
        used = dict.fromkeys(part for formula in standard.given for part in conjuncts(meaning(formula)))
        turned = [part for part in used if part not in stated and mirrored(part) in stated]
        lemmas = [by("mirroring", mirrored(part), part) for part in turned]
        sure = [Fact(surely(f.formula), Proof("outcome", (), (f.proof,))) for f in lemmas if f.formula.varies]
        proof = have([*lemmas, *sure], proof)
    return replace(certificate, proof=proof)
