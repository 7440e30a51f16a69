"""The engines and other formats that synet writes. To add one, give its `Target` a line here."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from synet.core.errors import SynetError
from synet.core.progress import note
from synet.engines import (
    algolia,
    elasticsearch,
    meilisearch,
    opensearch,
    postgres,
    querqy,
    solr,
    typesense,
    whole,
    wordnet,
)
from synet.engines.live import Index
from synet.engines.server import Address, EngineError

FORMATS = {
    "solr": solr.SOLR,
    "elasticsearch": elasticsearch.ELASTICSEARCH,
    "opensearch": opensearch.OPENSEARCH,
    "meilisearch": meilisearch.MEILISEARCH,
    "typesense": typesense.TYPESENSE,
    "algolia": algolia.ALGOLIA,
    "postgres-synonym": postgres.SYNONYM_DICTIONARY,
    "postgres-thesaurus": postgres.THESAURUS,
    "querqy": querqy.QUERQY,
    "wordnet": wordnet.WORDNET,
    "skos": whole.SKOS,
    "csv": whole.CSV,
    "xlsx": whole.XLSX,
    "jsonl": whole.JSON_LINES,
}
_OTHER_NAMES = {
    "lucene": "solr",
    "postgres": "postgres-thesaurus",
    "postgresql": "postgres-thesaurus",
    "postgresql-thesaurus": "postgres-thesaurus",
    "postgresql-synonym": "postgres-synonym",
}


def format_name(format: str) -> str:
    """A format's own name, given any of its names."""
    name = _OTHER_NAMES.get(format.lower(), format.lower())
    if name not in FORMATS:
        raise SynetError(f"There is no format '{format}'. Choose one of: {', '.join(FORMATS)}.")
    return name


@contextmanager
def connected(engine: str, url: str, index: str, **options: Any) -> Iterator[Index]:
    """An index of a running engine. The options are those of `Address`."""
    engines = {name: target.connect for name, target in FORMATS.items() if target.connect}
    if engine.lower() not in engines:
        raise SynetError(f"synet cannot talk to '{engine}'. Give --engine one of: {', '.join(engines)}.")
    address = Address(engine.lower(), url, index, **options)
    try:
        live = engines[address.engine](address)
    except (AttributeError, KeyError, TypeError):
        raise EngineError(f"What answers at {address.url} is not {engine}. Check --url and --engine.") from None
    if live.server.shows_keys:
        note(f"The key goes to {address.url} unencrypted. Use https if the engine has it.")
    with live.server:
        yield live
