"""An encoder and settings with which every model trains in a moment."""

from tests.corpora import SAMPLE

SMALL = {
    "bigru-matt": {"gru_width": 24, "token_width": 32, "feature_width": 8},
    "cnn-bigru-crf": {"gru_width": 24, "passage_tokens": 60},
    "fb-lattice": {"embedding_width": 32, "lstm_width": 24},
    "tf-ere": {"width": 32, "attention_width": 16, "window_tokens": 64},
    "hre": {"width": 32, "n_layers": 1},
}


def write_tiny_encoder(folder, width=64):
    """A real BERT with random weights, small enough to train on in seconds. Its windows hold 60 tokens."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = sorted(
        {c for c in SAMPLE.read_text("utf-8").lower() + "abcdefghijklmnopqrstuvwxyz" if not c.isspace()}
    )
    pieces = [f"##{c}" for c in characters if c.isascii() and c.isalnum()]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *pieces, "fire", "##men"]
    BertTokenizer(vocab={token: n for n, token in enumerate(vocabulary)}, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": width, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": width}
    BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=64, **sizes)).save_pretrained(folder)
    return str(folder)
