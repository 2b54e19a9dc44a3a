r"""An assumption on a mean over `\xi \sim D`, at the sample `\xi_t` that a step draws."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from symbolic_dkl.core.syntax import terms
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, renamed, subterms
from symbolic_dkl.drafts.steps.facts import Rule
from symbolic_dkl.drafts.steps.features import body
from symbolic_dkl.drafts.steps.matching import Match, Site, matches
from symbolic_dkl.language.latex.formulas import stem
from symbolic_dkl.prover.engine.indices import tidy


def at_samples(rule: Rule, among: Sequence[Site], equations: Iterable[Term]) -> Iterator[tuple[Rule, Match]]:
    """The rule with a variable for its mean, and values that put one of the step's means for that.

    The sample is taken to have that law, and to be drawn after the points at which the rule is used.
    """
    means = [node for node in subterms(rule.formula, under_binders=False) if node.op == "mean_over"]
    if len(means) != 1 or rule.formula.op not in RELATIONS or (drawn := means[0].bound) is None:
        return
    hole, free = renamed(means[0], "mean#"), (*rule.general, *rule.arbitrary)
    opened = replace(rule, formula=terms.replace(rule.formula, means[0], hole), general=(*rule.general, hole))
    given = [body(one) for one in equations if body(one).op == "==" and body(one).args[0].op in NAMED]
    for mean, binders in (site for site in among if site.term.op in ("Expectation", "conditional_mean")):
        for inside in _spellings(mean.args[0], given):
            for match in matches(means[0].args[:1], (*free, drawn), [Site(inside, binders)]):
                values = dict(match.values)
                sample = values.pop(drawn, drawn)
                outside = (value for name, value in values.items() if name in opened.formula.free)
                is_a_number = mean.op == "conditional_mean" or not any(value.varies for value in outside)
                if is_a_number and _is_fresh(sample, drawn, values.values(), given):
                    whole = mean.with_args((inside, *mean.args[1:]))
                    yield opened, Match({**values, hole: whole}, binders)


def _spellings(value: Term, equations: Iterable[Term]) -> Iterator[Term]:
    """As it stands, and with one name written out."""
    yield value
    parts = set(subterms(value))
    yield from (terms.replace(value, *one.args) for one in equations if one.args[0] in parts)


def _is_fresh(sample: Term, drawn: Term, points: Iterable[Term], equations: Iterable[Term]) -> bool:
    """Whether it is a member of the variable's own family, on which no point depends by index or by rule."""
    letter, own = (stem(node.name).partition("_")[0] for node in (drawn, sample))
    if not (sample.op in NAMED and sample.random and letter == own):
        return False
    uses = {node for point in points for node in subterms(point) if node.op in NAMED and node.random}
    gaps = (
        tidy(index - time).value or 0
        for use in uses
        for index in use.args
        for time in sample.args
        if index.sort is time.sort is Sort.INTEGER and index.free
    )
    built_from_it = {one.args[0] for one in equations if sample in subterms(one.args[1])}
    return sample not in uses and uses.isdisjoint(built_from_it) and not any(gap > 0 for gap in gaps)
