"""The dictionary of Taiwan's Ministry of Education, as prose and as groups of aliases."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from recipes import DATA
from synet.core.files import open_text
from synet.records import SynonymSet

FILE = DATA / "chinese" / "moedict.jsonl.xz"
CREDIT = "The Revised Mandarin Chinese Dictionary (Taiwan's Ministry of Education, through g0v)"
ALIAS_LIST = re.compile(r"(?:^|(?<=。)|(?<=。」))[也亦或簡俗縮](?:稱為|譯作|作)「[^。]*。")
ALIAS_OF = re.compile(r"(?:[^「」。]*「([^「」。]+)」|([^「」。，、的]+))的(?:別名|別稱|簡稱|俗稱|縮稱|舊稱|舊名)。")


def read_senses() -> list[dict]:
    with open_text(FILE) as stream:
        return [sense for sense in map(json.loads, stream) if "{" not in sense["word"]]


def alias_lists(sense: dict) -> list[str]:
    return [found for text in (sense["def"], *sense.get("link", ())) for found in ALIAS_LIST.findall(text)]


def documents(senses: list[dict]) -> Iterator[str]:
    """Each sense as prose. An entry leaves its headword unsaid, so the definition and alias lists get it back."""
    for sense in senses:
        word = sense["word"]
        definition = re.sub("參見「[^」]*」條。", "", ALIAS_LIST.sub("", sense["def"]))
        aliases = [word + found for found in alias_lists(sense)]
        yield "\n".join([f"{word}：{definition}", *aliases, *sense.get("example", ()), *sense.get("quote", ())])


def alias_groups(senses: list[dict]) -> list[SynonymSet]:
    """One group for each concept. Several entries often describe one concept, and would make false negatives."""
    words = {sense["word"] for sense in senses}
    sense_counts = defaultdict(int)
    entries: list[tuple[str, list[str]]] = []
    referred: dict[str, list[int]] = defaultdict(list)  # the entries that are "another name for" each word
    for sense in senses:
        word = sense["word"]
        sense_counts[word] += 1
        aliases = [name for found in alias_lists(sense) for name in re.findall("「([^「」{]+)」", found)]
        target = (match := ALIAS_OF.match(sense["def"])) and (match[1] or match[2])
        if target in words:
            referred[target].append(len(entries))
            aliases.append(target)
        if aliases:
            entries.append((f"{word}#{sense['sense']}", list(dict.fromkeys([word, *aliases]))))

    parents = list(range(len(entries)))

    def root(index: int) -> int:
        while parents[index] != index:
            index = parents[index]
        return index

    # Entries are one concept if they share two terms, refer to one word, or name a word that has a single sense.
    alike: dict[object, list[int]] = defaultdict(list)
    for index, (_, terms) in enumerate(entries):
        for term in terms:
            if sense_counts[term] == 1:
                alike[term].append(index)
            for other in terms:
                if term < other:
                    alike[term, other].append(index)
    for indices in (*alike.values(), *referred.values()):
        for index in indices[1:]:
            parents[root(index)] = root(indices[0])
    merged: dict[int, dict[str, None]] = defaultdict(dict)
    for index, (_, terms) in enumerate(entries):
        merged[root(index)].update(dict.fromkeys(terms))
    return [SynonymSet(tuple(terms), concept=entries[index][0]) for index, terms in merged.items() if len(terms) > 1]
