"""Where an English term starts and ends. Rules propose the readings, and the pair scorer chooses among them."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from synet.sources.definitions.finds import Stretch
from synet.text.speech import ADVERB, GERUND, PAST, THIRD_PERSON, VERB, parts_of_speech
from synet.text.words import FUNCTION_WORDS

ARTICLES = frozenset(["a", "an", "the"])
COPULAS = frozenset(["is", "are", "was", "were", "be", "been", "being", "has", "have", "had", "can", "may", "will"])
_DETERMINERS = ARTICLES | {
    "this",
    "these",
    "that",
    "those",
    "each",
    "every",
    "its",
    "their",
    "his",
    "her",
    "some",
    "any",
}
_PREPOSITIONS = frozenset(
    ["in", "on", "at", "by", "for", "from", "with", "to", "as", "into", "including", "between", "through", "like"]
)
_NAME_LINKS = frozenset(
    ["of", "the", "for", "and", "&", "on", "in", "to", "at", "de", "la", "le", "du", "des", "del", "di", "da", "von"]
) | {"van", "der", "den", "y", "el", "al", "ibn", "bin", "upon", "no", "d", "a", "della", "e", "do", "et", "und", "am"}
_FILLERS = frozenset(["simply", "just", "as", "also", "sometimes", "often", "even", "more", "less", "either", "then"])
_NAMING_VERBS = frozenset(
    [
        "known",
        "called",
        "named",
        "nicknamed",
        "referred",
        "abbreviated",
        "spelled",
        "Romanized",
        "pronounced",
        "meaning",
    ]
) | {"born", "died", "see", "similar", "vice"}
_NAMING_NOUNS = frozenset(["abbreviation", "acronym", "initialism", "initials", "name", "nickname", "term"])
_OPENING_QUOTES = {'"': '"', "“": "”", "‘": "’", "'": "'", "«": "»"}
_LONGEST = 9


class Sentence:
    """A sentence's tokens and their offsets. Outside the sentence, every token is the empty string."""

    def __init__(self, tokens: list[str]) -> None:
        self.text = "".join(tokens)
        self.ends = list(accumulate(map(len, tokens)))
        self.words = [token.lstrip() for token in tokens]
        self.starts = [end - len(word) for end, word in zip(self.ends, self.words, strict=True)]

    def __getitem__(self, i: int) -> str:
        return self.words[i] if 0 <= i < len(self.words) else ""

    def token_at(self, offset: int) -> int:
        """The first token that starts at this character offset or after it."""
        return bisect_left(self.starts, offset)

    def stretch(self, first: int, end: int, edge: str) -> Stretch:
        return Stretch(self.starts[first], self.ends[end - 1], edge)

    def is_name(self, i: int) -> bool:
        return self[i][:1].isdigit() or self[i] != self[i].lower()

    def is_content(self, i: int) -> bool:
        """A word that may stand at either end of a term."""
        word = self[i]
        if not word.lstrip(".")[:1].isalnum():
            return False
        return word.lower() not in FUNCTION_WORDS or (word[0].isupper() and (i > 0 or (word.isupper() and word != "A")))

    def is_inside_word(self, i: int) -> bool:
        """Punctuation that a term runs through: Hodgkin's, TCP/IP, Diffie–Hellman, J. Smith, St. Louis."""
        word = self[i]
        if word in ("'s", "’s", "&"):
            return True
        if not 0 < i < len(self.words) - 1 or self.starts[i] > self.ends[i - 1]:
            return False
        if word == ".":
            return len(self[i - 1]) <= 3 and self[i - 1][0].isupper() and self.is_name(i + 1)
        touches_next = self.starts[i + 1] == self.ends[i] and self[i + 1][0].isalnum()
        return (word in "/–-" and touches_next) or (
            word in "'’" and self[i - 1].endswith("s") and self.is_content(i + 1)
        )

    def opening_bracket(self, i: int) -> int | None:
        """The bracket that is open just before token `i`."""
        depth = 0
        for j in range(i - 1, -1, -1):
            depth += (self[j] == ")") - (self[j] == "(")
            if depth < 0:
                return j
        return None

    def after_brackets(self, i: int) -> int:
        """The first token from `i` on that is not part of a bracketed aside."""
        depth = 0
        while self[i] == "(" or (depth and self[i]):
            depth += (self[i] == "(") - (self[i] == ")")
            i += 1
        return i

    def before_brackets(self, end: int) -> int:
        """`end`, moved back over any bracketed asides that stop there."""
        while self[end - 1] == ")" and (opening := self.opening_bracket(end - 1)) is not None:
            end = opening
        return end


