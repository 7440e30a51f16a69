"""The formats that we write, and the one function that writes them."""

import io
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from synet.core.errors import SynetError
from synet.core.files import StrPath, check_output, write_atomically
from synet.core.memory import collecting_seldom
from synet.core.progress import note
from synet.formats import engines, lexicons, postgres, querqy, skos, solr, structured, tables
from synet.formats.analysis import POSTGRES_STOP_WORDS, Analyzer
from synet.formats.entries import MADE_UP, SIGNATURE, Loss, in_order, tidy
from synet.formats.plan import Ambiguous, Check, Export
from synet.formats.reading import read_synonyms
from synet.formats.sheets import read_workbook, write_workbook
from synet.records import Rule, SynonymSet, Thesaurus


@dataclass(frozen=True, slots=True)
class Target:
    """A format that we write."""

    write: Callable[[Export], Iterator[str]]
    ending: str
    mark: str | None
    """Text near the start of every such file of ours. Some formats have no room for one."""
    ambiguous: tuple[Ambiguous, ...] = ("one-way", "two-way", "drop")
    """What it can do with a term of several senses, the default first. Empty for a format that holds whole sets."""
    check: Check = lambda term, analyzer: None


FORMATS = {
    "solr": Target(solr.write_solr, ".txt", SIGNATURE, check=solr.check_term),
    "elasticsearch": Target(engines.write_elasticsearch, ".json", f'"id": "{MADE_UP}', check=solr.check_term),
    "opensearch": Target(engines.write_opensearch, ".json", '"synet_search"', check=solr.check_term),
    "meilisearch": Target(engines.write_meilisearch, ".json", None, check=engines.check_meilisearch),
    "typesense": Target(engines.write_typesense, ".json", f'"id": "{MADE_UP}'),
    "postgres-synonym": Target(postgres.write_synonym_dictionary, ".syn", None, ("drop",), postgres.check_word),
    "postgres-thesaurus": Target(postgres.write_thesaurus, ".ths", SIGNATURE, ("drop",), postgres.check_phrase),
    "querqy": Target(querqy.write_querqy, ".txt", SIGNATURE, check=querqy.check_term),
    "wordnet": Target(lexicons.write_wordnet, ".pl", None, ("two-way", "drop"), solr.check_term),
    "skos": Target(skos.write_skos, ".ttl", SIGNATURE, ()),
    "csv": Target(tables.write_csv, ".csv", ",".join(tables.HEADER), ()),
    "xlsx": Target(tables.write_csv, ".xlsx", None, ()),
    "jsonl": Target(structured.write_json_lines, ".jsonl", None, ()),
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


def prepare(
    thesaurus: Thesaurus,
    format: str,
    *,
    analyzer: Analyzer | None = None,
    ambiguous: Ambiguous | None = None,
    phase: Literal["search", "index"] = "search",
    only_new: bool = False,
    weights: Mapping[frozenset[str], float] | None = None,
    limits: bool = True,
) -> Export:
    """Check the options against the format, and put the entries in their stable order."""
    format = format_name(format)
    target, analyzer = FORMATS[format], analyzer or Analyzer()
    if ambiguous and ambiguous not in target.ambiguous:
        remedy = f"Choose {' or '.join(target.ambiguous)}" if target.ambiguous else "It holds whole sets: leave it out"
        raise SynetError(f"The format {format} cannot take --ambiguous {ambiguous}. {remedy}.")
    if format == "meilisearch":
        analyzer = replace(analyzer, fold_case=True, fold_accents=True)
    elif format == "postgres-thesaurus" and not (analyzer.stemmer or analyzer.stop_words):
        analyzer = replace(analyzer, stemmer="english", stop_words=POSTGRES_STOP_WORDS)
    sets = {_ordered_set(group): None for group in thesaurus.sets if len(group.terms) > 1 or group.concept}
    # An engine's links depend on the sets that are not written, too, so those stay until the links are made.
    kept = [group for group in sets if group.terms and (group.new or target.ambiguous or not only_new)]
    rules = {} if only_new else {_ordered_rule(rule): None for rule in thesaurus.rules}
    ordered = Thesaurus(
        tuple(sorted(kept, key=lambda group: (_sort_key(group.terms), group.concept or "", group.id))),
        tuple(sorted(rules, key=lambda rule: (_sort_key(rule.inputs), _sort_key(rule.outputs), rule.phase))),
    )
    ambiguous = ambiguous or next(iter(target.ambiguous), "two-way")
    return Export(ordered, analyzer, ambiguous, phase, only_new, weights or {}, limits, target.check)


def _sort_key(terms: tuple[str, ...]) -> str:
    text = "\x01".join(terms)
    return f"{text.lower()}\x00{text}"


def _ordered_set(group: SynonymSet) -> SynonymSet:
    terms = in_order(tidy(group.terms), group.preferred)
    marks = (tuple(term for term in terms if term in some) if some else () for some in (group.preferred, group.new))
    preferred, new = marks
    languages, guarded = tuple(sorted(group.languages)), tuple(sorted(group.guarded))
    return SynonymSet(terms, group.id, group.concept, preferred, languages, new, guarded, group.source, group.line)


def _ordered_rule(rule: Rule) -> Rule:
    inputs = in_order(tidy(rule.inputs))
    return Rule(inputs, in_order(tidy(rule.outputs), inputs), rule.phase, rule.source, rule.line)


def write_synonyms(
    thesaurus: Any, format: str, path: StrPath | None = None, *, force: bool = False, **options: Any
) -> list[Loss]:
    """Write synonyms in one of `FORMATS`, to `path` or to standard output, and return what the format cannot hold.

    `thesaurus` is a `Thesaurus`, a project's folder, or anything that `read_synonyms` reads. The options:

    - `analyzer`: the engine's tokenizer, stop words and stemmer. Terms that it analyses alike count as one.
    - `ambiguous`: `one-way`, `two-way` or `drop`, for a term that is in several sets.
    - `phase`: `search` for the sets and search-time rules, `index` for the index-time rules.
    - `only_new`: only the sets that gained terms; in SKOS and tables, only the new labels.
    - `limits`: false to write more than older versions of Elasticsearch and Meilisearch take.
    - `weights`: the probability of each pair of terms, for Querqy. A project has its own.
    """
    format = format_name(format)
    if path is not None:
        check_output(path, lambda existing: is_ours(existing, format), force=force)
    elif format == "xlsx":
        raise SynetError("A workbook cannot go to standard output. Name a file with -o.")
    content, losses = render_synonyms(thesaurus, format, **options)
    if path is None:
        sys.stdout.flush()
        # Engines read UTF-8 whatever the terminal's encoding. A notebook's output takes only text.
        sys.stdout.buffer.write(content) if hasattr(sys.stdout, "buffer") else print(content.decode(), end="")
    else:
        with write_atomically(path, binary=True) as stream:
            stream.write(content)
    return losses


@collecting_seldom()
def render_synonyms(thesaurus: Any, format: str, **options: Any) -> tuple[bytes, list[Loss]]:
    """What `write_synonyms` would write, and what it would return."""
    from synet.shipping.opening import read_source

    format = format_name(format)
    if format == "querqy" and "weights" not in options:
        options["weights"] = _project_weights(thesaurus)
    export = prepare(read_source(thesaurus), format, **options)
    if export.only_new and not any(group.new for group in export.thesaurus.sets):
        note("No set has new terms. Only a project tells the new ones from your own: see synet mine --known.")
    if format == "xlsx":
        write_workbook(book := io.BytesIO(), tables.table_rows(export))
        return book.getvalue(), export.losses
    return "".join(FORMATS[format].write(export)).encode(errors="replace"), export.losses


def _project_weights(source: Any) -> dict[frozenset[str], float]:
    """The probabilities of a project's mined pairs. A pair that the user gave or accepted has full weight."""
    from synet.shipping.opening import as_project

    project = as_project(source)
    pairs = project.pairs("accepted") if project else ()
    return {frozenset((p.left, p.right)): p.probability for p in pairs if p.origin != "known" and not p.decision}


def is_ours(path: Path, format: str) -> bool:
    """Whether a file bears one of our marks or, in a format without room for one, is just what we would write."""
    if not path.is_file():
        return False
    with path.open(encoding="utf-8", errors="replace", newline="") as stream:
        opening = stream.read(1000)
        if any(target.mark and target.mark in opening for target in FORMATS.values()):
            return True
        try:
            if format == "xlsx":
                return [tuple(rows[0].cells) for rows in read_workbook(path).values()] == [tables.HEADER]
            if FORMATS[format].mark:
                return False
            as_read: Any = "two-way" if format == "meilisearch" else None
            again = FORMATS[format].write(
                prepare(read_synonyms(path, format=format), format, ambiguous=as_read, limits=False)
            )
        except SynetError:
            return False
        return "".join(again) == opening + stream.read()


_HEADINGS = {
    "ambiguous-one-way": "written one-way, being in several sets",
    "ambiguous-found": "in several sets, which their synonyms find in every sense",
    "ambiguous-dropped": "left out, being in several sets",
    "common-word": "left out as common words, which would flood results",
    "stop-word": "left out because of stop words",
    "no-token": "left out, as the tokenizer leaves nothing of them",
    "symbols-lost": "left out, as the tokenizer drops their symbols",
    "other-phase": "left out, as their rules apply at another time (see --phase)",
    "one-way-rule": "left out, as the format has no one-way rules",
    "not-replaced": "kept in the query, as the engine cannot replace a term",
    "phrase": "left out, as the format holds single words",
    "phrase-break": "found only without their punctuation",
    "syntax": "left out, as the format cannot spell them",
    "limit": "past one of the engine's limits",
}


def summarise_losses(losses: Iterable[Loss]) -> list[str]:
    """A line for each kind of loss, with a few of its terms."""
    kinds: dict[str, dict[str, None]] = defaultdict(dict)
    for loss in losses:
        kinds[loss.kind].update(dict.fromkeys(loss.terms))
    return [
        f"{len(terms):,} term{'s' * (len(terms) > 1)} {_HEADINGS[kind]}: "
        + ", ".join(map(repr, list(terms)[:5]))
        + (", …" if len(terms) > 5 else "")
        for kind, terms in kinds.items()
    ]
