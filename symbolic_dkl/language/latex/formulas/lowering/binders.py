"""Operators with a variable. One that the language lacks is an unknown function of its body's parts."""

from collections.abc import Callable

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import implies
from symbolic_dkl.core.syntax.notation import applied, ranged
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    ONE,
    OO,
    TRUE,
    ZERO,
    Term,
    bind,
    canonical,
    fresh,
    infinity,
    make,
    substitute,
)
from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas.grammar.application import FUNCTION_LETTERS
from symbolic_dkl.language.latex.formulas.grammar.tree import (
    ALL,
    ENDS,
    INTEGERS,
    LAW,
    MEMBERS,
    Node,
    nodes,
    spelled,
)
from symbolic_dkl.language.latex.formulas.inference import randomness
from symbolic_dkl.language.latex.formulas.lowering.context import ALL_OF, SORTS, Context, named
from symbolic_dkl.language.latex.formulas.lowering.relations import both, membership, plain_set
from symbolic_dkl.language.latex.formulas.traits import Kind
from symbolic_dkl.language.latex.formulas.typeset.atoms import latex

_SHOW_NO_DEPENDENCE = ("Sum", "Product", "ForAll", "Exists")
_INDICES = ("i", "j", "k", "l")
# What is drawn under these letters has parts with other names, as a sample S has its z_i.
_SAMPLES = ("D", "S", "Z", "omega", "tau")
_EVENTS = {"cup": "Exists", "cap": "ForAll"}


def binder(context: Context, node: Node) -> Term:
    assert node.variable is not None
    body, conditions = node.args[0], []
    if body.op == "where":
        body, conditions = body.args[0], [body.args[1]]
    op = (
        _EVENTS[node.text]
        if node.text in _EVENTS and context.inference.kind(node) is Kind.EVENT
        else node.text
    )
    with context.apart():
        variable, value, over = _range(context, node, op)
    if value is variable and node.shape != INTEGERS and op != "Derivative":
        variable = value = fresh(variable, *over)
    floats = _floating(context, node, op)
    with context.binding(node.variable, value):
        condition = both(*map(context.formula, conditions))
        if node.shape == MEMBERS and not over:
            condition = both(membership(context, value, node.args[1]), condition)
        context.floating += [(variable, floats)] if floats else []
        try:
            if op == "mean":
                return _mean_over(context, node, variable, body, over[0], condition)
            inside = context.formula(body) if op in ("ForAll", "Exists") else context.value(body)
        finally:
            del context.floating[len(context.floating) - bool(floats) :]
    context.rows.update([node] * (body in context.rows))
    try:
        return _known(context, node, op, variable, inside, over, condition) or _unknown(
            context, node, variable, inside, over, condition
        )
    except ClaimError:
        return _unknown(context, node, variable, inside, over, condition)


def _only_names_things(variable: Node, root: Node) -> bool:
    """Whether it is only an index or an argument, so that it may as well be an integer."""
    users = (node for node in nodes(root) if variable in node.args)
    return all(node.op == "name" or node.text in ("=", r"\ne", r"\in", r"\notin") for node in users)


def _is_summed(context: Context, members: Node) -> bool:
    sums = (node for node in nodes(context.tree) if node.text in ("Sum", "Product") and node.shape == MEMBERS)
    return any(spelled(node.args[1]) == spelled(members) for node in sums)


def _range(context: Context, node: Node, op: str) -> tuple[Term, Term, list[Term]]:
    """The variable, what the letter stands for, and the range. A membership may be left to a condition."""
    letter, over = node.variable, node.args[1:]
    assert letter is not None
    kind = context.inference.of_name(letter)
    sort = SORTS.get(kind or Kind.NUMBER, Sort.REAL)
    is_integer = sort is Sort.REAL and context.traits.is_integer(letter.symbol)
    is_additive = op in ("Sum", "Product")
    if node.shape == INTEGERS or (
        is_additive and (is_integer or (sort is Sort.REAL and _only_names_things(letter, node)))
    ):
        sort = Sort.INTEGER
    elif op.startswith("Limit"):
        is_index = any(
            letter in part.args[: part.shape.count("_")] for part in nodes(node) if part.op == "name"
        )
        counts = is_integer or (is_index and letter.letter in "ijkmnt")
        sort = Sort.INTEGER if counts and over[0].text == "oo" else Sort.REAL
    elif node.shape == ENDS or op == "Derivative" or sort is Sort.FIELD:
        sort = Sort.REAL
    elif is_integer and (node.shape == ALL or letter.letter in "ijklmn" or context.traits.is_strict):
        sort = Sort.INTEGER
    variable = value = named(letter.text, sort=sort)
    is_finite = node.shape == MEMBERS and (is_additive or context.inference.kind(over[0]) is Kind.FINITE_SET)
    if node.shape == LAW or (op == "Integral" and node.shape == MEMBERS):
        if sort in (Sort.FINITE_SET, Sort.DISTRIBUTION):
            variable = named(letter.text)
            value = context.unknown("member", "drawn", [variable], letter.text, sort)
        return variable, value, [context.fitted(over[0], Sort.DISTRIBUTION)]
    if node.shape not in (MEMBERS, ALL):
        return (
            variable,
            value,
            [context.value(end) if op == "Derivative" else context.number(end) for end in over],
        )
    is_index = sort is Sort.INTEGER or (sort is Sort.REAL and _only_names_things(letter, node))
    if op in ("Sup", "Inf") and not over:
        sums = (one.variable for one in nodes(context.tree) if one.text == "Sum" and one.shape == ALL)
        is_finite = is_index and letter.letter in (*_INDICES, *(one.letter for one in sums if one))
        if not is_finite and node.args[0].op != "where":
            context.doubts[f"`{letter.text}` is taken to range over all values"] = None
    if is_additive or (is_finite and (is_index or _is_summed(context, over[0]))):
        variable = value = named(letter.text, sort=Sort.INTEGER)
        if not is_index:
            # The members are numbered.
            value = context.unknown("member", "numbered", [variable], letter.text, sort)
        # The usual indices may be exchanged for each other.
        key = "i" if letter.letter in _INDICES else letter.letter
        members = (
            context.fitted(over[0], Sort.FINITE_SET)
            if over
            else context.unknown(f"{ALL_OF}{key}", "", [], f"the range of {key}", Sort.FINITE_SET)
        )
        return variable, value, [members]
    if (
        over
        and over[0].op == "name"
        and not over[0].args
        and op != "Exists"
        and (plain := plain_set(variable, over[0]))
    ):
        return variable, value, [plain]
    return variable, value, []


