"""What a check returns."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from symbolic_dkl.core.models.model import Model, needs_a_model
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.premises import assumed_finite
from symbolic_dkl.core.semantics.rates import at_one_point
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.printer import text
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.verdicts.steps import Opaque, Role, Suspect, Use
from symbolic_dkl.verdicts.views import Explanation, Viewable, explanation_of

Verdict = Literal["proved", "refuted", "undefined", "vacuous", "supported", "unknown", "error"]


@dataclass(frozen=True)
class Support:
    """Spot-checks that all passed. They are evidence, and never a premise."""

    points: int
    digits: int
    # Whether the points are all that the hypotheses allow.
    exhaustive: bool = False
    sympy_agrees: bool | None = None

    def __str__(self) -> str:
        count = f"{'all ' if self.exhaustive else ''}{self.points} point{'s' * (self.points != 1)}"
        sympy = {True: "; SymPy agrees", False: "; SymPy does not agree", None: ""}[self.sympy_agrees]
        return f"passed at {count}, to {self.digits} digits{sympy}"


@dataclass(frozen=True)
class OpenGoal:
    """The part of a claim at which the search for a proof stopped."""

    formula: Term
    # What is assumed there besides the claim's hypotheses.
    assumed: tuple[Term, ...] = ()
    for_definedness: bool = False

    @property
    def claim(self) -> str:
        return text(self.formula)

    @property
    def given(self) -> list[str]:
        return [text(assumption) for assumption in self.assumed]

    @property
    def reason(self) -> str:
        case = f" when {' and '.join(self.given)}" if self.assumed else ""
        purpose = ", which the claim needs to be defined" if self.for_definedness else ""
        return f"no proof was found that {_in_words(self.formula)}{case}{purpose}"


@dataclass(frozen=True)
class Result(Viewable):
    """A verdict on a claim, with its evidence."""

    # None for input that was not read: an "error", or an "unknown" step of a draft.
    statement: Claim | None
    verdict: Verdict
    reason: str = ""
    # How it was settled, in a few words.
    method: str | None = None
    witness: Mapping[str, str] | None = None
    # At the witness: each side of the failing relation, as text, with its value in decimals.
    sides: tuple[tuple[str, str], ...] = ()
    # For "undefined": the subterm without a value.
    subterm: str | None = None
    support: Support | None = None
    repairs: tuple[Result, ...] = ()
    trusts: tuple[str, ...] = ()
    certificate: Mapping[str, Any] | None = None
    id: Any = None
    seconds: float = 0.0
    timed_out: bool = False
    # Remarks on how the input was read.
    notes: tuple[str, ...] = ()
    # Where the claim stands. Only a step of a draft has a file, since one draft may span several.
    line: int | None = None
    file: str | None = None
    # For a step of a draft that stays "unknown": further hypotheses with which it was proved.
    needs: tuple[str, ...] = ()
    open_goal: OpenGoal | None = None
    # Hypotheses, as text, without all of which the claim was proved again. None unless that was asked.
    unused: tuple[str, ...] | None = None
    # The version that was trusted, if "z3" is among `trusts`.
    z3_version: str | None = None
    # The rest is for a step of a draft. `uses` has a place for each of the hypotheses of a proof.
    role: Role | None = None
    column: int | None = None
    uses: tuple[Use, ...] = ()
    opaque: tuple[Opaque, ...] = ()
    suspect: Suspect | None = None
    # The cited theorems that a proof rests on: the record of each, with its `name`, `says` and `source`.
    cites: tuple[Mapping[str, Any], ...] = ()

    @property
    def claim(self) -> str | None:
        """The claim as it was read."""
        return text(self.statement.goal) if self.statement else None

    @property
    def given(self) -> list[str]:
        """The hypotheses as they were read."""
        return [text(hypothesis) for hypothesis in self.statement.given] if self.statement else []

    @property
    def assumes(self) -> list[str]:
        """The expectations and suprema that a proof takes to be finite."""
        if self.statement is None or self.verdict != "proved":
            return []
        return [text(process) for process in assumed_finite(self.statement)]

    @property
    def model(self) -> Model | None:
        """The witness as the core reads it, if it is a finite model."""
        if self.statement is None or self.witness is None or not needs_a_model(self.statement):
            return None
        return Model(at_one_point(self.statement), self.witness)

    @property
    def written_out(self) -> Term | None:
        """What fails, with a finite model's numbers in it, where that is short."""
        if self.statement is None or (model := self.model) is None:
            return None
        from symbolic_dkl.counterexamples.finite.describe import written_out

        return written_out(self.statement, model, self.verdict)

    @property
    def sympy_claim(self) -> Any:
        """The claim as a SymPy expression, with nothing evaluated."""
        return _to_sympy(self.statement.goal) if self.statement else None

    @property
    def sympy_given(self) -> list[Any]:
        return [_to_sympy(hypothesis) for hypothesis in self.statement.given] if self.statement else []

    @property
    def sympy_witness(self) -> dict[Any, Any] | None:
        """The witness, keyed by the symbols, indexed names and functions of `sympy_claim`."""
        if self.statement is None or self.witness is None:
            return None
        if model := self.model:
            from symbolic_dkl.language.sympy_models import sympy_model

            return sympy_model(self.statement, model)
        return {_to_sympy(v): _to_sympy(parse(self.witness[v.name])) for v in self.statement.variables}

    def record(self) -> dict[str, Any]:
        """What `check --json` prints and `replay` reads. Evidence that is absent is None."""
        statement = (
            self.statement.record() if self.statement else {"claim": None, "given": [], "integers": []}
        )
        return {
            "id": self.id,
            "file": self.file,
            "line": self.line,
            **statement,
            **(self._about_the_step() if self.role else {}),
            "verdict": self.verdict,
            "reason": self.reason,
            "method": self.method,
            "witness": None if self.witness is None else dict(self.witness),
            "sides": [{"side": side, "value": value} for side, value in self.sides] or None,
            "subterm": self.subterm,
            "support": asdict(self.support) if self.support else None,
            "open_goal": self.open_goal and {"claim": self.open_goal.claim, "given": self.open_goal.given},
            "needs": list(self.needs) or None,
            "unused": None if self.unused is None else list(self.unused),
            "repairs": [repair.record() for repair in self.repairs],
            "notes": list(self.notes),
            "assumes": self.assumes,
            "trusts": list(self.trusts),
            **({"cites": [dict(theorem) for theorem in self.cites]} if self.cites else {}),
            "z3_version": self.z3_version,
            "timed_out": self.timed_out,
            "seconds": round(self.seconds, 4),
            "certificate": None if self.certificate is None else dict(self.certificate),
        }

    def _about_the_step(self) -> dict[str, Any]:
        return {
            "column": self.column,
            "role": self.role,
            "uses": [*map(asdict, self.uses)] if self.verdict == "proved" else None,
            "opaque": [*map(asdict, self.opaque)],
            "suspect": asdict(self.suspect) if self.suspect else None,
        }

    def to_json(self) -> str:
        """The record, as one line."""
        return json.dumps(self.record())

    def details(self) -> list[tuple[str, str]]:
        """What a reader needs besides the verdict and the claim, as labelled lines."""
        declared = self.statement.declared.record() if self.statement else {}
        declared["shapes"] = [
            f"{name}: {' by '.join(shape)}" for name, shape in declared.get("shapes", {}).items()
        ]
        rows = [
            ("given", ", ".join(self.given)),
            *((kind, ", ".join(names)) for kind, names in declared.items()),
            ("witness", ", ".join(f"{name} = {value}" for name, value in (self.witness or {}).items())),
            ("that is", (formula := self.written_out) and text(formula)),
            *(("value", f"{side}  is  {value}") for side, value in self.sides if side != value),
            ("at fault", self.subterm),
            ("samples", self.support and str(self.support)),
            ("reason", None if self.verdict in ("proved", "error") else self.reason),
            ("needs", ", ".join(self.needs)),
            ("method", self.method),
            ("assumes", ", ".join(f"{process} is finite" for process in self.assumes)),
            *(
                ("cites", f"{t['says'] or t['name']} ({t['source'] or 'no source is given'})")
                for t in self.cites
            ),
            ("unused", None if self.unused is None else ", ".join(self.unused) or "none was found"),
            *(("repair", as_a_repair(repair)) for repair in self.repairs),
            *(("note", note) for note in self.notes),
        ]
        return [(label, content) for label, content in rows if content]

    def explain(self) -> Explanation:
        """Why the claim has its verdict, in a few lines that are drawn from the evidence."""
        return explanation_of(self)

    def __str__(self) -> str:
        rows = [(self.verdict, self.claim or self.reason), *((f"  {k}", v) for k, v in self.details())]
        return "\n".join(f"{label:<11} {content}" for label, content in rows)

    def __bool__(self) -> bool:
        """True only when proved, so that `assert check(...)` can fail."""
        return self.verdict == "proved"

    def __repr__(self) -> str:
        witness = f"; witness {dict(self.witness)}" if self.witness else ""
        return f"<Result {self.verdict}: {_in_one_line(self) or self.reason}{witness}>"


def as_a_repair(result: Result) -> str:
    return _in_one_line(result) + (f"  ({result.reason})" if result.reason else "")


def _in_one_line(result: Result) -> str:
    return (result.claim or "") + (f" given {', '.join(result.given)}" if result.given else "")


def _in_words(formula: Term) -> str:
    match formula.op, formula.args:
        case "Converges", (process,):
            return f"{process} {'converges' if process.op in ('Sum', 'Product', 'Integral') else 'exists'}"
        case "Tends", (limit, value):
            return f"{limit} exists" if value is limit else f"{limit} == {value}"
        case "Eventually", (condition, point):
            return f"{condition} as {formula.bound} tends to {point}{formula.name}"
        case "or", options:
            return " or ".join(map(_in_words, options))
    return text(formula)


def _to_sympy(term: Term) -> Any:
    # SymPy takes longer to import than most claims take to check.
    from symbolic_dkl.language.sympy_terms import to_sympy

    return to_sympy(term)
