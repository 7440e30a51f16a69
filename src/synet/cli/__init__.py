"""The `synet` command. Each module here holds a few commands, and each command is a thin call into the library."""

import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from synet.errors import SynetError
from synet.progress import show_progress

app = typer.Typer(
    help="Find the synonyms in your own documents, keep their senses apart, and export them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for _name in ("mining", "exporting", "curating", "vectors", "verifying", "training", "evaluating"):
    if find_spec(f"synet.cli.{_name}"):
        app.add_typer(import_module(f"synet.cli.{_name}").app)


def main() -> None:
    """Run a command. An error that the user can mend ends in one message and status 2."""
    try:
        with show_progress():
            app(prog_name="synet")
    except (SynetError, OSError) as error:
        print(f"synet: {error}", file=sys.stderr)
        sys.exit(2)
