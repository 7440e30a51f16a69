"""Commands that read and curate a project: lookup, explain, decide, restore, review and diff."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from synet.cli import describing
from synet.cli.common import Force, Json, print_json
from synet.cli.gating import Gate, gate_options
from synet.cli.groups import with_options
from synet.cli.reading import Encoding
from synet.core.progress import note

if TYPE_CHECKING:
    from synet.project import Action, Outcome, Project

app = typer.Typer()
decide_app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

Folder = Annotated[Path, typer.Argument(metavar="PROJECT", help="The folder that `mine` or `expand` wrote.")]
Term = Annotated[str, typer.Argument(metavar="TERM")]
Note = Annotated[str, typer.Option("--note", help="A remark to keep with the decision.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show the rules that it would remove and add.")]
Terms = Annotated[list[str], typer.Argument(metavar="TERM...")]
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
@with_options(gate=gate_options)
def diff(old: Source, new: Source, as_json: Json = False, encoding: Encoding = None, *, gate: Gate) -> None:
    """Show what changed between two projects or synonym files. As a gate, a match that is lost is an error."""
    from synet.project import Effect
    from synet.shipping.changes import diff, match_findings
    from synet.shipping.opening import read_source

    effect = Effect(read_source(old, encoding=encoding), read_source(new, encoding=encoding))
    changes = diff(effect.before, effect.after)
    tally = Counter(change.kind for change in changes)
    summary = ", ".join(f"{number:,} {kind}" for kind, number in tally.most_common()) or "No changes."
    is_gate = gate.markdown or gate.baseline or gate.fail_on
    verdict = gate.check(match_findings(effect) if is_gate else [])
    if gate.markdown:
        rules = f"Rules: {len(effect.added):,} added, {len(effect.removed):,} removed"
        print(verdict.markdown("Synonym changes", [f"Sets: {summary}", rules]), end="")
    else:
        _show(changes, describing.change_lines, as_json)
        note(summary)
        for finding in verdict.new:
            if finding.severity == "error":
                note(finding.message)
        if is_gate:
            note(f"Matches lost (errors) and gained (notes): {verdict.counts}.")
    raise typer.Exit(verdict.failed)


@app.command()
def restore(project: Folder) -> None:
    """Go back to the rules of the run before the last. Your decisions stay, and doing it again goes forward."""
    note(f"Restored the earlier run. synonyms.txt has {_open(project).restore()}.")


@decide_app.callback()
def decide(context: typer.Context, project: Folder) -> None:
    """Make, undo or list decisions without the page, as in: synet decide PROJECT accept TERM TERM"""
    context.obj = project


def _decide(
    folder: Path, action: "Action", left: list[str], right: list[str], remark: str, dry_run: bool, as_json: bool
) -> None:
    project = _open(folder)
    if dry_run:
        effect = project.try_decision(action, left, right)
        if as_json:
            print_json([{name: getattr(effect, name) for name in ("added", "removed", "gained", "lost")}])
        else:
            describing.print_lines(describing.effect_lines(effect))
        note("Nothing was decided." + " It would change no rule." * (not effect.added and not effect.removed))
        return
    outcome = project.decide(action, left, right, note=remark, source="command")
    _report([outcome], as_json)
    if outcome.decision.is_pair and action in ("accept", "reject"):
        _advise(project, action, *outcome.decision.terms)


def _advise(project: "Project", action: "Action", a: str, b: str) -> None:
    """Name the decision on whole sets that a user may have meant."""
    sets = project.thesaurus([a, b]).sets
    mates = [{term for one in sets if own in one.terms for term in one.terms} - {a, b} for own in (a, b)]
    if action == "reject" and (shared := sorted(mates[0] & mates[1])):
        note(f"Both still go with “{shared[0]}”. To take one out of the whole set, use `remove`.")
    elif action == "accept" and any(mates) and any(set(one.terms) == {a, b} for one in sets):
        note("The pair is a set of its own. To make one set with their other synonyms, use `merge`.")


def _add_action(action: "Action", meaning: str, first: str = "TERM", second: str = "TERM") -> None:
    @decide_app.command(action, help=meaning)
    def command(
        context: typer.Context,
        left: Annotated[str, typer.Argument(metavar=first)],
        right: Annotated[str, typer.Argument(metavar=second)],
        remark: Note = "",
        dry_run: DryRun = False,
        as_json: Json = False,
    ) -> None:
        _decide(context.obj, action, [left], [right], remark, dry_run, as_json)


_add_action("accept", "The two terms find each other.")
_add_action("reject", "The two terms must not find each other.")
_add_action("one-way", "A query for the first term finds the second, and not the reverse.")
_add_action("add", "Add a term to a set, named by its id or one of its terms.", "TERM", "SET")
_add_action("remove", "Take a term out of a set, named by its id or another of its terms.", "TERM", "SET")
_add_action("merge", "Make one set of two, each named by its id or one of its terms.", "SET", "SET")


@decide_app.command()
def new_set(
    context: typer.Context, terms: Terms, remark: Note = "", dry_run: DryRun = False, as_json: Json = False
) -> None:
    """All these terms find each other."""
    _decide(context.obj, "new-set", terms, [], remark, dry_run, as_json)


@decide_app.command()
def threshold(context: typer.Context, probability: float, as_json: Json = False) -> None:
    """Accept found pairs from this probability up."""
    _report([_open(context.obj).set_threshold(probability, source="command")], as_json)


def _report(outcomes: "list[Outcome]", as_json: bool) -> None:
    _show((outcome.decision for outcome in outcomes) if not as_json else outcomes, describing.decision_lines, as_json)
    for message in dict.fromkeys(message for outcome in outcomes for message in outcome.warnings()):
        note(message)
    if any(outcome.repeated for outcome in outcomes):
        note("That stands already, so nothing was recorded.")


@decide_app.command()
def undo(
    context: typer.Context,
    decision: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Or a batch's key. By default the latest decision.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Undo a decision."""
    outcome = _open(context.obj).undo(decision and _id_or_key(decision))
    _report([outcome], as_json)
    if outcome.count > 1:
        note(f"Undid {outcome.count:,} decisions that were made at once.")


