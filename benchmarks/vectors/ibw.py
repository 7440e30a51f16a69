"""The IBW paper's tables, plot and lists on our Wikipedia corpus: `python -m benchmarks.vectors.ibw [PART...]`.

The parts are VII, VIII, n, examples and sheet. Vectors and finished parts are kept, so a stopped run goes on.
"""

import argparse
from collections import deque
from functools import cache

import numpy as np

from benchmarks.vectors.glove import train_glove
from recipes import ROOT, WORDNET, corpora
from synet.evaluation.ranking import Gold, bootstrap, score_lists, summarise
from synet.evaluation.ratings import in_vocabulary, read_ratings, spearman
from synet.evaluation.study import write_study
from synet.formats.dumps import read_synsets
from synet.text.languages import ENGLISH
from synet.text.speech import NOUN
from synet.vectors import Vectors, train_vectors
from synet.vectors.lookup import Similar
from synet.vectors.neighbours import Neighbours, find_neighbours
from synet.vectors.neighbours.intimacy import Intimacy
from synet.vectors.space import plain

FOLDER = corpora.FOLDER / "ibw"
RATED = {
    "WordSim353": "wordsim353",
    "SCWS": "scws",
    "Rare Words": "rare-words",
    "MEN": "men",
    "SimLex-999": "simlex999",
}


@cache
def gold() -> Gold:
    return Gold.read(WORDNET)


@cache
def skipgram(**settings) -> Similar:
    """With word2vec's settings, as in the paper. `mine` and the recipes have others."""
    if not (FOLDER / "neighbours" / "scores.npy").exists():
        find_neighbours(train_vectors(corpora.stream("wiki"), FOLDER / "skipgram", epochs=5), FOLDER / "neighbours")
    return Similar(Vectors.load(FOLDER / "skipgram"), Neighbours.load(FOLDER / "neighbours"), **settings)


@cache
def glove() -> Similar:
    if not (FOLDER / "glove" / "terms.json").exists():
        train_glove(corpora.stream("wiki")).save(FOLDER / "glove")
    return Similar(Vectors.load(FOLDER / "glove"))


def lists(similar: Similar, words, top: int, **options) -> dict[str, list[str]]:
    return {found.term: [match.term for match in found.similar] for found in similar.lookup(words, top=top, **options)}


def scored(similar: Similar, queries, **options) -> dict[str, np.ndarray]:
    return score_lists(lists(similar, queries, 20, **options).values(), queries, gold())


def markdown(rows) -> str:
    header, *body = (" | ".join(map(str, row)) for row in rows)
    return "".join(f"| {line} |\n" for line in (header, " | ".join(["---"] * len(rows[0])), *body))


def table_vii() -> str:
    queries = gold().queries(skipgram().vectors.terms)
    literal = skipgram(intimacy=Intimacy(weight=117))
    methods = {
        "word2vec": scored(skipgram(), queries, method="cosine"),
        "IBW": scored(skipgram(), queries, method="intimacy"),
        "GloVe": scored(glove(), queries, method="cosine"),
        "IBW, no part-of-speech filter": scored(skipgram(), queries, method="intimacy", same_part_of_speech=False),
        "word2vec with the filter": scored(skipgram(), queries, method="cosine", same_part_of_speech=True),
        "IBW, sums at full weight": scored(literal, queries, method="intimacy"),
    }
    rows = [[f"{len(queries):,} queries", "F(10)", "F(20)", "P@1", "F(10) / word2vec's", "antonym first"]]
    for name, scores in methods.items():
        found = summarise(scores, methods["word2vec"])
        figures = (found[key] for key in ("f_10", "f_20", "p_at_1", "f_10_ratio"))
        rows.append([name, *figures, f"{found['antonym_first'].value:.1%}"])
    return markdown(rows)


def wordnet_closeness():
    """1 / (1 + the fewest steps between two words' synsets, up through hypernyms or similar adjectives)."""
    senses, above = {}, {}
    for group, pointers in read_synsets(WORDNET):
        above[group.concept] = [pointer.concept for pointer in pointers if pointer.symbol in ("@", "@i", "&")]
        for term in group.terms:
            senses.setdefault(plain(term), []).append(group.concept)

    @cache
    def ancestors(word: str) -> dict[str, int]:
        steps = dict.fromkeys(senses.get(plain(word), ()), 0)
        queue = deque(steps)
        while queue:
            here = queue.popleft()
            fresh = [concept for concept in above[here] if concept not in steps]
            steps |= dict.fromkeys(fresh, steps[here] + 1)
            queue.extend(fresh)
        return steps

    def closeness(left: str, right: str) -> float:
        ours, theirs = ancestors(left), ancestors(right)
        return max((1 / (1 + ours[shared] + theirs[shared]) for shared in ours.keys() & theirs.keys()), default=0)

    return closeness


