"""The Typer application, and the endings that all commands share."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated

import typer

from symbolic_dkl.cli.common import Status, complain
from symbolic_dkl.core.errors import ClaimError


def run(commands: Iterable[str]) -> None:
    """Run the program. Only the modules of these commands are imported."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    app.callback()(_program)
    for name in commands:
        module = import_module(f"symbolic_dkl.cli.{name}")
        settings = getattr(module, "CONTEXT_SETTINGS", None)
        app.command(name, context_settings=settings)(_endings()(getattr(module, name)))
    app(prog_name="symbolic-dkl", windows_expand_args=False)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"symbolic-dkl {version('symbolic-dkl')}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Check the steps of a proof, with verdicts that a small core certifies.

    Try: symbolic-dkl check 'log(1 + x) <= x' --given 'x > -1'
    """


@contextmanager
def _endings() -> Iterator[None]:
    try:
        yield
    except ClaimError as error:
        complain("error", str(error))
        raise typer.Exit(Status.BAD_INPUT) from None
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(Status.BROKEN_PIPE) from None
