import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.corpus import build_corpus
from synet.sources.definitions.scanning import find_patterns
from synet.sources.definitions.scoring import find_pairs
from synet.text.abbreviation import abbreviation_fit
from synet.text.kinds import differ_in_number, kind_of, respelling_key


def accepted(text, folder):
    pairs = find_pairs(build_corpus([text], folder))
    return {(pair.left, pair.right) for pair in pairs if pair.status == "accepted"}


@pytest.mark.parametrize(
    ("text", "head", "aliases"),
    [
        ("The cougar, also known as the puma or mountain lion, is a large cat.", "cougar", ["puma", "mountain lion"]),
        ("Tinnitus (also called ringing ear) is a sound that only one person hears.", "Tinnitus", ["ringing ear"]),
        (
            "The Bank of Orlow, formerly known as the Orlow Savings Company, is a bank.",
            "Bank of Orlow",
            ["Orlow Savings Company"],
        ),
        ("Every change first goes to the write-ahead log (WAL) on disk.", "write-ahead log", ["WAL"]),
        ("Queries go through the ORM (object-relational mapper) only.", "ORM", ["object-relational mapper"]),
        ("Most boards hold several integrated circuits (ICs).", "integrated circuit", ["IC"]),
        ("The kneecap, or patella, is a flat bone.", "kneecap", ["patella"]),
        ('A screwdriver bit, also called a "driver tip", is a small tool.', "screwdriver bit", ["driver tip"]),
        ("红薯，又称地瓜、番薯，是一种常见的作物。", "红薯", ["地瓜", "番薯"]),
        ("腳踏車\n一種兩輪的車。\n也稱為「單車」、「自行車」。", "腳踏車", ["單車", "自行車"]),
        ("腳踏車：一種兩輪的車。也稱為「單車」。", "腳踏車", ["單車"]),
        ("花生是一种油料作物，别名长生果。", "花生", ["长生果"]),
        ("环境影响评价（简称环评）是建设项目的第一步。", "环境影响评价", ["环评"]),
    ],
)
def test_a_cue_gives_its_terms_with_the_right_boundaries(text, head, aliases, tmp_path):
    assert accepted(text, tmp_path) == {(head, alias) for alias in aliases}


@pytest.mark.parametrize(
    "text",
    [
        "Pass a file name, or a list of strings, to the reader.",
        "The price may increase (or decrease) next year.",
        "Users can upload (or download) a file at any time.",
        "This process is also known as annealing.",
        "The function is called twice.",
        "Her father, also called William, was a farmer.",
        "The Pixel 7 (or Pixel 8) is a phone.",
        "他的成绩被人称赞了很久。",
    ],
)
def test_everyday_uses_of_a_cue_give_nothing(text, tmp_path):
    assert accepted(text, tmp_path) == set()


PIECES = ["Foo", "bar", "FB", "of", "the", "or", "is", "a", "It", "also known as", "formerly", "Latin:", *"(),;.\"'"]
PIECES += ["芙蓉", "又称", "也稱為", "的別名", *"「」（），。、：\n"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14), min_size=1, max_size=30), st.sampled_from(["", " "]))
def test_offsets_always_point_at_the_terms(tmp_path_factory, texts, space):
    documents = iter(["start", *map(space.join, texts)])
    finds = find_patterns(build_corpus(documents, tmp_path_factory.mktemp("corpus"), language="en"))
    for find in finds.iter_rows(named=True):
        for side in ("head", "alias"):
            assert find["text"][find[f"{side}_start"] : find[f"{side}_end"]] == find[side]


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("sofa", "couch", "synonym"),
        ("ATM", "automated teller machine", "abbreviation"),
        ("环境影响评价", "环评", "abbreviation"),
        ("colour", "color", "spelling"),
        ("馬鈴薯", "马铃薯", "spelling"),
        ("wi-fi", "WiFi", "variant"),
        ("mouse", "mice", "variant"),
    ],
)
def test_kinds(first, second, kind):
    assert kind_of(first, second) == kind_of(second, first) == kind


def test_spelling_alone():
    assert abbreviation_fit("WAL", "write-ahead log") == 1 > abbreviation_fit("WAL", "wall clock") > 0
    assert abbreviation_fit("WAL", "redo log") == 0
    assert respelling_key("organisation") == respelling_key("organization") != respelling_key("organism")
    assert differ_in_number("iPhone 14", "iPhone 15")
    assert not differ_in_number("World War 2", "World War II")


def test_a_minor_sense_of_a_common_short_form_is_only_suggested(tmp_path):
    definition = "The school teaches management science (MS) in its second year."
    others = [f"Patient {number} has lived with MS for years." for number in range(30)]
    for documents, status in (([definition], "accepted"), ([definition, *others], "suggested")):
        (pair,) = find_pairs(build_corpus(documents, tmp_path / status))
        assert (pair.left, pair.right, pair.status) == ("management science", "MS", status)


def test_the_forms_of_a_phrase_are_one_term(tmp_path):
    forms = ["a solid-state drive (SSD)", "our Solid State Drives (SSD)", "any solid-state drive (SSD)"]
    assert accepted(" ".join(f"Keep it on {form}." for form in forms), tmp_path) == {("solid-state drive", "SSD")}
