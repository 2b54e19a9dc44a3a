"""A sketch with values for its unknowns, as the text of a witness."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice, product

from symbolic_dkl.core.models import chance, plain
from symbolic_dkl.core.models.model import WEIGHTS
from symbolic_dkl.core.models.plain import Value, short
from symbolic_dkl.core.models.unfolding import Unfolding
from symbolic_dkl.core.syntax.sorts import QUANTITIES, UNSIZED, Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, mul, replace, substitute, var
from symbolic_dkl.counterexamples.finite.lessons import NORMS
from symbolic_dkl.counterexamples.finite.sketch import ELSEWHERE, Sketch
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
            like = sketch.lessons.members[members.name]
            listed = sketch.sets.get(members.name) or [(ZERO,) * sketch.width(like)]
            witness[members.name] = f"{{{', '.join(dict.fromkeys(self.text(m, like) for m in listed))}}}"
        for name in (*sketch.claim.declared.functions, *sorted(sketch.lessons.sequences)):
            witness[name] = self.function(uses[name]) if name in uses else "Lambda(z, 0)"
        if any(use.random for use in uses.values()):
            witness[WEIGHTS] = _listed([str(tidied(self.number(weight))) for weight in sketch.weights])
        return witness

    def number(self, node: Term) -> Term:
        closed = substitute(node, {x: self.values.get(x, ZERO) for x in node.free})
        return tidied(closed) if self.tidy or closed.value is not None else closed

    def text(self, value: Value, like: Term) -> str:
        if like.sort is Sort.DISTRIBUTION:
            point = self.sketch.point_of(like)
            weights = {x: str(tidied(self.number(p))) for x, p in chance.law(value).items()}
            return spelled_law({(self.text(x, point),): p for x, p in weights.items()})
        return spelled([str(self.number(part)) for part in value], like, self.sketch)

    def for_outcomes(self, use: Term, spell: Callable[[int], str]) -> str:
        return _listed([*map(spell, self.outcomes)]) if use.random or use.sort is Sort.FIELD else spell(0)

    def entry(self, key: str, use: Term) -> str:
        if law := self.sketch.normal_law(key, use):
            source = "" if (other := self.sketch.source_of(key)) == key else f", {other}"
            return f"Normal({self.number(law[0])}, {self.number(law[1] ** 2)}{source})"
        return self.for_outcomes(use, lambda w: self.text(self.sketch.entry(key, use, w), use))

    def function(self, use: Term) -> str:
        names = ["z"] if len(use.args) == 1 else [f"z{k + 1}" for k in range(len(use.args))]
        head = names[0] if len(names) == 1 else f"({', '.join(names)})"
        return self.for_outcomes(use, lambda w: f"Lambda({head}, {self.body(use, names, w)})")

    def body(self, use: Term, names: Sequence[str], w: int) -> str:
        if use.sort not in QUANTITIES:
            return self.text(self.sketch.applied(use, (), w), use)
        if (form := self.sketch.form(use)) in NORMS:
            (factor,) = self.sketch.coefficient(use, self.sketch.state(use.name, use, w), 0)
            return str(add(*self.multiple(factor, var(f"norm({names[-1]}, {NORMS[form] or 'oo'})"))))
        if form == "defined":
            point = [tuple(map(var, self.coordinates(*pair))) for pair in zip(names, use.args, strict=True)]
            values = {x: self.values.get(x, ZERO) for x in self.sketch.unknowns}
            parts = (substitute(part, values) for part in self.sketch.applied(use, point, w))
            return spelled([str(_without_zeros(part)) for part in parts], use, self.sketch)
        return spelled((self.table if form == "table" else self.formula)(use, names, w), use, self.sketch)

    def table(self, use: Term, names: Sequence[str], w: int) -> list[str]:
        rows = self.sketch.tables.get((use.name, self.sketch.state(use.name, use, w)), {})
        bodies = []
        for k in range(self.sketch.width(use)):
            cases = {
                self.condition(use, names, point): str(self.number(row[k])) for point, row in rows.items()
            }
            usual = max(reversed(cases.values()), key=list(cases.values()).count, default="0")
            if elsewhere := next((row for point, row in rows.items() if set(point) == {ELSEWHERE}), None):
                usual = str(self.number(elsewhere[k]))
            others = "".join(f"({value}, {where}), " for where, value in cases.items() if value != usual)
            bodies.append(f"Piecewise({others}({usual}, True))" if others else usual)
        return bodies

    def condition(self, use: Term, names: Sequence[str], point: Value) -> str:
        parts = iter(point)
        values = (self.text(tuple(islice(parts, self.sketch.width(arg))), arg) for arg in use.args)
        return " and ".join(f"{name} == {value}" for name, value in zip(names, values, strict=True))

    def formula(self, use: Term, names: Sequence[str], w: int) -> list[str]:
        # Each coordinate of a parameter is a name that prints as the way to get it.
        point = tuple(
            var(x) for name, arg in zip(names, use.args, strict=True) for x in self.coordinates(name, arg)
        )
        sums = self.sketch.at_coordinates(use, point, self.sketch.state(use.name, use, w))
        if [arg.sort for arg in use.args] == [Sort.VECTOR]:
            size = var(f"norm({names[0]})") ** 2
            sums = tuple(replace(total, add(*(x**2 for x in point)), size) for total in sums)
        return [
            str(
                add(
                    *(
                        piece
                        for part in _summands(total)
                        for piece in self.multiple(part.args[0], mul(*part.args[1:]))
                    )
                )
            )
            for total in sums
        ]

    def coordinates(self, name: str, like: Term) -> list[str]:
        if like.sort not in QUANTITIES:
            return [f"card({name})", f"Sum(k, (k, {name}))"] if like.sort is Sort.FINITE_SET else []
        if like.shape == (UNSIZED,):
            axes = range(self.sketch.dimension)
            return [f"inner({name}, {_tupled([str(int(k == axis)) for k in axes])})" for axis in axes]
        places = product(*(map(str, range(1, self.sketch.extent(label) + 1)) for label in like.shape))
        return [f"entry({name}, {', '.join(place)})" if place else name for place in places]

    def multiple(self, coefficient: Term, shape: Term) -> list[Term]:
        factor = self.number(coefficient)
        if factor.value == 0 or shape is ONE:
            return [factor] * (factor.value != 0)
        if factor.value is not None and factor.value < 0:
            return [-shape if factor.value == -1 else -(tidied(-factor) * shape)]
        return [shape if factor.value == 1 else factor * shape]


def spelled(parts: Sequence[str], like: Term, model: Unfolding) -> str:
    """A number, a vector, a matrix or a finite set, from the text of its parts."""
    if like.sort is Sort.FINITE_SET:
        return f"{{{', '.join(parts)}}}"
    if like.sort is Sort.MATRIX:
        width = model.extent(like.shape[1])
        parts = [_tupled(parts[k : k + width]) for k in range(0, len(parts), width)]
    return _tupled(parts) if like.shape else parts[0]


def spelled_law(weights: Mapping[tuple[str, ...], str]) -> str:
    atoms = (f"{_tupled(point) if point[1:] else point[0]}: {p}" for point, p in weights.items())
    return f"{{{', '.join(atoms)}}}"


def _without_zeros(node: Term) -> Term:
    args = [*map(_without_zeros, node.args)]
    return (
        plain.total(args)
        if node.op == "add"
        else plain.product(*args)
        if node.op == "mul"
        else short(node.with_args(args))
    )


def _summands(total: Term) -> tuple[Term, ...]:
    return total.args if total.op == "add" else (total,)


def _tupled(parts: Sequence[str]) -> str:
    return f"({', '.join(parts)}{',' * (len(parts) == 1)})"


def _listed(parts: Sequence[str]) -> str:
    return f"[{', '.join(parts)}]"


def _in_reading_order(key: str) -> tuple[bool, str, list[int]]:
    name, _, indices = key.rstrip("]").partition("[")
    return bool(indices), name, [int(index) for index in indices.split(",") if index]
