"""Support for 200,000 pairs in Wikipedia, from the compressed files on, against tantivy.

python -m benchmarks.support [--shards 2]

Both sides split sentences alike and keep up to 16 for a pair. tantivy is spared the work of ranking them by the
distance between the mentions, and of finding the mentions' offsets.
"""

import argparse
import random
import time
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import tantivy

from benchmarks import DATA
from synet.corpus import build_corpus, read_documents
from synet.corpus.sentences import mark_sentences
from synet.dataset import read_groups
from synet.support import find_support
from synet.threads import thread_count


def with_synet(files: list[Path], pairs: list[tuple[str, str]], folder: Path) -> int:
    return sum(map(len, find_support(build_corpus(files, folder), pairs)))


def with_tantivy(files: list[Path], pairs: list[tuple[str, str]], folder: Path) -> int:
    folder.mkdir()
    schema = tantivy.SchemaBuilder().add_text_field("text", stored=True).build()
    index = tantivy.Index(schema, path=str(folder))
    writer = index.writer(heap_size=512 << 20, num_threads=thread_count())
    for document in read_documents(files):
        for paragraph in document.text.splitlines():
            for sentence in mark_sentences(paragraph).splitlines():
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

    found = 0
    for pair in pairs:
        query = tantivy.Query.boolean_query([(tantivy.Occur.Must, mention(term)) for term in pair])
        found += len([searcher.doc(address)["text"] for _, address in searcher.search(query, 16, count=False).hits])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shards", type=int, default=20)
    files = sorted((DATA / "wikipedia").glob("core-*"))[: parser.parse_args().shards]
    groups = (group for path in sorted((DATA / "triples").glob("*-groups.jsonl.xz")) for group in read_groups(path))
    pairs = sorted({pair for group in groups for pair in combinations(group.terms, 2)})
    pairs = random.Random(0).sample(pairs, 200_000)
    seconds = {}
    with TemporaryDirectory() as scratch:
        for name, search in (("synet", with_synet), ("tantivy", with_tantivy)):
            start = time.perf_counter()
            sentences = search(files, pairs, Path(scratch, name))
            seconds[name] = time.perf_counter() - start
            print(f"{name}: {seconds[name]:.1f} s, {sentences:,} sentences for {len(pairs):,} pairs")
    print(f"{seconds['tantivy'] / seconds['synet']:.1f} times as fast")


if __name__ == "__main__":
    main()
