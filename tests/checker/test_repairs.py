"""What is proposed for a faulty claim, and what must never be."""

import json
from dataclasses import replace

import pytest
from flint import fmpq

from symbolic_dkl.checker.files.results import replay_file
from symbolic_dkl.core.kernel.certificate import replay
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.repairs import missing_hypotheses, repairs
from symbolic_dkl.repairs.thresholds import crossing, decimal
from symbolic_dkl.repairs.trials import Proposal, Trials
from symbolic_dkl.verdicts.result import Result
from tests.support import claim_of, decided

STEPS = 20_000
INTEGERS = "n l d"


def repaired(claim, *given, steps=STEPS):
    found = list(repairs(decided(claim, *given, integers=INTEGERS), steps))
    for repair in found:
        assert repair.verdict == "proved"
        replay(json.loads(repair.to_json()))
    return found


@pytest.mark.parametrize(
    ("claim", "given", "change"),
    [
        ("log(1 + x) <= x", [], "add the hypothesis x > -1"),
        ("x/x == 1", [], "add the hypothesis x != 0"),
        ("x*log(x) >= x - 1", ["x >= 0"], "add the hypothesis x > 0"),
        ("a*c <= b*c", ["a <= b"], "add the hypothesis c >= 0"),
        ("sqrt(x**2) == x", [], "add the hypothesis x >= 0"),
        ("sin(x) >= 0", ["x >= 7", "x <= 10"], "add the hypothesis x <= 3*pi"),
        ("n**3 <= 2**n", ["n >= 1"], "add the hypothesis n >= 10"),
        ("172*l + 48*l*log(l) <= 220*l*log(l)", ["l >= 1"], "add the hypothesis l >= 3"),
        ("(n/r)**d >= 1", ["n >= 1", "d >= 1", "r > 0"], "add the hypothesis r <= n"),
        ("h**2*L <= h", ["h > 0", "L > 0"], "add the hypothesis h <= 1/L"),
        ("Max(a, b) <= a + b", [], "add the hypotheses a >= 0 and b >= 0"),
        ("Integral(log(A**4/t**2), (t, 0, A**2)) == 4*A**2", ["A > 0"], "the right side is 2*A**2"),
        ("Sum(k, (k, 1, n)) == n*(n - 1)/2", ["n >= 1"], "the right side is n*(n + 1)/2"),
        ("Sum(k*q**k, (k, 0, oo)) == 1/(1 - q)**2", ["0 < q < 1"], "the right side is q/(1 - q)**2"),
        ("Limit((1 - 2/x)**x, x, oo) == exp(2)", [], "the right side is exp(-2)"),
        ("Sum(1/k, (k, 1, oo)) == 1", [], "the right side is oo"),
        ("Limit(Abs(x)/x, x, 0) == 1", [], "take the limit from above only"),
        ("log(x) < x/E", ["x > 0"], "allow equality: <= for <"),
        ("exp(x) <= 1 + x", [], "reverse the sign: >= for <="),
        ("sqrt(a*b) == (a + b)/2", ["a > 0", "b > 0"], "only an inequality holds: <= for =="),
        ("m >= x", ["m == floor(x)"], "assume m == ceiling(x) instead of m == floor(x)"),
        ("x*(1 - x) <= 0.24", [], "the best constant is 1/4, in place of 0.24"),
        ("(a + b)**2 <= a**2 + b**2", [], "the best constant is 2, as a factor of a**2 + b**2"),
        ("gamma(x) >= 0.886", ["x > 0"], "a constant that works is 0.885, in place of 0.886"),
    ],
)
def test_the_first_repair(claim, given, change):
    assert repaired(claim, *given)[0].reason == change


@pytest.mark.parametrize(
    ("claim", "given", "declared", "change"),
    [
        ("R**2/eta + eta*G**2 <= 2*R*G", ["R > 0", "G > 0", "eta == G/R"], {}, "eta == R/G instead"),
        (
            "log(N)/h + h*T <= 2*sqrt(T*log(N))",
            ["N >= 2", "T >= 1", "h == sqrt(T/log(N))"],
            {},
            "sqrt(log(N)/T)",
        ),
        ("a*b <= a**2/2 + b/2", ["a > 0", "b > 0"], {}, "is a**2/2 + b**2/2"),
        ("norm(u + v)**2 <= 2*norm(u)**2 + 2*norm(v)", [], {"vectors": "u v"}, "+ 2*norm(v)**2"),
        ("inner(g, w) + norm(w)**2/2 == -norm(g)/2", ["w == -g"], {"vectors": "g w"}, "is -norm(g)**2/2"),
        ("Variance(a*X) == a*Variance(X)", [], {"random": "X"}, "is a**2*Variance(X)"),
        ("Probability(Abs(X) >= t) <= Expectation(X**2)/t", ["t > 0"], {"random": "X"}, "/t**2"),
    ],
)
def test_a_missing_square_or_a_swapped_factor_comes_first(claim, given, declared, change):
    assert change in next(repairs(decided(claim, *given, **declared), STEPS)).reason


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("1000*rho**2 + 50*rho <= sqrt(rho)", ["0 < rho < 1"]),
        ("V + eta*x**2 <= V", []),
        ("a <= b", []),
        ("R <= 2*sqrt(T)", []),
        ("0 <= p <= 1", []),
    ],
)
def test_no_hypothesis_is_better_than_a_useless_one(claim, given):
    assert missing_hypotheses(claim_of(claim, *given), STEPS) is None


