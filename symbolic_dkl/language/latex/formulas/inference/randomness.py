"""Which names may be random. A constant can leave an expectation, so it takes a reason to be one."""

import re
from collections.abc import Iterator, Sequence

from symbolic_dkl.language.latex.formulas.grammar.application import FUNCTION_LETTERS
from symbolic_dkl.language.latex.formulas.grammar.tree import MEMBERS, Node, nodes, outside_means, spelled
from symbolic_dkl.language.latex.formulas.traits import ARRAYS, Key, Kind, Traits, shape_of_chance
from symbolic_dkl.language.latex.formulas.typeset import symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import NAME

# Without a script, these are parameters and indices unless a formula shows otherwise.
_PARAMETERS = frozenset(
    {*"cCdijkKLmnNpqstTH", "alpha", "beta", "gamma", "delta", "eta", "kappa", "lam", "rho", "sigma", "mu"}
)
# These are noise or stopping times in one paper, and thresholds in another.
_THRESHOLDS = frozenset({*"abruxz", "epsilon", "varepsilon", "tau", "nu", "zeta", "theta", "Delta"})
# Sets that stay as they are, unlike a sample S or a batch B.
_DOMAINS = frozenset({*"ACFGHKVWXYZ", "Theta", "Omega", "Pi"})
_SIGNS = ("sigma", "epsilon", "varepsilon")
# A formula that takes these out of a mean is believed.
_COEFFICIENTS = _PARAMETERS | {*"abw", "Delta", "omega", "pi", "tau", "theta", "epsilon", "varepsilon"}
# Upright words that name no process, unlike Regret or UCB.
_FORMULAS = re.compile("(?i)(kl|tv|d|dist|rank|proj|prox|clip|softmax|sigmoid|cov|ent|vec|span)(_.*)?")
_ESTIMATES = frozenset({"hat", "tilde"})


def _key(node: Node) -> Key:
    return "random", node.text, shape_of_chance(node.shape)


def _is_a_usual_function(node: Node) -> bool:
    return node.shape.startswith("(") and node.text in FUNCTION_LETTERS


def is_estimate(node: Node) -> bool:
    return not _ESTIMATES.isdisjoint(node.text.split("_")[not node.is_opaque :])


def _is_a_word(node: Node) -> bool:
    """Whether an opaque piece is a name of the author's, rather than a construction."""
    head = node.source[0]
    return head.kind == NAME and node.text.startswith(head.text) and not _FORMULAS.fullmatch(node.text)


def looks_random(node: Node, traits: Traits) -> bool:
    """Whether it stays random even where a formula treats it as a constant, which may be the slip."""
    is_usual = node.text in ("X", "Y", "Z", "xi") and traits.kind(node.symbol) is not Kind.MATRIX
    return is_usual or is_estimate(node)


def is_shown_random(node: Node, traits: Traits) -> bool:
    return traits.get(*_key(node)) in ("yes", "said")


def is_random(node: Node, traits: Traits) -> bool:
    stated = traits.stated_random()
    if stated or traits.is_strict:
        return node.text in stated or node.letter in stated
    if answer := traits.get(*_key(node)):
        return answer != "no"
    if is_estimate(node):
        return True
    if node.text == "one_bold":
        return False
    if node.is_opaque and not (node.shape.endswith(")") and _is_a_word(node)):
        # An operator is as random as its arguments.
        return not node.args and node.text not in (
            "first",
            "pm",
            "empty",
            "blank",
            "space",
            "label",
            "measure",
        )
    if node.shape.endswith(")"):
        return not _is_a_usual_function(node)
    if node.shape:
        return True
    is_labelled = node.text.rpartition("_")[2] in ("star", "max", "min") or node.text[:2] in ("c_", "C_")
    is_labelled &= node.letter not in ("X", "Y", "Z", "xi")
    is_parameter = node.text.replace("_prime", "") in _PARAMETERS and traits.kind(node.symbol) not in ARRAYS
    return not (is_labelled or is_parameter)


def _names(parts: Iterator[Node]) -> list[Node]:
    return [node for node in parts if node.op == "name"]


