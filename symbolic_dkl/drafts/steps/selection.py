"""Which hypotheses to hand the prover: first those that touch what the two sides do not share."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from symbolic_dkl.core.syntax.operators import has_form
from symbolic_dkl.core.syntax.row import Form
from symbolic_dkl.core.syntax.sorts import RELATIONS
from symbolic_dkl.core.syntax.terms import TRUE, Term, canonical, subterms
from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.steps.ends import at_an_end
from symbolic_dkl.drafts.steps.facts import Hypothesis
from symbolic_dkl.drafts.steps.features import (
    Features,
    body,
    family,
    features,
    is_an_integer,
    is_bound,
    name_of,
    names,
    quantities,
    shifts,
    slack,
    unknowns,
)
from symbolic_dkl.drafts.steps.numeric_bounds import strongest
from symbolic_dkl.prover.engine.shapes import ORDERS, multiplicands, summands
from symbolic_dkl.prover.engine.universals import uses_in

_MAX_FACTS, _MAX_BOUNDS, _MAX_STARTS, _MAX_MOVE = 9, 16, 8, 4
# How much more a fact promises, by its nearness.
_WEIGHTS = (1.4, 1.2, 1)


def selections(
    goal: Term, pool: Sequence[Hypothesis], *, has_premise: bool = False
) -> Iterator[list[Hypothesis]]:
    """The likeliest first, and the widest last."""
    bounds = strongest([one for one in pool if is_bound(one.formula)])
    facts = [one for one in pool if not is_bound(one.formula)]
    anchored = frozenset[Hashable]().union(*(unknowns(one.formula) for one in bounds))
    loose = frozenset[Hashable]().union(*(slack(one.formula) for one in facts))
    # A sum of `a[t + 1] - a[t]` leaves only terms that the step may have.
    own = names(goal)
    described = set[str]().union(*(_described(one.formula) for one in bounds))
    anchored |= {one for one in loose if family(one) in own or name_of(one) in described}
    facts.sort(key=lambda one: len(shifts(one.formula) - shifts(goal)))
    counts = Counter(name for one in facts for name in features(one.formula))
    rarity = {name: 2 / (1 + count**0.7) for name, count in counts.items()}
    # Nothing can be proved of a quantity that one side has, without the one fact that speaks of it.
    rarity |= {name: 4.0 for name in slack(goal) & _one_sided(goal) - anchored if counts[name] == 1}
    state = _State(
        goal, facts, rarity, anchored, unknowns(goal) | features(goal), _unshared(goal), _one_sided(goal)
    )
    first = state.moves()
    widening: list[list[Hypothesis]] = [[]]
    while len(widening[-1]) < _MAX_FACTS and (moves := state.moves()):
        widening.append([*widening[-1], *moves[0]])
        state = state.after(moves[0])
    # If facts speak of what one side alone has, bounds are seldom enough.
    lacking = _one_sided(goal) & frozenset().union(*(quantities(one.formula) for one in widening[:2][-1]))
    opening = (
        widening[:2]
        if has_premise or not lacking
        else widening[1::-1]
        if lacking <= anchored
        else widening[1:2]
    )
    tried = [*opening[:1], _with_assumptions(goal, opening[0], facts), *opening[1:]]
    tried += [_with_assumptions(goal, some, facts) for some in (*widening[2:3], *first[1:2], widening[-1])]
    for chosen in {frozenset(some): some for some in tried}.values():
        # One fact is wanted under each of the sums whose terms it fits.
        kinds = {(one.index, features(body(one.formula))) for one in chosen if one.formula.op == "ForAll"}
        alike = [
            one for one in facts if one not in chosen and (one.index, features(body(one.formula))) in kinds
        ]
        yield [*_bounds_on(goal, chosen, bounds), *chosen, *alike[:_MAX_MOVE]]


def in_its_own_terms(goal: Term, pool: Sequence[Hypothesis]) -> list[Hypothesis]:
    """All the facts that bring in no name and touch what the sides do not share, and one recurrence."""
    bounds = strongest([one for one in pool if is_bound(one.formula)])
    facts = [one for one in pool if not is_bound(one.formula)]
    known, wanted, own = unknowns(goal), _unshared(goal), features(goal)

    def is_closed(formula: Term) -> bool:
        is_everywhere = formula.op == "ForAll" and not formula.args[1:]
        return names(formula) <= names(goal) if is_everywhere else quantities(formula) <= known

    general = (one for one in bounds if one.formula.op == "ForAll" and not one.formula.args[1:])
    closed = [one for one in (*facts, *general) if is_closed(one.formula) and features(one.formula) & wanted]
    closed.sort(
        key=lambda one: (len(features(one.formula) - own) - len(features(one.formula) & own), one.nearness)
    )
    rules = sorted(
        (one for one in facts if _leads_to(one.formula, goal)),
        key=lambda one: (len(names(one.formula) - names(goal)), one.formula.size),
    )
    chosen = [*dict.fromkeys((*rules[:1], *closed[:_MAX_MOVE]))]
    return [*_bounds_on(goal, chosen, bounds), *chosen]


def _leads_to(formula: Term, goal: Term) -> bool:
    """Whether it is a recurrence over a range whose last term the step has."""
    if not (last := at_an_end(formula, 2)):
        return False
    member, value = formula.args[0].args
    is_recurring = any(use.name == member.name and formula.bound in use.free for use in uses_in(value))
    return is_recurring and formula.bound in member.free and last.args[0] in uses_in(goal)


def _with_assumptions(goal: Term, chosen: list[Hypothesis], facts: Sequence[Hypothesis]) -> list[Hypothesis]:
    """With the short assumptions that speak of nothing else than the step and these facts do."""
    known = unknowns(goal).union(*(unknowns(one.formula) for one in chosen))
    wanted = _unshared(goal).union(*(quantities(one.formula) for one in chosen))
    plain = (one for one in facts if one.origin is not Origin.DERIVED and body(one.formula).op != "or")
    functions = set(map(name_of, known))
    # The point at which a gradient is taken shows, though its function's argument does not.
    closed = (
        one
        for one in plain
        if one not in chosen
        and all(
            family(name) in functions and _has_a_gradient(one.formula)
            for name in unknowns(one.formula) - known
        )
    )
    return [
        *chosen,
        *[one for one in closed if one.formula.size < 30 and quantities(one.formula) & wanted][:_MAX_MOVE],
    ]


@dataclass(frozen=True)
class _State:
    """A move is a fact, with those that tie up what it brings in. Otherwise it says nothing of the step."""

    goal: Term
    facts: list[Hypothesis]
    # What few facts speak of counts for more.
    rarity: Mapping[Hashable, float]
    # What bounds speak of, what the step and the chosen facts have, and which of that matters.
    anchored: Features
    known: Features
    wanted: Features
    # What only one side has, or only one fact.
    lacking: Features

    def moves(self) -> list[list[Hypothesis]]:
        """The best first."""
        touching = [one for one in self.facts if not features(one.formula).isdisjoint(self.wanted)]
        # The definition of a name that has not come up only brings in that name.
        touching = [
            one for one in touching if one.origin is not Origin.DEFINED or not self._is_unmet(one.formula)
        ]
        starts = sorted(touching, key=lambda one: -self._promise([one]))
        found = [*filter(None, map(self._tied_up, starts[: 3 * _MAX_STARTS]))][:_MAX_STARTS]
        return sorted(
            {frozenset(move): move for move in found}.values(), key=lambda move: -self._promise(move)
        )

    def after(self, move: Sequence[Hypothesis]) -> "_State":
        counts = Counter(name for one in move for name in features(one.formula))
        new = frozenset(counts.keys() - self.known)
        lacking = self.lacking.difference(counts).union(name for name in new if counts[name] == 1)
        others = [one for one in self.facts if one not in move]
        return replace(self, facts=others, known=self.known | new, wanted=self.wanted | new, lacking=lacking)

    def _is_unmet(self, definition: Term) -> bool:
        subject = _subject(definition)
        return (
            subject.op == "var"
            and subject not in self.known
            and not features(definition) - {subject} <= self.known
        )

    def _promise(self, move: Sequence[Hypothesis]) -> float:
        """The best is about what one side has and the other lacks, and brings little that is new."""
        counts = Counter(name for one in move for name in features(one.formula))
        own = counts.keys()
        new = sum(counts[name] == 1 and name not in self.anchored for name in own - self.known)
        gain = math.fsum(self.rarity[name] * (3 if name in self.lacking else 1) for name in own & self.wanted)
        fit = gain / (1.5 * new + 0.2 * len(own - self.wanted) + 1 + len(move))
        # Two bounds on one thing, such as the start of the step's own chain, seldom bound each other.
        sides = Counter(
            side for one in move for side in body(one.formula).args[:1] if not features(side) <= self.known
        )
        flaws = sum(body(one.formula).op == "or" for one in move) + sum(sides.values()) - len(sides)
        flaws += move[0].origin is Origin.DERIVED and move[0].formula.args[1:] == self.goal.args[:1]
        return fit * _WEIGHTS[move[0].nearness] * 0.4**flaws

    def _tied_up(self, start: Hypothesis) -> list[Hypothesis]:
        move = [start]
        while True:
            counts = Counter(name for one in move for name in quantities(one.formula))
            loose = {name for one in move for name in slack(one.formula) if counts[name] == 1}
            if not (loose := loose - self.known - self.anchored):
                return move
            later = self.after(move)
            ties = [one for one in later.facts if not loose.isdisjoint(quantities(one.formula))]
            if not ties or len(move) == _MAX_MOVE:
                return []
            move.append(max(ties, key=lambda one: later._promise([one])))


def linked(formulas: Sequence[Term], pool: Sequence[Hypothesis]) -> list[Hypothesis]:
    """All that share a name with the formulas, even through others. A definition matters where it is used."""
    reached, taken = set[str]().union(*map(names, formulas)), set[Hypothesis]()
    defined = {one: names(_subject(one.formula)) for one in pool if one.origin is Origin.DEFINED}

    def reach(one: Hypothesis) -> set[str]:
        own = names(one.formula)
        return defined.get(one) or own.union(
            *(names(other.formula) for other, name in defined.items() if name <= own)
        )

    while new := [one for one in pool if one not in taken and not reach(one).isdisjoint(reached)]:
        taken.update(new)
        reached = reached.union(*(names(one.formula) for one in new))
    return [one for one in pool if one in taken]


def beside_them(used: Sequence[Hypothesis], pool: Sequence[Hypothesis]) -> list[Hypothesis]:
    """The definitions of the quantities in some hypotheses, and the bounds on them."""
    known = frozenset[Hashable]().union(*(unknowns(one.formula) for one in used))
    others = [one for one in pool if one not in used]
    definitions = [
        one for one in others if one.origin is Origin.DEFINED and unknowns(_subject(one.formula)) <= known
    ]
    bounds = strongest([one for one in others if is_bound(one.formula) and one.origin is not Origin.DERIVED])
    chosen = [one for one in definitions if not one.formula.binders][:_MAX_MOVE]
    return [*_bounds_on(TRUE, [*used, *chosen], bounds), *chosen]


def _subject(formula: Term) -> Term:
    while formula.op in ("ForAll", "or"):
        formula = formula.args[0 if formula.op == "ForAll" else -1]
    return formula.args[0] if formula.args else formula


def _unshared(goal: Term) -> Features:
    return frozenset().union(*map(features, _differences(goal))) or features(goal)


def _differences(goal: Term) -> list[Term]:
    """What is left of the two sides without their common terms, and then their common factors."""
    if len(goal.args) != 2 or goal.bound is not None:
        return [goal]
    left, right = [goal.args[0]], [goal.args[1]]
    for parts in (summands, multiplicands):
        if len(left) == len(right) == 1:
            counts = [Counter(map(canonical, parts(side))) for side in (*left, *right)]
            left, right = [*(counts[0] - counts[1])], [*(counts[1] - counts[0])]
    return [*left, *right]


def _one_sided(goal: Term) -> Features:
    return features(goal.args[0]) ^ features(goal.args[1]) if len(goal.args) == 2 else frozenset()


def _bounds_on(goal: Term, chosen: Sequence[Hypothesis], bounds: Sequence[Hypothesis]) -> list[Hypothesis]:
    formulas = [goal, *(one.formula for one in chosen)]
    known = frozenset[Hashable]().union(*map(unknowns, formulas))
    used = set[str]().union(*map(names, formulas))
    moving = [*_differences(goal), *formulas[1:]]
    inside = [one for one in bounds if _is_about(one.formula, known, used) and _may_act(one.formula, moving)]
    # Through one more name, as from m <= n and 1 <= m.
    orders = [one for one in bounds if one not in inside and _is_numeric(body(one.formula))]
    beyond = Counter(name for one in orders for name in unknowns(one.formula) - known)
    near = [
        one
        for one in orders
        if slack(one.formula) & known
        and all(beyond[name] > 1 and not is_an_integer(name) for name in unknowns(one.formula) - known)
    ]
    reached = known.union(*(unknowns(one.formula) for one in near))
    further = [one for one in orders if one not in near and unknowns(one.formula) <= reached]
    return [*inside, *near, *further][:_MAX_BOUNDS]


def _is_numeric(bound: Term) -> bool:
    return bound.op in ORDERS or (bound.op == "==" and not bound.args[0].args)


def _has_a_gradient(formula: Term) -> bool:
    return any(node.op == "grad" for node in subterms(formula))


def _described(bound: Term) -> set[str]:
    """The function that it calls convex, smooth or the like."""
    relation = body(bound)
    is_a_property = relation.op == "Convex" or has_form(relation.op, Form.FUNCTION)
    return {relation.args[0].name} if is_a_property else set()


def _may_act(bound: Term, terms: Sequence[Term]) -> bool:
    """That a function is smooth or convex says nothing of one point, and costs a search much."""
    if not (function := _described(bound)) or body(bound).op == "Differentiable":
        return True
    parts = [node for term in terms for node in subterms(term)]
    slopes = [node for node in parts if node.op in ("grad", "hessian", "Derivative")]
    bodies = {node.args[0] for node in slopes}
    points = {node.args[1:] for node in slopes if node.args[0].name in function}
    points |= {node.args[-1:] for node in parts if node.name in function and node not in bodies}
    varying = {node.bound for node in parts if node not in slopes}
    has_its_constant = any(constant in parts for constant in body(bound).args[1:])
    return len(points) != 1 or has_its_constant or any(at[0].free & varying for at in points if at)


def _is_about(bound: Term, known: Features, used: set[str]) -> bool:
    relation = body(bound)
    if described := _described(relation):
        return not described.isdisjoint(used)
    if relation.op not in (*RELATIONS, "not", "In", "Member", "Subset", "Known"):
        return not slack(bound).isdisjoint(known)
    # A relation that the language lacks, such as membership of an unknown set, matters where it is asked for.
    is_opaque = relation.op == "==" and relation.args[0].name in used and relation.args[1].value == 1
    return unknowns(bound) <= known or (
        is_opaque and all(unknowns(arg) <= known for arg in relation.args[0].args)
    )
