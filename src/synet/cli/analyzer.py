"""The options that describe an engine and its analyzer."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from synet.engines import Analyzer

ENGINES = (
    "solr, elasticsearch, opensearch, meilisearch, typesense, algolia, postgres-synonym, postgres-thesaurus, querqy"
)


def analyzer_options(
    context: typer.Context,
    stemmer: Annotated[
        str | None, typer.Option(help="Your analyzer's Snowball stemmer, such as english or german.")
    ] = None,
    stop_words: Annotated[
        str | None, typer.Option(help="Your analyzer's stop words: a file of them, or 'english'.")
    ] = None,
    stops_last: Annotated[
        bool, typer.Option("--stop-after-synonyms", help="Your analyzer removes stop words only after the synonyms.")
    ] = False,
    tokenizer: Annotated[
        Literal["standard", "whitespace"], typer.Option(help="Your analyzer's tokenizer.")
    ] = "standard",
    keep_case: Annotated[bool, typer.Option("--keep-case", help="Your analyzer does not fold case.")] = False,
    fold_accents: Annotated[bool, typer.Option("--fold-accents", help="Your analyzer folds accents.")] = False,
) -> "Analyzer":
    from synet.engines.analysis import Analyzer, read_stop_words

    stops = read_stop_words(stop_words, context.params.get("encoding")) if stop_words else frozenset()
    return Analyzer(
        stemmer, stops, tokenizer, fold_case=not keep_case, fold_accents=fold_accents, stops_last=stops_last
    )
