"""Rows as the search uses them: by tag, with their patterns, and at values for their names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice, product

from symbolic_dkl import library
from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.instantiation import Values, head, instantiated
from symbolic_dkl.core.kernel.rows import AXIOMS, Row
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.claim import texts
from symbolic_dkl.core.semantics.meaning import truth
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, eq
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import (
    TRUE,
    Term,
    call,
    resized,
    size,
    size_names,
    sizes_in,
    subterms,
    var,
)
from symbolic_dkl.prover.engine.arithmetic import atoms, combine
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.matching import Binding, Matcher, filled, same
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.engine.regrouping import regrouped
from symbolic_dkl.prover.engine.relevance import heads, near
from symbolic_dkl.prover.engine.shapes import compares_numbers, pointwise_parts
from symbolic_dkl.prover.engine.subgoals import each

MOST_MATCHES, MAX_DEPTH = 6, 6


@dataclass(frozen=True, eq=False)
class Law:
    """A row, with some of the goal's sizes for its own."""

    row: Row
    sizes: tuple[tuple[str, str], ...] = ()

    @staticmethod
    @cache
    def of(row: Row, sizes: tuple[tuple[str, str], ...] = ()) -> Law:
        return Law(row, sizes)

    def sized(self, node: Term) -> Term:
        return resized(node, dict(self.sizes)) if self.sizes else node

    @cached_property
    def matcher(self) -> Matcher:
        formula = self.sized(self.row.statement.formula)
        under = (heads(node) for node in subterms(formula) if node.op in OVER_OUTCOMES)
        steady = frozenset(name for names in under for name in names if not name[3])
        return Matcher(heads(formula), steady & heads(formula), frozenset(texts(self.row.record, "events")))

    @cached_property
    def start(self) -> Binding:
        """The integer that is named like a size follows it."""
        labels = {old: old for old in size_names(self.row.statement.formula)} | dict(self.sizes)
        pairs = ((var(old, Sort.INTEGER), new) for old, new in labels.items() if old)
        return {head(d): (d, size(new) if new.isdigit() else var(new, Sort.INTEGER)) for d, new in pairs}

    @cached_property
    def conclusions(self) -> tuple[Term, ...]:
        """What it says; for `t < oo`, that t is finite."""
        said = truth(self.row.claim.goal)
        return conjuncts(self.sized(self.row.statement.conclusion if said is TRUE else said))

    @cached_property
    def given(self) -> tuple[Term, ...]:
        return tuple(
            part for formula in self.row.claim.given for part in conjuncts(self.sized(truth(formula)))
        )

    @cached_property
    def triggers(self) -> tuple[Term, ...]:
        """The terms that call for it: those that it is `on`, or else those in its conclusion."""
        found = sorted((atom for atom in atoms(*self.conclusions) if atom.args), key=lambda atom: -atom.size)
        return self.patterns("on") or tuple(found)

    @cached_property
    def companions(self) -> tuple[Term, ...]:
        """The terms that give values to the names which a trigger leaves open."""
        return self.patterns("beside") or self.triggers

    def patterns(self, key: str) -> tuple[Term, ...]:
        stated = (parse(source, self.row.claim.declared) for source in texts(self.row.record, key))
        return tuple(self.sized(truth(pattern)) for pattern in stated)

    def matches(self, pattern: Term, node: Term, binding: Binding | None = None) -> Iterator[Binding]:
        return islice(self.matcher.matches(pattern, node, {**self.start, **(binding or {})}), MOST_MATCHES)

    def completed(self, context: Context, binding: Binding, nodes: Sequence[Term] = ()) -> Iterator[Binding]:
        """Values for the other names: from facts that look like its hypotheses, or else from these terms."""
        if binding.keys() >= self.matcher.names:
            yield binding
            return
        # A bare sign, such as `c >= 0`, would match any fact.
        telling = (p for p in self.given if self.matcher.is_open(p, binding) and not _is_bare(p, binding))
        stated = [(pattern, _like(context, pattern, self.matcher, binding)) for pattern in telling]
        written = [(p, nodes) for p in self.companions if self.matcher.is_open(p, binding)]
        for pattern, candidates in (
            sorted(stated, key=lambda pair: heads(pair[0]).isdisjoint(binding))[:2] + written[:2]
        ):
            found = [
                more
                for node in candidates
                for more in self.matches(pattern, node, binding)
                if len(more) > len(binding)
            ]
            if found:
                context.spend(len(found))
                yield from (whole for more in found for whole in self.completed(context, more, nodes))
                return

    def triggered(self, context: Context, new: Sequence[Term], nodes: Sequence[Term]) -> list[Binding]:
        """Values at which one of its triggers is among the new terms."""
        pairs = ((p, node) for p in self.triggers for node in new if node.op == p.op)
        starts = (binding for pair in pairs for binding in self.matches(*pair))
        found = (whole for binding in starts for whole in islice(self.completed(context, binding, nodes), 4))
        distinct = {
            PLAIN.form(filled(all_of(*self.conclusions), b)): b for b in islice(found, 2 * MOST_MATCHES)
        }
        return list(distinct.values())

    def rewrite(self, context: Context, node: Term) -> Fact | None:
        """Its equation, with the term on the left."""
        pattern, value = self.conclusions[0].args
        for binding in self.matches(pattern, node) if pattern.op == node.op else ():
            for whole in islice(self.completed(context, binding), 2):
                if not same(result := filled(value, whole), node) and (fact := self.use(context, whole)):
                    said = Fact(filled(self.conclusions[0], whole), fact.proof)
                    return regrouped(context, said, eq(node, result))
        return None

    def conclude(self, context: Context, goal: Term) -> Proof | None:
        for conclusion in (c for c in self.conclusions if c.op == goal.op or compares_numbers(goal)):
            is_weaker = (
                goal.op in ("<=", ">=") and conclusion.op in ("<", ">", "==") and compares_numbers(conclusion)
            )
            op = {"<": "<=", ">": ">="}.get(conclusion.op)
            for start in self.matches(
                *(
                    (call(op, *conclusion.args), goal)
                    if is_weaker and op
                    else (conclusion, eq(*goal.args) if is_weaker else goal)
                )
            ):
                for binding in islice(self.completed(context, start, pointwise_parts(goal)), 3):
                    said = filled(conclusion, binding)
                    if (
                        finish := regrouped(context, Fact(said), goal) or _weakened(context, said, goal)
                    ) and (fact := self.use(context, binding)):
                        return have([Fact(said, fact.proof)], finish.proof)
        return None

    def use(self, context: Context, binding: Binding, then: Tactic = Context.subgoal) -> Fact | None:
        """Its whole conclusion at these values, if its premises can be proved."""
        values: Values = (*self.sizes, *binding.values())
        general = self.row.statement
        try:
            statement = instantiated(general, values)
        except (ClaimError, Refused):
            return None
        context.spend(2 + statement.conclusion.size // 20)
        if (proofs := each(context, statement.premises, then)) is None:
            return None
        if library.is_among(self.row, AXIOMS):
            return Fact(statement.conclusion, Proof("apply", ("row", self.row.name, values), tuple(proofs)))
        is_lemma = library.is_among(self.row, library.LEMMAS)
        if (
            own := library.stored_proof(self.row) if is_lemma else Proof("granted", (self.row.name,))
        ) is None:
            return None
        args = (self.row.name, general.premises, general.conclusion, values)
        return Fact(statement.conclusion, Proof("lemma", args, (own, *proofs)))


def _weakened(context: Context, said: Term, goal: Term) -> Fact | None:
    """An equation or a strict inequality gives the weak one."""
    proof = (
        combine(context, goal, [Fact(said)], said.args)
        if compares_numbers(said) and said.op != goal.op
        else None
    )
    return Fact(goal, proof) if proof else None


def _is_bare(pattern: Term, binding: Binding) -> bool:
    return pattern.op in RELATIONS and pattern.size <= 3 and heads(pattern).isdisjoint(binding)


def _like(context: Context, pattern: Term, matcher: Matcher, binding: Binding) -> Iterator[Term]:
    """The facts; a universal one part by part, and over the range that is wanted."""
    for fact in context.facts:
        if fact.op == pattern.op == "ForAll" and len(fact.args) == len(pattern.args):
            pairs = zip(pattern.args[1:], fact.args[1:], strict=True)
            ends = [own if matcher.is_open(end, binding) else filled(end, binding) for end, own in pairs]
            yield from (fact.with_args((part, *ends)) for part in conjuncts(fact.args[0]))
        elif fact.op == pattern.op or (fact.op in RELATIONS and pattern.op in RELATIONS):
            yield fact


@lru_cache(maxsize=5000)
def variants(row: Row, labels: tuple[str, ...]) -> tuple[Law, ...]:
    """The row at each choice of its sizes among the labels."""
    own = [label for label in sizes_in(row.statement.formula) if not label.isdigit()]
    choices = product(*([label for label in labels if label or not old] for old in own))
    return tuple(
        Law(row, tuple(pair for pair in zip(own, c, strict=True) if pair[0] != pair[1])) for c in choices
    )


def named(name: str, *nodes: Term) -> tuple[Law, ...]:
    """A row of the core or the library at the sizes of these terms, for a procedure that steers it itself."""
    row = library.row_named(name)
    assert row, name
    return variants(row, tuple(sizes_in(*nodes)))


def at_values(
    context: Context, name: str, then: Tactic = Context.subgoal, /, **values: Term | tuple[Term, ...]
) -> Fact | None:
    """A row at terms for its names. A function is its variables, and then its value."""
    row = library.row_named(name)
    assert row, name
    given = {key: value if isinstance(value, tuple) else (value,) for key, value in values.items()}
    sizes: dict[str, str] = {}
    for use in (use for use in _uses(Law.of(row)) if use.name in given):
        for own, value in zip((*use.args, use), given[use.name], strict=True):
            sizes.update(zip(own.shape, value.shape, strict=True))
    law = Law.of(row, tuple(pair for pair in sizes.items() if pair[0] != pair[1]))
    binding = dict(law.start)
    for use in (use for use in _uses(law) if use.name in given):
        *holes, body = given[use.name]
        binding[head(use)] = (use.with_args(holes), body)
    fact = law.use(context, binding, then)
    return fact and Fact(all_of(*(filled(part, binding) for part in law.conclusions)), fact.proof)


@cache
def _uses(law: Law) -> list[Term]:
    """One use of each of its names."""
    formula = law.sized(law.row.statement.formula)
    uses = (*formula.free, *(node for node in subterms(formula) if node.op in ("index", "apply")))
    return list({head(use): use for use in uses}.values())


@lru_cache(maxsize=20_000)
def words(node: Term) -> frozenset[str]:
    """Its operators and sorts, and "random", by which files of rows say what they are about."""
    return frozenset({node.op, node.sort.name, *["random"] * node.random}).union(*map(words, node.args))


@lru_cache(maxsize=2000)
def _tagged(tag: str, about: frozenset[str], labels: tuple[str, ...]) -> tuple[Law, ...]:
    rows = (row for row in library.rows_about(about) if tag in row.record.get("tags", ()))
    return tuple(law for row in rows for law in variants(row, labels))


def tagged(context: Context, tag: str, *nodes: Term) -> tuple[Law, ...]:
    """The laws with a tag that may bear on these terms. A cited theorem without tags has two."""
    if tag in ("backward", "bound"):
        nodes = (*nodes, *near(context.facts, nodes[0], 1))
    labels = tuple(sorted(sizes_in(*nodes)))
    cited = (row for row in context.search.cited if tag in (row.record.get("tags") or ("backward", "bound")))
    own = tuple(law for row in cited for law in variants(row, labels))
    return own + _tagged(tag, frozenset().union(*map(words, nodes)), labels)


def concluded(context: Context, goal: Term, *tags: str) -> Proof | None:
    """The goal as the conclusion of a law with one of the tags. Its premises are subgoals."""
    for tag in tags if context.depth < MAX_DEPTH else ():
        # All but a `backward` row lead to smaller terms, and so may nest as deeply as those do.
        inner = context.deeper() if tag == "backward" else context
        for candidate in tagged(context, tag, goal):
            with context.search.at_most(context.search.steps * 2 // 3):
                if proof := candidate.conclude(inner, goal):
                    return proof
    return None


def backward(context: Context, goal: Term) -> Proof | None:
    return concluded(context, goal, "backward", "congruence")
