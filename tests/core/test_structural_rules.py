"""Each rule accepts a right step, and refuses one that lacks a side condition."""

import pytest

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.rules import Proof, sequent, verify
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.terms import OO, bind, body_at, call, canonical, substitute

DECLARED = Declarations(integers=("n",), random=("X",))
KNOWN = Proof("assumption")


def read(source):
    return parse(source, DECLARED)


def step(rule, *args, then=()):
    return Proof(rule, tuple(map(read, args)), tuple(then))


def check(proof, goal, *facts):
    return verify(proof, sequent(read(goal), *map(read, facts)))


def evaluation(formula):
    return Proof("apply", ("evaluation", read(formula), 64))


def instance(universal, point):
    return Proof("apply", ("instance", read(universal), read(point)), (KNOWN, KNOWN))


def one_of(kept):
    return step("otherwise", kept, then=[KNOWN])


EVERY = "ForAll(t > y, (t, 1, m))"
ACCEPTED = {
    "a fact": (KNOWN, "x > 0", "y > 0 and x > 0"),
    "several facts": (KNOWN, "x > 0 and y > 0", "y > 0", "x > 0"),
    "anything from False": (KNOWN, "x > 0", "False"),
    "a fact with another bound name": (KNOWN, EVERY, "ForAll(s > y, (s, 1, m))"),
    "a lemma": (step("have", "1 < 2", then=[evaluation("1 < 2"), KNOWN]), "1 < 2 and x > 0", "x > 0"),
    "cases": (step("cases", "x > 0", then=[one_of("x > 0"), one_of("x <= 0")]), "x > 0 or x <= 0"),
    "the other cases fail": (one_of("x <= 0"), "x > 0 or x <= 0"),
    "an arbitrary point in range": (step("fix", "n", then=[KNOWN]), "ForAll(1 <= k, (k, 1, m))"),
    "facts about others stay": (step("fix", "x", then=[KNOWN]), "ForAll(y > 0, t)", "y > 0"),
    "a theorem": (instance(EVERY, "n"), "n > y", EVERY, "1 <= n <= m"),
}
REFUSED = {
    "no such fact": (KNOWN, "x > 0", "x >= 0"),
    "one case of a fact": (KNOWN, "x > 0", "x > 0 or y > 0"),
    "half of the goal": (KNOWN, "x > 0 and y > 0", "x > 0"),
    "a free name for a bound one": (KNOWN, "ForAll(t > t, (t, 1, m))", EVERY),
    "a lemma from itself": (step("have", "x > 0", then=[KNOWN, KNOWN]), "x > 0"),
    "a lemma without proof": (step("have", "x > 0", then=[KNOWN]), "x > 0"),
    "a lemma that is a number": (step("have", "x", then=[KNOWN, KNOWN]), "x > 0", "False"),
    "the second case fails": (step("cases", "x > 0", then=[KNOWN, KNOWN]), "x > 0"),
    "the second case is missing": (step("cases", "x > 0", then=[KNOWN]), "x > 0"),
    "not a case of the goal": (one_of("y > 0"), "x > 0 or x < 0", "y > 0"),
    "the kept case is not denied": (one_of("x > 0"), "x > 0 or y > 0"),
    "a fact about the point": (step("fix", "x", then=[KNOWN]), "ForAll(t > 0, t)", "x > 0"),
    "a point of the goal": (
        step("fix", "x", then=[Proof("apply", ("reflexivity", read("x")))]),
        "ForAll(t == x, t)",
    ),
    "an integer for every real": (step("fix", "n", then=[KNOWN]), "ForAll(y > 0, t)", "y > 0"),
    "a random point": (step("fix", "X", then=[KNOWN]), "ForAll(y > 0, t)", "y > 0"),
    "a number for a point": (step("fix", "1", then=[evaluation("1 > 0")]), "ForAll(t > 0, t)"),
    "nothing to fix": (step("fix", "x", then=[KNOWN]), "y > 0", "y > 0"),
    "another conclusion": (evaluation("1 < 2"), "2 < 1"),
    "a premise is not shown": (instance(EVERY, "n"), "n > y", EVERY),
    "an unknown theorem": (Proof("apply", ("wishing",)), "True"),
    "arguments of another type": (Proof("apply", ("evaluation", read("1 < 2"), "64")), "1 < 2"),
    "an unknown rule": (Proof("wishing"), "True"),
}


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted(name):
    assert check(*ACCEPTED[name]) == (("arb",) if name == "a lemma" else ())


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    with pytest.raises(Refused):
        check(*REFUSED[name])


def test_substitution_renames_rather_than_captures():
    found = substitute(read("Integral(t*y, (t, 0, y))"), {read("y"): read("t")})
    assert canonical(found) is canonical(read("Integral(s*t, (s, 0, t))"))


def test_a_binder_does_not_bind_its_ends():
    found = body_at(read("ForAll(Integral(t, (t, 0, t)) > 0, t)"), 2)
    assert found is read("Integral(t, (t, 0, 2)) > 0")


@pytest.mark.parametrize(
    "build",
    [
        lambda: call("Converges", read("x")),
        lambda: call("Tends", read("x"), OO),
        lambda: bind("Sum", read("x"), read("x"), 1, 2),
        lambda: bind("Integral", read("n"), read("n"), 1, 2),
    ],
)
def test_a_term_without_a_meaning_cannot_be_built(build):
    with pytest.raises(ClaimError):
        build()
