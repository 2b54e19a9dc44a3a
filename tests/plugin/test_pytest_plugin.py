"""The plugin, in small projects of a user's."""

import json
import sys

import pytest
from support import claim_of

# Loaded here, so that the runs in this process share them and their worker.
import symbolic_dkl.pytest_plugin.claim_cases  # noqa: F401
import symbolic_dkl.pytest_plugin.derivation_cases  # noqa: F401
from symbolic_dkl.checker.workers import claims as workers
from symbolic_dkl.pytest_plugin.checks import Checks
from symbolic_dkl.verdicts.result import Result, Support

ONLY_OURS = ("-p", "symbolic_dkl.pytest_plugin")
IMPORTS = """\
from symbolic_dkl.derivations import *
from symbolic_dkl.written import symbols
x = symbols("x")
"""
LEMMA = f"""{IMPORTS}
square = Statement(x**2 + 2 > 0, proof=[Chain(
    x**2 + 2,
    Link("drop", ">=", 2),
    Link("two", ">", 0),
)])
RESULT = Theorem("lemma-1.1", "Squares", square)
"""
THEOREM = f"""{IMPORTS}
from lemma import RESULT as LEMMA, square
RESULT = Theorem("theorem-2", "More", Statement(x**2 + 3 > 0, proof=[Have("add", x**2 + 3 > 0, by=square())]))
"""


@pytest.fixture
def project(pytester, monkeypatch):
    """Writes files into paper/. Claims are given as dictionaries, or as raw lines."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_ADDOPTS", " ".join(ONLY_OURS))
    pytester.makeini("[pytest]\nsymbolic_dkl_paths = paper")
    paper = pytester.mkdir("paper")

    def write(*claims, **modules):
        if claims:
            lines = (claim if isinstance(claim, str) else json.dumps(claim) for claim in claims)
            (paper / "claims.jsonl").write_text("\n".join(lines))
        for name, text in modules.items():
            (paper / f"{name}.py").write_text(text)
        return pytester

    return write


@pytest.fixture
def checked(monkeypatch):
    """The claims that reach the checker, with their timeouts."""
    seen, check_all = [], workers.check_all

    def recording(claims, timeout, options):
        seen.extend((str(claim.goal), timeout) for claim in claims)
        return check_all(claims, timeout=timeout, options=options)

    monkeypatch.setattr(workers, "check_all", recording)
    return seen


def outcomes(pytester, *arguments):
    reports = pytester.inline_run(*arguments).getreports("pytest_runtest_logreport")
    return {r.nodeid.removeprefix("paper/"): r.outcome for r in reports if r.when == "call"}


def test_each_step_and_status_is_one_test_in_its_own_file(project, checked):
    assert outcomes(project(lemma=LEMMA, corollary=THEOREM)) == {
        "corollary.py::theorem-2/add": "passed",
        "corollary.py::theorem-2:status": "passed",
        "lemma.py::lemma-1.1/drop": "passed",
        "lemma.py::lemma-1.1/two": "passed",
        "lemma.py::lemma-1.1:status": "passed",
    }
    assert [claim for claim, _ in checked].count("x**2 + 2 >= 2") == 1


def test_collecting_checks_nothing_and_one_step_checks_only_itself(project, checked):
    pytester = project({"claim": "1 < 2"}, lemma=LEMMA, corollary=THEOREM)
    assert pytester.runpytest("--collect-only").ret == 0
    assert not checked
    assert len(outcomes(pytester, "-k", "lemma-1.1/drop", "--symbolic-dkl-timeout", "7")) == 1
    assert checked == [("x**2 + 2 >= 2", 7)]


def test_a_false_step_shows_its_line_and_witness_and_spoils_what_rests_on_it(project):
    result = project(lemma=LEMMA.replace('">=", 2', '">=", 3'), corollary=THEOREM).runpytest()
    result.assert_outcomes(passed=2, failed=3)
    result.stdout.fnmatch_lines(
        [
            "paper/corollary.py:6: gap, not proved",
            "  reason    it rests on lemma-1.1, whose status is gap",
            "paper/lemma.py:7: refuted, not proved",
            "  claim     x**2 + 2 >= 3",
            "  witness   x = 0",
            "  value     x**2 + 2  is  2",
        ]
    )


def test_a_known_error_passes_only_while_it_is_refuted(project):
    module = f"""{IMPORTS}
