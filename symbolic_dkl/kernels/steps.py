"""A kernel as named steps, whose length grows linearly with its depth."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import sympy

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, add, bits, make, mul, substitute, subterms, term, var
from symbolic_dkl.kernels import catalogue
from symbolic_dkl.kernels.catalogue import MAX_REPEATS
from symbolic_dkl.kernels.duals import gaussian_integral
from symbolic_dkl.kernels.folding import folded
from symbolic_dkl.kernels.ntk import LETTERS, Advance
from symbolic_dkl.kernels.recursion import Recursion
from symbolic_dkl.kernels.solved_depths import solved
from symbolic_dkl.kernels.spec import A, Ard, B, Dual, Layer, Product, Repeat, S, Spec, Sum, U, symbols, text
from symbolic_dkl.language.sympy_terms import to_sympy

Triple = tuple[Term, Term, Term]
# A constant diagonal up to this size is written out wherever it is used.
_SMALL_CONSTANT = 8


@dataclass(frozen=True)
class Step:
    """A name, or a term of a recurrence such as `k1[l + 1]`, and what it stands for."""

    symbol: Term
    term: Term

    @property
    def name(self) -> str:
        return str(self.symbol)

    @property
    def expr(self) -> str:
        """In claim syntax."""
        return str(self.term)

    @property
    def sympy(self) -> Any:
        """With plain symbols, as `sympy.symbols` makes them."""
        return as_sympy(self.term)

    def to_json(self) -> dict[str, str]:
        return {"name": self.name, "expr": self.expr}

    def __repr__(self) -> str:
        return f"{self.name} = {self.expr}"


def as_sympy(term: Term) -> Any:
    written = to_sympy(term, evaluate=True)
    return written.xreplace({symbol: sympy.Symbol(symbol.name) for symbol in written.atoms(sympy.Symbol)})


def needed(steps: Sequence[Step]) -> tuple[Step, ...]:
    """The last step, and those that it uses."""
    uses: dict[str, set[str]] = {}
    for step in steps:
        names = (part.name for part in subterms(step.term) if part.op in ("var", "index"))
        uses.setdefault(step.symbol.name, set()).update(names)
    reached, waiting = set(), [steps[-1].symbol.name]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting.extend(uses.get(name, ()))
    return tuple(step for step in steps if step.symbol.name in reached)


class Derivation(Recursion[Triple]):
    """The steps of a spec. After each layer, k, a and b with its number name the triple."""

    def __init__(self, spec: Spec, origin: Triple, longest: int = MAX_REPEATS) -> None:
        super().__init__(origin)
        # A deeper repeat is written as a recurrence.
        self.longest = longest
        self.parameters = frozenset(symbols(spec))
        self.steps: list[Step] = []
        self.notes: dict[str, None] = {}
        self.count = 0
        # The counters of the recurrences that are being written, and what has been named within them.
        self.counters: tuple[Term, ...] = ()
        self.named: dict[Triple, Triple] = {}
        # The triple that each layer last received.
        self.received: dict[Layer, Triple] = {}
        self.suffix = ""
        while any(re.fullmatch(rf"d?[kablTUV]\d+{self.suffix}", p.name) for p in self.parameters):
            self.suffix += "_"
        result = self.through(spec, origin)[0]
        self.steps.append(Step(self.new_names()[0], result))

    def new_names(self, letters: str = "kab") -> list[Term]:
        self.count += 1
        names = [f"{letter}{self.count}{self.suffix}" for letter in letters]
        return [make("index", self.counters, name) if self.counters else var(name) for name in names]

    def handed_on(self, state: Triple, letters: str = "kab") -> Triple:
        if all(map(self.is_short, state)):
            return state
        if state not in self.named:
            names: dict[Term, Term] = {}
            for name, entry in zip(self.new_names(letters), state, strict=True):
                if entry not in names and not self.is_short(entry):
                    names[entry] = name
                    self.steps.append(Step(name, entry))
            s, a, b = (names.get(entry, entry) for entry in state)
            self.named[state] = s, a, b
        return self.named[state]

    def is_short(self, entry: Term) -> bool:
        if entry.value is not None:
            return bits(entry.value) <= 20
        is_constant = entry.free <= self.parameters and entry.size <= _SMALL_CONSTANT
        return entry.op in ("var", "index") or is_constant

    def layer(self, node: Layer, state: Triple) -> Triple:
        self.received[node] = state
        if node.name in ("normalize", "arccos") and (state[1].value or 0) < 0:
            raise ClaimError(f"{text(node)} is undefined, since it receives k(x, x) < 0")
        return _applied(catalogue.formula(node), catalogue.diagonal(node), state)

    def custom(self, formula: Term, state: Triple) -> Triple:
        return _applied(formula, catalogue.on_diagonal(formula), state)

    def integral(self, node: Dual, state: Triple) -> Triple:
        if state == (ZERO,) * 3:
            return self.custom(substitute(node.activation, {U: ZERO}) ** 2, state)
        return self.custom(gaussian_integral(node.activation), state)

    def rescaled(self, node: Ard) -> Triple:
        if self.origin != (S, A, B):
            return super().rescaled(node)
        x, y = ([make("index", (term(j + 1),), name) for j in range(len(node.lengths))] for name in "xy")
        s, a, b = (
            folded(add(*(p * q / length**2 for p, q, length in zip(u, v, node.lengths, strict=True))))
            for u, v in ((x, y), (x, x), (y, y))
        )
        self.notes["x[j] and y[j] are the coordinates of the inputs"] = None
        return s, a, b

    def combined(self, node: Sum | Product, states: list[Triple]) -> Triple:
        join = add if isinstance(node, Sum) else mul
        s, a, b = (folded(join(*entries)) for entries in zip(*states, strict=True))
        return s, a, b

    def scaled(self, weight: Term, state: Triple) -> Triple:
        s, a, b = (folded(weight * entry) for entry in state)
        return s, a, b

    def any_depth(self, node: Repeat, state: Triple) -> Triple:
        state = self.handed_on(state)
        if (solution := solved(node)) is None:
            return super().any_depth(node, state)
        formula, diagonal, proviso = solution
        self.notes[f"the formula is confirmed by induction for whole {node.depth} >= 1{proviso}"] = None
        return _applied(formula, diagonal, state)

    def repeated(self, node: Repeat, states: tuple[Triple, ...], once: Advance[Triple]) -> tuple[Triple, ...]:
        if node.depth.value is not None and node.depth.value <= self.longest:
            return super().repeated(node, states, once)
        outer, named, known = self.counters, self.named, self.known
        families = [name.name for name in self.new_names("".join(LETTERS[: len(states)]))]
        counter = var(f"l{self.count}{self.suffix}", Sort.INTEGER)

        def at(position: Term) -> tuple[Triple, ...]:
            names = [make("index", (*outer, position), family) for family in families]
            return tuple(zip(names[::3], names[1::3], names[2::3], strict=True))

        self.steps.extend(map(Step, chain(*at(ZERO)), chain(*states)))
        self.counters, self.named, self.known = (*outer, counter), dict(named), dict(known)
        following = once(at(counter))
        self.steps.extend(map(Step, chain(*at(counter + 1)), chain(*following)))
        self.counters, self.named, self.known = outer, named, known
        self.notes[f"no closed form in {node.depth} is known: the steps are a recurrence in {counter}"] = None
        return at(node.depth)


def inlined(steps: Sequence[Step], largest: int) -> Term | None:
    """The last step as one formula, unless that is larger or the steps are a recurrence."""
    known: dict[Term, Term] = {}
    for step in steps:
        if step.symbol.op == "index":
            return None
        whole = known[step.symbol] = folded(substitute(step.term, known))
        if whole.size > largest:
            return None
    return whole


def _applied(formula: Term, diagonal: Term, state: Triple) -> Triple:
    s, a, b = state
    new_a, new_b = (folded(substitute(diagonal, {A: q})) for q in (a, b))
    return new_a if s is a is b else folded(substitute(formula, {S: s, A: a, B: b})), new_a, new_b
