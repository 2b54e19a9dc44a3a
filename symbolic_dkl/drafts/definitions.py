"""The names that `:=` has defined so far."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.parser import NOTHING_DECLARED
from symbolic_dkl.core.syntax.terms import NAMED, Term, substitute, subterms, variables
from symbolic_dkl.language.latex.claims.reading import Declaration, Tokens, name_of, stem
from symbolic_dkl.language.latex.formulas.scope import Scope
from symbolic_dkl.language.latex.places import Place

MAX_UNFOLDED = 2000
_DECORATIONS = ("{", "}", r"\left", r"\right", r"\big", r"\Big", r"\!", r"\,")


@dataclass(frozen=True)
class Fact:
    """A formula that later displays may use. It is kept as tokens, since they read it with their own."""

    tokens: Tokens
    # As it was first read.
    formula: Term
    place: Place
    declarations: tuple[Declaration, ...] = ()
    # For each name in it, how often that had been redefined when it was stated.
    ages: Mapping[str, int] = field(default_factory=dict)
    defines: bool = False


@dataclass(frozen=True)
class Definition:
    left: Term
    place: Place
    # None if the name has a new meaning that cannot be used.
    fact: Fact | None


def key(name: Term) -> str:
    """The same for `x_t` as a name and as a member of a family. A function is apart from a number."""
    if name.op == "index":
        return f"{name.name}_{''.join(map(str, name.args))}"
    return f"(){name.name}" if name.op == "apply" else name.name or name.op


def keys(formula: Term) -> set[str]:
    uses = (node for node in subterms(formula) if node.op in ("index", "apply", "E", "pi"))
    return {key(node) for node in (*formula.free, *uses)}


class Definitions:
    def __init__(self) -> None:
        self._by_stem: dict[str, dict[str, Definition]] = {}
        self._ages: Counter[str] = Counter()
        # How each function that was defined is typed.
        self._functions: dict[str, str] = {}

    def declarations(self, formulas: Sequence[Tokens]) -> list[Declaration]:
        """The defined functions, except where the formulas use the letter for a number instead."""
        if not self._functions:
            return []
        bare, typed = Scope(NOTHING_DECLARED, *formulas).bare, " ".join(map(spelled, formulas))
        return [
            ("functions", name)
            for name, head in self._functions.items()
            if name not in bare or f"{head}(" in typed
        ]

    @property
    def functions(self) -> Iterable[str]:
        return self._functions.keys()

    def note_function(self, name: str, head: Tokens) -> None:
        self._functions[name] = spelled(head)

    def of(self, name: str) -> Definition | None:
        return self._by_stem.get(stem(name), {}).get(name)

    def akin_to(self, stems: Iterable[str]) -> Iterator[Definition]:
        return (found for one in stems for found in self._by_stem.get(one, {}).values())

    def fact(self, tokens: Tokens, formula: Term, place: Place, declarations: Iterable[Declaration]) -> Fact:
        stems = {stem(part.name) for node in subterms(formula) for part in (node, node.bound) if part}
        needed = tuple((kind, typed) for kind, typed in declarations if stem(name_of(typed)) in stems)
        return Fact(tokens, formula, place, needed, {name: self._ages[name] for name in keys(formula)})

    def is_current(self, fact: Fact) -> bool:
        """Whether its names still mean what they did."""
        return all(self._ages[name] == age for name, age in fact.ages.items())

    def refers_to(self, name: Term, value: Term) -> bool:
        """Directly, or through other definitions."""
        seen, pending = set(), keys(value) - {key(parameter) for parameter in parameters(name)}
        while pending:
            seen.add(one := pending.pop())
            if (found := self.of(one)) and found.fact and one != key(name) and self.is_current(found.fact):
                pending |= found.fact.ages.keys() - seen
        return key(name) in seen

    def forget(self, name: Term, place: Place, *, had_a_value: bool = False) -> None:
        """The name gets a new meaning here, so what was said of the old one no longer holds."""
        self._ages[key(name)] += had_a_value or self.of(key(name)) is not None
        self._by_stem.setdefault(stem(key(name)), {})[key(name)] = Definition(name, place, None)
        if name.op == "var":
            self._functions.pop(name.name, None)

    def lose(self, left: Term, place: Place) -> None:
        """For a definition that cannot be used. `x^2 := y` says something of x, but redefines nothing."""
        is_name = left.op in (*NAMED, "E", "pi")
        for name in [left] if is_name else [name for name in variables(left) if not self.of(key(name))]:
            self.forget(name, place)

    def define(
        self, tokens: Tokens, equation: Term, place: Place, declarations: Iterable[Declaration]
    ) -> None:
        name = equation.args[0]
        old = self.of(key(name))
        if old and old.fact and old.fact.formula is equation and self.is_current(old.fact):
            return
        self.forget(name, place)
        fact = self.fact(tokens, equation, place, declarations)
        local = {key(parameter) for parameter in parameters(name)}
        fact = replace(
            fact, defines=True, ages={one: age for one, age in fact.ages.items() if one not in local}
        )
        self._by_stem[stem(key(name))][key(name)] = Definition(name, place, fact)


def spelled(tokens: Tokens) -> str:
    """Without what only groups, spaces or sizes."""
    return "".join(token.text for token in tokens if not token.text.startswith(_DECORATIONS))


def parameters(name: Term) -> tuple[Term, ...]:
    return name.args if name.op == "apply" else ()


def can_be_defined(name: Term, value: Term) -> bool:
    """`f(0) := 1` and `f(a) := 1` may speak of one point, so they do not define f."""
    local = parameters(name)
    return name.op in NAMED and len(set(local)) == len(local) and value.free.issuperset(local)


def unfolded(formula: Term, functions: Mapping[str, Term]) -> Term:
    """With each call of a defined function written out.

    As a hypothesis for all x, `f(x) == log(x)` could not be met, and everything would follow from it.
    """

    @cache
    def walk(node: Term) -> Term:
        if node.size > MAX_UNFOLDED:
            raise ClaimError("it is too long once its definitions are written out")
        if not node.args:
            return node
        args = [walk(arg) for arg in node.args]
        if node.bound is not None and node.bound.name in _outer_names(node.args[0], functions):
            raise ClaimError(f"{node.bound} is bound here, but free in the definition of a function")
        if node.op != "apply" or node.name not in functions:
            return node.with_args(args)
        call, body = functions[node.name].args
        if len(call.args) != len(args):
            raise ClaimError(f"{node} does not match the definition of {call}")
        return walk(substitute(body, dict(zip(call.args, args, strict=True))))

    return walk(formula) if functions else formula


def _outer_names(body: Term, functions: Mapping[str, Term]) -> set[str]:
    """The names, besides parameters, on which the functions that are called in the body depend."""
    names = set()
    for called in {node.name for node in subterms(body) if node.op == "apply"} & functions.keys():
        call, value = functions[called].args
        names |= {name.name for name in value.free - call.free} | _outer_names(value, functions)
    return names
