"""A model of one shape with unknowns for its numbers, which makes the claim one about plain numbers."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain, combinations, islice

from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.enclosures.ranges import ranges_under
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.models import chance, matrices, sets
from symbolic_dkl.core.models.literals import entry_name
from symbolic_dkl.core.models.normal import normal
from symbolic_dkl.core.models.plain import Scope, Value, either, equal, every, short, total
from symbolic_dkl.core.models.unfolding import Unfolding
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined, settled
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import all_of, any_of, conjuncts, eq, ge, gt, ne
from symbolic_dkl.core.syntax.sorts import QUANTITIES, RELATIONS, UNSIZED, Sort
from symbolic_dkl.core.syntax.terms import (
    FALSE,
    NAMED,
    ONE,
    TRUE,
    ZERO,
    Term,
    add,
    bind,
    call,
    renamed,
    sizes_in,
    substitute,
    subterms,
    term,
    var,
)
from symbolic_dkl.counterexamples.finite.choices import Choices
from symbolic_dkl.counterexamples.finite.definitions import Definition, is_endless
from symbolic_dkl.counterexamples.finite.everywhere import consequences
from symbolic_dkl.counterexamples.finite.lessons import NORMS, Lessons
from symbolic_dkl.counterexamples.finite.spaces import MOST_COINS, choose_space

_SIZES = (1, 2, 3, 4, 0, -1, 5, 8, 12, 6, 7)
_MOST_SIZES = 8
_EXTENTS = (1, 2, 3, 4)
_FINITE_SETS = (
    (1,),
    (1, 2),
    (),
    (2,),
    (1, 2, 3),
    (2, 3),
    (3,),
    (0,),
    (-1, 1),
    tuple(range(1, 7)),
    tuple(range(1, 13)),
)
_SUPPORTS = ((0, 1), (0,), (1,), (0, 1, 2), (-1, 1), (-2, 0, 1))
# The last time at which a filtration knows nothing.
_STARTS = (2, 0, -1, -3, 1, 3)
# Where a statement about all numbers is tested. The core demands a proof of it in the end.
_TEST_POINTS = (0, 1, -1, 30, -30, Fraction(1, 4))
# The argument at which a table holds its value for all that it does not list.
ELSEWHERE = term(31)
_MOST_LISTED = 5
# A function's values at the arguments that it is applied to.
Table = dict[Value, Value]


class Resketch(Exception):
    """What was learned about the shape outdates the terms that were written so far."""


class Sketch(Unfolding):
    most_unknowns = 48

    def __init__(self, claim: Claim, choices: Choices, lessons: Lessons, coins: int = 1) -> None:
        self.claim, self.choices, self.lessons = claim, choices, lessons
        self.space = choose_space(claim, choices)
        self.unknowns: dict[Term, None] = {}
        self.constraints: list[Term] = []
        self.coins: dict[str, int] = {}
        self.entries: dict[str, Term] = {}
        self.sets: dict[str, Sequence[Value]] = {}
        self.tables: dict[tuple[str, int], Table] = {}
        self.coefficients: dict[Term, None] = {}
        # Unknown points at which the goal's universal statements are tested.
        self.tests: list[Term] = []
        # What defines an entry that is not being worked out right now, and the values found so.
        self.pending: dict[str, tuple[Term, Scope]] = {}
        self.derived: dict[tuple[str, int], Value] = {}
        self.first_normal = ""
        has_vectors = UNSIZED in sizes_in(claim.goal, *claim.given)
        count = 2**coins if self.space.tossed else self.space.outcomes
        weights = [term(Fraction(1, count))] * count
        if self.space.uneven:
            weights = self.shares("outcome", count)
        super().__init__(weights, choices.pick("dimension", (1, 2, 3)) if has_vectors else 1)

    def plain_claim(self) -> Claim | None:
        """None if the shape alone breaks a hypothesis."""
        for definition in self.lessons.definitions:
            self.note(definition, definition.ranges, {})
        given, goal = [], None
        # What is said of all values comes last, when it is known at which ones the tables are read.
        for hypothesis in sorted(self.claim.given, key=_is_universal):
            goal = goal or (self.goal(self.claim.goal) if _is_universal(hypothesis) else None)
            given += [part for case in self.hypothesis(hypothesis) for part in conjuncts(settled(case))]
            if FALSE in given:
                return None
        goal = goal or self.goal(self.claim.goal)
        return Claim(goal, tuple(dict.fromkeys((*given, *self.constraints, *self.consistency()))))

    def note(self, definition: Definition, ranges: Sequence[Term], scope: Scope) -> None:
        """Remember what defines each entry, without working any out: they may come in any order."""
        name = definition.name
        if (
            name.op == "apply"
            or name.name in self.lessons.sequences
            or any(r.args[-1].varies for r in ranges if r.args[1:])
        ):
            return
        if ranges and (x := ranges[0].bound) is not None:
            for point in super().points(ranges[0], scope, 0) or ():
                self.note(definition, ranges[1:], {**scope, x: point})
        elif not any(index.varies for index in name.args):
            indices = self.integers(name, [self.value(index, scope, 0) for index in name.args])
            key = entry_name(name.name, indices) if indices else name.name
            if key not in self.entries:
                self.pending.setdefault(key, (definition.value, scope))

    def by_definition(self, key: str, use: Term, w: int) -> Value | None:
        if found := self.pending.pop(key, None):
            outcomes = range(len(self.weights) if use.random else 1)
            values = {(key, v): self.value(*found, v) for v in outcomes}
            # If it was needed on the way, it is an unknown by now.
            self.derived |= {} if key in self.entries else values
        return self.derived.get((key, w * use.random))

    def consistency(self) -> list[Term]:
        """A tabulated function has equal values at equal arguments."""
        pairs = (pair for table in self.tables.values() for pair in combinations(table.items(), 2))
        laws = (any_of(*map(ne, x, y), all_of(*map(eq, a, b))) for (x, a), (y, b) in pairs)
        return [law for law in map(settled, laws) if law is not TRUE]

    def unknown(self, name: str, sort: Sort) -> Term:
        unknown = var(name, sort)
        if unknown in self.lessons.sizes:
            return term(self.choices.pick(name, self.sizes_for(unknown)))
        if unknown in self.lessons.labels and self.choices.pick("labels", (True, False)):
            return term(self.lessons.labels[unknown])
        self.unknowns[unknown] = None
        return unknown

    def sizes_for(self, x: Term) -> list[int]:
        own = [h for h in self.claim.given if h.free == {x} and not h.binders]
        named = [int(n.value) + step for h in own for n in h.args if n.value is not None for step in (0, 1)]
        with precision(64):
            allowed = (
                size
                for size in dict.fromkeys((*(_EXTENTS if x in self.lessons.extents else _SIZES), *named))
                if all(Evaluator({}).holds(substitute(h, {x: term(size)})) is not False for h in own)
            )
            return list(islice(allowed, _MOST_SIZES)) or [1]

    def integer(self, closed: Term) -> int | None:
        if sizes := closed.free & self.unknowns.keys():
            self.lessons.sizes |= sizes
            raise Resketch
        return super().integer(closed)

    def vector_of(self, name: str, use: Term) -> Value:
        require(len(self.unknowns) <= self.most_unknowns, "the shape is too large to search")
        if use.sort is Sort.FINITE_SET:
            return sets.finite_set(self.choices.pick(f"members of {name}", _FINITE_SETS))
        if use.sort is Sort.DISTRIBUTION:
            return self.distribution(name, use)
        if use.sort is Sort.MATRIX:
            return matrices.flat(self.matrix(name, use))
        if use.sort is Sort.VECTOR:
            return tuple(self.unknown(f"{name} .{k}", Sort.REAL) for k in range(self.width(use)))
        return (self.unknown(name, use.sort),)

    def matrix(self, name: str, use: Term) -> matrices.Matrix:
        """It is symmetric by construction if the hypotheses call it so, and L L^T if they call it PSD."""
        kinds = {op for op in ("Symmetric", "PSD", "PD") if (op, use.name) in self.lessons.stated}
        is_gram = self.lessons.is_gram(use.name)
        height, width = map(self.extent, use.shape)
        is_diagonal = self.lessons.has_spectra and min(height, width) > 2
        if is_gram and "PD" not in kinds and width > 1 and not is_diagonal:
            # Faults are commonest on the edge of the cone, which draws would miss.
            width = self.choices.pick(f"rank of {use.name}", (width, 1))

        def entry(i: int, j: int) -> Term:
            if is_diagonal and i != j:
                return ZERO
            if j > i and kinds:
                return ZERO if is_gram else entry(j, i)
            return self.unknown(f"{name} .{i}.{j}", Sort.REAL)

        rows = [tuple(entry(i, j) for j in range(width)) for i in range(height)]
        return matrices.multiplied(rows, matrices.transposed(rows)) if is_gram else rows

    def distribution(self, name: str, use: Term) -> Value:
        support = self.choices.pick(f"support of {name}", _SUPPORTS)
        weights = self.shares(name, len(support))
        width = self.width(self.point_of(use))
        points = (tuple(term(x * (k == (x - 1) % width)) for k in range(width)) for x in support)
        return tuple(map(chance.atom, points, weights))

    def point_of(self, distribution: Term) -> Term:
        """A term of the sort of its points. One that is only compared has those of another."""
        known = [
            like
            for name, like in self.lessons.members.items()
            if self.lessons.uses[name].sort is not Sort.SET
        ]
        return self.lessons.members.get(distribution.name) or (known[0] if known else var("x"))

    def shares(self, name: str, count: int) -> list[Term]:
        """Positive unknowns that add up to 1."""
        weights = [self.unknown(f"{name} weight {k}", Sort.REAL) for k in range(1, count)]
        weights.append(add(ONE, *(-weight for weight in weights)))
        self.constraints += [gt(weight, 0) for weight in weights]
        return weights

    def cell(self, key: str, use: Term, w: int) -> Term:
        """At each time a filtration learns one more binary digit of the outcome's number."""
        if len(use.args) == 1:
            digits = int(key[len(use.name) + 1 : -1]) - self.choices.pick(f"start of {use.name}", _STARTS)
        else:
            digits = self.choices.pick(f"digits of {key}", (0, 1, MOST_COINS))
        return term(w % 2 ** min(max(digits, 0), MOST_COINS))

    def normal_law(self, key: str, use: Term) -> Value | None:
        """The mean and the standard deviation, for an entry that is a normal variable."""
        may_be = (
            use.name in self.lessons.normal and use.random and use.sort is Sort.REAL and use.op != "apply"
        )
        if (
            not may_be
            or (key, 0) in self.derived
            or not self.choices.pick(f"{use.name} is normal", (True, False))
        ):
            return None
        mean, deviation = (self.unknown(f"{key} {part}", Sort.REAL) for part in ("mean", "deviation"))
        self.constraints.append(gt(deviation, 0))
        return mean, deviation

    def source_of(self, key: str) -> str:
        """The normal variable that this one rises and falls with: itself, or the first of all."""
        self.first_normal = self.first_normal or key
        return (
            key if key == self.first_normal else self.choices.pick("source", ("", self.first_normal)) or key
        )

    def assume(self, condition: Term) -> None:
        require(condition.free <= self.unknowns.keys(), "the condition depends on a bound variable")
        self.constraints += (
            part for part in conjuncts(settled(condition)) if not ranges_under(()).holds(part)
        )

    def has_a_formula(self, family: str) -> bool:
        return family in self.lessons.sequences

    def equations(self, sort: Sort, left: Value, right: Value) -> list[Term]:
        """One that a definition has met says only that its sides are defined, and is not to be solved."""
        if sort in QUANTITIES and left == right:
            return [ge(side, side) for side in left if defined(side) is not TRUE]
        return super().equations(sort, left, right)

    def for_all(self, count: int, formula: Callable[[Value], Term], others: Sequence[Term]) -> Term:
        scales = (1, -30) if count > 2 else (0, 1, 3, -30)
        axes = [[scale * (k == axis) for k in range(count)] for axis in range(count) for scale in scales]
        across = [1 if 2 * k < count else -1 for k in range(count)]
        return every(formula(tuple(map(term, point))) for point in (*axes, across))

    def state(self, key: str, use: Term, w: int) -> int:
        """As much of the outcome as the entry may depend on."""
        if not use.random:
            return 0
        if use.name in self.space.parities:
            return (w & self.coins.setdefault(key, len(self.coins)) + 1).bit_count() % 2
        if use.name not in self.space.tossed:
            return w
        coin = self.coins.setdefault(key, len(self.coins))
        if 2**coin >= len(self.weights):
            require(coin < MOST_COINS, "the shape is too large to search")
            raise Resketch
        return w >> coin & 1

    def entry(self, key: str, use: Term, w: int) -> Value:
        derived = self.by_definition(key, use, w)
        self.entries[key] = use
        if derived:
            return derived
        if use.sort is Sort.FIELD:
            return (self.cell(key, use, w),)
        if law := self.normal_law(key, use):
            return (normal(self.source_of(key), *law),)
        state = self.state(key, use, w)
        if use.name in self.space.signs and use.is_number:
            return (term(1 - 2 * state),)
        return self.vector_of(f"{key} @{state}" if use.random else key, use)

    def form(self, use: Term) -> str:
        return self.choices.pick(f"form of {use.name}", self.lessons.forms(use))

    def applied(self, use: Term, arguments: Sequence[Value], w: int) -> Value:
        state, form = self.state(use.name, use, w), self.form(use)
        if use.sort not in QUANTITIES:
            return self.vector_of(f"{use.name} @{state}", use)
        if form == "defined":
            return self.by_formula(self.lessons.formulas[use.name], arguments, w)
        if form in NORMS:
            return (self.coefficient(use, state, 0)[0] * matrices.p_norm(arguments[-1], NORMS[form]),)
        return self.at_coordinates(use, tuple(chain(*map(_coordinates, use.args, arguments))), state)

    def by_formula(self, definition: Definition, arguments: Sequence[Value], w: int) -> Value:
        """Before its range starts, it keeps its first value."""
        scope = dict(zip(definition.name.args, arguments, strict=True))
        for binder in definition.ranges:
            if binder.args[1:] and binder.bound is not None:
                scope[binder.bound] = (call("Max", *scope[binder.bound], binder.args[1]),)
        return self.value(definition.value, scope, w)

    def at_coordinates(self, use: Term, point: Value, state: int) -> Value:
        if (form := self.form(use)) == "table":
            point = tuple(x if x.value is None else term(x.value) for x in point)
            table = self.tables.setdefault((use.name, state), {})
            if any(x.free - self.unknowns.keys() for x in point):
                return self.by_cases(table, point)
            if point not in table:
                table[point] = self.vector_of(f"{use.name} @{state} #{len(table)}", use)
            return table[point]
        size = add(*(x**2 for x in point))
        bends = {
            "quadratic": [size],
            "kinked": [add(*(call("Abs", x) for x in point))],
            "wavy": [size, call("cos", add(*point[:1]))],
        }
        basis = (ONE, 1 / (1 + size)) if form == "bump" else (ONE, *point, *bends.get(form, ()))
        columns = [self.coefficient(use, state, k) for k in range(len(basis))]
        return tuple(
            add(*(c * b for c, b in zip(row, basis, strict=True))) for row in zip(*columns, strict=True)
        )

    def by_cases(self, table: Table, point: Value) -> Value:
        """At a variable point."""
        if (value := table.get((ELSEWHERE,) * len(point))) is None:
            raise Refused("the table has no value at other points")
        for place, row in table.items():
            if set(place) != {ELSEWHERE}:
                value = tuple(
                    either(new, equal(point, place), old) for new, old in zip(row, value, strict=True)
                )
        return value

    def coefficient(self, use: Term, state: int, k: int) -> Value:
        value = self.vector_of(f"{use.name} @{state} *{k}", use)
        self.coefficients.update(dict.fromkeys(value))
        return value

    def cases(self, node: Term, scope: Scope, w: int) -> list[Term]:
        if node.op == "PSD" and node.args[0].op in NAMED and self.lessons.is_gram(node.args[0].name):
            self.value(node.args[0], scope, w)
            return []
        # A norm is compared with a constant by their squares, which spares the search a root.
        if node.op in RELATIONS and node.args[0].op == "norm" and (node.args[1].value or 0) > 0:
            node = node.with_args(side**2 for side in node.args)
        return super().cases(node, scope, w)

    def takes(self, function: str) -> Term:
        return self.lessons.uses[function]

    def convex(self, use: Term, w: int) -> Term:
        if self.form(use) == "affine":
            return TRUE
        if self.form(use) == "defined":
            require(len(use.args) == 1, "the shape cannot be searched")
            x = renamed(use.args[0], "x") if use.args[0].shape else var("x")
            return self.one(bind("convex", x, use.with_args([x])), {}, w)
        if self.form(use) in NORMS:
            return ge(self.coefficient(use, self.state(use.name, use, w), 0)[0], 0)
        state, last = self.state(use.name, use, w), 1 + sum(map(self.width, use.args))
        if self.form(use) == "bump":
            return eq(self.coefficient(use, state, 1)[0], 0)
        wave = call("Abs", self.coefficient(use, state, last + 1)[0]) if self.form(use) == "wavy" else ZERO
        return ge(self.coefficient(use, state, last)[0], wave if wave is ZERO else wave / 2)

    def universal(self, node: Term, scope: Scope, w: int) -> list[Term]:
        cases = super().universal(node, scope, w)
        is_assumed_everywhere = not node.args[1:] and node not in self.lessons.asked
        return cases + consequences(self, node, scope, w) if is_assumed_everywhere else cases

    def independent(self, columns: Sequence[Sequence[Value]]) -> list[Term]:
        """What depends on different coins is independent by construction."""
        if self.space.tossed:
            flips = [2**coin for coin in self.coins.values()]
            used = [f for c in columns for f in flips if any(c[w] != c[w ^ f] for w in range(len(c)))]
            if len(used) == len(set(used)):
                return []
        if self.space.parities and len(columns) == 2:
            splits = {tuple(value == column[0] for value in column) for column in columns}
            if len(splits) == 2 and all(split.count(True) in (2, 4) for split in splits):
                return []
        return super().independent(columns)

    def members(self, members: Term, like: Term) -> Sequence[Value]:
        name, variable = members.name, self.lessons.members[members.name]
        if name not in self.sets:
            numbers = range(self.choices.pick(f"size of {name}", (2, 3, 1)))
            if self.only_labels(members):
                self.sets[name] = [(term(k), *[ZERO] * (self.width(variable) - 1)) for k in numbers]
            else:
                self.sets[name] = [self.vector_of(f"{name} #{k}", variable) for k in numbers]
        return self.sets[name]

    def only_labels(self, members: Term) -> bool:
        """Whether the set's members do no more than tell values of families and functions apart."""
        nodes = self.lessons.nodes
        return (
            all(node.op != "In" for node in nodes if members in node.args)
            and all(
                part.op == "index" or (part.op == "apply" and part.name not in self.lessons.untabulated)
                for binder in nodes
                if members in binder.args
                for part in subterms(binder.args[0])
                if binder.bound in part.args
            )
            and not any(b.args[0] is b.bound for b in subterms(self.claim.goal) if members in b.args)
        )

    def points(self, binder: Term, scope: Scope, w: int) -> Sequence[Value] | None:
        if binder.op == "ForAll" and binder.args[1:] and is_endless(binder):
            return [(short(binder.args[1] + k),) for k in (0, 1, 2, 30)]
        if binder.op != "ForAll" or binder.args[1:] or binder.bound is None:
            return super().points(binder, scope, w)
        if binder.bound.sort in (Sort.FINITE_SET, Sort.DISTRIBUTION):
            return None
        if binder in self.lessons.asked:
            point = self.vector_of(f"{binder.bound} tested", binder.bound)
            self.tests += point
            return [point]
        width = self.width(binder.bound)
        uses = (
            part for part in subterms(binder) if part.op in NAMED and part.args and binder.bound in part.free
        )
        if {*map(self.form, uses)} - {"defined"} == {"table"}:
            read = dict.fromkeys(point for table in self.tables.values() for point in table)
            listed = read if binder.bound.shape else dict.fromkeys((x,) for point in read for x in point)
            fitting = (
                p for p in listed if len(p) == width and (binder.bound.shape or p[0].fits(binder.bound))
            )
            return list(dict.fromkeys([(ELSEWHERE,) * width, *islice(fitting, _MOST_LISTED)]))
        places = _TEST_POINTS[: -1 if binder.bound.sort is Sort.INTEGER else None]
        return [tuple(term(x * (k == i % width)) for k in range(width)) for i, x in enumerate(places)]


def _is_universal(hypothesis: Term) -> bool:
    return hypothesis.op == "ForAll" and not hypothesis.args[1:]


def _coordinates(argument: Term, value: Value) -> Value:
    """The numbers on which a function's formula depends."""
    if argument.sort is Sort.FINITE_SET:
        return term(len(value)), total(value)
    return value if argument.sort in QUANTITIES else ()
