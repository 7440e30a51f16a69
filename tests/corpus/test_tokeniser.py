import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from synet.corpus import build_corpus
from synet.corpus.tokeniser import MAX_SENTENCE, Tokeniser
from synet.words import HAN

LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}_]--[{HAN}]]"
RUN = rf"(?:[0-9]+(?:,[0-9]+)+{LETTER}*|{LETTER}+)"
TOKEN = regex.compile(
    rf"""(?V1x)
      \ ? (?: [\p{{Lu}}\p{{Ll}}] \. ){{2,}}
    | ['’] s (?!{LETTER})
    | (?: \ \.? )? {RUN} (?: (?: [-‐‑.&] | ['’] (?!s(?!{LETTER})) ) {RUN} )* (?: \+\+ | [+\#] (?!{LETTER}) )?
    | \ ? \S
    """
)


@settings(max_examples=500)
@given(st.lists(st.text("aUs19 \t.,-'’+#&_(éא芙😀", max_size=25), max_size=5))
def test_the_compiled_tokeniser_agrees_with_a_regular_expression(lines):
    tokeniser = Tokeniser()
    for line in lines:
        ids, sentences = tokeniser.read(line + "\n")
        assert [tokeniser.words[i] for i in ids] == TOKEN.findall(" ".join(line.split()))
        assert sentences["length"].tolist() == ([len(ids)] if len(ids) else [])
    assert len(set(tokeniser.words)) == len(tokeniser.words)


def test_text_without_stops_is_cut_into_bounded_sentences(tmp_path):
    text = " ".join(f"w{n}" for n in range(2000)) + " " + "x" * 2500 + " half an emoji: \ud83d"
    corpus = build_corpus([text], tmp_path)
    sentences = [corpus.sentence(n) for n in range(len(corpus))]
    assert all(len(sentence) <= MAX_SENTENCE and sentence == sentence.strip() for sentence in sentences)
    assert "".join(sentences).replace(" ", "") == text.replace(" ", "").replace("\ud83d", "\ufffd")
