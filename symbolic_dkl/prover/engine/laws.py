"""Rows as the search uses them: by tag, with their patterns, and at values for their names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice

from symbolic_dkl import library
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.instantiation import instantiated
from symbolic_dkl.core.kernel.rows import AXIOMS, Row
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.claim import texts
from symbolic_dkl.core.semantics.meaning import truth
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES
from symbolic_dkl.core.syntax.terms import TRUE, Term, call, subterms
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import Binding, Matcher, filled, heads
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, have
from symbolic_dkl.prover.engine.regrouping import recalled

TAGS = ("backward", "bound", "congruence", "finite", "linear", "rewrite", "sign")
MOST_MATCHES = 6


@dataclass(frozen=True, eq=False)
class Law:
    row: Row

    @cached_property
    def matcher(self) -> Matcher:
        formula = self.row.statement.formula
        under = (heads(node) for node in subterms(formula) if node.op in OVER_OUTCOMES)
        steady = frozenset(name for names in under for name in names if not name[3])
        return Matcher(heads(formula), steady & heads(formula), frozenset(texts(self.row.record, "events")))

    @cached_property
    def conclusions(self) -> tuple[Term, ...]:
        """What it says; for `t < oo`, that t is finite."""
        said = truth(self.row.claim.goal)
        return conjuncts(self.row.statement.conclusion if said is TRUE else said)

    @cached_property
    def triggers(self) -> tuple[Term, ...]:
        return tuple(parse(source, self.row.claim.declared) for source in texts(self.row.record, "on"))

    def matches(self, pattern: Term, node: Term, binding: Binding | None = None) -> Iterator[Binding]:
        return islice(self.matcher.matches(pattern, node, binding or {}), MOST_MATCHES)

    def completed(self, context: Context, binding: Binding, nodes: Sequence[Term] = ()) -> Iterator[Binding]:
        """Values for the other names: from facts that look like its hypotheses, or else from these terms."""
        if binding.keys() >= self.matcher.names:
            yield binding
            return
        given = (part for formula in self.row.claim.given for part in conjuncts(truth(formula)))
        patterns = [part for part in given if self.matcher.is_open(part, binding)]
        # A bare sign, such as `c >= 0`, would match any fact.
        for pattern in sorted(patterns, key=lambda p: (heads(p).isdisjoint(binding), -p.size))[:1]:
            for fact in context.facts if pattern.size > 3 or not heads(pattern).isdisjoint(binding) else ():
                for part in _parts(fact, pattern, self.matcher, binding):
                    for more in self.matches(pattern, part, binding):
                        yield from self.completed(context, more, nodes) if len(more) > len(binding) else ()
        for pattern in [p for p in self.triggers if self.matcher.is_open(p, binding)][:1]:
            for more in (more for node in nodes for more in self.matches(pattern, node, binding)):
                yield from self.completed(context, more, nodes) if len(more) > len(binding) else ()

    def use(self, context: Context, binding: Binding) -> Fact | None:
        """Its whole conclusion at these values, if its premises can be proved."""
        values, general = tuple(binding.values()), self.row.statement
        try:
            statement = instantiated(general, values)
        except (ClaimError, Refused):
            return None
        context.spend(2 + statement.conclusion.size // 20)
        if (proofs := prove_premises(context, statement.premises)) is None:
            return None
        if library.is_among(self.row, AXIOMS):
            return Fact(statement.conclusion, Proof("apply", ("row", self.row.name, values), proofs))
        is_lemma = library.is_among(self.row, library.LEMMAS)
        if (
            own := library.stored_proof(self.row) if is_lemma else Proof("granted", (self.row.name,))
        ) is None:
            return None
        args = (self.row.name, general.premises, general.conclusion, values)
        return Fact(statement.conclusion, Proof("lemma", args, (own, *proofs)))


def _parts(fact: Term, pattern: Term, matcher: Matcher, binding: Binding) -> Iterator[Term]:
    """A universal fact, part by part, and over the range that is wanted."""
    if fact.op != "ForAll" or pattern.op != "ForAll" or len(fact.args) != len(pattern.args):
        yield fact
        return
    pairs = zip(pattern.args[1:], fact.args[1:], strict=True)
    ends = [own if matcher.is_open(end, binding) else filled(end, binding) for end, own in pairs]
    yield from (fact.with_args((part, *ends)) for part in conjuncts(fact.args[0]))


def prove_premises(context: Context, premises: Sequence[Term]) -> tuple[Proof, ...] | None:
    """In order, each with those before it. What must hold at every outcome too is proved once."""
    proofs: list[Proof] = []
    for premise in premises:
        sure = call("Surely", premise)
        wanted = sure if sure in premises and not context.knows(premise) else premise
        if (proof := recalled(context, wanted) or context.prove(wanted)) is None:
            return None
        if wanted is sure:
            context.known.proofs[sure] = proof
            proof = have([Fact(sure, proof)], by("this_outcome", sure).proof)
        proofs.append(proof)
        context = context if proof is ASSUMPTION else context.assuming(premise)
    return tuple(proofs)


@cache
def law(row: Row) -> Law:
    return Law(row)


def named(name: str) -> Law:
    """A row of the core or the library, for a procedure that chooses its values itself."""
    return next(law(row) for row in library.all_rows() if row.name == name)


@lru_cache(maxsize=20_000)
def words(node: Term) -> frozenset[str]:
    """Its operators and sorts, by which files of rows say what they are about."""
    return frozenset({node.op, node.sort.name}).union(*map(words, node.args))


@lru_cache(maxsize=2000)
def _tagged(tag: str, about: frozenset[str]) -> tuple[Law, ...]:
    return tuple(law(row) for row in library.rows_about(about) if tag in row.record.get("tags", ()))


def tagged(context: Context, tag: str, *nodes: Term) -> tuple[Law, ...]:
    """The laws with a tag that may bear on these terms. A theorem that the user cites needs none."""
    cited = tuple(map(law, context.search.cited)) if tag in ("backward", "bound") else ()
    return cited + _tagged(tag, frozenset().union(*map(words, nodes)))
