"""Loading from Hugging Face: the only module that knows of `transformers`."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging
from transformers.utils.import_utils import is_flash_attn_2_available

from eventx.messages import EventXError, Message
from modeling.encoding.precision import Hardware, convert
from modeling.settings import MAX_WINDOW

PLAIN_PUNCTUATION = {"“": '"', "”": '"', "‘": "'", "’": "'", "—": "-", "―": "-"}


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    offsets: list[tuple[int, int]]


class Tokenizer:
    def __init__(self, tokenizer: Any, max_positions: int) -> None:
        self._tokenizer = tokenizer
        self._vocabulary = tokenizer.get_vocab()
        self._fold = cache(self._known_form)
        self._before, self._after = tokenizer("")["input_ids"]
        self._padding: int = tokenizer.pad_token_id
        self.mask_id: int = tokenizer.unk_token_id if tokenizer.mask_token_id is None else tokenizer.mask_token_id
        # Room for the special tokens, and for the two positions that RoBERTa reserves.
        self.max_window = min(MAX_WINDOW, max_positions - 4)

    def tokenize(self, text: str) -> Tokens:
        folded = "".join(map(self._fold, text))
        encoding = self._tokenizer(folded, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        # Some tokenizers count the space before a word as part of it.
        offsets = [(end - len(text[start:end].lstrip()), end) for start, end in encoding["offset_mapping"]]
        return Tokens(encoding["input_ids"], offsets)

    def characters(self) -> list[str]:
        """Those that have a token to themselves."""
        return [token for token in self._vocabulary if len(token) == 1]

    def batch(self, windows: list[list[int]]) -> tuple[Tensor, Tensor]:
        """Ids and their mask, each [batch, length], with one special token before each window and one after."""
        rows = [torch.tensor([self._before, *window, self._after]) for window in windows]
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=self._padding)
        return ids, torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]

    def _known_form(self, char: str) -> str:
        """bert-base-chinese has no capitals or curly quotes. One character for another keeps the offsets."""
        narrow = unicodedata.normalize("NFKC", char)
        forms = (narrow if char.isalnum() else char, narrow.lower(), PLAIN_PUNCTUATION.get(char, char))
        return next((form for form in forms if len(form) == 1 and form in self._vocabulary), char)


class Transformer(nn.Module):
    """A pretrained encoder, cut off above the last layer that is read."""

    def __init__(self, network: Any, layers: list[int], width: int) -> None:
        super().__init__()
        self.network, self.layers, self.width = network, layers, width * len(layers)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """Two of [batch, length] -> [batch, length, width]."""
        states = self.network(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
        return torch.cat([states[layer] for layer in self.layers], -1)

    def token_vectors(self) -> Tensor:
        """[vocabulary, width], before any context."""
        vectors: Tensor = self.network.get_input_embeddings().weight
        return vectors

    def move_to(self, hardware: Hardware, *, passes_gradients: bool = False) -> None:
        """Attention is fused either way: by flash-attn where it can run, else by torch's SDPA."""
        convert(self, hardware, passes_gradients=passes_gradients)
        can_flash = hardware.device.type == "cuda" and hardware.precision == "bf16" and is_flash_attn_2_available()
        if can_flash and self.network._supports_flash_attn:
            self.network.set_attn_implementation("flash_attention_2")


def load_pretrained(name: str, depths: tuple[float, ...]) -> tuple[Tokenizer, Transformer]:
    logging.set_verbosity_error()  # it would list the layers that are cut off on purpose
    logging.disable_progress_bar()
    try:
        # Asking the hub first would keep every job waiting on a network that blocks it.
        return _load(name, depths, local_files_only=True)
    except Exception:
        try:
            return _load(name, depths, local_files_only=False)
        except Exception as error:  # the hub, its HTTP client and each file's parser raise their own kinds
            raise EventXError(_unavailable(name, error)) from error


def _load(name: str, depths: tuple[float, ...], *, local_files_only: bool) -> tuple[Tokenizer, Transformer]:
    options: dict[str, Any] = {"local_files_only": local_files_only, "trust_remote_code": False}
    config = AutoConfig.from_pretrained(name, **options)
    layers = [max(1, round(depth * config.num_hidden_layers)) for depth in depths]
    config.num_hidden_layers = max(layers)
    config._attn_implementation = None  # the file could name a kernel to download and run
    network = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, **options)
    network.pooler = None
    tokenizer = Tokenizer(AutoTokenizer.from_pretrained(name, **options), config.max_position_embeddings)
    return tokenizer, Transformer(network, layers, config.hidden_size).eval().requires_grad_(False)


def _unavailable(name: str, error: Exception) -> Message:
    cause = str(error).strip().partition("\n")[0][:300]
    return Message(
        f"The encoder {name} could not be loaded. Start EventX again with HF_ENDPOINT set to a mirror of "
        "huggingface.co, or with EVENTX_ENCODER set to a folder that holds the encoder's files. "
        f"Annotating by hand works meanwhile. ({cause})",
        f"无法加载编码器 {name}。请将 HF_ENDPOINT 设为 huggingface.co 的镜像地址，或将 EVENTX_ENCODER "
        f"设为存放编码器文件的文件夹，然后重新启动 EventX。在此期间仍可手工标注。（{cause}）",
    )