def edge_of(word: str) -> str:
    """The kind of boundary that a token makes."""
    if word in (",", ";"):
        return "comma"
    if not word[:1].isalnum():
        return "stop"
    word = word.lower()
    if word in ("and", "or"):
        return "conjunction"
    if word in _DETERMINERS:
        return "determiner"
    if word in _PREPOSITIONS:
        return "preposition"
    if word == "of":
        return "of"
    if word in COPULAS or _is_verb(word):
        return "verb"
    return "function" if word in FUNCTION_WORDS else "cut"


def read_aliases(sentence: Sentence, i: int) -> Iterator[Stretch]:
    """The terms in a list such as `the A, "B" (rare) or simply C` that starts at token `i`."""
    items: list[Stretch] = []
    while found := read_alias(sentence, i, listed=bool(items)):
        items.append(found[0])
        i = sentence.after_brackets(found[1])
        comma = sentence[i] == "," or (sentence[i - 2] == "," and sentence[i - 1] in _OPENING_QUOTES.values())
        i += sentence[i] == ","
        if sentence[i] in ("or", "and"):
            # Only a conjunction shows that the commas before it were a list's.
            if sentence[i] == "or" or len(items) > 1 or not comma:
                yield from items[:-1]
                items = items[-1:]
                if last := read_alias(sentence, i + 1, listed=True):
                    yield items.pop()
                    items = [last[0]] if last[0].edge != "verb" or sentence[i] == "or" else []
                    i = sentence.after_brackets(last[1])
                    if sentence[i] == "or" and items:
                        yield items[0]
                        yield from read_aliases(sentence, i + 1)
                        return
            break
        if not comma:
            break
    closed = sentence[i] == ")" or sentence[i] in COPULAS
    yield from items if closed else items[:1]


def read_alias(sentence: Sentence, i: int, *, listed: bool = False) -> tuple[Stretch, int] | None:
    """The term that starts at token `i`, articles and adverbs aside, and the token after it."""
    while sentence[i] in _FILLERS or sentence[i] == ":" or (sentence[i].endswith("ly") and is_adverb(sentence[i])):
        i += 1
    i += sentence[i] in ARTICLES
    i += sentence[i] in _NAMING_NOUNS and (sentence.is_name(i + 1) or sentence[i + 1] in _OPENING_QUOTES)
    if closing := _OPENING_QUOTES.get(sentence[i]):
        return _read_quoted(sentence, i + 1, closing)
    if not sentence.is_content(i) or sentence[i] in _NAMING_VERBS:
        return None
    end = i + 1
    while end - i <= _LONGEST:
        if sentence.is_inside_word(end):
            end += 1
        elif (linked := _after_links(sentence, i, end, listed)) is not None:
            end = linked
        elif _is_foreign(sentence[i]) and sentence[end][:1].isascii():
            break
        elif sentence.is_content(end) and (sentence.is_name(end) or not _ends_term(sentence, end)):
            end += 1
        else:
            break
    # A word before a colon names a language ("Italian: Monaco"), or is half of a title.
    if end - i > _LONGEST or not sentence.is_content(end - 1) or sentence[end] == ":":
        return None
    return sentence.stretch(i, end, edge_of(sentence[end])), end


