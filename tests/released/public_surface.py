"""What programs may rely on, one line for each name, parameter, flag and JSON field.

Run as a script at a release, it prints that release's `stored/surface.txt`.
"""

import inspect
import io
import json
import re
import sys
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from unittest import mock

from symbolic_dkl.cli import app

STORED = Path(__file__).parent / "stored"
MODULES = ["", ".written", ".derivations", ".models", ".notebook"]
COMMANDS = ["check", "replay", "verify", "report", "derive", "bound"]
JSON_RUNS = [
    ["check", "--file", STORED / "claims.jsonl"],
    ["replay", STORED / "claim_results.jsonl"],
    ["verify", STORED / "lemmas.py", "--jobs", "1"],
    ["derive", "gaussian(1)", "--x=0,1", "--y=1,1"],
    ["bound", "gaussian(1)", "--n", "1000"],
]
# Their keys are users' names, or private.
OPAQUE_FIELDS = {"witness", "certificate", "model"}


def run(*words):
    """The exit status and the output of a command, in this process."""
    output = io.StringIO()
    with mock.patch.object(sys, "argv", ["symbolic-dkl", *map(str, words)]), redirect_stdout(output):
        try:
            app.run([word for word in words[:1] if word in COMMANDS] or COMMANDS)
        except SystemExit as end:
            return end.code, output.getvalue()


def parameters(name, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{name}({str(parameter).partition(parameter.name)[0]})"
        elif parameter.name != "self":
            place = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{position}: "
            yield f"{name}({place}{parameter.name}{'' if parameter.default is parameter.empty else '='})"


def is_ours(value):
    return (getattr(value, "__module__", None) or "").startswith("symbolic_dkl")


def members(name, value):
    yield name
    if inspect.isfunction(value):
        yield from parameters(name, value)
    elif inspect.isclass(value):
        if is_ours(value.__init__) or is_ours(value.__new__):
            yield from parameters(name, value)
        for base in filter(is_ours, value.__mro__):
            for member in {*vars(base), *inspect.get_annotations(base)}:
                if not member.startswith("_"):
                    yield from members(f"{name}.{member}", getattr(value, member, None))


def python_names():
    for module in (import_module(f"symbolic_dkl{suffix}") for suffix in MODULES):
        for name in module.__all__:
            yield from members(f"{module.__name__}.{name}", getattr(module, name))
    yield from members(
        "symbolic_dkl.display.graph.graph_svg", import_module("symbolic_dkl.display.graph").graph_svg
    )


def flags():
    for command in [[], *([name] for name in COMMANDS)]:
        options = run(*command, "--help")[1].partition("Options:")[2]
        for spellings in re.findall(r"^  (-[\w-]+(?:(?:, | / )-[\w-]+)*)", options, re.MULTILINE):
            yield from (" ".join(["flag", *command, flag]) for flag in re.findall(r"-[\w-]+", spellings))


def pytest_options():
    parser = mock.Mock()
    import_module("symbolic_dkl.pytest_plugin").pytest_addoption(parser)
    for call in [*parser.addini.call_args_list, *parser.getgroup().addoption.call_args_list]:
        yield f"pytest {call.args[0]}"


def fields(path, value):
    if isinstance(value, list):
        for item in value:
            yield from fields(path, item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            if key not in OPAQUE_FIELDS:
                yield from fields(f"{path}.{key}", item)


def json_fields():
    for words in JSON_RUNS:
        for line in run(*words, "--json")[1].splitlines():
            yield from fields(f"json {words[0]}", json.loads(line))


def surface():
    return {*python_names(), *flags(), *pytest_options(), *json_fields()}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
