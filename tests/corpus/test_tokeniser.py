import unicodedata
from itertools import accumulate, pairwise

import numpy as np
import regex
import rjieba
from hypothesis import given, settings
from hypothesis import strategies as st

from synet.corpus import build_corpus
from synet.corpus.numbering import Numbering
from synet.corpus.tokeniser import GLUE, MAX_SENTENCE, Tokeniser
from synet.text.words import HAN, simplify

LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}_]--[{HAN}]]"
RUN = rf"(?:[0-9]+(?:,[0-9]+)+{LETTER}*|{LETTER}+)"
TOKEN = regex.compile(
    rf"""(?V1x)
      \ ? (?: [\p{{Lu}}\p{{Ll}}] \. ){{2,}}
    | ['’] s (?!{LETTER})
    | \ ? (?i: [cdjlmnst] ) ['’] (?= [aehiouyAEHIOUYÀ-œ] )
    | (?: \ \.? )? {RUN} (?: (?: [-‐‑.&] | ['’] (?!s(?!{LETTER})) ) {RUN} )* (?: \+\+ | [+\#] (?!{LETTER}) )?
    | \ ? \S
    """
)


@settings(max_examples=500)
@given(st.lists(st.text("aUs19 \t.,-'’+#&_(éא芙😀", max_size=25), max_size=5))
def test_the_compiled_tokeniser_agrees_with_a_regular_expression(lines):
    tokeniser = Tokeniser()
    for line in lines:
        ids, sentences = tokeniser.read(line + "\n", is_prose=False)
        assert tokeniser.words.gather(ids).to_list() == TOKEN.findall(" ".join(line.split()))
        assert sentences["length"].tolist() == ([len(ids)] if len(ids) else [])
    assert len(set(tokeniser.words)) == len(tokeniser.words)


@given(st.lists(st.text("ab", min_size=14, max_size=70), max_size=30))
def test_long_words_are_told_apart(words):
    tokeniser = Tokeniser()
    ids, _ = tokeniser.read("\n".join(words))
    assert tokeniser.words.gather(ids).to_list() == words


@settings(max_examples=300)
@given(st.text("ae. \t\n\r\u00a0\u0301\u0323\u212b\u1100\u1161\u3000", max_size=30))
def test_characters_are_composed_and_spaces_are_single(text):
    tokeniser = Tokeniser()
    ids, sentences = tokeniser.read(text, is_prose=False)
    tokens = tokeniser.words.gather(ids).to_list()
    read = ["".join(tokens[a:b]) for a, b in pairwise(accumulate(sentences["length"].tolist(), initial=0))]
    assert read == [" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines() if line.split()]


@given(st.text("研究生命起源的學者a，", max_size=30))
def test_chinese_is_glued_as_the_segmenter_cuts_each_run(text):
    tokeniser = Tokeniser()
    ids, _ = tokeniser.read(text)
    words = "|".join(tokeniser.words.gather(ids)).replace("|" + GLUE, "").split("|")
    expected = [word for run in regex.findall(f"[{HAN}]+", text) for word in rjieba.cut(simplify(run))]
    assert [simplify(word) for word in words if regex.match(f"[{HAN}]", word)] == expected
    assert set(map(simplify, tokeniser.segments)) == {word for word in expected if len(word) > 1}


@given(st.lists(st.lists(st.integers(0, 40) | st.integers(0, 2**64 - 1), max_size=60), max_size=8))
def test_numbering_agrees_with_a_dictionary(batches):
    numbering, plain = Numbering(), {}
    for batch in batches:
        new = [value for value in dict.fromkeys(batch) if value not in plain]
        numbers, fresh = numbering.add(np.array(batch, np.uint64))
        assert numbers.tolist() == [plain.setdefault(value, len(plain)) for value in batch]
        assert fresh.tolist() == list(map(batch.index, new))


def test_text_without_stops_is_cut_into_bounded_sentences(tmp_path):
    text = " ".join(f"w{n}" for n in range(2000)) + " " + "x" * 2500 + " half an emoji: \ud83d"
    corpus = build_corpus([text], tmp_path)
    sentences = [corpus.sentence(n) for n in range(len(corpus))]
    assert all(len(sentence) <= MAX_SENTENCE and sentence == sentence.strip() for sentence in sentences)
    assert "".join(sentences).replace(" ", "") == text.replace(" ", "").replace("\ud83d", "\ufffd")


def test_an_elided_french_word_is_no_part_of_the_next(tmp_path):
    corpus = build_corpus(["L’image qu'il ouvre est l'image d'O'Brien, jusqu'à aujourd'hui."], tmp_path)
    assert corpus.count(["image", "l'image", "il", "à", "O'Brien", "Brien", "hui"]).tolist() == [2, 2, 1, 1, 1, 0, 0]