def _read_quoted(sentence: Sentence, first: int, closing: str) -> tuple[Stretch, int] | None:
    after = next((j + 1 for j in range(first + 1, first + _LONGEST + 2) if sentence[j] == closing), None)
    if after is None:
        return None
    end = after - 1 - (sentence[after - 2] in ",.;")
    first += sentence[first] in ARTICLES and end - first > 1
    if end <= first:
        return None
    # In `the "red" panda` the quotes hold only part of the term.
    whole = not sentence.is_content(after) or sentence[after - 2] in ",.;" or _ends_term(sentence, after)
    return sentence.stretch(first, end, "quoted" if whole else "cut"), after


def _after_links(sentence: Sentence, first: int, i: int, listed: bool) -> int | None:
    """If the small words at `i` tie the term to another word (Bank of the West), the token after that word."""
    j = i
    while sentence[j] in _NAME_LINKS and j - i < 2:
        j += 1
    if j == i or not sentence.is_content(j):
        return None
    so_far = sentence.words[first:i]
    if sentence.is_name(i - 1) and sentence.is_name(j):
        joins = {"and": not listed and bool({"of", "for", "on"} & set(so_far)), "in": False, "to": False, "a": False}
        return j + 1 if joins.get(sentence[i], True) else None
    return j + 1 if sentence[i] == "of" and "of" not in so_far else None


def is_adverb(word: str) -> bool:
    return word.islower() and parts_of_speech(word, "en") == ADVERB


def _is_foreign(word: str) -> bool:
    """In a script other than the Latin. What follows in Latin letters is a transcription. One letter is a symbol."""
    return len(word) > 1 and word[0] > "\u036f" and word[1] > "\u02ff" and not "\u1e00" <= word[0] <= "\u1eff"


def _is_verb(word: str) -> bool:
    return not parts_of_speech(word, "en") & ~(VERB | THIRD_PERSON | PAST | GERUND)


def _ends_term(sentence: Sentence, i: int) -> bool:
    """A verb or adverb ends a term, unless it describes a noun that follows."""
    word = sentence[i]
    if is_adverb(word) or word in ("due", "based", "depending", "according"):
        return True
    if word.endswith("ing") or not (_is_verb(word) or word.endswith("ed")):
        return False
    return not (word.endswith(("ed", "en")) and sentence.is_content(i + 1) and not sentence.is_name(i + 1))


def read_heads(sentence: Sentence, end: int) -> list[Stretch]:
    """The terms that may end just before token `end`, shortest first."""
    if opening := next((left for left, right in _OPENING_QUOTES.items() if right == sentence[end - 1]), None):
        first = next((j + 1 for j in range(end - 3, end - _LONGEST - 3, -1) if sentence[j] == opening), None)
        quoted = first is not None and _read_quoted(sentence, first, sentence[end - 1])
        return [quoted[0]._replace(edge="quoted")] if quoted else []
    if not sentence.is_content(end - 1) or (sentence[end - 1].islower() and _ends_term(sentence, end - 1)):
        return []
    heads = []
    first = end - 1
    while end - first <= _LONGEST:
        before = first - 1
        while sentence.is_inside_word(before):
            before -= 1
        if before < first - 1 and sentence.is_content(before):
            first = before
            continue
        opens = first == 0 or (first == 1 and sentence[0].lower() in ARTICLES)
        in_name = sentence.is_name(first) and sentence.is_name(before) and sentence.is_content(before)
        if opens:
            heads.append(sentence.stretch(first, end, "start"))
            break
        if not in_name or (before == 0 and sentence[0].endswith(("ing", "ly"))):
            edge = edge_of(sentence[before])
            heads.append(sentence.stretch(first, end, "case" if edge == "cut" and sentence.is_name(first) else edge))
        linked = before
        while sentence[linked] in _NAME_LINKS and before - linked < 2:
            linked -= 1
        if linked < before:
            names = sentence.is_name(first) and sentence.is_name(linked)
            plain_of = sentence[linked + 1] == "of" and "of" not in sentence.words[first:end]
            if not (sentence.is_content(linked) and (names or plain_of)):
                break
        elif not sentence.is_content(before) or (sentence[before].islower() and _ends_term(sentence, before)):
            break
        first = linked
    return heads if len(heads) <= 4 else [*heads[:3], heads[-1]]