def test_no_repair_negates_a_step_size_or_copies_a_side():
    found = repaired("1/h + h <= 1", "h == sqrt(T)", "T > 0") + repaired("exp(-g)*(2 - 2*K) == exp(-2*g*K)")
    assert found and not any("== -" in r.reason or "side is 2*(1 - K)" in r.reason for r in found)


def test_a_tighter_bound_takes_the_place_of_the_old_one():
    first = repaired("x*n**2 >= 9*x", "n >= 1", "0 < x < 1")[0]
    assert first.given == ["n >= 3", "0 < x < 1"]


def test_a_constant_is_not_called_best_without_a_point_of_equality():
    [repair] = repaired("x/(1 + x) <= 0.9", "x > 0")
    assert repair.reason.startswith("a constant that works")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        # Each would have to assume itself, or hold at one point or on a line only.
        ("x >= 1", ["x > 0"]),
        ("2*x - 1 >= 3", []),
        ("sqrt(x - 1) >= 0", ["x <= 1"]),
        ("sqrt(x - y) >= 0", ["x <= y"]),
        ("sqrt(n - 5) >= 0", ["n <= 5"]),
        ("sqrt(-x**2) == 0", []),
    ],
)
def test_no_hypothesis_is_unfair(claim, given):
    assert [r.reason for r in repaired(claim, *given) if r.reason.startswith("add")] == []


@pytest.mark.parametrize(
    ("variant", "given", "is_fair"),
    [
        ("x*y >= x", ["x > 0", "y >= 1"], True),
        ("x*y >= x", ["x > 0", "x < 0"], False),
        ("x*y >= x", ["x > 0", "y >= 1", "y <= 1"], False),
        ("x*y >= x", ["x > 0", "2*x <= 2*y*x"], False),
        ("x*y >= x*y", ["x > 0"], False),
        ("x >= x/2", ["x > 0"], False),
    ],
)
def test_a_true_variant_is_refused_unless_it_is_fair(variant, given, is_fair):
    trials = Trials(claim_of("x*y >= x", "x > 0"), new_search(STEPS))
    assert (trials.attempt(Proposal(claim_of(variant, *given), "")) is not None) == is_fair


def test_repairs_repeat_and_keep_to_their_budget():
    runs = [[r.reason for r in repaired("2**n >= n**2", "n >= 1")] for _ in range(2)]
    assert runs[0] == runs[1] != []
    assert repaired("2**n >= n**2", "n >= 1", steps=5) == []


def test_a_true_claim_gets_no_repair():
    assert repaired("x**2 >= 0") == []


@pytest.mark.parametrize(
    ("claim", "declared", "needs"),
    [
        ("x**2 >= 0", {}, set()),
        ("log(2/delta)/n**2 >= log(1/delta)/n**2", {"integers": "n"}, {"delta > 0", "n != 0"}),
        ("Sum(c*x[i]**2, (i, 1, n)) >= 0", {"integers": "n"}, {"c >= 0"}),
        ("norm(v)**2/s >= 0", {"vectors": "v"}, {"s > 0"}),
    ],
)
def test_missing_hypotheses_need_no_witness(claim, declared, needs):
    found = missing_hypotheses(claim_of(claim, **declared), STEPS)
    assert set(map(str, found.needs)) == needs
    assert found.result.verdict == "proved"


def test_a_witness_may_be_a_model():
    claim = claim_of("Sum(V[t] - V[t + 1], (t, 1, n)) == V[1] - V[n]", "n >= 1", integers="n")
    refuted = Result(claim, "refuted", witness={"n": "1", "V": "[0, 1]"})
    assert [r.reason for r in repairs(refuted, STEPS)] == ["the right side is V[1] - V[n + 1]"]


def test_replay_checks_the_repairs_of_a_line(tmp_path):
    result = decided("log(1 + x) <= x")
    honest = replace(result, repairs=tuple(repairs(result, STEPS))).record()
    forged = {**honest, "repairs": [{**honest["repairs"][0], "given": ["x > -2"]}]}
    path = tmp_path / "results.jsonl"
    path.write_text(f"{json.dumps(honest)}\n{json.dumps(forged)}\n")
    first, second = replay_file(path)
    assert first.accepted
    assert not second.accepted
    assert second.reason.startswith("repair 1: ")


@pytest.mark.parametrize("threshold", [1, 2, 3, 75, 10**6 + 1])
def test_an_integer_threshold_is_found_exactly(threshold):
    assert crossing(lambda n: n >= threshold, fmpq(0), fmpq(1), whole=True) == threshold


@pytest.mark.parametrize(
    ("value", "direction", "written"),
    [(fmpq(1, 3), 1, "0.34"), (fmpq(1, 3), -1, "0.33"), (fmpq(-1, 30), 1, "-0.033"), (fmpq(991), 1, "1000")],
)
def test_rounding_goes_the_safe_way(value, direction, written):
    assert str(decimal(value, direction, 2)) == written


def test_an_off_by_one_is_mended_with_plain_indices():
    slip = "Sum(norm(w[t])**2 - norm(w[t + 1])**2, (t, 1, n)) == norm(w[1])**2 - norm(w[n])**2"
    repair = next(repairs(decided(slip, "n >= 1", integers="n", vectors="w"), STEPS))
    assert repair.claim.endswith("== norm(w[1])**2 - norm(w[n + 1])**2")


@pytest.mark.parametrize("update", ["w[n + 1] == w[n] - h*g", "w[1] == (y - inner(w[0], g))*g"])
def test_an_update_rule_has_no_missing_hypothesis(update):
    assert missing_hypotheses(claim_of(update, integers="n", vectors="w g"), 2000) is None