def _floating(context: Context, node: Node, op: str) -> Callable[[Node], bool] | None:
    """Which names may depend on the variable without showing it."""
    traits = context.traits

    def is_a_function(name: Node) -> bool:
        is_passed = any(name in part.args for part in nodes(node) if part.op == "name")
        is_parameter = len(name.letter) > 1 and name.letter not in FUNCTION_LETTERS
        uses = traits.uses(name.text) & {"called", "number"}
        return not (name.shape or is_passed or is_parameter) and uses == {"called"}

    if op in _SHOW_NO_DEPENDENCE:
        return None
    if node.shape == ENDS:
        return is_a_function
    # Of `x \\sim P, y \\sim Q`, one variable in sight is enough.
    own = {part.variable for part in nodes(node) if part.source is node.source}
    if not own.isdisjoint(nodes(node.args[0])):
        is_sample = any(variable and variable.letter in _SAMPLES for variable in own)

        def is_drawn(name: Node) -> bool:
            is_part = is_sample and not name.is_called and name.shape[:1] in ("_", "^") and not name.is_opaque
            return (is_part or randomness.is_estimate(name)) and own.isdisjoint(nodes(name))

        return is_drawn if op == "mean" else is_a_function if op == "Derivative" else None
    if op == "mean" and not traits.is_strict:
        return lambda name: name.is_called or randomness.is_random(name, traits)
    return lambda name: not traits.is_integer(name.symbol)


def _known(
    context: Context, node: Node, op: str, variable: Term, body: Term, over: list[Term], condition: Term
) -> Term | None:
    if op in ("ForAll", "Exists"):
        guarded = (
            body
            if condition is TRUE
            else implies(condition, body)
            if op == "ForAll"
            else both(condition, body)
        )
        return ranged(op, variable, guarded, *over)
    if op in ("Sum", "Product"):
        if condition is not TRUE and body.shape and op == "Sum":
            body = applied("Indicator", condition) * body
        elif condition is not TRUE:
            # The term need not be defined where the condition fails.
            body = applied("Piecewise", body, condition, ZERO if op == "Sum" else ONE)
        return ranged(op, variable, body, *over)
    if op in ("Sup", "Inf"):
        if over and condition is TRUE:
            return ranged(op, variable, body, *over)
        inside = (
            [applied("<=", over[0], variable), applied("<=", variable, over[1])]
            if over[1:]
            else [applied("Member", variable, one) for one in over]
        )
        region = both(*(part for part in inside if OO not in part.args), condition)
        return ranged(op, variable, body, applied("==", variable, variable) if region is TRUE else region)
    if op == "Increase":
        low, high = (
            bind("Limit", variable, body, end) if infinity(end) else substitute(body, {variable: end})
            for end in over
        )
        return high - low
    if op.startswith("Limit"):
        return bind("Limit", variable, body, *over, side="" if infinity(over[0]) else op[5:])
    if op == "Integral" and node.shape == MEMBERS:
        # Any measure is a distribution with a weight.
        weight = context.unknown("weight", "", [*over, variable], latex(node.args[1].source))
        return ranged("Expectation", variable, applied("Abs", weight) * body, *over)
    return bind(op, variable, body, *over) if op in ("Integral", "Derivative") else None


