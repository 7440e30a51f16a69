"""The BERT sentence encoder (section 3.1.2), for any BERT-like model on Hugging Face."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from synet.core.errors import InputError
from synet.core.progress import bar
from synet.encoder.hub import TORCH_WEIGHTS, fetch
from synet.records import Support
from synet.verifier.synet.examples import Sentences
from synet.verifier.synet.sentences import SentenceEncoder, Tokens, around_mentions, stack_tokens
from synet.verifier.synet.settings import Settings

_RESERVED_MARK = "[unused1]"
_PLAIN_MARK = "*"


class TransformerEncoder(SentenceEncoder):
    """Reads [CLS] … [E] term [E] … [E] bridge [E] … [SEP]. h_s is the state at [CLS]."""

    def __init__(self, settings: Settings, tokenizer: Any, network: Any, revision: str | None = None) -> None:
        super().__init__(settings)
        self.tokenizer, self.network, self.revision = tokenizer, network, revision
        self.width = network.config.hidden_size
        if settings.frozen:
            network.requires_grad_(False).to(torch.bfloat16 if settings.bfloat16 else torch.float32)
        # A reserved token means nothing until it is trained, so a frozen encoder gets punctuation as its mark.
        reserved = None if settings.frozen else tokenizer.get_vocab().get(_RESERVED_MARK)
        self.mark = reserved or tokenizer(_PLAIN_MARK, add_special_tokens=False)["input_ids"][-1]

    @classmethod
    def load(cls, settings: Settings, folder: Path | None = None, revision: str | None = None) -> "TransformerEncoder":
        """The pretrained encoder or, given a fine-tuned model's folder, its architecture alone."""
        own = folder is not None and not settings.frozen
        name = str(folder / "encoder") if folder and own else settings.encoder
        source, revision = fetch(name, TORCH_WEIGHTS, revision)
        from transformers import AutoConfig, AutoModel, AutoTokenizer
        from transformers.utils import logging

        logging.disable_progress_bar()
        try:
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            if own:
                network = AutoModel.from_config(AutoConfig.from_pretrained(source, trust_remote_code=False))
            else:
                network = AutoModel.from_pretrained(source, trust_remote_code=False)
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            problem = f"this encoder cannot be loaded ({cause}). Give a hub name or a folder with PyTorch weights."
            raise InputError(name, problem) from error
        if tokenizer.cls_token_id is None or tokenizer.sep_token_id is None or network.config.is_encoder_decoder:
            raise InputError(name, "this is not a BERT-like encoder. Choose one such as bert-base-uncased.")
        return cls(settings, tokenizer, network.float(), revision)

    def save(self, folder: Path) -> None:
        if not self.settings.frozen:
            self.tokenizer.save_pretrained(folder / "encoder")
            self.network.config.save_pretrained(folder / "encoder")

    def prepare(self, supports: Sequence[Support]) -> Sentences:
        tokens = self.tokenizer(
            [support.text for support in supports], add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        # Four windows, two mentions and six marks must fit the encoder.
        window = min(self.settings.window, max(1, (self.network.config.max_position_embeddings - 72) // 4))
        marked = [
            self._mark(around_mentions(ids, offsets, support, window))
            for ids, offsets, support in zip(tokens["input_ids"], tokens["offset_mapping"], supports, strict=True)
        ]
        if self.settings.frozen:
            return {"states": self._encode_once(marked)}
        return stack_tokens(marked, self.tokenizer.pad_token_id or 0)

    def encode(self, ids: Tensor, lengths: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        mask = torch.arange(ids.shape[1], device=ids.device) < lengths[:, None]
        states = self.network(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        return states[:, 0], states

    def _mark(self, sentence: Tokens) -> Tokens:
        ids, *mentions = sentence
        edges = sorted(edge for mention in mentions for edge in mention)
        marked = list(ids)
        for edge in reversed(edges):
            marked.insert(edge, self.mark)
        term, bridge = (
            (1 + start + sum(edge <= start for edge in edges), 1 + end + sum(edge < end for edge in edges))
            for start, end in mentions
        )
        return [self.tokenizer.cls_token_id, *marked, self.tokenizer.sep_token_id], term, bridge

    @torch.no_grad()
    def _encode_once(self, sentences: list[Tokens]) -> Tensor:
        """A sentence that serves a pair in both directions is encoded once, since both mentions get the same mark."""
        rows: dict[Any, int] = {}
        index = [rows.setdefault((tuple(ids), *sorted(mentions)), len(rows)) for ids, *mentions in sentences]
        distinct = stack_tokens(list(rows), self.tokenizer.pad_token_id or 0)
        self.network.eval()
        chunks = []
        with bar("Encoding", len(rows)) as advance:
            for chunk in self.pooled_chunks(distinct):
                chunks.append(chunk.half().cpu())
                advance(len(chunk))
        parts = torch.tensor([(0, 1, 2) if term <= bridge else (0, 2, 1) for _, term, bridge in sentences])
        return self.in_order(distinct, chunks)[torch.tensor(index)[:, None], parts]