def _means(node: Node, is_drawn: bool = False) -> Iterator[Node]:
    """The means over outcomes, unlike those over the variable of `x \\sim P`."""
    if node.op == "mean" and not is_drawn:
        yield node
    for at, arg in enumerate(node.args):
        yield from _means(
            arg,
            not at and ((node.op == "binder" and node.text == "mean") or (node.op == "where" and is_drawn)),
        )


def survey(trees: Sequence[Node], traits: Traits) -> None:
    declared = {key for key in traits.own if key[0] == "random"}

    def note(node: Node, answer: str) -> None:
        is_kept = _key(node) in declared or (answer == "no" and is_shown_random(node, traits))
        if not is_kept and not (answer == "no" and looks_random(node, traits)):
            traits.own[_key(node)] = answer

    means = [mean for tree in trees for mean in _means(tree)]
    for node in (node for tree in trees for node in _names(nodes(tree)) if means):
        # That a usual parameter is random somewhere else in a document says little here.
        is_usual = _is_a_usual_function(node) or (not node.shape and node.text in _PARAMETERS)
        if is_usual and traits.get(*_key(node)) == "yes" and traits.kind(node.symbol) not in ARRAYS:
            traits.own[_key(node)] = "no"
    relations = [node for tree in trees for node in outside_means(tree) if node.op == "relation"]
    for relation in relations:
        if relation.text == r"\sim":
            for node in _names(nodes(relation.args[0]))[:1]:
                note(node, "yes")
    averaged = {_key(node) for mean in means for node in _names(nodes(mean.args[0]))}
    iterates = {_key(node) for relation in relations for node in _iterates(relation, averaged, traits)}
    for node in (node for relation in relations for node in _compared_with_a_mean(relation)):
        if _key(node) not in iterates:
            note(node, "no")
    for node in (node for tree in trees for node in _fixed(tree, traits)):
        if traits.own.get(_key(node), "no") == "no" and traits.get(*_key(node)) != "said":
            traits.own[_key(node)] = "no"
    for node in (node for relation in relations for node in _noisy_functions(relation)):
        note(node, "yes")
    if len(letters := {*map(_sole_source, means)}) == 1 and not traits.stated_random():
        traits.own["source", "", ""] = letters.pop()
    for mean in means:
        inside = _names(nodes(mean.args[0]))
        for condition in mean.args[1:]:
            scripted = condition.args[0].args if condition.op == "measure" else _names(nodes(condition))[:1]
            for node in scripted:
                if node.op == "name" and node.text not in _PARAMETERS - {"sigma"}:
                    for same in (node, *inside) if condition.op != "measure" else inside:
                        if same.text == node.text:
                            note(same, "yes")
        events = [one for one in mean.args[1:] if one.is_relation]
        for names in (inside, *(_names(nodes(event)) for event in events)):
            if not any(is_shown_random(node, traits) for node in names):
                for node in _likeliest(names, traits):
                    note(node, "yes")
    for relation in relations * 2:
        left, right = relation.args[:2][:: -1 if relation.text == "=:" else 1]
        if relation.text not in ("=", ":=", "=:", r"\gets") or left.op != "name":
            continue
        # `k = A_t` is more often a case than a definition.
        is_index = traits.is_integer(left.symbol) and left.text in _PARAMETERS and not left.shape
        is_case = is_index and relation.text == "=" and right.op != "binder"
        sources = _names(outside_means(right))
        if not is_case and any(is_shown_random(one, traits) or is_estimate(one) for one in sources):
            note(left, "yes")


def _iterates(relation: Node, averaged: set[Key], traits: Traits) -> Iterator[Node]:
    r"""The x of `x_{t+1} = x_t - \eta g_t`, if g is averaged somewhere and may be random."""
    left, sources = relation.args[0], _names(outside_means(relation.args[1]))
    if relation.text in ("=", ":=", r"\gets") and left.op == "name" and left.shape:
        others = [one for one in sources if one.text != left.text and one.letter not in _COEFFICIENTS]
        is_driven = any(_key(one) in averaged and is_random(one, traits) for one in others)
        yield from [left] * (is_driven and any(one.text == left.text for one in sources))


