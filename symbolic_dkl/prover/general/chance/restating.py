"""Terms as they are said on another space: the points of a distribution, or a cell of a sigma-algebra.

This only proposes a lemma about plain expectations. The core reads it back, by the rule `space`.
"""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_dkl.core.algebra.regrouping import PLAIN
from symbolic_dkl.core.kernel.instantiation import Values, instantiated
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.kernel.spaces import on_another_space
from symbolic_dkl.core.semantics.theorem import Argument, Statement, require, state
from symbolic_dkl.core.syntax.operators import word_of
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, call, make, renamed, substitute, var, variables
from symbolic_dkl.core.theorems.sources import CONDITIONAL, OVER_POINTS
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.proofs import Fact, by
from symbolic_dkl.prover.engine.subgoals import each
from symbolic_dkl.prover.general.chance.measurability import established

MEANS = (*OVER_POINTS.values(), *CONDITIONAL)
# The variables of the binders that have been entered.
Scope = frozenset[Term]


def is_indicator(node: Term) -> bool:
    return node.op == "Piecewise" and len(node.args) == 3 and node.args[::2] == (ONE, ZERO)


class Space:
    """The space of one mean, the model. What it cannot say gets a new name."""

    def __init__(self, context: Context, model: Term) -> None:
        self.context, self.model = context, model
        self.mark = context.search.memory["spaces"] = context.search.memory.get("spaces", 0) + 1
        self.values: dict[Term, Term] = {}
        self.named: dict[object, Term] = {}
        self.names: list[Term] = []
        self.where = self.new("var", (), model.args[1], random=False)
        self.values[self.where] = model.args[1]

    def new(self, op: str, args: tuple[Term, ...], like: Term, *, random: bool) -> Term:
        sort = Sort.INTEGER if like.sort is Sort.FORMULA else like.sort
        return make(op, args, f"c{self.mark}_{len(self.values)}", None, sort, random, like.shape)

    def opaque(self, node: Term, scope: Scope, *, random: bool = False) -> Term:
        """A name for its value, as a function of the bound variables in it."""
        args = tuple(x for x in variables(node) if x in scope)
        if (key := (PLAIN.form(node), args, random)) not in self.named:
            self.named[key] = self.new("apply" if args else "var", args, node, random=random)
            self.values[self.named[key]] = node
        return self.named[key]

    def holds(self, mean: Term, scope: Scope = frozenset()) -> bool:
        """Whether the mean is taken over this space."""
        if mean.op not in MEANS or (mean.bound and mean.bound.kind) != (
            self.model.bound and self.model.bound.kind
        ):
            return False
        return scope.isdisjoint(mean.args[1].free) and same(mean.args[1], self.model.args[1])

    def restated(self, node: Term, scope: Scope = frozenset()) -> Term:
        raise NotImplementedError

    def parts(self, node: Term, scope: Scope) -> list[Term]:
        require(node.sort is not Sort.FIELD, "there is no sigma-algebra on this space")
        inside = scope if node.bound is None else scope | {node.bound}
        return [self.restated(arg, scope if i else inside) for i, arg in enumerate(node.args)]

    def sealed(self, mean: Term, body: Term, scope: Scope = frozenset()) -> Term:
        """A random name for what stands under one of this space's means."""
        raise NotImplementedError

    def constant(self, value: Term) -> Term:
        return value if value.value is not None else self.opaque(value, frozenset())

    def statement(self, general: Statement) -> Statement:
        return instantiated(on_another_space(general, self.where, tuple(self.names)), self.definitions)

    @property
    def definitions(self) -> Values:
        return tuple(self.values.items())

    def carried_back(self, context: Context, premises: Sequence[Term], lemma: Fact) -> Fact | None:
        """What a lemma of that space says here, if its premises hold here."""
        statement = self.statement(Statement(tuple(premises), lemma.formula))
        if (proofs := each(context, statement.premises)) is None:
            return None
        args = (self.where, tuple(self.names), tuple(premises), lemma.formula, self.definitions)
        return Fact(statement.conclusion, Proof("space", args, (lemma.proof, *proofs)))

    def theorem(self, context: Context, name: str, *args: Argument) -> Fact | None:
        return self.carried_back(context, state(name, args).premises, by(name, *args))


