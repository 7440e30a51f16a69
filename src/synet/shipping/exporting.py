"""Exporting and previewing whatever the user names: a project, a file, groups or a data frame."""

from functools import partial
from typing import Any

from synet.core.files import StrPath
from synet.engines import Loss, Preview, Previewer, render_thesaurus, write_thesaurus
from synet.shipping.opening import as_project, read_source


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
    options.setdefault("weights", partial(_project_weights, thesaurus))
    return write_thesaurus(read_source(thesaurus), format, path, force=force, **options)


def render_synonyms(thesaurus: Any, format: str, **options: Any) -> tuple[bytes, list[Loss]]:
    """What `write_synonyms` would write, and what it would return."""
    options.setdefault("weights", partial(_project_weights, thesaurus))
    return render_thesaurus(read_source(thesaurus), format, **options)


def previewer(thesaurus: Any, format: str = "solr", **options: Any) -> Previewer:
    """An export, planned once, to try many queries against."""
    return Previewer(read_source(thesaurus), format, **options)


def preview(thesaurus: Any, query: str, format: str = "solr", **options: Any) -> Preview:
    """What one query finds in the engine that loads this format."""
    return previewer(thesaurus, format, **options).preview(query)


def _project_weights(source: Any) -> dict[frozenset[str], float]:
    """The probabilities of a project's mined pairs. A pair that the user gave or accepted has full weight."""
    project = as_project(source)
    pairs = project.pairs("accepted") if project else ()
    return {frozenset((p.left, p.right)): p.probability for p in pairs if p.origin != "known" and not p.decision}
