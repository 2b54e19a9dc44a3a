"""The Typer application, and the endings that all commands share."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated

import typer

from symbolic_dkl.cli.common import Status, complain
from symbolic_dkl.cli.streams import OutputLost
from symbolic_dkl.core.errors import ClaimError


@contextmanager
def _endings() -> Iterator[None]:
    """Python's own status for an exception is 1, which here would say that a claim is refuted."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except (ClaimError, OutputLost) as error:
        if isinstance(error.__cause__, BrokenPipeError):
            sys.exit(Status.BROKEN_PIPE)
        complain("error", str(error))
        sys.exit(Status.BAD_INPUT)
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.exit(Status.CRASH)


@_endings()
def run(commands: Iterable[str]) -> None:
    """Run the program. Only the modules of these commands are imported."""
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    app.callback()(_program)
    for name in commands:
        module = import_module(f"symbolic_dkl.cli.{name}")
        settings = getattr(module, "CONTEXT_SETTINGS", None)
        app.command(name, context_settings=settings)(getattr(module, name))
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
    """Check the steps of a proof, with verdicts that a trusted core certifies.

    Try: symbolic-dkl check 'log(1 + x) <= x' --given 'x > -1'
    """
