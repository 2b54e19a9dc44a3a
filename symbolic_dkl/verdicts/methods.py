"""How a proof went, in a few words."""

from symbolic_dkl import library
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.theorem import THEOREMS
from symbolic_dkl.prover.engine.proofs import steps

# By theorem, or by the module that holds it; the more telling come first.
_METHODS = {
    "induction": "induction",
    "iterated_means": "iterated expectations",
    "samples": "independence",
    "independence": "independence",
    "probabilities": "laws of probability",
    "suprema": "laws of suprema",
    "expectations": "laws of expectation",
    "integrals": "integration",
    "convexity": "convexity",
    "sums": "summation",
    "sets": "finite sets",
    "finite_sums": "summation",
    "series": "summation",
    "vectors": "inner-product algebra",
    "limits": "limits",
    "special": "the gamma function",
    "mean_value": "derivatives",
    "boxes": "enclosures on boxes (Arb)",
    "measurability": "measurability",
    "simplification": "simplification",
    "rearrangement": "simplification",
    "regrouping": "simplification",
    "arithmetic": "polynomial reasoning (Z3)",
    "evaluation": "evaluation (Arb)",
    "bounds": "interval bounds",
}


def method_of(proof: Proof) -> str:
    names = {str(step.args[0]) for step in steps(proof) if step.rule == "apply"}
    names |= {THEOREMS[name].__module__.rpartition(".")[2] for name in names}
    rows = {
        step.args[step.rule == "apply"]
        for step in steps(proof)
        if step.rule == "lemma" or step.args[:1] == ("row",)
    }
    told = (row.record["says"] for row in library.all_rows() if row.name in rows) if rows else ()
    methods = list(dict.fromkeys((*told, *(method for name, method in _METHODS.items() if name in names))))
    return ", ".join(methods[:2]) or "a hypothesis"
