"""Certificates: a verdict's evidence as JSON, and the one place where a verdict is granted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.rows import Row
from symbolic_dkl.core.kernel.rules import NOTHING_GRANTED, Proof, Sequent, sequent, verify
from symbolic_dkl.core.models.witness import Witness, at_witness
from symbolic_dkl.core.semantics.claim import Claim, read_claim
from symbolic_dkl.core.semantics.meaning import defined, meaning, truth
from symbolic_dkl.core.semantics.premises import finiteness, hypotheses
from symbolic_dkl.core.semantics.rates import with_factor
from symbolic_dkl.core.semantics.theorem import Argument, Trust, require
from symbolic_dkl.core.syntax.logic import all_of, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, NAMED, Term, make

VERSION = 1
Certified = Literal["proved", "vacuous", "refuted", "undefined"]


@dataclass(frozen=True)
class Certificate:
    verdict: Certified
    proof: Proof
    # Text for each name, exactly as a result shows it.
    witness: Witness = field(default_factory=dict)


def obligation(claim: Claim, verdict: str, witness: Witness) -> Sequent:
    """What has to be shown for a verdict."""
    if verdict == "proved":
        return sequent(meaning(claim.goal), hypotheses(claim), finiteness(claim))
    if verdict == "vacuous":
        return sequent(FALSE, hypotheses(claim))
    require(verdict in ("refuted", "undefined"), f"no certificate supports the verdict {verdict}")
    values_exist, (goal, *given) = at_witness(claim, witness)
    fault = all_of(defined(goal), negation(truth(goal))) if verdict == "refuted" else negation(defined(goal))
    return sequent(all_of(values_exist, *map(meaning, given), fault))


def accept(
    claim: Claim, certificate: Certificate, granted: Mapping[str, Row] = NOTHING_GRANTED
) -> tuple[Trust, ...]:
    """Replay a certificate against a claim. Returns what it trusts, or raises `Refused`."""
    proof = certificate.proof
    match certificate.verdict, proof.rule, proof.args, proof.children:
        case "proved", "factor", (Term() as factor,), (rest,):
            # The factor of a Lesssim is chosen first, so that it cannot depend on the cases of a proof.
            claim, proof = with_factor(claim, factor), rest
    return verify(proof, obligation(claim, certificate.verdict, certificate.witness), granted)


def replay(record: Mapping[str, Any]) -> tuple[Trust, ...]:
    """Check one line of `check --json`: its certificate must give its verdict, for its claim and witness."""
    try:
        proof = proof_from_json(record["certificate"])
        certificate = Certificate(record["verdict"], proof, record.get("witness") or {})
        # A result states in full each theorem that it cites and the core does not know.
        cited = {entry["name"]: Row(entry["name"], entry) for entry in record.get("cites") or ()}
        return accept(read_claim(record), certificate, cited)
    except ClaimError as error:
        raise Refused(str(error)) from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise Refused(f"the certificate is malformed ({type(error).__name__}: {error})") from None


def proof_to_json(proof: Proof) -> dict[str, Any]:
    """Two tables, of terms and of steps. A row refers to earlier rows, and the last step is the proof."""
    terms: dict[Term, int] = {}
    term_rows: list[list[Any]] = []
    steps: dict[Proof, int] = {}
    step_rows: list[list[Any]] = []

    def term_row(node: Term) -> int:
        if node not in terms:
            row: list[Any] = [node.op, [term_row(arg) for arg in node.args]]
            if node.name or node.bound:
                row += [node.name, node.bound and term_row(node.bound), node.sort.name, node.random]
                row += [list(node.shape)] if node.op in NAMED and any(node.shape) else []
            terms[node] = len(term_rows)
            term_rows.append(row)
        return terms[node]

    def argument(arg: Argument) -> Any:
        if isinstance(arg, tuple):
            return [argument(part) for part in arg]
        return {"t": term_row(arg)} if isinstance(arg, Term) else arg

    def step_row(step: Proof) -> int:
        if step not in steps:
            row = [step.rule, argument(step.args), [step_row(child) for child in step.children]]
            steps[step] = len(step_rows)
            step_rows.append(row)
        return steps[step]

    step_row(proof)
    return {"version": VERSION, "terms": term_rows, "steps": step_rows}


def proof_from_json(data: Mapping[str, Any]) -> Proof:
    require(data["version"] == VERSION, f"certificate version {data['version']} is not known to this release")
    terms: list[Term] = []
    for op, args, *details in data["terms"]:
        name, bound, sort, random, *shape = details or ("", None, "REAL", False)
        require(isinstance(name, str) and isinstance(random, bool), "a term is malformed")
        binder = None if bound is None else terms[bound]
        terms.append(make(op, tuple(terms[i] for i in args), name, binder, Sort[sort], random, tuple(*shape)))

    def argument(arg: Any) -> Any:
        if isinstance(arg, list):
            return tuple(map(argument, arg))
        return terms[arg["t"]] if isinstance(arg, dict) else arg

    steps: list[Proof] = []
    for rule, args, children in data["steps"]:
        steps.append(Proof(rule, argument(list(args)), tuple(steps[i] for i in children)))
    return steps[-1]