@decide_app.command()
def confirm(
    context: typer.Context, decision: Annotated[str, typer.Argument(metavar="ID")], as_json: Json = False
) -> None:
    """Settle a contradiction in favour of this decision."""
    _report([_open(context.obj).confirm(_id_or_key(decision), source="command")], as_json)


def _id_or_key(text: str) -> int | str:
    """A key has twelve characters, which may all be digits."""
    return int(text) if text.isdecimal() and len(text) < 12 else text


@decide_app.command()
def history(
    context: typer.Context,
    search: Annotated[str, typer.Argument(metavar="[TEXT]", help="Only those with this term, note or person.")] = "",
    as_json: Json = False,
) -> None:
    """List every decision, oldest first."""
    _show(reversed(_open(context.obj).history(search)), describing.decision_lines, as_json)


@decide_app.command()
def contradictions(context: typer.Context, as_json: Json = False) -> None:
    """List the decisions from separate clones that disagree."""
    found = _open(context.obj).contradictions()
    _show(found, describing.contradiction_lines, as_json)
    note("To settle one, `confirm` the decision that should hold, or `undo` one." if found else "No contradictions.")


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
def read_sheet(context: typer.Context, sheet: Sheet, encoding: Encoding = None, as_json: Json = False) -> None:
    """Take the decisions from a sheet: all of them, or none if a row cannot be read."""
    outcomes = _open(context.obj).read_sheet(sheet, encoding=encoding)
    _report(outcomes, as_json)
    note(f"New decisions: {len(outcomes):,}." + ("" if outcomes else " Only the column headed decision counts."))
    if outcomes[1:]:
        note(f"To undo them all: synet decide {context.obj} undo {outcomes[0].decision.batch}")


app.add_typer(decide_app, name="decide")
