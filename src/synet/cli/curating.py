"""Commands that read and curate a project: lookup, explain, decide, review and diff."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from synet.cli import describing
from synet.cli.common import Force, Json, print_json
from synet.core.progress import note

if TYPE_CHECKING:
    from synet.project import Project
    from synet.store.decisions import Action
    from synet.store.journal import Outcome

app = typer.Typer()
decide_app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

Folder = Annotated[Path, typer.Argument(metavar="PROJECT", help="The folder that `mine` or `expand` wrote.")]
Term = Annotated[str, typer.Argument(metavar="TERM")]
Note = Annotated[str, typer.Option("--note", help="A remark to keep with the decision.")]
Source = Annotated[Path, typer.Argument(metavar="SOURCE", help="A project, or a synonym file.")]
Sheet = Annotated[Path, typer.Argument(metavar="FILE", help="An .xlsx, .csv or .tsv file.")]


def _open(folder: Path) -> "Project":
    from synet.project import Project

    return Project(folder)


def _show(results: Iterable[Any], describe: Callable[[Any], Iterable[str]], as_json: bool) -> None:
    if as_json:
        print_json(map(asdict, results))
    else:
        describing.print_lines(line for result in results for line in describe(result))


@app.command()
def lookup(
    project: Folder,
    term: Term,
    everything: Annotated[bool, typer.Option("--all", help="Also list the suggested and rejected pairs.")] = False,
    as_json: Json = False,
) -> None:
    """Show a term's senses."""
    entry = _open(project).lookup(term)
    if as_json:
        print_json([describing.entry_row(entry, everything)])
    else:
        describing.print_lines(describing.entry_lines(entry, everything))


@app.command()
def explain(
    project: Folder,
    left: Term,
    right: Term,
    sentences: Annotated[int, typer.Option(min=0, help="How many sentences to print for each pair.")] = 3,
    as_json: Json = False,
) -> None:
    """Show why two terms are synonyms, or why they are not."""
    _show([_open(project).explain(left, right)], lambda e: describing.explanation_lines(e, sentences), as_json)


@app.command()
def review(
    project: Folder,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default 8765, or any free one.")] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback, a token is needed.")
    ] = "127.0.0.1",
    token: Annotated[str | None, typer.Option(envvar="SYNET_TOKEN", help="A secret that visitors must give.")] = None,
    allow_host: Annotated[list[str] | None, typer.Option(help="A further host name to answer to. Repeat it.")] = None,
    browser: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Serve the review page, until Ctrl-C."""
    from synet.review import serve

    serve(project, host=host, port=port, token=token, allow_hosts=allow_host or (), browser=browser)


@app.command()
def diff(old: Source, new: Source, as_json: Json = False) -> None:
    """Show what changed between two projects or synonym files."""
    from synet.shipping.changes import diff

    changes = diff(old, new)
    _show(changes, describing.change_lines, as_json)
    tally = Counter(change.kind for change in changes)
    note(", ".join(f"{number:,} {kind}" for kind, number in tally.most_common()) or "No changes.")


@decide_app.callback()
def decide(context: typer.Context, project: Folder) -> None:
    """Make, undo or list decisions without the page, as in: synet decide PROJECT accept TERM TERM"""
    context.obj = project


def _add_action(action: "Action", meaning: str) -> None:
    @decide_app.command(action, help=meaning)
    def command(context: typer.Context, left: Term, right: Term, remark: Note = "", as_json: Json = False) -> None:
        project = _open(context.obj)
        outcome = project.decide(action, left, right, note=remark, source="command")
        _report([outcome], as_json)
        for term in outcome.decision.left + outcome.decision.right if action == "accept" else ():
            if (senses := len(project.lookup(term).senses)) > 1:
                advice = "If two are the same, accept a synonym from one with a synonym from the other."
                note(describing.plain(f"“{term}” has {senses} senses, which `synet lookup` shows. {advice}"))


_add_action("accept", "The two terms are synonyms.")
_add_action("reject", "The two terms must never share a set.")
_add_action("one-way", "A query for the first term finds the second, and not the reverse.")


def _report(outcomes: "list[Outcome]", as_json: bool) -> None:
    _show((outcome.decision for outcome in outcomes) if not as_json else outcomes, describing.decision_lines, as_json)
    for message in dict.fromkeys(message for outcome in outcomes for message in outcome.warnings()):
        note(describing.plain(message))


@decide_app.command()
def undo(
    context: typer.Context,
    decision: Annotated[int | None, typer.Argument(metavar="[ID]", help="By default the latest decision.")] = None,
    as_json: Json = False,
) -> None:
    """Undo a decision."""
    _report([_open(context.obj).undo(decision)], as_json)


@decide_app.command()
def history(context: typer.Context, as_json: Json = False) -> None:
    """List every decision, oldest first."""
    _show(reversed(_open(context.obj).history()), describing.decision_lines, as_json)


@decide_app.command()
def contradictions(context: typer.Context, as_json: Json = False) -> None:
    """List the decisions that pull against each other."""
    found = _open(context.obj).contradictions()
    _show(found, describing.contradiction_lines, as_json)
    note("To settle one, undo a decision, or make the first one again." if found else "No contradictions.")


@decide_app.command()
def write_sheet(
    context: typer.Context,
    sheet: Sheet,
    status: Annotated[Literal["suggested", "accepted", "rejected", "all"], typer.Option()] = "suggested",
    top: Annotated[int | None, typer.Option(min=1, help="Only this many of the most useful pairs.")] = None,
    force: Force = False,
) -> None:
    """Write pairs to a sheet, to be decided in a spreadsheet."""
    rows = _open(context.obj).write_sheet(sheet, None if status == "all" else status, limit=top, force=force)
    note(f"Wrote {rows:,} pairs. Fill in the decision column, then run: synet decide {context.obj} read-sheet {sheet}")


@decide_app.command()
def read_sheet(context: typer.Context, sheet: Sheet, as_json: Json = False) -> None:
    """Take the decisions from a sheet: all of them, or none if a row cannot be read."""
    outcomes = _open(context.obj).read_sheet(sheet)
    _report(outcomes, as_json)
    note(f"New decisions: {len(outcomes):,}." + ("" if outcomes else " Only the column headed decision counts."))


app.add_typer(decide_app, name="decide")