RESULT = Theorem(
    "lemma-1", "Flawed",
    Statement(x**2 >= x, counterexample=Model(x="1/2"), expect="refuted"),
    repaired=Statement(x**2 > 0),
    asides=[Step("lemma-1/false", x > 0, expect="refuted"), Step("lemma-1/true", x <= x, expect="refuted")],
)"""
    result = project(flawed=module).runpytest("-v")
    result.stdout.fnmatch_lines(
        [
            "*::lemma-1:printed:status PASSED*",
            "*::lemma-1:repaired:status FAILED*",
            "*::lemma-1/false:printed PASSED*",
            "*::lemma-1/true:printed FAILED*",
            "  witness   x = 0",
            "paper/flawed.py:9: proved, not refuted",
        ]
    )


def test_a_counterexample_that_is_none_fails(project):
    module = f'{IMPORTS}R = Theorem("a", "A", Statement(x**2 >= 0, counterexample=Model(x=1)))'
    result = project(lemma=module).runpytest()
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["paper/lemma.py:4: a/counterexample * is proved, not refuted"])


def test_a_bad_line_fails_alone(project):
    result = project(
        {"id": "same", "claim": "x**2 >= 0", "givne": []},
        "{not json",
        {"id": "same", "claim": "x > 0", "expect": "refuted"},
        {"id": "typo", "claim": "x**2 >= 0", "expect": "true"},
        {"id": "\x1b[2K", "claim": "2x > 0"},
    ).runpytest("-v")
    result.assert_outcomes(passed=2, failed=3, warnings=1)
    result.stdout.fnmatch_lines(
        [
            "*::same PASSED*",
            "*::line-2 FAILED*",
            "*::same:2 PASSED*",
            "paper/claims.jsonl:2: the line is not JSON*",
            'paper/claims.jsonl:4: "expect" is one of proved, *, not "true"',
            "paper/claims.jsonl:5: *",
            '*claims.jsonl:1: *the unknown field "givne" is ignored (did you mean "given"?)',
        ]
    )
    assert "\x1b" not in result.stdout.str()


@pytest.mark.parametrize(
    ("arguments", "allowed"),
    [((), False), (("--symbolic-dkl-allow-supported",), True), (("-osymbolic_dkl_allow_supported=1",), True)],
)
def test_supported_fails_unless_allowed(project, monkeypatch, arguments, allowed):
    # A stand-in, since a better prover would prove any real example.
    monkeypatch.setattr(
        workers, "check_all", lambda claims, **_: [Result(*claims, "supported", support=Support(30, 30))]
    )
    pytester = project(
        {"id": "plain", "claim": "x**2 >= 0"},
        {"id": "excused", "claim": "x**2 >= 0", "expect": "supported"},
        {"id": "false", "claim": "x**2 >= 0", "expect": "refuted"},
        lemma=LEMMA,
    )
    result, either = pytester.runpytest("-v", *arguments), "PASSED" if allowed else "FAILED"
    result.stdout.fnmatch_lines(
        [
            *(f"*::plain {either}*", "*::excused PASSED*", "*::false FAILED*"),
            *(f"*/drop {either}*", "*:status FAILED*"),
            *("*passed on spot-checks, without a proof*", "paper/claims.jsonl::excused"),
        ]
    )


@pytest.mark.parametrize(
    ("module", "message"),
    [
        (f"{IMPORTS}0 < x < 1", "paper/other.py:4: TypeError: *as two hypotheses or with And"),
        (f"{IMPORTS}x^2", "paper/other.py:4: TypeError: *a power is written **"),
        (f"{IMPORTS}Statement(x > 0)(1)", "paper/other.py:4: TypeError: *name each term*"),
        (LEMMA.replace('">", 0', '">", 0, expect="true"'), "paper/other.py:8: expect is one of proved, *"),
        ("\n1/0", "paper/other.py:2: ZeroDivisionError*"),
        (LEMMA, "paper/other.py:10: the id lemma-1.1 is also used at paper/lemma.py:10"),
        (LEMMA.replace('">", 0', '"<", 0'), "paper/other.py:8: a chain cannot turn from >= to <"),
    ],
)
def test_a_broken_module_is_an_error_of_its_own(project, module, message):
    result = project(lemma=LEMMA, other=module).runpytest("--continue-on-collection-errors")
    result.assert_outcomes(passed=3, errors=1)
    result.stdout.fnmatch_lines([message])


def test_a_statement_that_no_result_uses_gets_a_warning(project):
    lemma = LEMMA.replace('Theorem("lemma-1.1", "Squares", square)', "Statement(x > 0)")
    result = project(lemma=lemma, theorem=THEOREM).runpytest()
    result.assert_outcomes(passed=4, warnings=1)
    result.stdout.fnmatch_lines(["*lemma.py:10: *this Statement is not tested*"])


def test_only_the_named_files_run_and_each_runs_once(project):
    pytester = project(lemma=f"{LEMMA}\nopen('runs', 'a').write('x')", script="raise SystemExit")
    pytester.makepyfile(outside="raise SystemExit")
    pytester.makefile(".jsonl", data="[]")
    only = "-osymbolic_dkl_paths=paper/lemma.py"
    pytester.runpytest(only).assert_outcomes(passed=3)
    pytester.runpytest(only, "paper/lemma.py::lemma-1.1/two").assert_outcomes(passed=1)
    assert (pytester.path / "runs").read_text() == "xx"


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("-osymbolic_dkl_paths=papre", "*no file or folder *papre"),
        ("-osymbolic_dkl_paths=tox.ini", "*found no .py*"),
        ("--symbolic-dkl-timeout=soon", "*number of seconds*'soon'"),
        ("-osymbolic_dkl_timeout=0", "*number of seconds*'0'"),
    ],
)
def test_a_bad_option_stops_the_run(project, option, message):
    result = project(lemma=LEMMA).runpytest(option)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([message])


def test_xdist_gives_the_same_outcomes_from_one_shared_folder(project):
    pytester = project({"claim": "x > 0"}, lemma=LEMMA, corollary=THEOREM)
    pytester.makeconftest(
        """
        from pathlib import Path

        def pytest_testnodedown(node):
            shared = Path(node.workerinput["symbolic_dkl_results"])
            with open("shared", "a") as log:
                print(shared, any(shared.iterdir()), file=log)
        """
    )
    result = pytester.runpytest_subprocess("-p", "xdist.plugin", "-n", "2")
    result.assert_outcomes(passed=5, failed=1)
    result.stdout.fnmatch_lines(["paper/claims.jsonl:1: refuted, not proved"])
    first, second = (pytester.path / "shared").read_text().splitlines()
    folder, _, used = first.rpartition(" ")
    assert (second, used) == (first, "True")
    assert not (pytester.path / folder).exists()


def test_a_worker_takes_the_result_of_another_only_for_the_same_claim_and_budget(tmp_path, checked):
    true, false = claim_of("x >= 0", "x > 1"), claim_of("x >= 0")
    assert Checks(5, tmp_path).many([true], 5)[0].verdict == "proved"
    assert [result.verdict for result in Checks(5, tmp_path).many([true, false], 5)] == ["proved", "refuted"]
    Checks(6, tmp_path).many([true], 6)
    assert [timeout for _, timeout in checked] == [5, 5, 6]


def test_the_installed_plugin_costs_other_projects_nothing(pytester):
    pytester.makepyfile(
        script="raise SystemExit",
        test_other="""
        import sys

        def test_little_is_loaded():
            heavy = ("symbolic_dkl", "sympy", "mpmath", "z3", "flint")
            loaded = {name for name in sys.modules if name.partition(".")[0] in heavy}
            assert loaded == {"symbolic_dkl", "symbolic_dkl.pytest_plugin"}
        """,
    )
    pytester.makefile(".jsonl", claims='{"claim": "1 > 2"}')
    pytester.run(sys.executable, "-m", "pytest").assert_outcomes(passed=1)
