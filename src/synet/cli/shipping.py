"""`synet push` and `synet pull`."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from synet.cli.analyzer import analyzer_options
from synet.cli.common import Force, Json, print_json
from synet.cli.exporting import MaxBytes, MaxRules
from synet.cli.groups import with_options
from synet.cli.reading import read_as_told, reading_options
from synet.core.errors import SynetError
from synet.core.progress import note

if TYPE_CHECKING:
    from synet.engines import Analyzer
    from synet.shipping.pushing import Push

app = typer.Typer()

_SHOWN = 40


def engine_options(
    engine: Annotated[str, typer.Option(help="elasticsearch, opensearch, solr, meilisearch, typesense or algolia.")],
    url: Annotated[str, typer.Option(help="Its address. The key is read from ENGINE_API_KEY, as in ALGOLIA_API_KEY.")],
    index: Annotated[str, typer.Option(help="The index, collection or core.")],
    rules: Annotated[str | None, typer.Option(help="The filter, set or file of rules, if it has several.")] = None,
    ca_file: Annotated[Path | None, typer.Option(help="Your own authority's certificate, as PEM.")] = None,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds to wait for a reply or a task.")] = 300,
    history: Annotated[
        Path | None, typer.Option(help="The folder for copies of old rules.  [default: ~/.local/state/synet/pushes]")
    ] = None,
) -> dict[str, Any]:
    return {
        "engine": engine,
        "url": url,
        "index": index,
        "rules": rules,
        "ca_file": ca_file,
        "timeout": timeout,
        "history": history,
    }


@app.command()
@with_options(place=engine_options, analyzer=analyzer_options, reading=reading_options)
def push(
    source: Annotated[str | None, typer.Argument(help="A project or a synonym file.", show_default=False)] = None,
    *,
    place: dict[str, Any],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the whole change, and stop.")] = False,
    rollback: Annotated[bool, typer.Option("--rollback", help="Undo the latest push instead.")] = False,
    replace_all: Annotated[
        bool, typer.Option("--replace-all", help="Remove the rules that synet did not push.")
    ] = False,
    max_rules: MaxRules = None,
    max_bytes: MaxBytes = None,
    analyzer: "Analyzer",
    reading: dict[str, Any],
    as_json: Json = False,
) -> None:
    """Put synonyms into a running engine. It shows the change and asks, and undoes it if a step fails."""
    from synet.engines import Analyzer, summarise_losses
    from synet.shipping import pushing

    def confirm(change: "Push") -> bool:
        _show(change, as_json, None if dry_run else _SHOWN)
        return not dry_run and (yes or _agrees())

    if rollback:
        done = pushing.roll_back(confirm=confirm, **place)
    elif source is None:
        raise SynetError("Name the project or the synonym file to push.")
    else:
        done = pushing.push(
            read_as_told(source, reading),
            confirm=confirm,
            replace_all=replace_all,
            analyzer=None if analyzer == Analyzer() else analyzer,
            max_rules=max_rules,
            max_bytes=max_bytes,
            **place,
        )
    if not done.is_needed:
        for line in (f"Nothing to change in {done.place}.", *summarise_losses(done.losses)):
            note(line)
    elif done.is_applied:
        probe = " A search for '{}' finds '{}'.".format(*done.probe) if done.probe else ""
        note(f"The rules are live, and read back as they were sent.{probe}")
        if done.copy:
            note(f"The old ones are in {done.copy}. To go back, run the command again with --rollback.")
    elif not dry_run:
        note("Nothing was changed. To push without being asked, add --yes.")
        raise typer.Exit(1)


def _show(change: "Push", as_json: bool, most: int | None) -> None:
    from synet.engines import summarise_losses

    for kind, sign, rules in (("removed", "-", change.removed), ("added", "+", change.added)):
        if as_json:
            print_json({"kind": kind, "rule": rule} for rule in rules)
            continue
        for rule in rules[:most]:
            print(sign, rule)
        if most and rules[most:]:
            print(f"{sign} … and {len(rules) - most:,} more, which --dry-run lists")
    sys.stdout.flush()
    counts = f"{len(change.added):,} rules to add, {len(change.removed):,} to remove"
    note(f"In {change.place}: {counts}, and {change.kept:,} that synet did not push to leave alone.")
    for line in (*summarise_losses(change.losses), *change.warnings):
        note(line)


def _agrees() -> bool:
    print("Make this change? [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not sys.stdin.isatty():
        print(file=sys.stderr)
    return answer.strip().lower() in ("y", "yes")


@app.command()
@with_options(place=engine_options)
def pull(
    *,
    place: dict[str, Any],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    as_json: Json = False,
    force: Force = False,
) -> None:
    """Bring an index's documents, live rules and logged queries out of a running engine, for `synet mine`."""
    from synet.shipping import pulling

    done = pulling.pull(output, force=force, **place)
    for name, count in done.counts.items():
        print_json([{"file": str(output / name), "count": count}]) if as_json else print(
            f"{count:>10,}  {output / name}"
        )
    for line in done.warnings:
        note(line)
    inputs = {"--known": done.known, "--queries": done.queries, "--clicks": done.clicks}
    options = [str(part) for option, path in inputs.items() if path for part in (option, path)]
    note(f"Next: synet mine {shlex.join([str(done.documents), *options])} -o PROJECT")
