"""Exporting and previewing whatever the user names: a project, a file, groups or a data frame."""

from functools import partial
from typing import Any

from synet.core.files import StrPath
from synet.engines import Loss, Preview, Previewer, prepare, write_thesaurus
from synet.shipping.opening import as_project, read_source


def write_synonyms(
    thesaurus: Any, format: str, path: StrPath | None = None, *, force: bool = False, **options: Any
) -> list[Loss]:
    """Write synonyms in one of `FORMATS`, to `path` or to standard output, and return what the format cannot hold.

    `thesaurus` is a `Thesaurus`, a project's folder, or anything that `read_synonyms` reads. The options:

    - `analyzer`: the engine's tokenizer, stop words and stemmer. Terms that it analyses alike count as one.
    - `ambiguous`: `one-way`, `two-way` or `drop`, for every term that is in several sets. Without it the user's own
      pairs go both ways, and only mined ones are one-way.
    - `phase`: `search` for the sets and search-time rules, `index` for the index-time rules.
    - `only_new`: only the sets that gained terms, and mined rules; in SKOS and tables, only the new labels.
    - `max_rules`, `max_bytes`: what your engine holds. Mined rules are cut to fit, and the user's only after them.
    - `limits`: false to cut nothing for size.
    - `boosts`: for Solr, write the user's weights as `term|0.8`.
    - `locale`: for Typesense, that of the searched field.
    - `weights`: the probability of each mined pair, most useful first, for Querqy and for cuts. A project has its own.
    """
    options.setdefault("weights", partial(_project_weights, thesaurus))
    return write_thesaurus(read_source(thesaurus), format, path, force=force, **options)


def render_synonyms(thesaurus: Any, format: str, **options: Any) -> tuple[bytes, list[Loss]]:
    """What `write_synonyms` would write, and what it would return."""
    options.setdefault("weights", partial(_project_weights, thesaurus))
    export = prepare(read_source(thesaurus), format, **options)
    return export.content, export.losses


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
