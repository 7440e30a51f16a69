"""The BiLSTM sentence encoder (section 3.1.1)."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from synet.records import Span, Support
from synet.text.words import HAN, fold, has_han, simplify
from synet.vectors import Vectors
from synet.verifier.synet.examples import Sentences
from synet.verifier.synet.sentences import SentenceEncoder, around_mentions, stack_tokens
from synet.verifier.synet.settings import WORD_WIDTH, Settings

_WORD = re.compile(rf"[{HAN}]+|[^\W{HAN}]+(?:[-'’][^\W{HAN}]+)*|\S")
_PUNCTUATION = list(",.;:()\"'-/“”，。、；：（）「」《》")
_MOST_WORDS = 200_000
_FARTHEST = 30
"""Tokens farther than this from a mention share one position embedding."""
_UNKNOWN = 0


class BiLstmEncoder(SentenceEncoder):
    """Reads v_t = [w_t ⊕ p¹_t ⊕ p²_t] both ways. h_t joins the two states at t, and h_s the two last states."""

    def __init__(self, settings: Settings, words: Sequence[str], vectors: Tensor | None) -> None:
        """`vectors`, (1 + words, d_w), start with the unknown word's and stay fixed. Without them, they are learned."""
        super().__init__(settings)
        self.width = settings.hidden_width
        self.rows = {word: row for row, word in enumerate(words, 1)}
        if vectors is None:
            self.words = nn.Embedding(1 + len(words), WORD_WIDTH, padding_idx=_UNKNOWN)
        else:
            self.words = nn.Embedding.from_pretrained(vectors.float())
        self.positions = nn.ModuleList(nn.Embedding(2 * _FARTHEST + 1, settings.position_width) for _ in range(2))
        inputs = self.words.embedding_dim + 2 * settings.position_width
        self.forwards = nn.LSTM(inputs, self.width // 2, batch_first=True)
        self.backwards = nn.LSTM(inputs, self.width // 2, batch_first=True)

    @classmethod
    def from_vectors(cls, settings: Settings, vectors: Vectors) -> "BiLstmEncoder":
        """Use the commonest single words, each in its commonest spelling, and give punctuation vectors of its own."""
        rows: dict[str, int] = {}
        for row, term in enumerate(vectors.terms):
            if len(rows) < _MOST_WORDS and _WORD.fullmatch(term):
                rows.setdefault(_key(term), row)
        marks = [mark for mark in dict.fromkeys(map(_key, _PUNCTUATION)) if mark not in rows]
        known = torch.tensor(vectors.matrix[list(rows.values())]).float()
        known = known - known.mean(0)
        made = torch.randn(len(marks), known.shape[1], generator=torch.Generator().manual_seed(0))
        table = torch.cat([torch.zeros(1, known.shape[1]), known, made])
        # Length mostly tells a word's frequency. Half precision is what a stored model holds.
        table = nn.functional.normalize(table) * known.shape[1] ** 0.5 / 2
        return cls(settings, [*rows, *marks], table.half())

    @classmethod
    def from_supports(cls, settings: Settings, supports: Iterable[Support]) -> "BiLstmEncoder":
        """For too little text to pretrain on: the words of these sentences, with vectors still to be learned."""
        counts = Counter(_key(one.text[start:end]) for one in supports for start, end in _word_offsets(one))
        return cls(settings, [word for word, _ in counts.most_common(_MOST_WORDS)], None)

    @classmethod
    def load(cls, settings: Settings, folder: Path) -> "BiLstmEncoder":
        stored = folder / "vectors.safetensors"
        words = json.loads((folder / "words.json").read_bytes())
        return cls(settings, words, load_file(stored)["vectors"] if stored.exists() else None)

    def save(self, folder: Path) -> None:
        (folder / "words.json").write_text(json.dumps(list(self.rows), ensure_ascii=False), "utf-8")
        if not self.words.weight.requires_grad:
            save_file({"vectors": self.words.weight.half().cpu()}, folder / "vectors.safetensors")

    def prepare(self, supports: Sequence[Support]) -> Sentences:
        sentences = []
        for support in supports:
            offsets = _word_offsets(support)
            ids = [self.rows.get(_key(support.text[start:end]), _UNKNOWN) for start, end in offsets]
            sentences.append(around_mentions(ids, offsets, support, self.settings.window))
        return stack_tokens(sentences, _UNKNOWN)

    def encode(self, ids: Tensor, lengths: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        steps = torch.arange(ids.shape[1], device=ids.device)
        # (m, 2, t): negative before a mention, 0 within it, positive after it.
        distances = (steps - spans[..., :1]).clamp(-_FARTHEST, 0) + (steps - spans[..., 1:] + 1).clamp(0, _FARTHEST)
        places = [embed(distances[:, which] + _FARTHEST) for which, embed in enumerate(self.positions)]
        inputs = torch.cat([self.words(ids), *places], -1)  # (m, t, d_w + 2 d_p)

        # Each sentence is reversed within its own length, so that padding comes last in both directions.
        # On a CPU this is several times as fast as packed sequences.
        sentences = torch.arange(len(ids), device=ids.device)
        mirror = sentences[:, None], (lengths[:, None] - 1 - steps) % ids.shape[1]
        forwards = self.forwards(inputs)[0]
        backwards = self.backwards(inputs[mirror])[0][mirror]
        whole = torch.cat([forwards[sentences, lengths - 1], backwards[:, 0]], -1)
        return whole, torch.cat([forwards, backwards], -1)


def _key(word: str) -> str:
    return word.lower() if word.isascii() else simplify(fold(word))


def _word_offsets(support: Support) -> list[Span]:
    """The sentence's words. A mention begins and ends at a word's edge, wherever the segmenter would cut."""
    cuts = sorted({0, *support.first, *support.second, len(support.text)})
    runs = [run for start, end in pairwise(cuts) for run in _WORD.finditer(support.text, start, end)]
    return [span for run in runs for span in (_segment(run) if has_han(run[0]) else [run.span()])]


def _segment(run: re.Match[str]) -> list[Span]:
    import rjieba

    return [(run.start() + start, run.start() + end) for _, start, end in rjieba.tokenize(simplify(run[0]))]
