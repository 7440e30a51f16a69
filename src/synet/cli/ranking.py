"""The commands of `synet evaluate` that score lists of similar terms."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast

import typer

from synet.cli.common import Force, Json, print_json
from synet.cli.reading import Encoding
from synet.cli.vectors import Language, ListLength, Source, read_lines
from synet.core.errors import InputError
from synet.core.progress import note

if TYPE_CHECKING:
    from synet.vectors.lookup import Method, Similar

app = typer.Typer()


class MethodName(StrEnum):
    cosine = "cosine"
    intimacy = "intimacy"
    learned = "learned"


Methods = Annotated[
    list[MethodName] | None, typer.Option("--method", help="May be repeated.  [default: all that the source has]")
]
_GOLD = "A WordNet database folder, or a synonym file."


@app.command()
def ranking(
    source: Source,
    gold: Annotated[Path, typer.Option(help=_GOLD)],
    methods: Methods = None,
    split: Annotated[
        Literal["all", "train", "test"], typer.Option(help="The learned ranker has seen none of the test words.")
    ] = "test",
    words: Annotated[int, typer.Option(min=1, help="Queries come from this many frequent words.")] = 20_000,
    n: ListLength = 117,
    language: Language = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Score lists of similar terms against a thesaurus: P@1, F(10) and F(20), with 95% intervals."""
    from synet.evaluation.ranking import Gold, evaluate_ranking
    from synet.vectors.lookup import Similar

    similar = Similar.open(source, language=language, encoding=encoding, n=n)
    _print_rows(
        evaluate_ranking(similar, Gold.read(gold, encoding), _chosen(methods, similar), split=split, words=words), json
    )


@app.command()
def ratings(
    source: Source,
    files: Annotated[list[Path], typer.Argument(help="Tables of two terms and a rating, such as SimLex-999.")],
    methods: Methods = None,
    n: ListLength = 117,
    language: Language = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Correlate pair scores with human ratings: Spearman's rho over the pairs that have vectors."""
    from synet.evaluation.ratings import evaluate_ratings, read_ratings
    from synet.vectors.lookup import Similar

    similar = Similar.open(source, language=language, encoding=encoding, n=n)
    chosen = _chosen(methods, similar)
    scored = ((file.name, evaluate_ratings(similar, read_ratings(file, encoding), chosen)) for file in files)
    _print_rows([{"file": name, **row} for name, rows in scored for row in rows], json)


@app.command()
def sheet(
    sources: Annotated[list[Path], typer.Argument(help="Projects or vectors files to compare.")],
    words: Annotated[Path, typer.Option(help="The words to rate lists for, one a line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv, .tsv or .xlsx file.")],
    methods: Methods = None,
    gold: Annotated[Path | None, typer.Option(help=f"{_GOLD} Its synonyms are rated too.")] = None,
    top: Annotated[int, typer.Option(min=1)] = 7,
    encoding: Encoding = None,
    force: Force = False,
) -> None:
    """Write a sheet on which people mark the methods' terms blind, and its key."""
    from synet.evaluation.ranking import Gold
    from synet.evaluation.study import key_path, write_study
    from synet.vectors.lookup import Similar
    from synet.vectors.space import plain

    wanted, lists = read_lines(words, encoding), {}
    for source in sources:
        similar = Similar.open(source, encoding=encoding)
        for method in _chosen(methods, similar):
            answers = similar.lookup(wanted, method=method, top=top)
            if not any(answer.similar for answer in answers):
                raise InputError(source, f"it has no vector for any word in {words}. Give one word a line.")
            name = f"{method} ({source})" if len(sources) > 1 else method
            lists[name] = {answer.term: [match.term for match in answer.similar] for answer in answers}
    if gold is not None:
        synonyms = Gold.read(gold, encoding).synonyms
        lists[gold.name] = {word: sorted(synonyms.get(plain(word), ()))[:top] for word in wanted}
    rows = write_study(lists, output, force=force)
    note(f"Wrote {rows:,} pairs to {output}. Give each rater a copy, and keep {key_path(output)} from them.")


@app.command()
def marks(
    key: Annotated[Path, typer.Argument(help="The .key.json file that was written with the sheet.")],
    sheets: Annotated[list[Path], typer.Argument(help="The filled sheets, one from each rater.")],
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Summarise filled rating sheets: each method's mean mark and deviation."""
    from synet.evaluation.study import summarise_study

    _print_rows(summarise_study(key, sheets, encoding), json)


def _chosen(methods: list[MethodName] | None, similar: "Similar") -> list["Method"]:
    usual = ["cosine", "intimacy", similar.default_method]
    return cast(list["Method"], list(dict.fromkeys(map(str, methods or usual))))


def _print_rows(rows: Sequence[dict[str, Any]], json: bool) -> None:
    """Print JSON Lines, with an interval beside each estimate, or else aligned columns."""
    from synet.evaluation.ranking import Estimate

    if json:
        print_json(map(Estimate.flatten, rows))
        return
    cells = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
