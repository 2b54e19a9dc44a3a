"""Which hypotheses to hand the prover: first those that touch what the two sides do not share."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache

from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, canonical, subterms
from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.prover.engine.shapes import multiplicands, summands

# How many facts other than bounds each selection has.
_SIZES = (0, 1, 3, 8)
_MAX_BOUNDS = 16
_PLAIN = frozenset(
    {*RELATIONS, *NAMED, "add", "mul", "neg", "div", "num", "and", "or", "not", "ForAll", "E", "pi"}
)
_OF_ONE_SIGN = ("Abs", "norm", "exp", "sqrt", "Probability")


@lru_cache(maxsize=20_000)
def unknowns(node: Term) -> frozenset[Hashable]:
    """Its free variables, families and functions, in whose arguments all bound variables look alike."""
    bound = {part.bound for part in subterms(node)} - node.free
    return frozenset(
        _outline(part, bound) for part in subterms(node) if part.op in NAMED and part not in bound
    )


def _outline(node: Term, bound: set[Term | None]) -> Hashable:
    if node.free.isdisjoint(bound):
        return node
    return (
        (node.name, *(_outline(arg, bound) for arg in node.args)) if node.op in ("index", "apply") else None
    )


@lru_cache(maxsize=20_000)
def _pieces(node: Term) -> frozenset[Hashable]:
    """Its norms, sums, means and the like. A fact that shares one with a step is seldom beside the point."""
    bound = {part.bound for part in subterms(node)} - node.free
    shapes: dict[Term, Hashable] = {}
    for part in subterms(node):
        args = part.args[:1] if part.bound else part.args
        shapes[part] = None if part in bound else (part.op, part.name, *map(shapes.get, args))
    return frozenset(shape for part, shape in shapes.items() if part.op not in _PLAIN and part.value is None)


def _features(node: Term) -> frozenset[Hashable]:
    return _quantities(node) | _pieces(node)


def is_bound(formula: Term) -> bool:
    """Whether it says only where a name lies, or what kind of function it is."""
    if formula.op == "ForAll":
        return is_bound(formula.args[0])
    if formula.op not in RELATIONS:
        return formula.op not in ("and", "or", "Lesssim")
    if formula.op == "==" and all(side.value is None for side in formula.args):
        return False
    return all(side.op in NAMED or side.size <= 4 for side in formula.args)


def selections(goal: Term, pool: Sequence[Hypothesis]) -> Iterator[list[Hypothesis]]:
    """Ever wider ones."""
    bounds = [one for one in pool if is_bound(one.formula)]
    ranked = _ranked(goal, [one for one in pool if one not in bounds], bounds)
    last = None
    # If facts speak of what one side alone has, bounds are seldom enough.
    is_lacking = ranked and _quantities(ranked[0].formula) & _one_sided(goal)
    for size in _SIZES[1 if is_lacking else 0 :]:
        chosen = _without_loose_ends(goal, ranked[:size], bounds)
        if chosen != last and (chosen or not is_lacking or size == _SIZES[-1]):
            yield [*_bounds_on(goal, chosen, bounds), *chosen]
            last = chosen


def linked(formulas: Sequence[Term], pool: Sequence[Hypothesis]) -> list[Hypothesis]:
    """All that share a name with the formulas, even through others. A definition matters where it is used."""
    names, taken = set[str]().union(*map(_names, formulas)), set[Hypothesis]()
    defined = {one: _names(_subject(one.formula)) for one in pool if one.origin is Origin.DEFINED}

    def reach(one: Hypothesis) -> set[str]:
        own = _names(one.formula)
        return defined.get(one) or own.union(
            *(_names(other.formula) for other, name in defined.items() if name <= own)
        )

    while new := [one for one in pool if one not in taken and not reach(one).isdisjoint(names)]:
        taken.update(new)
        names = names.union(*(_names(one.formula) for one in new))
    return [one for one in pool if one in taken]


def _names(node: Term) -> set[str]:
    return {part.name for part in subterms(node) if part.op in ("index", "apply") or part in node.free}


def _body(formula: Term) -> Term:
    return _body(formula.args[0]) if formula.op == "ForAll" else formula


def _subject(formula: Term) -> Term:
    while formula.op in ("ForAll", "or"):
        formula = formula.args[0 if formula.op == "ForAll" else -1]
    return formula.args[0] if formula.args else formula


@lru_cache(maxsize=20_000)
def _quantities(node: Term) -> frozenset[Hashable]:
    """Without the indices, which link any two formulas."""
    return frozenset(one for one in unknowns(node) if not (_is_an_integer(one) and _is_an_index(one, node)))


def _is_an_index(name: Hashable, root: Term) -> bool:
    return root is not name and (
        root.op in ("index", "apply") or all(_is_an_index(name, arg) for arg in root.args if name in arg.free)
    )


def _unshared(goal: Term) -> frozenset[Hashable]:
    """What is left of the two sides without their common terms, and then their common factors."""
    if len(goal.args) != 2 or goal.bound is not None:
        return _features(goal)
    left, right = [goal.args[0]], [goal.args[1]]
    for parts in (summands, multiplicands):
        if len(left) == len(right) == 1:
            counts = [Counter(map(canonical, parts(side))) for side in (*left, *right)]
            left, right = [*(counts[0] - counts[1])], [*(counts[1] - counts[0])]
    return frozenset().union(*map(_features, (*left, *right))) or _features(goal)


def _one_sided(goal: Term) -> frozenset[Hashable]:
    return _features(goal.args[0]) ^ _features(goal.args[1]) if len(goal.args) == 2 else frozenset()


def _ranked(goal: Term, facts: list[Hypothesis], bounds: Sequence[Hypothesis]) -> list[Hypothesis]:
    """The best is about what one side has and the other lacks, and brings little that is new."""
    known, wanted = set(unknowns(goal) | _pieces(goal)), set(_unshared(goal))
    lacking = set(_one_sided(goal))
    facts = _without_loose_ends(goal, facts, bounds)
    found: list[Hypothesis] = []

    def promise(one: Hypothesis) -> float:
        own = _features(one.formula)
        if own.isdisjoint(wanted):
            return 0
        fit = (2 * len(own & lacking) + len(own & wanted) + len(own & known)) / (
            len(own) + 2 * len(own - known) + 1
        )
        is_conditional = _body(one.formula).op == "or"
        return fit * (1.4, 1.2, 1)[one.nearness] * (0.5 if is_conditional else 1)

    while facts and len(found) < _SIZES[-1] and promise(best := max(facts, key=promise)):
        facts.remove(best)
        found.append(best)
        new = _features(best.formula) - known
        lacking = (lacking - _features(best.formula)) | new
        known |= new
        wanted |= new
    return found


def _without_loose_ends(
    goal: Term, facts: list[Hypothesis], bounds: Sequence[Hypothesis]
) -> list[Hypothesis]:
    """A fact says nothing of the step if it has a quantity that nothing else has."""
    anchored = unknowns(goal).union(*(unknowns(one.formula) for one in bounds))
    while True:
        counts = Counter(name for one in facts for name in _quantities(one.formula))
        kept = [
            one for one in facts if all(counts[name] > 1 or name in anchored for name in _loose(one.formula))
        ]
        if len(kept) == len(facts):
            return kept
        facts = kept


def _loose(formula: Term) -> frozenset[Hashable]:
    """The quantities that could take up any slack in it. Those in an unknown function or a norm cannot."""
    shields = ("index", "apply", *(_OF_ONE_SIGN if formula.op == "==" else ()))
    shielding = (
        node
        for node in subterms(formula)
        if node.op in shields or (formula.op == "==" and _is_a_square(node))
    )
    return _quantities(formula).difference(*(unknowns(arg) for node in shielding for arg in node.args))


def _is_a_square(node: Term) -> bool:
    return node.op == "pow" and node.args[1].value == 2


def _bounds_on(goal: Term, chosen: Sequence[Hypothesis], bounds: Sequence[Hypothesis]) -> list[Hypothesis]:
    known = unknowns(goal).union(*(unknowns(one.formula) for one in chosen))
    names = _names(goal).union(*(_names(one.formula) for one in chosen))
    inside = [
        one
        for one in bounds
        if (
            unknowns(one.formula) <= known
            if one.formula.op in (*RELATIONS, "ForAll")
            else _subject_names(one.formula) & names
        )
    ]
    # Through one more name, as from m <= n and 1 <= m.
    near = [one for one in bounds if one not in inside and _quantities(one.formula) & known]
    near = [one for one in near if not any(_is_an_integer(name) for name in unknowns(one.formula) - known)]
    beyond = Counter(name for one in bounds for name in unknowns(one.formula) - known)
    near = [one for one in near if all(beyond[name] > 1 for name in unknowns(one.formula) - known)]
    reached = known.union(*(unknowns(one.formula) for one in near))
    further = [one for one in bounds if one not in (*inside, *near) and unknowns(one.formula) <= reached]
    return [*inside, *near, *further][:_MAX_BOUNDS]


def _is_an_integer(name: Hashable) -> bool:
    return isinstance(name, Term) and name.op == "var" and name.sort is Sort.INTEGER


def _subject_names(formula: Term) -> set[str]:
    return _names(formula.args[0]) if formula.args else set()
