"""Chinese, in both scripts. Its words and parts of speech are from jieba, whose dictionary is in the simplified one."""

from functools import lru_cache

from synet.text.languages.base import Language, words
from synet.text.speech import ADJECTIVE, ADVERB, NOUN, UNKNOWN, VERB
from synet.text.words import has_han, simplify

# Verbs and adjectives serve freely as nouns and as each other, so those classes overlap.
_JIEBA = {"n": NOUN, "v": VERB, "a": ADJECTIVE | VERB, "d": ADVERB, "vn": VERB | NOUN, "an": ADJECTIVE | NOUN}
_FUNCTION_WORDS = """
    的 了 是 在 和 与 與 及 或 也 都 就 而 但 把 被 将 將 对 對 从 從 于 於 为 為 以 之 其 这 這 那 此
    该 該 有 等 不 我 你 他 她 它
    们 們 我们 我們 他们 他們 以及 或者 但是 因为 因為 所以 如果 一个 一個 这个 這個 这些 這些 可以 没有 沒有
"""


class Chinese(Language):
    def tokens(self, term: str) -> list[str]:
        import rjieba

        return [word for word in rjieba.cut(simplify(term)) if word != " "]

    def parts_of_speech(self, term: str) -> int:
        return _look_up(term)


@lru_cache(maxsize=1 << 18)
def _look_up(term: str) -> int:
    import rjieba

    tagged = rjieba.tag(simplify(term), False) if has_han(term) else []
    if len(tagged) != 1:
        return UNKNOWN
    return _JIEBA.get(tagged[0][1]) or _JIEBA.get(tagged[0][1][0], UNKNOWN)


CHINESE = Chinese(
    "zh",
    "Chinese",
    function_words=words(_FUNCTION_WORDS),
    ands=words("和 與 与 及 跟"),
    ors=words("或 或者 或是"),
    encoder="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    spaced=False,
)
