"""What stands under a statement, and which result shows a lemma that belongs to none."""

from collections.abc import Iterable, Mapping, Sequence

from symbolic_dkl.derivations.definitions import Defined
from symbolic_dkl.derivations.planning import Plan, plan_for
from symbolic_dkl.derivations.statements import HOMES, Argued, Cited, Proposition, Statement, Theorem

Plans = Mapping[Proposition, Plan | None]
Foundation = Cited | Argued | Defined


def plan_with_premises(statement: Proposition, plans: dict[Proposition, Plan | None]) -> None:
    if statement not in plans:
        plan = plan_for(statement)
        for premise in plan.premises if plan else ():
            plan_with_premises(premise, plans)
        plans[statement] = plan


def below(
    plans: Plans, statements: Iterable[Proposition], *, across_results: bool = True
) -> list[Proposition]:
    """Their premises at any depth, each after its own. The search may stop at each result."""
    found: dict[Proposition, None] = {}

    def walk(statement: Proposition) -> None:
        for premise in plan.premises if (plan := plans[statement]) else ():
            if premise not in found:
                if across_results or premise not in HOMES:
                    walk(premise)
                found[premise] = None

    for statement in statements:
        walk(statement)
    return list(found)


def own_lemmas(plans: Plans, statement: Proposition) -> list[Proposition]:
    """The lemmas of no result that it uses, but for those that a result under it already does."""
    near = below(plans, [statement], across_results=False)
    shown = set(below(plans, (premise for premise in near if premise in HOMES)))
    return [p for p in near if isinstance(p, Statement) and p not in HOMES and p not in shown]


def foundations(theorems: Sequence[Theorem]) -> dict[str, Foundation]:
    """The assumptions and definitions under the results, by name. Nothing is checked."""
    plans: dict[Proposition, Plan | None] = {}
    for parts in (parts for theorem in theorems for parts in theorem.versions.values()):
        for part in parts:
            plan_with_premises(part, plans)
    quantities = [quantity for statement in plans for quantity in statement.quantities.values()]
    found: dict[str, Foundation] = {}
    for quantity in quantities:
        if isinstance(quantity, Defined) and quantity.name not in found:
            found[quantity.name] = quantity
            quantities += quantity.below.values()
    return found | {statement.id: statement for statement in plans if isinstance(statement, Cited | Argued)}
