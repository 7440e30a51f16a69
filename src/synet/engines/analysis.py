"""A model of a search engine's analyzer: which terms it cannot tell apart, and which it cannot see at all."""

import re
import string
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Literal

from synet.core.files import StrPath, open_text
from synet.engines.stemming import stemmer

Key = tuple[str, ...]
"""The tokens that an analyzer makes of a term."""

LUCENE_STOP_WORDS = frozenset(
    "a an and are as at be but by for if in into is it no not of on or such that the their then there these they "  # noqa: SIM905
    "this to was will with".split()
)
POSTGRES_STOP_WORDS = LUCENE_STOP_WORDS | frozenset(
    "about above after again against all am any because been before being below between both can did do does doing "  # noqa: SIM905
    "don down during each few from further had has have having he her here hers herself him himself his how i its "
    "itself just me more most my myself nor now off once only other our ours ourselves out over own s same she "
    "should so some t than theirs them themselves those through too under until up very we were what when where "
    "which while who whom why you your yours yourself yourselves".split()
)
COMMON_WORDS = LUCENE_STOP_WORDS | frozenset(
    "all am any been can did do does from had has have he her him his how i its me my our s she so than them those "  # noqa: SIM905
    "us we were what when where which who why you your".split()
)
"""English words that nearly every document holds, so that a rule through one of them floods the results."""

_PLAIN = re.compile("[ 0-9A-Za-zÀ-ÖØ-öø-ɏΑ-ΡΣ-ωЀ-ҁ]*")
_TELLING_SYMBOLS = re.compile(r"""[+#*$%^=<>|~]|^\.\w|\d["'°″′”’]+$""")


@cache
def _word_pattern() -> Any:
    """Unicode's word boundaries (UAX 29), as Lucene's standard tokenizer draws them."""
    import regex

    letter = r"[\p{WB=ALetter}\p{WB=HebrewLetter}]"
    marks = r"[\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}]*"
    core = (
        rf"(?:{letter}{marks}(?:[\p{{WB=MidLetter}}\p{{WB=MidNumLet}}'](?={letter}))?"
        rf"|\p{{WB=Numeric}}{marks}(?:[\p{{WB=MidNum}}\p{{WB=MidNumLet}}'](?=\p{{WB=Numeric}}))?)"
    )
    # Lucene keeps to Unicode 12, in which notes, chessmen and playing cards were pictographs too.
    pictograph = r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\u2605\u2607-\u2612\u2614-\u2685\U0001f000-\U0001f0ff]"
    emoji = pictograph + r"[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*"
    return regex.compile(
        rf"(?<!_)_*+(?:{core}_*+)++|(?:\p{{WB=Katakana}}{marks})+|[\p{{Han}}\p{{Hiragana}}]{marks}"
        rf"|\p{{Line_Break=SA}}+|\p{{Regional_Indicator}}{{2}}|[#*]\ufe0f?\u20e3|{emoji}(?:\u200d{emoji})*"
    )


@cache
def _fold_character(character: str) -> str:
    """Tantivy has a port of Lucene's ASCII folding, which also turns ß into ss and leaves other scripts alone."""
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

    if not character.isprintable():
        return character
    return "".join(TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.ascii_fold()).build().analyze(character))


@dataclass(frozen=True)
class Analyzer:
    """What the engine does to text before it looks for synonyms. The default is Lucene's `standard` analyzer."""

    stemmer: str | None = None
    """`english` (Porter's first), `porter2`, or another of Snowball's languages."""
    stop_words: frozenset[str] = field(default_factory=frozenset)
    tokenizer: Literal["standard", "whitespace", "joining"] = "standard"
    """`joining` is Typesense's: it splits at spaces and deletes other symbols, so that `e-mail` is `email`."""
    fold_case: bool = True
    fold_accents: bool = False
    stops_last: bool = field(default=False, kw_only=True)
    """Whether stop words are removed only after the synonyms, so that a rule can hold them."""
    symbols: str = field(default="", kw_only=True)
    """Those that the `joining` tokenizer keeps."""
    separators: str = field(default="", kw_only=True)
    """Those at which it splits."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "stop_words", frozenset(word.lower() for word in self.stop_words))
        if self.stemmer:
            stemmer(self.stemmer)

    def words(self, text: str) -> list[str]:
        """The text's tokens, before stop words go and before stemming."""
        is_ascii = text.isascii()
        if self.fold_case:
            # Java lowers each character by itself: İ gains no dot, and Σ has no final form.
            text = (text if is_ascii else text.replace("İ", "i").replace("Σ", "σ")).lower()
        if self.tokenizer == "joining":
            text = text.translate(self._joining)
        plain = self.tokenizer != "standard" or _PLAIN.fullmatch(text)
        words = text.split() if plain else _word_pattern().findall(text)
        if self.fold_accents and not is_ascii:
            return [word if word.isascii() else "".join(map(_fold_character, word)) for word in words]
        return words

    def key(self, text: str) -> Key:
        """The tokens that the engine indexes. Terms with the same key are one term to it."""
        words = self.words(text)
        if self.stop_words:
            words = [word for word in words if word not in self.stop_words]
        return tuple(stemmer(self.stemmer)(words) if self.stemmer else words)

    def rule_words(self, text: str) -> list[str]:
        """The words that reach the synonym filter."""
        return [word for word in self.words(text) if self.stops_last or word not in self.stop_words]

    def rule_key(self, text: str) -> Key:
        """The tokens by which a rule's input is matched: one for each of `rule_words`."""
        if not self.stops_last:
            return self.key(text)
        words = self.words(text)
        stems = stemmer(self.stemmer)(words) if self.stemmer else words
        return tuple(word if word in self.stop_words else stem for word, stem in zip(words, stems, strict=True))

    @cached_property
    def _joining(self) -> dict[int, str | None]:
        return {ord(c): " " if c in self.separators else None for c in string.punctuation if c not in self.symbols}

    @cached_property
    def common_keys(self) -> dict[Key, str]:
        """The common words, by their keys. With a stemmer, `one` has that of `on`."""
        return {self.rule_key(word): word for word in sorted(COMMON_WORDS)}

    def loses_symbols(self, term: str) -> bool:
        """Whether symbols are all that tells the term from a plain word, as in `C++`, and the tokenizer drops them."""
        if self.tokenizer == "whitespace" or not _TELLING_SYMBOLS.search(term):
            return False
        words = self.words(term)
        return len(words) == 1 and words[0].isalnum()


def shortens(short: str, term: str) -> bool:
    """Whether the letters of `short` open the term and run through it in order, as those of `blvd` do."""
    letters = iter(term.lower())
    return short[:1].lower() == term[:1].lower() and all(c in letters for c in short.lower() if c.isalnum())


def read_stop_words(source: StrPath, encoding: str | None = None) -> frozenset[str]:
    """Lucene's own list for `english`, or else a file of words."""
    if str(source).strip("_") == "english":
        return LUCENE_STOP_WORDS
    with open_text(source, encoding=encoding) as stream:
        return parse_stop_words(stream.read())


def parse_stop_words(text: str) -> frozenset[str]:
    """The words of a list that has `#` and `|` comments, as Solr's do."""
    return frozenset(re.sub(r"[#|].*", "", text).replace(",", " ").split())
