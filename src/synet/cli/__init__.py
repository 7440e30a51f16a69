"""The `synet` command. Each module here holds a few commands, and each command is a thin call into the library."""

import io
import sys
from importlib import import_module

import typer

from synet.core.errors import SynetError
from synet.core.progress import show_progress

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
    "auditing",
    "impact",
    "curating",
    "vectors",
    "verifying",
    "training",
    "evaluating",
):
    app.add_typer(import_module(f"synet.cli.{_name}").app)


def main() -> None:
    """Run a command. An error that the user can mend ends in one message and status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with show_progress():
            app(prog_name="synet")
    except (SynetError, OSError) as error:
        print(f"synet: {error}", file=sys.stderr)
        sys.exit(2)