def _compared_with_a_mean(relation: Node) -> Iterator[Node]:
    r"""A mean is a number, and so is what equals or bounds it.

    Not so in a deviation such as `Z \le \mathbb{E}[Y] + t`. And that a name leaves a mean may be the slip.
    """
    means = list(_means(relation))
    if not means or any(mean.args[1:] for mean in means) or relation.text not in symbols.COMPARISONS:
        return
    inside = {_key(node) for mean in means for node in _names(nodes(mean.args[0]))}
    low, high = relation.args[:2][:: -1 if relation.text in (">", r"\ge") else 1]
    is_a_deviation = any(
        node.op == "add"
        and any(term.op == "neg" and term.args[0].op == "mean" for term in node.args)
        and any(_key(name) in inside for name in _names(outside_means(node)))
        for node in outside_means(relation)
    )
    is_a_margin = not any(_means(low)) and high.op == "add" and relation.text in symbols.ORDERS
    if not (is_a_deviation or is_a_margin):
        for node in _names(outside_means(relation)):
            if _key(node) not in inside or node.letter in _COEFFICIENTS or node.text.endswith("_star"):
                yield node


def _noisy_functions(relation: Node) -> Iterator[Node]:
    r"""The g of `\mathbb{E}[g(x)] = \nabla f(x)`: its argument is not averaged over, so it is itself."""
    outside = _names(outside_means(relation))
    functions, values = {name.text for name in outside}, {*map(spelled, outside)}
    for name in (name for mean in _means(relation) for name in _names(nodes(mean.args[0]))):
        if name.is_called and name.text not in functions and {*map(spelled, name.args)} <= values:
            yield name


def _fixed(tree: Node, traits: Traits) -> Iterator[Node]:
    r"""A domain, and the `\tau` of `\Pr[X_i > \tau]`."""
    for node in nodes(tree):
        if (node.op == "binder" and node.shape == MEMBERS) or (node.op == "relation" and node.text == r"\in"):
            domain = node.args[1]
            if domain.op == "name" and not domain.shape and domain.text.removesuffix("_cal") in _DOMAINS:
                yield domain
        elif node.op == "relation" and node.text in symbols.ORDERS:
            left, right = (_names(nodes(side)) for side in node.args[:2])
            if any(name.shape or is_estimate(name) or name.text in ("X", "Y", "Z") for name in left):
                yield from (
                    name
                    for name in right
                    if not name.shape
                    and name.text.removesuffix("_prime") in _THRESHOLDS
                    and traits.kind(name.symbol) not in ARRAYS
                    and all(other.text != name.text for other in left)
                    and not (is_shown_random(name, traits) and name.text in "abruxz")
                )


def _sole_source(mean: Node) -> str:
    r"""The letter of `\mathbb{E}_\sigma`, if it is one for random signs, on which nothing hidden depends."""
    scripts = [condition.args[0].args for condition in mean.args[1:] if condition.op == "measure"]
    letters = {name.text for script in scripts for name in script if name.text not in _PARAMETERS - {"sigma"}}
    names = _names(nodes(mean.args[0]))
    is_plain = len(letters) == len(mean.args[1:]) == 1 and not any(map(is_estimate, names))
    shown = {name.text for name in names if name.shape == "_"}
    return letters.pop() if is_plain and letters <= shown.intersection(_SIGNS) else ""


def _likeliest(inside: list[Node], traits: Traits) -> list[Node]:
    """Something under a mean is random: the one name that may be, or else a reason was wrong."""
    suspects = [node for node in inside if is_random(node, traits)]
    if suspects:
        return suspects if len({_key(node) for node in suspects}) == 1 else []
    free = [node for node in inside if node.shape or not traits.is_integer(node.symbol)]
    free = [node for node in free if not node.is_opaque] or inside
    values = [node for node in free if not (node.is_called and node.text in FUNCTION_LETTERS)]
    return [node for node in values if node.shape or node.text not in _PARAMETERS] or free