def table_viii() -> str:
    closeness = wordnet_closeness()
    rows = [["", "pairs covered", "word2vec", "IBW", "GloVe", "WordNet", "IBW less word2vec"]]
    for name, file in RATED.items():
        rated = read_ratings(corpora.RATINGS / f"{file}.txt")
        covered = in_vocabulary(skipgram(), rated)
        pairs, ratings = [pair[:2] for pair in covered], np.array([pair.rating for pair in covered])
        cosine, intimacy = (skipgram().score(pairs, method=method) for method in ("cosine", "intimacy"))
        columns = cosine, intimacy, glove().score(pairs, method="cosine"), np.array([closeness(*p) for p in pairs])
        gain = bootstrap(lambda a, b, truth: spearman(a, truth) - spearman(b, truth), intimacy, cosine, ratings)
        figures = (bootstrap(spearman, scores, ratings) for scores in columns)
        rows.append([name, f"{len(covered):,} of {len(rated):,}", *figures, gain])
    return markdown(rows)


def effect_of_n() -> str:
    import matplotlib.pyplot as plt

    vectors, sizes = skipgram().vectors, [20, 30, 50, 80, 117, 170, 250]
    queries, longest = gold().queries(vectors.terms, "train"), find_neighbours(vectors, top=max(sizes))
    curves = {}
    for name, weight in ("IBW", lambda _: Intimacy.weight), ("IBW, sums at full weight", float):
        spaces = (Similar(vectors, longest, n=n, intimacy=Intimacy(weight=weight(n))) for n in sizes)
        curves[name] = [scored(space, queries, method="intimacy")["f_10"].mean() for space in spaces]
    curves["word2vec"] = [scored(skipgram(), queries, method="cosine")["f_10"].mean()] * len(sizes)
    figure, axes = plt.subplots(figsize=(6, 3.4), layout="constrained")
    for name, values in curves.items():
        axes.plot(sizes, values, "--" if name == "word2vec" else "o-", label=name)
    axes.set(xlabel="n, the length of a neighbour list", ylabel="F(10) on training words", xticks=sizes)
    axes.legend(frameon=False)
    figure.savefig(ROOT / "docs" / "ibw-n.png", dpi=110)
    return markdown(
        [["n", *sizes], *([name, *(f"{value:.4f}" for value in values)] for name, values in curves.items())]
    )


def compared_lists(words: list[str]) -> dict[str, dict[str, list[str]]]:
    return {
        "IBW": lists(skipgram(), words, 7, method="intimacy"),
        "word2vec": lists(skipgram(), words, 7, method="cosine"),
        "GloVe": lists(glove(), words, 7, method="cosine"),
        "WordNet": {word: sorted(gold().synonyms.get(plain(word), ()))[:7] for word in words},
    }


def examples() -> str:
    words = ["bird", "owl", "turtle", "feather", "Beijing"]
    found = compared_lists(words)
    return markdown([["", *found], *([word, *(", ".join(of[word]) for of in found.values())] for word in words)])


def sheet() -> str:
    frequent = gold().queries(skipgram().vectors.terms)
    words = [word for word in frequent if len(word) > 3 and ENGLISH.parts_of_speech(word) == NOUN][:103]
    rows = write_study(compared_lists(words), FOLDER / "sheet.csv", force=True)
    return f"{FOLDER / 'sheet.csv'} has {rows:,} pairs for {len(words)} words.\n"


def main() -> None:
    parts = {"VII": table_vii, "VIII": table_viii, "n": effect_of_n, "examples": examples, "sheet": sheet}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts))
    for name in parser.parse_args().parts:
        if name not in parts:
            parser.error(f"choose among {', '.join(parts)}")
        if not (result := FOLDER / f"{name}.md").exists():
            FOLDER.mkdir(parents=True, exist_ok=True)
            result.write_text(parts[name](), "utf-8")
        print(f"## {name}\n\n{result.read_text('utf-8')}", flush=True)


if __name__ == "__main__":
    main()
