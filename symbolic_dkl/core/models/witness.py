"""A claim at a witness: every name is given a value, and closed formulas remain."""

from collections.abc import Mapping, Sequence

from symbolic_dkl.core.models.model import Function, Model, needs_a_model
from symbolic_dkl.core.models.unfolding import Unfolding, Value
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined, specialised
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import all_of
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, TRUE, Term, bind, subterms

Witness = Mapping[str, str]


def at_witness(claim: Claim, witness: Witness) -> tuple[Term, list[Term]]:
    """The condition that the witness's values exist; then the goal and each hypothesis at them."""
    if needs_a_model(claim):
        unfolding = InModel(Model(claim, witness))
        given = [part for hypothesis in claim.given for part in unfolding.hypothesis(hypothesis)]
        return unfolding.values_exist(), [unfolding.goal(claim.goal), *given]
    missing = [variable.name for variable in claim.variables if variable.name not in witness]
    require(not missing, f"the witness gives no value to {', '.join(missing)}")
    values = {variable: parse(witness[variable.name]) for variable in claim.variables}
    formulas = [specialised(formula, values) for formula in (claim.goal, *claim.given)]
    for closed in (*values.values(), *formulas):
        opaque = any(node.op in NAMED and node.args for node in subterms(closed))
        require(not closed.free and not opaque, f"the witness leaves {closed} open")
    return all_of(*map(defined, values.values())), formulas


class InModel(Unfolding):
    def __init__(self, model: Model) -> None:
        super().__init__(model.weights, model.dimension)
        self.model = model

    def values_exist(self) -> Term:
        """Every value is defined, and every function is so everywhere: no fault is the model's own."""
        conditions = [self.model.conditions]
        for value in dict.fromkeys(value for values in self.model.entries.values() for value in values):
            if isinstance(value, Function):
                conditions.append(self.is_total(value))
            else:
                terms = value if isinstance(value, tuple) else (value,)
                conditions += [defined(part) for each in terms for part in self.value(each, {}, 0)]
        return all_of(*conditions)

    def is_total(self, function: Function) -> Term:
        scope: dict[Term, Value] = {}
        for parameter in function.parameters:
            scope[parameter] = self.variables(parameter, scope.values())
        condition = all_of(*map(defined, self.value(function.body, scope, 0)))
        for name in (name for names in scope.values() for name in names):
            condition = TRUE if condition is TRUE else bind("ForAll", name, condition)
        return condition

    def entry(self, key: str, use: Term, w: int) -> Value:
        require(key in self.model.entries, f"the witness gives no value to {key}")
        value = self.model.entries[key][w]
        require(isinstance(value, Term), f"{key} can only be ranged over")
        assert isinstance(value, Term)
        return self.value(value, {}, w)

    def applied(self, use: Term, arguments: Sequence[Value], w: int) -> Value:
        function = self.model.entries[use.name][w]
        assert isinstance(function, Function)
        return self.value(function.body, dict(zip(function.parameters, arguments, strict=True)), w)

    def members(self, binder: Term) -> Sequence[Value]:
        name, variable = binder.args[1].name, binder.bound
        members = self.model.entries[name][0]
        assert isinstance(members, tuple)
        sort = Sort.REAL if variable is None else variable.sort
        require(all(member.sort.fits(sort) for member in members), f"each member of {name} must be a {sort}")
        return [self.value(member, {}, 0) for member in members]

    def takes(self, function: str) -> Term:
        return self.model.uses[function]
