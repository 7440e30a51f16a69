"""Running the sources of pairs, and making what they read."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from synet.core.ahead import working_ahead
from synet.core.keys import digest
from synet.corpus import Corpus, TermStream, build_stream
from synet.corpus.stream import common_words
from synet.encoder import Encoder, default_encoder
from synet.engines import Analyzer
from synet.pipeline.basis import MOST_CHANGE, save_basis, still_serves, stored_inputs
from synet.pipeline.pair_files import read_pairs, write_pairs
from synet.pipeline.settings import Settings
from synet.pipeline.stages import Stages
from synet.pipeline.verdicts import Remembering
from synet.records import Pair, Triple
from synet.search import QueryLog
from synet.search.index import SearchIndex, documents_of
from synet.search.saved import save_searches
from synet.search.trials import Searches
from synet.sets.links import foresee_triples
from synet.sources.protocol import BuiltIn, PairSource, Space
from synet.sources.table import SOURCES
from synet.text.languages import LANGUAGES, Language, get_language
from synet.vectors import TooLittleText, Vectors, adopt_vectors, train_vectors
from synet.vectors.neighbours import Neighbours, find_neighbours
from synet.vectors.ranker import Ranking, build_ranking, has_ranker

_FROM_STREAM = ("vectors", "neighbours", "ranking")
_LIKELY_TERM = 0.5
_WORDS_AT_ONCE = 4000
_LARGE_CORPUS, _LONG_DOCUMENT = 5_000_000, 1000


class Finder:
    """The `Material` of one run. `notes` gathers what the user should know of the stages that did not run."""

    def __init__(
        self,
        corpus: Corpus,
        stages: Stages,
        settings: Settings,
        known: Sequence[Pair],
        candidates: Sequence[tuple[str, str]] = (),
        log: QueryLog | None = None,
    ) -> None:
        self.corpus, self.language, self.candidates = corpus, get_language(corpus.language), candidates
        self.uses_thesaurus, self.shelf = settings.thesaurus, stages.shelf
        self.notes: list[str] = []
        self._stages, self._settings, self._known, self._log = stages, settings, known, log
        self._folders: list[Path] = []
        self._found = list(known)
        self._unread: list[Path] = []
        self._load_encoder = cache(self._open_encoder)

    def find(self, own: Sequence[PairSource] = (), verifier: Remembering | None = None) -> list[Pair]:
        """The pairs of synet's sources, and then of the user's `own`.

        On an idle core, the `verifier` rehearses the triples that the definitions will bring it.
        """
        if self.language.code not in LANGUAGES:
            self.notes.append(
                f"synet knows no cues for the language '{self.language.code}'. It uses your known synonyms and logs, "
                f"suggests the abbreviations that it finds in brackets, and makes vectors for 'synet similar'. If the "
                f"corpus is in one of {', '.join(LANGUAGES)}, say so with --language."
            )
        # A first run will need the encoder for the ranker and the verifier, and much before them takes one core.
        is_first = has_ranker(self.language.code) and not (self._stages.folder / "ranking").exists()
        encoder = self.encoder(self.language) if is_first and self.language.spaced else None
        with working_ahead() as queue:
            if encoder and not self._settings.vectors:
                queue(lambda: self._encode_words(encoder))
            for source in SOURCES:
                if self._settings.patterns or source.name != "definitions":
                    self.run(source)
                    if encoder and verifier and source.name == "definitions":
                        queue(lambda: verifier.judge(self._foresee_triples()))
        self._found, self._unread = list(self._known), list(self._folders)
        # Read last, so that their sentences take no memory from the stages above.
        pairs = [pair for folder in self._folders for pair in read_pairs(folder)]
        return pairs + [pair for source in own for pair in source.find(self)]

    def _foresee_triples(self) -> list[Triple]:
        return foresee_triples(read_pairs(self._folders[0], only="accepted"), self.language.code)

    def _encode_words(self, encoder: Encoder) -> None:
        words = common_words(self.corpus)
        for start in range(0, len(words), _WORDS_AT_ONCE):
            encoder.embed(words[start : start + _WORDS_AT_ONCE])

    def run(self, source: BuiltIn) -> None:
        """Add one source's pairs to `found`."""
        keys = {
            "space": lambda: self._space_key,
            "searches": lambda: [self._log_key, self._known, digest(*(folder / "key" for folder in self._folders))],
            "lists": lambda: [self.candidates, self.uses_thesaurus],
        }
        inputs = [self.corpus.key, self._settings.stamp("encoder"), *(keys[part]() for part in source.reads)]
        folder = self._stages.run(source.name, source.title, inputs, lambda to: write_pairs([*source.find(self)], to))
        self._folders.append(folder)
        self._unread.append(folder)

    @property
    def found(self) -> list[Pair]:
        while self._unread:
            self._found += read_pairs(self._unread.pop(0), evidence=False)
        return list(self._found)

    def encoder(self, language: Language) -> Encoder | None:
        return self._load_encoder(language) if language is self.language else None

    def _open_encoder(self, language: Language) -> Encoder | None:
        name, device, folder = self._settings.encoder, self._settings.device, self._stages.folder / "encoder"
        if name is None:
            return default_encoder(language.code, device=device, cache=folder)
        return None if str(name) == "none" else Encoder.load(name, device=device, cache=folder)

    @property
    def searches(self) -> Searches | None:
        return None if self._searches is None else self._searches.under(self.found)

    @cached_property
    def _log_key(self) -> str:
        log = self._log
        return digest(log and [log.counts, [*log.clicks.items()], [*log.rewordings.items()]])

    @cached_property
    def _searches(self) -> Searches | None:
        corpus, log = self.corpus, self._log
        if log is None:
            self._stages.clear("searches")
            is_long_prose = len(corpus.tokens) > max(_LARGE_CORPUS, _LONG_DOCUMENT * len(corpus.documents))
            if is_long_prose or not self.language.spaced:
                return None

        def index() -> SearchIndex:
            return SearchIndex.of(documents_of(corpus), Analyzer(self.language.stemmer))

        if log is None:
            return Searches(index(), QueryLog({}))
        inputs = [corpus.key, self._log_key]
        folder = self._stages.run("searches", "Indexing documents", inputs, lambda to: save_searches(index(), log, to))
        return Searches(SearchIndex.load(folder), log)

    @property
    def space(self) -> Space | None:
        if self._space_key is None:
            return None
        folder = self._stages.folder
        if not has_ranker(self.language.code):
            return Space(Vectors.load(folder / "vectors"), Neighbours.load(folder / "neighbours"), None)
        ranking = Ranking.load(folder / "ranking", encoder=self.encoder(self.language))
        return Space(ranking.evidence.vectors, ranking.evidence.neighbours, ranking)

    @cached_property
    def _space_key(self) -> str | None:
        try:
            return self._make_space()
        except TooLittleText:
            self._stages.clear(*_FROM_STREAM)
            self.notes.append(
                "The corpus is too small for word vectors, so no pair comes from being used alike. Add documents, or "
                "bring vectors with --vectors."
            )
            return None

    def _text_for_vectors(self, text: str, choices: str) -> str:
        """The key of the text that the last vectors learned from, if they still serve, and otherwise `text`."""
        folder = self._stages.folder / "stream"
        if self._settings.reproducible or not self._stages.holds("stream", stored_inputs):
            return text
        if (earlier := stored_inputs(folder)) == text or not still_serves(self.corpus, folder, choices):
            return text
        self.notes.append(
            f"Under {MOST_CHANGE:.0%} of the text has changed, so the word vectors were kept. Words that are new have "
            f"none until more changes. To train them now, delete {folder} and mine again."
        )
        return earlier

    def _make_space(self) -> str:
        corpus, stages, settings = self.corpus, self._stages, self._settings
        likely = (pair for pair in self.found if pair.probability >= _LIKELY_TERM and not pair.direction)
        given = sorted({*((pair.left, pair.right) for pair in likely), *self.candidates})

        own = sorted({*((pair.left, pair.right) for pair in self._known), *self.candidates})
        choices = digest(own, corpus.language, settings.patterns, settings.stamp("vectors"), settings.stamp("encoder"))
        text = self._text_for_vectors(digest(corpus.key, given), choices)

        def cut(folder: Path) -> None:
            build_stream(corpus, folder, phrases=(term for pair in given for term in pair))
            save_basis(corpus, folder, choices, text)

        def embed(folder: Path) -> None:
            if settings.vectors:
                adopt_vectors(settings.vectors, TermStream(stream), folder)
            else:
                train_vectors(TermStream(stream), folder, reproducible=settings.reproducible)

        def search(folder: Path) -> None:
            find_neighbours(Vectors.load(vectors), folder, device=settings.device)

        def rank(folder: Path) -> None:
            parts = Vectors.load(vectors), Neighbours.load(neighbours), TermStream(stream)
            encoder = self.encoder(self.language)
            build_ranking(*parts, folder, encoder=encoder, pairs=given, reproducible=settings.reproducible)

        stream = stages.run("stream", "Choosing terms", text, cut, feeds=_FROM_STREAM)
        corpus.release()
        inputs = [stages.keys["stream"], settings.stamp("vectors"), settings.reproducible]
        vectors = stages.run("vectors", "Training vectors", inputs, embed, feeds=_FROM_STREAM[1:])
        last = neighbours = stages.run("neighbours", "Finding neighbours", inputs, search, feeds=_FROM_STREAM[2:])
        if has_ranker(self.language.code):
            last = stages.run("ranking", "Ranking neighbours", [inputs, settings.stamp("encoder")], rank)
        return digest(last / "key")
