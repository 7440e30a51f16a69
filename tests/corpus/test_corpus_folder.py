"""What a built corpus keeps: names, titles, pages and notes, and all of it again after damage."""

import pytest

from synet.corpus import Document, build_corpus

PRODUCTS = "category_id,sku,name,status,blurb\n9,S1,Sofa bed. Grey,active,It folds out.\n9,S2,,active,It has no name.\n"


def contents(corpus):
    numbers = range(len(corpus))
    return list(zip(corpus.places(numbers), corpus.sentences(numbers), corpus.titles.tolist(), strict=True))


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "products.csv").write_text(PRODUCTS)
    (tmp_path / "docs" / "core").write_bytes(bytes(range(256)))
    return tmp_path / "docs"


def test_sentences_know_their_record_title_and_page(docs, tmp_path):
    report = Document("report.pdf", "One.\f\fThree. Still three.", paging="page")
    assert contents(build_corpus([docs, iter([report, "A text.\fWithout pages."])], tmp_path / "corpus")) == [
        ("S1", "Sofa bed.", True),
        ("S1", "Grey", True),
        ("S1", "It folds out.", False),
        ("S2", "It has no name.", False),
        ("report.pdf, page 1", "One.", False),
        ("report.pdf, page 3", "Three.", False),
        ("report.pdf, page 3", "Still three.", False),
        ("document 2", "A text.", False),
        ("document 2", "Without pages.", False),
    ]


def test_notes_outlast_the_reading_and_follow_the_folder(docs, tmp_path):
    first = build_corpus(docs, tmp_path / "corpus")
    assert first.notes[0] == f"Fields read from {docs / 'products.csv'}: name, blurb."
    assert first.notes[1].startswith(f"Skipped {docs / 'core'}")
    (docs / "logo.png").write_bytes(b"")
    second = build_corpus(docs, tmp_path / "corpus")
    assert (second.key, second.notes[:2]) == (first.key, first.notes)
    assert "logo.png" in second.notes[2]


def test_another_encoding_reads_the_files_again(tmp_path):
    (tmp_path / "a.txt").write_bytes("диван".encode("cp1251"))
    assert build_corpus(tmp_path / "a.txt", tmp_path / "corpus", encoding="cp1252").sentence(0) == "äèâàí"
    assert build_corpus(tmp_path / "a.txt", tmp_path / "corpus", encoding="cp1251").sentence(0) == "диван"


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: b"\1" * len(data), lambda _: b"[]", None]
)
def test_any_damaged_file_is_made_again(damage, docs, tmp_path):
    folder = tmp_path / "corpus"
    right = contents(build_corpus(docs, folder))
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
        if path.parent != folder:
            (folder / "corpus.json").unlink()
        corpus = build_corpus(docs, folder)
        assert (contents(corpus), corpus.count(["sofa"]).tolist(), corpus.segments) == (right, [1], [])
        assert corpus.opens_paragraph.sum() == len(corpus) - corpus.repeats.sum() - 1
        del corpus


MIXED = {
    "The heat pump is outside, and it is not as loud as the old boiler was. ": "en",
    "Die Wärmepumpe steht vor dem Haus und ist nicht so laut wie der alte Kessel. ": "de",
    "La pompe à chaleur est dans le jardin, et elle ne fait pas de bruit. ": "fr",
    "La bomba de calor está en el jardín y no hace tanto ruido como la caldera. ": "es",
    "热泵又称冷暖机，安装在 garden 里。": "zh",
}


@pytest.mark.parametrize("times", [1, 60])
def test_each_document_has_its_own_language(times, tmp_path):
    texts = [text * times for text in MIXED]
    corpus = build_corpus([*texts, "", "Die Hard: La Casa De Los Angeles"], tmp_path)
    assert corpus.languages.to_list() == [*MIXED.values(), corpus.language, corpus.language]
    assert build_corpus(texts, tmp_path, language="de").languages.to_list() == ["de"] * 5


def test_a_language_without_an_object_does_not_pass_for_its_neighbour(tmp_path):
    italian = "La pompa di calore è in giardino e non fa tanto rumore come la vecchia caldaia del vicino. " * 20
    english = next(iter(MIXED)) * 200
    assert build_corpus([english, italian], tmp_path).languages.to_list() == ["en", "it"]
