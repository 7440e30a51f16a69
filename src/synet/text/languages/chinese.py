"""Chinese, in both scripts. Its words and parts of speech are from jieba, whose dictionary is in the simplified one."""

from functools import lru_cache

from synet.text.languages.base import Language, words
from synet.text.languages.grammar import Cue, Grammar
from synet.text.speech import ADJECTIVE, ADVERB, NOUN, UNKNOWN, VERB
from synet.text.words import has_han, simplify

# Verbs and adjectives serve freely as nouns and as each other, so those classes overlap.
_JIEBA = {"n": NOUN, "v": VERB, "a": ADJECTIVE | VERB, "d": ADVERB, "vn": VERB | NOUN, "an": ADJECTIVE | NOUN}
_FUNCTION_WORDS = """
    的 了 是 在 和 与 與 及 或 也 都 就 而 但 把 被 将 將 对 對 从 從 于 於 为 為 以 之 其 这 這 那 此
    该 該 有 等 不 我 你 他 她 它
    们 們 我们 我們 他们 他們 以及 或者 但是 因为 因為 所以 如果 一个 一個 这个 這個 这些 這些 可以 没有 沒有
"""
_AS = "(?:之为|为|作|做)?"
_GRAMMAR = Grammar(
    # In the simplified script, into which a sentence is put before it is read.
    cues=(
        Cue("hereinafter", f"(?:以下|下文|下面|后文|本文中?)(?:或|均|统一)?(?:简称|称){_AS}|(?<=[（(，,])下称"),
        Cue("spelled", f"[也又亦或](?:写作|写成|写为|译{_AS})|旧译{_AS}"),
        Cue("spelled", "[也又亦或]作(?![为用者])", "pause"),
        Cue("shortened", f"(?:英文|中文|证券|股票)?(?:简称|缩写|简写|省称|略称){_AS}"),
        Cue("also", f"[也又亦或还](?:可以|可|常)?被?(?:称|叫|名){_AS}|(?:别名|别称|异名|别号|同义词){_AS}"),
        Cue("also", "一名(?=「)", "pause"),
        Cue("often", "(?:也就是|就是|即)(?:[人我]们|大家)?(?:俗称|常说|通常所说|所说)的"),
        Cue("often", f"(?:俗称|俗名|通称|习称|惯称|昵称|绰号|(?:通常|一般|常|俗|民间)被?称){_AS}"),
        Cue("often", f"[世人]称{_AS}", "pause"),
        Cue("formerly", f"(?:旧称|旧名|古称|古名|原名|原称|今称|今名|现称|昔称|曾称|前称|曾用名|[改更][称名]){_AS}"),
        Cue("translated", "(?:英文名称?|[英法德日俄韩]语|[英法德日俄]文|拉丁[语文]|西班牙语)(?:是|为|[:：])"),
        Cue("formally", f"(?:[中英]文)?(?:全称|全名|学名|本名|艺名|笔名|商品名|通用名|正式名称)(?:是|{_AS})"),
    ),
    triggers=("[称稱名叫作译譯写寫号號]|同[义義][词詞]|[说說]的|[语語文][:：是为為]",),
    stand_ins=words(
        "公司 集团 银行 本行 本所 基金 企业 单位 中心 协会 委员会 平台 项目 工程 产品 系统 交易 计划 会议 大会 论坛 "
        "办法 规定 规则 条例 通知 通告 公告 意见 方案 措施 规划 报告 决定 解释 指引 指南 标准 规范 细则 清单 纲要 "
        "草案 预案 协议 合同 要点 函 甲方 乙方 买方 卖方 发行人 申请人 原告 被告 股东 大股东 子公司 征求意见稿"
    ),
)


class Chinese(Language):
    def is_word(self, word: str) -> bool:
        return len(self.tagged(word, guess=False)) == 1

    def is_proper(self, word: str) -> bool:
        tagged = self.tagged(word)
        return len(tagged) == 1 and tagged[0][1].startswith(("nr", "ns", "nt", "nz"))

    def tagged(self, text: str, *, guess: bool = True) -> list[tuple[str, str]]:
        """Each word, in the simplified script, with jieba's tag. With `guess`, words that it lacks are made out too."""
        import rjieba

        return list(rjieba.tag(simplify(text), guess))

    def tokens(self, term: str) -> list[str]:
        return [word for word, _ in self.tagged(term) if word != " "]

    def parts_of_speech(self, term: str) -> int:
        return _look_up(term)


@lru_cache(maxsize=1 << 18)
def _look_up(term: str) -> int:
    tagged = CHINESE.tagged(term, guess=False) if has_han(term) else []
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
    grammar=_GRAMMAR,
)
