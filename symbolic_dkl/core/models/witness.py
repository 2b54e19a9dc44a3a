"""A claim at a witness: every name is given a value, and closed formulas remain."""

from collections.abc import Mapping, Sequence

from symbolic_dkl.core.models.literals import Function, Normal
from symbolic_dkl.core.models.model import Model, is_plain, needs_a_model
from symbolic_dkl.core.models.normal import normal
from symbolic_dkl.core.models.plain import Value
from symbolic_dkl.core.models.unfolding import Unfolding
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined, eventually, meaning, specialised, tends, truth
from symbolic_dkl.core.semantics.rates import at_one_point, with_given_factors
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import all_of, ge, gt
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.sorts import QUANTITIES, Sort
from symbolic_dkl.core.syntax.terms import FALSE, OO, TRUE, Term, bind, call, resized, var

Witness = Mapping[str, str]
# In a witness against `Lesssim`, this entry names an integer that tends to oo. Values may depend on it.
PATH = "Limit"


def is_a_path(claim: Claim, witness: Witness) -> bool:
    return claim.goal.op == "Lesssim" and PATH in witness and all(x.name != PATH for x in claim.variables)


def at_witness(claim: Claim, witness: Witness) -> tuple[Term, list[Term]]:
    """The condition that the witness's values exist; then the goal and each hypothesis at them."""
    if is_a_path(claim, witness):
        return _unbounded_along(with_given_factors(claim), witness), [FALSE]
    claim = at_one_point(claim)
    if needs_a_model(claim):
        unfolding = InModel(Model(claim, witness))
        given = [part for hypothesis in claim.given for part in unfolding.hypothesis(hypothesis)]
        return unfolding.values_exist(), [unfolding.goal(claim.goal), *given]
    return _at_numbers(claim, witness, frozenset())


def _at_numbers(claim: Claim, witness: Witness, moving: frozenset[Term]) -> tuple[Term, list[Term]]:
    missing = [variable.name for variable in claim.variables if variable.name not in witness]
    require(not missing, f"the witness gives no value to {', '.join(missing)}")
    declared = Declarations(integers=tuple(x.name for x in moving))
    values = {variable: parse(witness[variable.name], declared) for variable in claim.variables}
    for variable, value in values.items():
        allowed = frozenset() if variable.name in claim.declared.constants else moving
        require(value.free <= allowed, f"the witness leaves {value} open")
    formulas = [specialised(formula, values) for formula in (claim.goal, *claim.given)]
    for closed in (*values.values(), *formulas):
        require(is_plain(closed), f"the witness leaves {closed} open")
    return all_of(*map(defined, values.values())), formulas


def _unbounded_along(claim: Claim, witness: Witness) -> Term:
    """That the hypotheses hold in the end, and that the ratio of the sides tends to oo."""
    step = var(witness[PATH], Sort.INTEGER)
    values_exist, (goal, *given) = _at_numbers(claim, witness, frozenset({step}))
    ratio = bind("Limit", step, truth(goal.args[0] / goal.args[1]), OO)
    conditions = (values_exist, *map(meaning, given), defined(goal), truth(gt(goal.args[1], 0)))
    return all_of(*(eventually(ratio, part) for part in conditions), tends(ratio, OO))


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
            elif isinstance(value, Normal):
                mean, variance = (self.one(part, {}, 0) for part in (value.mean, value.variance))
                conditions += [defined(mean), meaning(ge(variance, 0))]
            else:
                terms = value if isinstance(value, tuple) else (value,)
                conditions += [defined(part) for each in terms for part in self.value(each, {}, 0)]
        return all_of(*conditions)

    def is_total(self, function: Function) -> Term:
        if not all(part.sort in QUANTITIES for part in (*function.parameters, function.body)):
            require(defined(function.body) is TRUE, f"{function.body} is not seen to be defined everywhere")
            return TRUE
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
        if isinstance(value, Normal):
            mean, variance = (self.one(part, {}, w) for part in (value.mean, value.variance))
            return (normal(value.source or key, mean, call("sqrt", variance)),)
        require(isinstance(value, Term), f"{key} can only be ranged over")
        assert isinstance(value, Term)
        return self.value(value, {}, w)

    def applied(self, use: Term, arguments: Sequence[Value], w: int) -> Value:
        function = self.model.entries[use.name][w]
        assert isinstance(function, Function)
        return self.value(function.body, dict(zip(function.parameters, arguments, strict=True)), w)

    def members(self, members: Term, like: Term) -> Sequence[Value]:
        listed = self.model.entries[members.name][0]
        assert isinstance(listed, tuple)
        wanted = resized(var("h", *like.kind), self.model.labels)
        require(
            all(member.fits(wanted) for member in listed), f"each member of {members} must be a {like.sort}"
        )
        return [self.value(member, {}, 0) for member in listed]

    def has_a_formula(self, family: str) -> bool:
        return family in self.model.entries

    def takes(self, function: str) -> Term:
        return self.model.uses[function]
