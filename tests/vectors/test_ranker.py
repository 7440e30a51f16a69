import json
import shutil
from itertools import product

import numpy as np
import pytest

from recipes.ranker.labels import Labels
from recipes.ranker.trees import View, draw_examples, train_trees
from synet.core.errors import SynetError
from synet.corpus import build_corpus, build_stream
from synet.encoder import DEFAULT_ENCODERS
from synet.evaluation.ranking import is_test_word
from synet.models import SHIPPED, shipped
from synet.vectors import Vectors
from synet.vectors.lookup import Similar
from synet.vectors.neighbours import Neighbours, find_neighbours
from synet.vectors.ranker import Ranking, build_ranking
from synet.vectors.ranker.head import RelationHead
from synet.vectors.ranker.lookalikes import lookalikes
from synet.vectors.ranker.usage import count_joins


@pytest.fixture(scope="module")
def ranking(project):
    return Ranking.load(project / "derived" / "ranking")


def test_a_project_answers_with_synonyms_and_keeps_variants_apart(cli, project, planted):
    done = cli("similar", project, *(first for first, _ in planted), "--json")
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(answer["term"], answer["similar"][0]["term"]) for answer in answers] == planted
    assert answers[0]["variants"] == ["cars"]


def test_antonyms_and_siblings_score_below_synonyms(ranking, planted, contrasted):
    assert ranking.score(contrasted).max() < ranking.score(planted).min()


def test_the_first_suggestions_are_the_synonyms(ranking, planted, contrasted):
    suggestions = [found for found in ranking.suggestions(minimum=0) if not found.variant]
    first = {frozenset((found.left, found.right)) for found in suggestions[:10]}
    assert first.issuperset(map(frozenset, planted)) and first.isdisjoint(map(frozenset, contrasted))
    pairs = [(found.right, found.left) for found in suggestions]
    np.testing.assert_allclose(ranking.score(pairs), [found.probability for found in suggestions], atol=0.01)
    assert len(ranking.suggestions(limit=2)) == 2


def test_terms_without_vectors_are_scored_too(ranking):
    pairs = [("begin", "commence"), ("begin", "giraffe"), ("sofa", "settee"), ("sofa", "giraffe"), ("", "?")]
    scores = ranking.score(pairs)
    assert scores[0] > 3 * scores[1] and scores[2] > scores[3]
    assert (scores == ranking.score([pair[::-1] for pair in pairs])).all()
    assert ranking.score([]).shape == (0,)


def test_a_ranking_from_another_release_is_scored_anew(project, ranking, tmp_path):
    folder = shutil.copytree(project, tmp_path / "project") / "derived" / "ranking"
    (folder / "ranking.json").write_text(json.dumps({"encoder": DEFAULT_ENCODERS["en"], "model": "older"}))
    (folder / "pairs.npy").unlink()
    assert Ranking.load(folder).suggestions() == ranking.suggestions()


def test_bare_vectors_can_be_ranked(ranking):
    assert Similar(ranking.evidence.vectors).lookup("doctor", method="learned")[0].similar[0].term == "physician"


def test_the_ranker_works_without_an_encoder_and_takes_further_candidates(project, stream, tmp_path):
    vectors, neighbours = Vectors.load(project / "derived/vectors"), Neighbours.load(project / "derived/neighbours")
    ranking = build_ranking(vectors, neighbours, stream, tmp_path, encoder=None, pairs=[("car", "lamp"), ("car", "x")])
    assert ranking.score([("colour", "color")]) > ranking.score([("red", "blue")])
    assert [vectors.find("lamp"), vectors.find("car")] in ranking.evidence.links.tolist()


