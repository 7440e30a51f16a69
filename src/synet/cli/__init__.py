"""The `synet` command. Each module here holds a few commands, and each command is a thin call into the library."""

import gc
import sys
from importlib import import_module
from typing import Annotated

import typer

from synet.core.errors import SynetError
from synet.core.progress import show_progress
from synet.core.terminal import guard_output

app = typer.Typer(
    help="Find the synonyms in your own documents, keep their senses apart, and export them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for _name in (
    "mining",
    "exporting",
    "shipping",
    "auditing",
    "impact",
    "curating",
    "vectors",
    "verifying",
    "training",
    "evaluating",
):
    app.add_typer(import_module(f"synet.cli.{_name}").app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"synet {version('synet')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run a command. An error that the user can mend ends in one message and status 2."""
    guard_output()
    try:
        with show_progress():
            app(prog_name="synet")
    except (SynetError, OSError) as error:
        print(f"synet: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # or Python would search all that is left for cycles on its way out
