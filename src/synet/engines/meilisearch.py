"""Meilisearch: each term with the terms that it also finds."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby, starmap
from typing import Any

from synet.engines.analysis import Analyzer
from synet.engines.draft import Draft
from synet.engines.fitting import cut_to_bytes, expansions, listed
from synet.engines.links import Link, finds_of
from synet.engines.live import Item, MapRules, Record, map_of, pairs_of, rooted_link, version_of, with_id
from synet.engines.plan import Refusal
from synet.engines.server import FORBIDDEN, Address, Server, segment, tolerating
from synet.engines.target import Target
from synet.formats.structured import dump
from synet.text.words import has_han, without_accents

KEY_WORDS, SYNONYMS, WORDS, WORD_BYTES = 3, 50, 100, 250
BYTES_BEFORE_1_6 = 2 << 20
_WORD = re.compile(r"[^\W_]+")
_PHRASE_BREAK = re.compile(r"\w\W*([.,] |[;!?()\[\]{}|])\W*\w")


def _check(term: str, analyzer: Analyzer, strict: bool) -> Refusal | None:
    if len(term) > 60 and any(len(word.encode()) > WORD_BYTES for word in analyzer.words(term)):
        return "limit", f"Meilisearch skips a word of more than {WORD_BYTES} bytes"
    return None


def _count_words(term: str) -> int:
    if has_han(term):
        import rjieba

        return sum(any(map(str.isalnum, word)) for word in rjieba.cut(term, False))
    return len(_WORD.findall(term))


def _fit(draft: Draft, links: list[Link]) -> list[Link]:
    """For each query term, a link to the user's synonyms and one to the mined, cut to what Meilisearch reads."""
    # Of two keys that fold alike Meilisearch would keep only one list, so they share a spelling.
    standing = finds_of(draft.beside)
    spellings = {without_accents(term.lower()): term for term in standing}
    spell = cache(lambda term: spellings.setdefault(without_accents(term.lower()), term.lower()))
    size = cache(_count_words)
    added = expansions(draft, links, spell)
    for term, link in {term: link for others in added.values() for term, link in others.items()}.items():
        if _PHRASE_BREAK.search(term):
            reason = "Written, but found only without its punctuation, at which Meilisearch ends a phrase."
            draft.lose("phrase-break", [term], reason, link.entry, link.mined)
    fitted = []
    for term, others in added.items():
        taken = standing[term] - {term}
        count, words = len(taken), sum(map(size, taken))
        for _, run in groupby(others, lambda other: others[other].mined):  # noqa: B023
            own = list(run)
            link = others[own[0]]
            kept: list[str] = []
            if size(term) > KEY_WORDS:
                reason = f"Its synonyms find it, but it finds none: a key has {KEY_WORDS} words at most."
                draft.lose("limit", [term], reason, link.entry, link.mined)
                continue
            for other in own:
                if other not in taken:
                    count, words = count + 1, words + size(other)
                if count > SYNONYMS or words > WORDS:
                    reason = f"'{term}' does not find these: a term has {SYNONYMS} synonyms, of {WORDS} words, at most."
                    draft.lose("limit", own[len(kept) :], reason, link.entry, link.mined)
                    break
                kept.append(other)
            fitted += [link._replace(inputs=(term,), outputs=tuple(kept))] * bool(kept)
    return cut_to_bytes(draft, fitted, 4, lambda link: _line(link.inputs[0], link.outputs) + ",\n")


def _line(term: str, others: Iterable[str]) -> str:
    return f"{dump(term)}:[{','.join(map(dump, sorted(others)))}]"


def _write(draft: Draft, links: list[Link]) -> Iterator[str]:
    """The body of `PUT /indexes/NAME/settings/synonyms`."""
    return listed("{", starmap(_line, finds_of(links).items()), "}\n")


class _Index(MapRules):
    format = "meilisearch"

    def __init__(self, address: Address) -> None:
        super().__init__(Server(address, lambda key: {"Authorization": f"Bearer {key}"}))
        self.path = f"/indexes/{segment(self.name)}"
        # A write to an index that is not there would create it.
        if not (found := self.server.find(self.path)):
            raise self.server.error(f"has no index '{self.name}'. Check --index", 404)
        self.primary_key = found["primaryKey"]

    def locate(self) -> None:
        self.place = f"the synonyms of the index '{self.name}'"
        self.warnings.append("Meilisearch may index the documents again. Searches go on meanwhile.")

    def options(self, words: Iterable[str]) -> dict[str, Any]:
        with tolerating(*FORBIDDEN):
            if version_of(self.server.call("GET", "/version")["pkgVersion"]) < (1, 6):
                return {"max_bytes": BYTES_BEFORE_1_6}
        return {}

    def read(self) -> list[Item]:
        return pairs_of(self.server.call("GET", f"{self.path}/settings/synonyms"))

    def write(self, items: list[Item]) -> None:
        number = self.server.call("PUT", f"{self.path}/settings/synonyms", map_of(items))["taskUid"]

        def ended() -> Record | None:
            task: Record = self.server.call("GET", f"/tasks/{number}")
            return None if task["status"] in ("enqueued", "processing") else task

        if (task := self.server.wait(f"task {number}", ended))["status"] != "succeeded":
            raise self.server.error(f"{task['status']} task {number}: {(task.get('error') or {}).get('message', '')}")

    def finds(self, query: str, term: str) -> bool | None:
        def has_hits(text: str) -> bool:
            body = {"q": text, "matchingStrategy": "all", "limit": 1}
            return bool(self.server.call("POST", f"{self.path}/search", body)["hits"])

        # Quotes ask for the term itself. A space keeps the query's last word from matching as a prefix.
        return has_hits(query.replace('"', " ") + " ") if has_hits('"' + term.replace('"', " ") + '"') else None

    def documents(self) -> Iterator[Record]:
        offset = 0
        while page := self.server.call("GET", f"{self.path}/documents", offset=offset, limit=1000)["results"]:
            yield from (with_id(document.get(self.primary_key), document) for document in page)
            offset += len(page)

    def items(self, content: bytes, links: list[Link]) -> list[Item]:
        return pairs_of(json.loads(content))

    def links(self, items: list[Item]) -> list[Link]:
        return [rooted_link(term, others) for term, others in map_of(items).items()]

    def file(self, items: list[Item]) -> tuple[str, str]:
        return ".json", "".join(listed("{", starmap(_line, map_of(items).items()), "}"))


MEILISEARCH = Target(
    render=_write,
    ending=".json",
    analyzer=lambda given: replace(given, fold_case=True, fold_accents=True),
    check=_check,
    fit=_fit,
    options=("max_bytes",),
    adds=True,
    usual_bytes=(BYTES_BEFORE_1_6, "Meilisearch before 1.6"),
    connect=_Index,
)
