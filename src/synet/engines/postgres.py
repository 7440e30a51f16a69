"""PostgreSQL's synonym and thesaurus dictionaries. Both replace every term of a sense by one of them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from synet.engines.analysis import POSTGRES_STOP_WORDS, Analyzer, Key
from synet.engines.plan import Export, Link, Refusal
from synet.engines.target import Target
from synet.formats.entries import SIGNATURE
from synet.formats.postgres import PARSER_WORD, parser_tokens
from synet.records import Rule, SynonymSet

_ODD_TOKEN = re.compile(r"\w[./@]\w|-\d|[<>\\]|[^\x00-\u024f\u2000-\u206f\w]")


def check_phrase(term: str, analyzer: Analyzer) -> Refusal | None:
    """A dictionary sees only the words that PostgreSQL's parser hands to it."""
    words = PARSER_WORD.findall(term.lower())
    if _ODD_TOKEN.search(term) or not words:
        return "syntax", "PostgreSQL's parser does not read it as plain words"
    if words[0] in analyzer.stop_words:
        return "stop-word", f"a thesaurus phrase that begins with the stop word '{words[0]}' would match any stop word"
    return None


def check_word(term: str, analyzer: Analyzer) -> Refusal | None:
    """A synonym dictionary holds single words."""
    if not term.isalnum():
        return "phrase", "a synonym dictionary holds single words; --format postgres-thesaurus holds phrases"
    return check_phrase(term, analyzer)


def replacement_groups(export: Export) -> Iterator[list[str]]:
    """The groups of terms to replace by one term. No term is in two."""
    taken: set[Key] = set()
    for link in export.links():
        if isinstance(link.entry, Rule) or not link.mutual:
            export.lose("one-way-rule", link.inputs, "Left out: a dictionary has no one-way rules.", link.entry)
            continue
        keys = {term: export.analyzer.key(term) for term in link.inputs}
        terms = [term for term, key in keys.items() if key not in taken]
        if lost := [term for term in keys if term not in terms]:
            export.lose("ambiguous-dropped", lost, "Left out of this set: a term has one replacement.", link.entry)
        if len({term.lower() for term in terms}) > 1:
            taken.update(keys[term] for term in terms)
            yield terms


def write_synonym_dictionary(export: Export) -> Iterator[str]:
    """`NAME.syn`. Its output is not stemmed, so under a stemmer each word's regular inflections are listed too."""
    analyzer = export.analyzer
    lines: set[tuple[str, str]] = set()
    for terms in replacement_groups(export):
        words = dict.fromkeys(term.lower() for term in terms)
        for word in list(words) if analyzer.stemmer else ():
            forms = [
                word + "s",
                word + "es",
                word + "ed",
                word + "ing",
                word + "d",
                word[:-1] + "ies",
                word[:-1] + "ing",
            ]
            words |= {form: None for form in forms if analyzer.key(form) == analyzer.key(word)}
        lines.update((terms[0].lower(), word) for word in words)
    return (f"{word} {replacement}\n" for replacement, word in sorted(lines))


def write_thesaurus(export: Export) -> Iterator[str]:
    """`NAME.ths`. The longest term is the replacement, so that its single words can still be searched for."""
    stop_words = export.analyzer.stop_words
    yield SIGNATURE + "\n"
    for terms in replacement_groups(export):
        phrases = {term: parser_tokens(term) for term in terms}
        indexed = max(([word for word in words if word not in stop_words] for words in phrases.values()), key=len)
        for term, words in phrases.items():
            sample = " ".join("?" if word in stop_words else word for word in words)
            yield f"# term: {term}\n" * (sample != term.lower()) + f"{sample} : {' '.join(indexed)}\n"


def _loaded(export: Export) -> list[Link]:
    return [Link(tuple(terms), tuple(terms), SynonymSet(())) for terms in replacement_groups(export)]


def _english_stem(given: Analyzer) -> Analyzer:
    return (
        given
        if given.stemmer or given.stop_words
        else replace(given, stemmer="english", stop_words=POSTGRES_STOP_WORDS)
    )


POSTGRES_SYNONYM = Target(write_synonym_dictionary, ".syn", None, ("drop",), check_word, loaded=_loaded)
POSTGRES_THESAURUS = Target(write_thesaurus, ".ths", SIGNATURE, ("drop",), check_phrase, _english_stem, _loaded)