def _unknown(
    context: Context, node: Node, variable: Term, body: Term, over: list[Term], condition: Term
) -> Term:
    """The largest parts that lack the variable are the arguments, and the rest says which function it is."""
    parts: dict[Term, Term] = {}

    def skeleton(part: Term, bound: frozenset[Term]) -> Term:
        if (
            part.free.isdisjoint(bound)
            and part.value is None
            and part.sort not in (Sort.FORMULA, Sort.REGION, Sort.FIELD, Sort.SET)
            and not infinity(part)
        ):
            return parts.setdefault(
                part, make("var", name=f"?{len(parts)}", sort=part.sort, shape=part.shape)
            )
        inner = bound | {part.bound} if part.bound else bound
        return (
            part.with_args(skeleton(arg, inner if not at else bound) for at, arg in enumerate(part.args))
            if part.args
            else part
        )

    shapes = [skeleton(part, frozenset([variable])) for part in (body, condition, *over)]
    probe = named("of", [applied("Indicator", one) if one.sort is Sort.FORMULA else one for one in shapes])
    text = str(canonical(bind("ForAll", variable, applied("==", probe, probe))).args[0].args[0])
    kind = context.inference.kind(node)
    sort = (
        body.sort
        if body.shape and not node.text.startswith("arg")
        else SORTS.get(kind or Kind.NUMBER, Sort.REAL)
    )
    is_random = any(one.varies for one in (*shapes, probe))
    word = node.text.lower().rstrip("+-")
    return context.unknown(
        f"{word}_of" if word in ("sum", "product", "sup", "inf", "limit") else word,
        f"{node.text} {text}",
        [*parts],
        latex(node.source),
        sort,
        random=is_random,
    )


def _conditions(context: Context, mean: Node) -> tuple[Term, list[Term]]:
    """The event that is given, and what else is."""
    events, known = [], []
    for condition in mean.args[1:]:
        if condition.op == "measure":
            letters = [context.bound[letter] for letter in condition.args[0].args if letter in context.bound]
            shown = latex(condition.source)
            known.append(context.unknown("given", shown, letters, rf"\mathbb{{E}}_{{{shown}}}", random=True))
        elif context.inference.kind(condition) is Kind.EVENT:
            events.append(context.formula(condition))
        elif condition.op != "everything":
            found = context.term(condition)
            if not found.varies and found.sort is not Sort.FIELD:
                # What is given is random, or else it would be as good as nothing.
                shown = latex(mean.source)
                found = context.unknown("given", "value", [context.value(condition)], shown, random=True)
            known.append(found)
    return both(*events), known


def _averaged(context: Context, mean: Node, average: Callable[..., Term], event: Term) -> Term:
    body = context.formula(mean.args[0]) if mean.text == "Probability" else context.value(mean.args[0])
    context.rows.update([mean] * (mean.args[0] in context.rows))
    if event is TRUE:
        return average(mean.text, body)
    chance = average("Probability", event)
    if mean.text == "Probability":
        return average("Probability", both(event, body)) / chance

    def given(value: Term) -> Term:
        return average("Expectation", applied("Indicator", event) * value) / chance

    return given(body) if mean.text == "Expectation" else given(body**2) - given(body) ** 2


def mean(context: Context, node: Node) -> Term:
    event, known = _conditions(context, node)
    if context.traits.is_strict and not any(
        part.op == "name" and randomness.is_random(part, context.traits) for part in nodes(node)
    ):
        raise Unreadable(
            f"nothing in `{latex(node.source[:1])}` is declared random: declare the random names",
            node.source[0].offset,
        )
    try:
        with context.given(node, known if event is TRUE else []):
            return _averaged(context, node, lambda word, body: applied(word, body, *known), event)
    except Unreadable:
        raise
    except ClaimError as error:
        context.clash(str(error))
        parts = [context.value(part) for part in node.args if part.op not in ("measure", "everything")]
        return context.unknown(
            node.text.lower(), latex(node.source), parts, latex(node.source), random=bool(known)
        )


def _mean_over(context: Context, node: Node, variable: Term, body: Node, law: Term, condition: Term) -> Term:
    """Of `x \\sim P, y \\sim Q`, the inner variable takes the operator and the outer its expectation."""
    if body.op != "mean":
        inner = context.value(body)
        is_variance = any(
            part.op == "mean" and part.text == "Variance" for part in (body.args[0], *body.args[0].args[:1])
        )
        if is_variance:
            return _unknown(context, node, variable, inner, [law], condition)
        return ranged("Expectation", variable, inner, law)
    event, known = _conditions(context, body)
    if known or condition is not TRUE:
        held = [one for one in known if one.sort is not Sort.FIELD] + [
            one for field in known if field.sort is Sort.FIELD for one in field.args
        ]
        law = context.unknown(
            "conditioned",
            latex(node.source[:1]),
            [law, *(one for one in held if variable not in one.free)],
            latex(node.source[:1]),
            Sort.DISTRIBUTION,
            random=any(one.varies or one.sort is Sort.FIELD for one in known),
        )
    try:
        return _averaged(context, body, lambda word, inside: ranged(word, variable, inside, law), event)
    except Unreadable:
        raise
    except ClaimError:
        return _unknown(context, node, variable, context.value(body.args[0]), [law], event)
