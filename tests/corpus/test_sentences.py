import pytest
from hypothesis import given
from hypothesis import strategies as st

from synet.corpus import build_corpus, shards

PARAGRAPHS = [
    "It rained. |Did it? |Yes! |24.5% of the roads were shut.",
    "Dr. Watson met J. R. R. Tolkien at St. John's on Jan. 5. |They talked.",
    "It was made by Acme Inc. |The firm is in the U.S. |It sells to the U.S. Army.",
    "Use a solvent, e.g. Acetone, a.k.a. The Remover. |See Fig. 3 and No. 12.",
    "He said no. |Then he left.",
    "It runs at 300 km/h. |Trains are Mary's. |Water boils at 100 °C. |Steam rises.",
    "The sofa (Fr. canapé. Also called a couch) is long. |It is soft.",
    "(See below.) |This is a sofa.",
    'She said "Stop. Look. Listen." |Nobody did.',
    "The boys' toys broke. |The girls' didn't.",
    "Er sagte „Halt. Nicht weiter.“ |Dann ging er.",
    "An open ( bracket stays open. |This is another sentence.",
    "It is written in .NET and node.js. |Call Console.ReadLine() in version 3.11.",
    "It was built in 1850.[12][13] |It fell in 1900.:7–9 |Nothing is left.",
    "He was made coach.|The team won in 1981.|It then fell.",
    "4.1.3. Operators",
    "Wait... what? |Nothing.",
    "唐．李白〈靜夜思〉：「床前明月光。疑是地上霜。」|也作「夜思」。|好嗎？|好！",
    "यह एक वाक्य है। |यह दूसरा है।",
]


@pytest.mark.parametrize("marked", PARAGRAPHS)
def test_sentences_end_where_a_reader_ends_them(marked, tmp_path):
    corpus = build_corpus(iter([marked.replace("|", "")]), tmp_path)
    assert corpus.sentences(range(len(corpus))).to_list() == [part.strip() for part in marked.split("|")]
    assert corpus.opens_paragraph.tolist() == [True] + [False] * marked.count("|")


@given(
    st.lists(st.text('Aa1 .?。()"“[:\n\x1c', max_size=40).map("a {}".format), min_size=1, max_size=4),
    st.integers(1, 20),
)
def test_no_text_is_lost_and_batches_change_nothing(tmp_path_factory, documents, size):
    def read():
        corpus = build_corpus(iter(documents), tmp_path_factory.mktemp("corpus"))
        return [(corpus.document(n), corpus.sentence(n), corpus.opens_paragraph[n]) for n in range(len(corpus))]

    whole = read()
    for number, document in enumerate(documents, 1):
        text = "".join(sentence for name, sentence, _ in whole if name == f"document {number}")
        assert "".join(text.split()) == "".join(document.split())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "_BATCH_CHARACTERS", size)
        assert read() == whole