class Points(Space):
    """The present outcome is held fixed, so its random names are constants there."""

    def __init__(self, context: Context, model: Term) -> None:
        super().__init__(context, model)
        assert model.bound is not None
        self.point = make("var", (), f"x{self.mark}_", None, model.bound.sort, True, model.bound.shape)
        self.names.append(self.point)
        self.drawn: Scope = frozenset()

    def restated(self, node: Term, scope: Scope = frozenset()) -> Term:
        # There is one random point, so a mean inside another must not depend on the other's point.
        if node.bound is not None and self.holds(node, scope) and self.drawn.isdisjoint(node.free):
            before, self.drawn = self.drawn, self.drawn | {node.bound}
            try:
                body = self.restated(node.args[0], scope | {node.bound})
            finally:
                self.drawn = before
            return call(word_of(node.op), substitute(body, {node.bound: self.point}))
        if node.op in OVER_OUTCOMES:
            require(node.sort is not Sort.FORMULA, f"{node} cannot be said there")
            return self.opaque(node, scope)
        args = tuple(self.parts(node, scope))
        if not node.random:
            return node.with_args(args)
        holes = tuple(var(f"z{i}") if arg.is_number else renamed(arg, f"z{i}") for i, arg in enumerate(args))
        if (key := node.with_args(holes)) not in self.named:
            self.named[key] = self.new(node.op, holes, node, random=False)
            self.values[self.named[key]] = key
        return self.named[key].with_args(args)

    def sealed(self, mean: Term, body: Term, scope: Scope = frozenset()) -> Term:
        assert mean.bound is not None
        x = renamed(mean.bound, f"y{self.mark}_")
        value = substitute(body, {mean.bound: x})
        args = (x, *(k for k in variables(value) if k in scope))
        name = self.new("apply", args, value, random=False)
        self.values[name] = value
        return name.with_args((self.point, *args[1:]))


class Cell(Space):
    """What the sigma-algebra knows is constant there."""

    def is_known(self, node: Term) -> bool:
        return established(self.context, call("Known", node, self.model.args[1])) is not None

    def constant(self, value: Term) -> Term:
        name = super().constant(value)
        if value.varies and name not in self.names:
            self.names.append(name)
            twin = make("var", (), name.name, None, name.sort, True, name.shape)
            self.values[twin] = value
        return name

    def restated(self, node: Term, scope: Scope = frozenset()) -> Term:
        if self.holds(node, scope):
            body = self.restated(node.args[0], scope)
            is_event = node.op == "conditional_mean" and is_indicator(body)
            return call("Probability", body.args[1]) if is_event else call(word_of(node.op), body)
        is_source = node.random or node.op in CONDITIONAL or self.is_listed(node)
        is_source |= node.varies and node.op in ("Sum", "Product", "Sup", "Inf")
        if is_source and scope.isdisjoint(node.free) and self.is_known(node):
            return self.constant(node)
        if node.op in OVER_OUTCOMES and node.op != "Surely":
            require(node.sort is not Sort.FORMULA, f"{node} cannot be said there")
            return self.opaque(node, scope, random=node.varies)
        return node.with_args(self.parts(node, scope))

    def is_listed(self, node: Term) -> bool:
        listed = (fact.args[0] for fact in self.context.facts if fact.op == "Known")
        return node.varies and (node in self.model.args[1].args or node in listed)

    def sealed(self, mean: Term, body: Term, scope: Scope = frozenset()) -> Term:
        return self.opaque(body, scope, random=True)


def space_of(context: Context, model: Term) -> Space:
    return (Cell if model.op in CONDITIONAL else Points)(context, model)
