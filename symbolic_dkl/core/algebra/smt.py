"""Polynomial problems for Z3. The true values of all terms satisfy what is asserted, so `unsat` is a proof.

Z3 never sees a division or a power: its own are total, with values that real analysis does not have.
"""

import threading
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from flint import fmpz

from symbolic_dkl.core.errors import UntrustedSolver
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import membership, negation
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, canonical

MAX_DEGREE = 200
# "nlsat" decides real problems; "smt" linearises as it goes; "integers" does that and keeps integers whole.
ENGINES = {"nlsat": "qfnra-nlsat", "smt": "smt", "integers": "smt"}
# The oldest that is tested. Z3 4.15.0 answers `unsat` to a problem that has a solution.
OLDEST_Z3 = (5, 5)
REPLAY_RESOURCES = 100_000_000
_thread = threading.local()
_unsatisfiable: dict[tuple[str, str], None] = {}


def _number(value: Fraction) -> str:
    size = f"(/ {fmpz(abs(value.numerator))}.0 {fmpz(value.denominator)}.0)"
    return f"(- {size})" if value < 0 else size


def _repeated(factor: str, times: int) -> str:
    return f"(* 1.0 1.0{f' {factor}' * times})"


class Problem:
    """The facts, and the negation of the goal. Subterms listed as opaque are not looked into."""

    def __init__(self, goal: Term, facts: Iterable[Term], opaque: Iterable[Term], engine: str) -> None:
        require(engine in ENGINES, f"there is no engine {engine}")
        self.engine, self.opaque = engine, frozenset(map(canonical, opaque))
        self.lines: list[str] = []
        self.names: dict[Term, str] = {}
        self.unknowns: dict[Term, str] = {}
        for formula in (negation(goal), *facts):
            self.assume(formula)

    def assume(self, formula: Term) -> None:
        require(formula.sort is Sort.FORMULA, f"{formula} is not a formula")
        self.lines.append(f"(assert {self.of(canonical(formula))})")

    def of(self, node: Term) -> str:
        if node.value is not None:
            return _number(node.value)
        if node not in self.names:
            body = None if node in self.opaque else self.translate(node)
            if body is None:
                body = self.unknown(node)
            name = f"t{len(self.names)}"
            self.lines.append(
                f"(define-const {name} {'Bool' if node.sort is Sort.FORMULA else 'Real'} {body})"
            )
            self.names[node] = name
        return self.names[node]

    def unknown(self, node: Term) -> str:
        name = self.unknowns[node] = f"u{len(self.unknowns)}"
        is_integer = node.sort is Sort.INTEGER and self.engine == "integers"
        sort = "Bool" if node.sort is Sort.FORMULA else "Int" if is_integer else "Real"
        self.lines.append(f"(declare-const {name} {sort})")
        return f"(to_real {name})" if is_integer else name

    def constrained(self, node: Term, constraint: str) -> str:
        """An unknown for the node; `?` stands for it in the constraint."""
        name = self.unknown(node)
        self.lines.append(f"(assert {constraint.replace('?', name)})")
        return name

    def translate(self, node: Term) -> str | None:
        op = node.op
        if op == "Member" and (spelled := membership(*node.args)) is not node:
            return self.of(spelled)
        if node.bound is not None or not all(arg.is_number or arg.sort is Sort.FORMULA for arg in node.args):
            return None
        if op in ("True", "False"):
            return op.lower()
        if op == "pow":
            return self.power(node, node.args[1].value)
        if op == "sqrt":
            return self.power(node, Fraction(1, 2))
        if op not in _TRANSLATED:
            return None
        args = [self.of(arg) for arg in node.args]
        match op, args:
            case "div", [a, b]:
                if divisor := node.args[1].value:
                    return f"(* {a} {_number(1 / divisor)})"
                return self.constrained(node, f"(or (= {b} 0.0) (= (* ? {b}) {a}))")
            case "Abs", [a]:
                return f"(ite (>= {a} 0.0) {a} (- {a}))"
            case "floor", [a]:
                return self.constrained(node, f"(and (<= ? {a}) (< {a} (+ ? 1.0)))")
            case "ceiling", [a]:
                return self.constrained(node, f"(and (>= ? {a}) (> {a} (- ? 1.0)))")
            case "Min" | "Max", _:
                beyond = " ".join(f"({'<=' if op == 'Min' else '>='} ? {a})" for a in args)
                return self.constrained(node, f"(and {beyond} (or {' '.join(f'(= ? {a})' for a in args)}))")
            case "Piecewise", [*cases, last]:
                tests = "".join(f"(ite {cases[i + 1]} {cases[i]} " for i in range(0, len(cases), 2))
                return tests + last + ")" * (len(cases) // 2)
            case _, [a, b] if op in RELATIONS:
                return _relation(op, a, b, integers=all(arg.sort is Sort.INTEGER for arg in node.args))
        return f"({_TRANSLATED[op]} {' '.join(args)})"

    def power(self, node: Term, exponent: Fraction | None) -> str | None:
        if exponent is None or max(abs(exponent.numerator), exponent.denominator) > MAX_DEGREE:
            return None
        base = self.of(node.args[0])
        raised, root = _repeated(base, abs(exponent.numerator)), _repeated("?", exponent.denominator)
        if exponent.denominator == 1:
            return (
                raised
                if exponent >= 0
                else self.constrained(node, f"(or (= {base} 0.0) (= (* ? {raised}) 1.0))")
            )
        if exponent > 0:
            return self.constrained(node, f"(or (< {base} 0.0) (and (>= ? 0.0) (= {root} {raised})))")
        return self.constrained(node, f"(or (<= {base} 0.0) (and (> ? 0.0) (= (* {root} {raised}) 1.0)))")

    def solve(self, resources: int, seconds: float, afterwards: str = "") -> tuple[str, str]:
        """Z3's answer, "sat", "unsat" or "unknown", and what the further commands print."""
        script = "\n".join(self.lines)
        limit = f"(set-option :reproducible-resource-limit {resources})"
        check = f"{limit}(check-sat-using (try-for {ENGINES[self.engine]} {int(1000 * seconds)}))"
        answer, _, rest = _run(f"{script}\n{check}\n{afterwards}").partition("\n")
        if answer == "unsat":
            if len(_unsatisfiable) > 2000:
                _unsatisfiable.clear()
            _unsatisfiable[script, self.engine] = None
        return answer if answer in ("sat", "unsat") else "unknown", rest

    def is_certainly_unsatisfiable(self) -> bool:
        return ("\n".join(self.lines), self.engine) in _unsatisfiable or self.solve(REPLAY_RESOURCES, 60)[
            0
        ] == "unsat"


_TRANSLATED = {
    **{"add": "+", "mul": "*", "neg": "-", "and": "and", "or": "or", "not": "not"},
    **dict.fromkeys(("div", "Abs", "floor", "ceiling", "Min", "Max", "Piecewise", *RELATIONS), ""),
}


def _relation(op: str, a: str, b: str, *, integers: bool) -> str:
    if op in ("<=", ">=", "=="):
        return f"({op.replace('==', '=')} {a} {b})"
    # Distinct integers differ by at least 1, which still helps when they are treated as reals.
    less, more = (f"(<= (+ {x} 1.0) {y})" if integers else f"(< {x} {y})" for x, y in ((a, b), (b, a)))
    return {"<": less, ">": more, "!=": f"(or {less} {more})"}[op]


def z3_context() -> Any:
    """A context takes far longer to make than most problems to solve, and threads cannot share one."""
    import z3

    if not hasattr(_thread, "context"):
        if z3.get_version() < OLDEST_Z3:
            wanted = ".".join(map(str, OLDEST_Z3))
            raise UntrustedSolver(
                f"Z3 {z3_version()} is too old to be trusted: run pip install --upgrade 'z3-solver>={wanted}'"
            )
        _thread.context = z3.Context()
    return _thread.context


def z3_version() -> str:
    """That of the library that was loaded, which need not be the installed package's."""
    import z3

    return str(z3.get_version_string())


def _run(script: str) -> str:
    import z3

    try:
        return str(z3.Z3_eval_smtlib2_string(z3_context().ref(), f"(reset)\n{script}"))
    except z3.Z3Exception as error:
        # The output so far: an error before the answer displaces it, and one after it is harmless.
        return str(error.value.decode() if isinstance(error.value, bytes) else error.value)
