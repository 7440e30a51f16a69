"""Terms that become common words in a search engine that folds case."""

from collections import Counter
from collections.abc import Iterable

import polars as pl

from synet.corpus import Corpus
from synet.text.languages import ENGLISH, Language, get_language
from synet.text.speech import UNKNOWN

_FEW_MENTIONS = 20


def find_guarded(terms: Iterable[str], corpus: Corpus) -> set[str]:
    """The one-word terms with capitals (SAT, Tube, SAM) that a common word or a name would drown."""
    terms = {term for term in terms if " " not in term and term != term.lower()}
    forms = [form for term in terms for form in (term, term.lower(), term.capitalize())]
    spelled = (
        corpus.words.group_by(spelling=corpus.spellings.str.strip_chars_start())
        .agg(pl.col("count").sum())
        .filter(pl.col("spelling").is_in(forms))
    )
    counts = Counter(dict(spelled.iter_rows()))

    # Any corpus may hold English.
    languages = {ENGLISH, get_language(corpus.language)}

    def is_word(word: str, language: Language) -> bool:
        return word in language.function_words or language.parts_of_speech(word) != UNKNOWN

    def is_drowned(term: str) -> bool:
        lower, name = term.lower(), term.capitalize()
        if term.isupper() and name != term and counts[name] > counts[term]:
            return True
        # Where the lower case is no word (TID, tid), it is the same term.
        if not (len(term) <= 2 or any(is_word(lower, own) for own in languages)):
            return False
        # A few mentions in capitals do not show that users mean nothing else by a word.
        return counts[lower] > counts[term] or (term.isupper() and len(term) > 2 and counts[term] < _FEW_MENTIONS)

    return set(filter(is_drowned, terms))
