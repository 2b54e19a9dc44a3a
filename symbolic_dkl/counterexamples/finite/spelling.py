"""A sketch with values for its unknowns, as the text of a witness."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from symbolic_dkl.core.models.model import WEIGHTS
from symbolic_dkl.core.models.unfolding import Value
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, substitute, var
from symbolic_dkl.counterexamples.finite.sketch import Sketch
from symbolic_dkl.counterexamples.numbers import tidied


class Spelling:
    """An unknown that the claim does not depend on is 0."""

    def __init__(self, sketch: Sketch, values: Mapping[Term, Term], *, tidy: bool) -> None:
        self.sketch, self.values, self.tidy = sketch, values, tidy
        self.outcomes = range(len(sketch.weights))

    def witness(self) -> dict[str, str]:
        sketch, uses = self.sketch, self.sketch.lessons.uses
        entries = {x.name: x for x in sketch.claim.variables if x.sort is not Sort.SET} | sketch.entries
        witness = {key: self.entry(key, entries[key]) for key in sorted(entries, key=_in_reading_order)}
        for members in (x for x in sketch.claim.variables if x.sort is Sort.SET):
            sort = sketch.lessons.member_sorts[members]
            listed = sketch.sets.get(members.name) or [(ZERO,) * sketch.width(var("h", sort))]
            witness[members.name] = f"{{{', '.join(dict.fromkeys(self.text(m, sort) for m in listed))}}}"
        for name in sketch.claim.declared.functions:
            witness[name] = self.function(uses[name]) if name in uses else "Lambda(z, 0)"
        if any(use.random for use in uses.values()):
            witness[WEIGHTS] = _listed([str(tidied(self.number(weight))) for weight in sketch.weights])
        return witness

    def number(self, node: Term) -> Term:
        closed = substitute(node, {x: self.values.get(x, ZERO) for x in node.free})
        return tidied(closed) if self.tidy or closed.value is not None else closed

    def text(self, value: Value, sort: Sort) -> str:
        return _joined([str(self.number(part)) for part in value], sort)

    def for_outcomes(self, use: Term, spell: Callable[[int], str]) -> str:
        return _listed([*map(spell, self.outcomes)]) if use.random else spell(0)

    def entry(self, key: str, use: Term) -> str:
        return self.for_outcomes(use, lambda w: self.text(self.sketch.entry(key, use, w), use.sort))

    def function(self, use: Term) -> str:
        names = ["z"] if len(use.args) == 1 else [f"z{k + 1}" for k in range(len(use.args))]
        head = names[0] if len(names) == 1 else f"({', '.join(names)})"
        body = self.table if self.sketch.form(use) == "table" else self.formula
        return self.for_outcomes(use, lambda w: f"Lambda({head}, {_joined(body(use, names, w), use.sort)})")

    def table(self, use: Term, names: Sequence[str], w: int) -> list[str]:
        rows = self.sketch.tables.get((use.name, self.sketch.state(use.name, use, w)), {})
        bodies = []
        for k in range(self.sketch.width(use)):
            cases = {
                self.condition(use, names, point): str(self.number(row[k])) for point, row in rows.items()
            }
            usual = max(reversed(cases.values()), key=list(cases.values()).count, default="0")
            others = "".join(f"({value}, {where}), " for where, value in cases.items() if value != usual)
            bodies.append(f"Piecewise({others}({usual}, True))" if others else usual)
        return bodies

    def condition(self, use: Term, names: Sequence[str], point: Value) -> str:
        parts = iter(point)
        values = (self.text(tuple(islice(parts, self.sketch.width(arg))), arg.sort) for arg in use.args)
        return " and ".join(f"{name} == {value}" for name, value in zip(names, values, strict=True))

    def formula(self, use: Term, names: Sequence[str], w: int) -> list[str]:
        # Each coordinate of a parameter is a name that prints as the way to get it.
        arguments = [
            tuple(map(var, self.coordinates(name) if arg.sort is Sort.VECTOR else [name]))
            for name, arg in zip(names, use.args, strict=True)
        ]
        sums = self.sketch.applied(use, arguments, w)
        return [
            str(add(*(piece for part in total.args for piece in self.multiple(*part.args)))) for total in sums
        ]

    def coordinates(self, name: str) -> list[str]:
        axes = range(self.sketch.dimension)
        return [
            f"inner({name}, {_joined([str(int(k == axis)) for k in axes], Sort.VECTOR)})" for axis in axes
        ]

    def multiple(self, coefficient: Term, shape: Term) -> list[Term]:
        factor = self.number(coefficient)
        if factor.value == 0 or shape is ONE:
            return [factor] * (factor.value != 0)
        if factor.value is not None and factor.value < 0:
            return [-shape if factor.value == -1 else -(tidied(-factor) * shape)]
        return [shape if factor.value == 1 else factor * shape]


def _joined(parts: Sequence[str], sort: Sort) -> str:
    return f"({', '.join(parts)}{',' * (len(parts) == 1)})" if sort is Sort.VECTOR else parts[0]


def _listed(parts: Sequence[str]) -> str:
    return f"[{', '.join(parts)}]"


def _in_reading_order(key: str) -> tuple[bool, str, list[int]]:
    name, _, indices = key.rstrip("]").partition("[")
    return bool(indices), name, [int(index) for index in indices.split(",") if index]
