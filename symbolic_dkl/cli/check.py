"""`symbolic-dkl check`."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from symbolic_dkl.checker import api
from symbolic_dkl.checker.files.claims import check_file
from symbolic_dkl.checker.files.json_lines import count_lines
from symbolic_dkl.checker.files.suffixes import DRAFT_SUFFIXES
from symbolic_dkl.checker.options import Options
from symbolic_dkl.checker.workers.processes import DEFAULT_TIMEOUT
from symbolic_dkl.cli import drafts
from symbolic_dkl.cli.common import AsJson, Timeout, complain, progress, status_of
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.display.plain import printable
from symbolic_dkl.verdicts.result import Result

# A claim may begin with a minus sign, so the command sorts out the words that match no option.
CONTEXT_SETTINGS = {"ignore_unknown_options": True, "allow_extra_args": True}
_OPTION = re.compile(r"(--[A-Za-z][A-Za-z-]+)(=.*)?|(-[A-Za-z]+)\d*")


def _names(flag: str, meaning: str) -> Any:
    return typer.Option(flag, metavar="NAME", help=f"Declare {meaning}. Repeat it, or use commas.")


def check(
    context: typer.Context,
    claim: Annotated[str | None, typer.Argument(metavar="CLAIM", help="A relation, in quotes.")] = None,
    given: Annotated[
        list[str] | None,
        typer.Option("--given", metavar="RELATION", help="A hypothesis. Repeat it for more."),
    ] = None,
    integers: Annotated[list[str] | None, _names("--integer", "an integer")] = None,
    functions: Annotated[list[str] | None, _names("--function", "a function")] = None,
    vectors: Annotated[list[str] | None, _names("--vector", "a vector")] = None,
    random: Annotated[list[str] | None, _names("--random", "a random variable")] = None,
    shapes: Annotated[
        list[str] | None,
        typer.Option(
            "--shape", metavar="NAME=SIZES", help="Declare sizes, as X=n,d or w=d. Repeat it for more."
        ),
    ] = None,
    matrices: Annotated[list[str] | None, _names("--matrix", "a matrix of any sizes that fit")] = None,
    finite_sets: Annotated[list[str] | None, _names("--finite-set", "a finite set of integers")] = None,
    distributions: Annotated[list[str] | None, _names("--distribution", "a distribution")] = None,
    filtrations: Annotated[list[str] | None, _names("--filtration", "a filtration")] = None,
    constants: Annotated[list[str] | None, _names("--constant", "a constant of Lesssim")] = None,
    lemmas: Annotated[
        list[str] | None,
        typer.Option(
            "--lemma", metavar="RELATION", help="Prove this first, then use it. Repeat it for more."
        ),
    ] = None,
    cases: Annotated[
        list[str] | None,
        typer.Option("--case", metavar="CONDITION", help="Split the proof on this. Repeat it for more."),
    ] = None,
    cites: Annotated[
        list[str] | None,
        typer.Option(
            "--cite", metavar="THEOREM", help="Assume a theorem by name, or those in a .toml file. Repeat it."
        ),
    ] = None,
    repairs: Annotated[bool, typer.Option(help="Look for proved variants of a faulty claim.")] = True,
    unused: Annotated[bool, typer.Option("--unused", help="Look for hypotheses that can go.")] = False,
    file: Annotated[
        str | None,
        typer.Option(
            "--file",
            metavar="PATH",
            help="A draft (.tex or .md), or claims as one JSON object a line; - is standard input.",
        ),
    ] = None,
    preambles: drafts.Preambles = None,
    latex: Annotated[
        bool, typer.Option("--latex", help="The claim, hypotheses and hints are LaTeX.")
    ] = False,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", metavar="N", min=1, max=256, help="How many processes work at once."),
    ] = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
    explain: Annotated[bool, typer.Option("--explain", help="Tell each proof in a few lines.")] = False,
    explain_latex: Annotated[
        bool, typer.Option("--explain-latex", help="Print only the explanations, as LaTeX.")
    ] = False,
    as_sarif: drafts.AsSarif = False,
    show: drafts.Shown = None,
    lines: drafts.Lines = None,
    labels: drafts.Labels = None,
    theorems: drafts.Theorems = None,
    watch: drafts.Watches = False,
    baseline: drafts.BaselinePath = None,
    update_baseline: drafts.Updates = False,
    cache: drafts.Cached = True,
) -> None:
    """Prove or refute a claim, a file of claims, or the steps of a draft.

    \b
    symbolic-dkl check 'log(1 + x) <= x' --given 'x > -1'
    symbolic-dkl check --file claims.jsonl --jobs 2 --json
    symbolic-dkl check --file appendix.tex --preamble macros.sty
    symbolic-dkl check --file paper.tex --theorem lem:descent --show open --watch

    Exit status: 0 all proved; 1 refuted, undefined or vacuous; 2 bad input; 3 supported or unknown.
    """
    _refuse_stray_words(context, [] if claim is None else [claim, *context.args])
    forms = {"--json": as_json, "--explain": explain, "--explain-latex": explain_latex, "--sarif": as_sarif}
    form, *others = [flag for flag, is_chosen in forms.items() if is_chosen] or [""]
    if others:
        context.fail(f"{form} and {others[0]} are different forms of output: choose one.")
    is_draft = file is not None and Path(file).suffix.lower() in DRAFT_SUFFIXES
    choices = {"--lines": lines or [], "--label": labels or [], "--theorem": theorems or []}
    for_drafts = {"--preamble": preambles, "--sarif": as_sarif, "--show": show, "--watch": watch, **choices}
    for flag, value in (for_drafts | {"--baseline": baseline, "--update-baseline": update_baseline}).items():
        if value and not is_draft:
            context.fail(f"{flag} goes with --file and a .tex or .md draft.")
    if update_baseline and (watch or any(choices.values()) or not baseline):
        context.fail("--update-baseline goes with --baseline PATH, for one run over the whole draft.")
    listed = {"integers": integers, "functions": functions, "vectors": vectors, "random": random}
    listed |= {"matrices": matrices, "finite_sets": finite_sets, "distributions": distributions}
    listed |= {"filtrations": filtrations, "constants": constants}
    declared: dict[str, Any] = {field: _split(names) for field, names in listed.items()}
    if file is not None:
        if claim is not None or given or any(listed.values()) or shapes or lemmas or cases or cites:
            context.fail(
                "With --file, the claims, hypotheses, declarations and hints all belong in the file."
            )
        if is_draft:
            run = drafts.DraftCheck(
                Path(file),
                preambles or [],
                jobs,
                timeout,
                Options(repairs, unused),
                form,
                show,
                (lines or [], labels or [], theorems or []),
                baseline,
                update_baseline,
                cache,
                partial(_print_for_tools, form=form),
            )
            raise typer.Exit(run.forever() if watch else run.once())
        if latex:
            context.fail('--latex is for one claim. In a file of claims, write "latex" in place of "claim".')
        warn = partial(complain, "warning")
        results = check_file(file, warn, jobs=jobs or 1, timeout=timeout, repairs=repairs, unused=unused)
        raise typer.Exit(status_of(_show_each(results, file, form)))
    if claim is None:
        context.fail("Give a claim, such as 'x**2 >= 0', or --file PATH.")
    try:
        with progress("Checking", lambda: None):
            result = api.check(
                claim,
                given,
                **declared,
                shapes=_shapes(shapes or []),
                lemmas=lemmas,
                cases=cases,
                cites=cites,
                latex=latex,
                repairs=repairs,
                unused=unused,
                timeout=timeout,
            )
    except ClaimError as error:
        result = Result(None, "error", f"{error}{_advice(claim, latex)}")
    _show(result, form)
    raise typer.Exit(status_of([result.verdict]))


def _advice(unreadable: str, latex: bool) -> str:
    if unreadable.lower().endswith((".jsonl", *DRAFT_SUFFIXES)):
        return "; to check that file, put --file before it"
    return "; for LaTeX, add --latex" if "\\" in unreadable and not latex else ""


def _refuse_stray_words(context: typer.Context, words: list[str]) -> None:
    known = [flag for parameter in context.command.params for flag in parameter.opts if flag.startswith("--")]
    for option in filter(None, map(_OPTION.fullmatch, words)):
        flag = option[1] or option[3]
        nearest = difflib.get_close_matches(flag, known, n=1)
        context.fail(f"No such option: {flag}" + (f" (did you mean {nearest[0]}?)" if nearest else ""))
    if words[1:]:
        context.fail(f"Unexpected {words[1]!r}: put the claim in quotes, and --given before each hypothesis.")


def _shapes(flags: Iterable[str]) -> dict[str, list[str]]:
    shapes: dict[str, list[str]] = {}
    for flag in flags:
        name, sign, sizes = flag.partition("=")
        if not sign or shapes.setdefault(name.strip(), _split([sizes])) != _split([sizes]):
            raise ClaimError(f"--shape {flag}: give each name its sizes once, as X=n,d or w=d")
    return shapes


def _split(names: Iterable[str] | None) -> list[str]:
    return [name for group in names or () for name in group.replace(",", " ").split()]


def _show_each(results: Iterable[Result], file: str, form: str) -> Counter[str]:
    verdicts: Counter[str] = Counter()
    with progress("Checking", partial(count_lines, file)) as advance:
        for result in results:
            verdicts[result.verdict] += 1
            _show(result, form)
            advance()
    if form in ("", "--explain"):
        from symbolic_dkl.display import terminal

        terminal.show(terminal.summary(verdicts, "claim"))
    return verdicts


def _as_latex(result: Result) -> str:
    """Under a comment that says what it is about. A step that was not read has only the comment."""
    place = f"{result.file}:{result.line}: " if result.file else ""
    if result.claim is None:
        return printable(f"% {place}not read: {result.reason}") + "\n"
    given = f" given {', '.join(result.given)}" if result.given else ""
    return printable(f"% {place}{result.claim}{given}") + f"\n{result.explain().latex()}\n"


def _print_for_tools(result: Result, form: str) -> None:
    print(result.to_json() if form == "--json" else _as_latex(result), flush=True)


def _show(result: Result, form: str) -> None:
    if result.verdict == "error":
        complain("error", result.reason)
    if form == "--json" or (form == "--explain-latex" and result.verdict != "error"):
        _print_for_tools(result, form)
    elif result.verdict != "error":
        from symbolic_dkl.display import terminal

        terminal.show(terminal.result_view(result, explained=form == "--explain"))
        if result.line is not None:
            terminal.show(terminal.BLANK)
