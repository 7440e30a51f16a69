"""The engines and other formats that synet writes. To add one, give its `Target` a line here."""

from synet.core.errors import SynetError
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
