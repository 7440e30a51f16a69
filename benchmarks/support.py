"""Support for 200,000 pairs in Wikipedia, indexing included, against tantivy.

python -m benchmarks.support [--shards 2] [--rounds 3] [--start xz|articles|sentences]

Both sides start from the same files: the compressed articles, the same decompressed, or one sentence to a line.
sentencex splits articles into sentences for tantivy. Both keep up to 16 sentences for a pair. tantivy is spared the
work of ranking them by the distance between the mentions, and of finding the mentions' offsets.
"""

import argparse
import lzma
import random
import statistics
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import sentencex
import tantivy

from recipes import DATA
from synet.core.threads import thread_count
from synet.corpus import build_corpus, read_documents
from synet.corpus.support import find_support
from synet.formats.dumps import read_groups


def sentences_of(file: Path) -> Iterator[str]:
    if file.suffix == ".lines":
        with file.open(encoding="utf-8") as lines:
            yield from lines
        return
    for document in read_documents([file]):
        for paragraph in filter(None, document.text.splitlines()):
            yield from sentencex.segment("en", paragraph)


def prepare(file: Path, start: str, folder: str) -> Path:
    if start == "xz":
        return file
    path = Path(folder, file.stem)
    if start == "articles":
        path.write_bytes(lzma.decompress(file.read_bytes()))
        return path
    path = path.with_suffix(".lines")
    path.write_text("".join(f"{sentence.strip()}\n" for sentence in sentences_of(file)), encoding="utf-8")
    return path


def with_synet(files: list[Path], pairs: list[tuple[str, str]], folder: Path) -> int:
    return sum(map(len, find_support(build_corpus(files, folder), pairs)))


def with_tantivy(files: list[Path], pairs: list[tuple[str, str]], folder: Path) -> int:
    folder.mkdir()
    schema = tantivy.SchemaBuilder().add_text_field("text", stored=True).build()
    index = tantivy.Index(schema, path=str(folder))
    writer = index.writer(heap_size=512 << 20, num_threads=thread_count())
    for sentence in chain.from_iterable(map(sentences_of, files)):
        writer.add_document(tantivy.Document(text=sentence))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()
    analyzer = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple()).filter(tantivy.Filter.lowercase()).build()

    def mention(term: str) -> tantivy.Query:
        words = analyzer.analyze(term) or [term]
        if len(words) == 1:
            return tantivy.Query.term_query(schema, "text", words[0])
        return tantivy.Query.phrase_query(schema, "text", words)

    def search(share: Iterable[tuple[str, str]]) -> int:
        found = 0
        for pair in share:
            query = tantivy.Query.boolean_query([(tantivy.Occur.Must, mention(term)) for term in pair])
            hits = searcher.search(query, 16, count=False).hits
            found += len([searcher.doc(address)["text"] for _, address in hits])
        return found

    with ThreadPoolExecutor(thread_count()) as threads:
        return sum(threads.map(search, [pairs[first :: thread_count()] for first in range(thread_count())]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shards", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--start", choices=["xz", "articles", "sentences"], default="xz")
    options = parser.parse_args()
    files = sorted((DATA / "wikipedia").glob("core-*"))[: options.shards]
    groups = (group for path in sorted((DATA / "triples").glob("*-groups.jsonl.xz")) for group in read_groups(path))
    pairs = sorted({pair for group in groups for pair in combinations(group.terms, 2)})
    pairs = random.Random(0).sample(pairs, 200_000)
    seconds = {with_synet: [], with_tantivy: []}
    with TemporaryDirectory() as inputs:
        files = [prepare(file, options.start, inputs) for file in files]
        for search in list(seconds) * options.rounds:
            with TemporaryDirectory() as scratch:
                start = time.perf_counter()
                sentences = search(files, pairs, Path(scratch, "index"))
                seconds[search].append(time.perf_counter() - start)
            print(f"{search.__name__}: {seconds[search][-1]:.1f} s, {sentences:,} sentences for {len(pairs):,} pairs")
    ours, theirs = map(statistics.median, seconds.values())
    print(f"medians {ours:.1f} s and {theirs:.1f} s: {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
