"""The rounds through which a step follows a recurrence, though it names only the first and the last."""

from collections import Counter
from collections.abc import Iterable, Iterator

from symbolic_dkl.core.syntax.sorts import QUANTITIES, Sort
from symbolic_dkl.core.syntax.terms import Term, bind, fresh, subterms, var
from symbolic_dkl.drafts.steps.facts import Rule
from symbolic_dkl.drafts.steps.matching import Site
from symbolic_dkl.prover.engine.indices import tidy
from symbolic_dkl.prover.engine.universals import uses_in


def spans(goal: Term, rules: Iterable[Rule]) -> Iterator[Site]:
    """For `a[n]` beside `a[1]` or a sum up to n: `a[k + 1]`, as if it stood under a sum from 1 to n - 1."""
    families = {name for rule in rules for name in _recurring(rule)}
    uses = [use for use in uses_in(goal) if use.name in families and use.free <= goal.free]
    k = fresh(var("k", Sort.INTEGER), goal, *(node.bound for node in subterms(goal) if node.bound))
    for use in (use for use in uses if use.sort in QUANTITIES):
        for at, last in enumerate(use.args):
            for first in [*_first_indices(goal, use, at, uses)][:1] if last.sort is Sort.INTEGER else ():
                member = use.with_args((*use.args[:at], k + 1, *use.args[at + 1 :]))
                yield Site(member, (bind("Sum", k, member, first, tidy(last - 1)),))


def _recurring(rule: Rule) -> list[str]:
    """The families that it has at two values of an index."""
    indices = {name for name in (*rule.general, *rule.arbitrary) if name.sort is Sort.INTEGER}
    moving = (use for use in uses_in(rule.formula) if not indices.isdisjoint(use.free))
    shifted = {use.name for use in uses_in(rule.formula) if any(arg.op == "add" for arg in use.args)}
    return [
        name for name, count in Counter(use.name for use in moving).items() if count > 1 and name in shifted
    ]


def _first_indices(goal: Term, use: Term, at: int, uses: Iterable[Term]) -> Iterator[Term]:
    last, rest = use.args[at], (*use.args[:at], *use.args[at + 1 :])
    for other in uses if last.free else ():
        is_kin = other.name == use.name and (*other.args[:at], *other.args[at + 1 :]) == rest
        if is_kin and other.args[at].value is not None:
            yield other.args[at]
    for total in (node for node in subterms(goal) if node.op in ("Sum", "Product") and last.free):
        is_outermost = total.free <= goal.free and all(one.name != use.name for one in uses_in(total))
        if is_outermost and (first := tidy(total.args[1] - 1 + last - total.args[2])).value is not None:
            yield first