def test_chinese_has_a_ranker_of_its_own(tmp_path):
    actions, places = ["喜歡", "討厭", "看見", "尋找", "購買", "需要"], ["學校", "公園", "市場", "醫院", "車站"]
    things = ["腳踏車", "自行車", "蘋果", "報紙", "雨傘", "電話"]
    text = [f"老師在{place}{action}{thing}。" for action, place, thing in product(actions, places, things)]
    stream = build_stream(build_corpus(text, tmp_path / "corpus"), tmp_path / "stream", collocations=False)
    vectors = Vectors(stream.terms, np.random.default_rng(0).random((len(stream.terms), 8), np.float32), "zh")
    ranking = build_ranking(vectors, find_neighbours(vectors), stream, tmp_path / "ranking", encoder=None)
    alike, unlike = ranking.score([("小心謹慎", "谨慎小心"), ("小心謹慎", "風和日麗")])
    assert alike > 3 * unlike


def test_another_language_is_told_what_runs(clustered):
    with pytest.raises(SynetError, match="intimacy or cosine"):
        Similar(clustered(30, 4)).lookup("w1", method="learned")


def test_joins_match_a_plain_count(stream, ranking):
    lists, expected = ranking.evidence.blend_ids, np.zeros((len(stream.terms), len(stream.terms), 4), int)
    for ids in np.split(np.asarray(stream.ids), stream.sentence_starts[1:-1]):
        for (here, a), (there, b) in product(enumerate(ids.tolist()), repeat=2):
            distance, between = abs(here - there), stream.terms[ids[(here + there) // 2]]
            if distance <= 12:
                expected[a, b] += [1, distance == 1, *(distance == 2 and between == word for word in ("and", "or"))]
    counted = count_joins(stream, np.arange(len(lists)), lists)
    assert (counted == np.take_along_axis(expected, lists[:, :, None], 1)).all()


def test_spellings_and_initials_are_candidates():
    terms = ["organisation", "WAL", "organization", "write-ahead log", "orchestra"]
    assert {frozenset(pair) for pair in lookalikes(terms)} == {frozenset([0, 2]), frozenset([1, 3])}


def test_nothing_is_learned_from_test_words_or_rated_pairs():
    words = ["boat", "ship", "vessel", "craft", "house", "home", "dwelling", "road", "street", "path", "river", "lake"]
    held, (a, b, c, *_) = next(filter(is_test_word, words)), [word for word in words if not is_test_word(word)]
    labels = Labels.of({"synonym": [(a, b), (a, held), (a, f"{b} {held}"), (a.upper(), c)]}, rated=[(c, a)])
    assert list(labels.relations.values()) == ["synonym"]
    assert [labels.relation(a, other) for other in (b, held, f"{held}s", c)] == ["synonym", None, None, None]


def test_trees_can_be_trained_on_the_features_that_the_shipped_ones_read(ranking):
    pytest.importorskip("lightgbm")
    vocabulary = ranking.evidence.vectors.terms
    labels = Labels.of({"synonym": [(a, b) for a, b in product(vocabulary, repeat=2) if a[0] == b[0]]}, rated=[])
    examples = draw_examples(View(ranking.evidence, 100, 100), labels, heads=[])
    trees = train_trees(examples, rounds=30)
    assert set(trees.names) == set(shipped("ranker-en").manifest.features)
    odds, synonym = trees.log_odds(examples[0].features), examples[0].relations == 1
    assert odds[synonym].mean() > odds[~synonym].mean() + 1


def test_the_head_learns_relations():
    pytest.importorskip("torch")
    from recipes.ranker.head import train_head

    random = np.random.default_rng(0)
    encoded = random.standard_normal((240, 128), np.float32) / 11
    pairs, relations = np.arange(240).reshape(-1, 2), np.arange(120) % 6
    head = RelationHead(train_head(encoded, pairs, relations, steps=30))
    assert (head.relations(head.senses(encoded), pairs[:, 1], pairs[:, 0]).argmax(axis=1) == relations).mean() > 2 / 6


def test_the_shipped_models_are_small():
    assert sum(file.stat().st_size for file in SHIPPED.glob("ranker-*/*")) < 1.5e6
