"""What can be set about the published models. Where a paper gives a value, that is the default."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt, field_validator

from modeling.settings import EncoderSettings, Rate, Settings, Share, described, split_list

Epochs = Annotated[PositiveInt, described("Passes over the documents.", "训练轮数。")]
LeastSteps = Annotated[
    PositiveInt,
    described("A small corpus gets more passes, to reach this many steps.", "语料较少时增加轮数，以达到此步数。"),
]
LearningRate = Annotated[Rate, described("At its peak.", "峰值学习率。")]
DropoutShare = Annotated[Share, described("The share of values dropped in training.", "训练时的丢弃率。")]
Width = Annotated[int, Field(ge=1, le=2048)]
WidthOrNone = Annotated[int, Field(ge=0, le=2048)]

Attention = Literal["scaled-relu", "product", "additive", "symmetric", "symmetric-relu", "none"]
LatticeVariant = Literal["feedback", "lattice", "two-tasks", "one-task"]
MOST_OWN_WORDS = 100_000
LONGEST_OWN_WORD = 20


class MattSettings(EncoderSettings):
    attention: Annotated[Attention, described("How a token is weighed against the event.", "注意力权重函数。")] = (
        "scaled-relu"
    )
    gru_width: Annotated[
        WidthOrNone, described("Of each direction of the BiGRU. 0 leaves it out.", "BiGRU 单向的宽度，0 表示不用。")
    ] = 200
    feature_width: Annotated[
        WidthOrNone,
        described(
            "Of the part-of-speech, trigger-type and is-trigger embeddings. 0 leaves them out.",
            "词性、触发词类型和触发词位置嵌入的宽度，0 表示不用。",
        ),
    ] = 50
    token_width: Annotated[Width, described("Of a token, as the BiGRU reads it.", "BiGRU 输入的宽度。")] = 200
    batch_size: Annotated[PositiveInt, described("Triggers in a step.", "每步的触发词数。")] = 64
    epochs: Epochs = 20
    min_steps: LeastSteps = 200
    learning_rate: Annotated[Rate, described("AdaDelta's, at its peak.", "AdaDelta 的峰值学习率。")] = 1
    dropout: DropoutShare = 0.5


class CausalSettings(EncoderSettings):
    relation: Annotated[
        str | None,
        described(
            "The relation type to learn. Unless set, the schema's causal one.",
            "要学习的关系类型。不填则为标注体系中的因果关系。",
        ),
    ] = None
    stacks: Annotated[
        int, described("1 tags CEN-t and the boundaries together.", "为 1 时，CEN-t 与边界标签一并预测。")
    ] = Field(2, ge=1, le=2)
    kernels: Annotated[WidthOrNone, described("Of the CNN. 0 leaves it out.", "卷积核数量，0 表示不用 CNN。")] = 32
    kernel_tokens: Annotated[int, described("The CNN's window.", "卷积窗口的大小。")] = Field(5, ge=1, le=31)
    gru_width: Annotated[Width, described("Of each direction of the BiGRU.", "BiGRU 单向的宽度。")] = 128
    passage_tokens: Annotated[
        PositiveInt,
        described(
            "Sentences are tagged together up to this length, and a pair lies within one such passage.",
            "相邻句子合并到此长度后一起标注，因果对不跨越这样的片段。",
        ),
    ] = 150
    leaning: Annotated[
        float,
        described(
            "Added to the scores of C and E in prediction, for more pairs.",
            "预测时加到 C、E 标签得分上的值，越大因果对越多。",
        ),
    ] = Field(0.5, ge=-10, le=10)
    encoder_learning_rate: Annotated[
        Share, described("At its peak, for the encoder. 0 keeps it frozen.", "编码器的峰值学习率，0 表示不微调。")
    ] = 1e-4
    adapter_rank: Annotated[
        int, described("Rank of the change to each of the encoder's matrices.", "编码器各矩阵改动量的秩。")
    ] = Field(16, ge=1, le=256)
    epochs: Epochs = 4
    min_steps: LeastSteps = 200
    learning_rate: LearningRate = 2e-3
    dropout: DropoutShare = 0.3


class LatticeSettings(Settings):
    variant: Annotated[
        LatticeVariant,
        described(
            "feedback is the whole model. The others leave out the feedback, then the lattice, then the entity task.",
            "feedback 为完整模型，其余依次去掉实体反馈、Lattice 机制和实体识别任务。",
        ),
    ] = "feedback"
    words: Annotated[
        tuple[Annotated[str, Field(min_length=2, max_length=LONGEST_OWN_WORD)], ...],
        described(
            "Words to add to the dictionary, between commas or spaces. A comma alone means none.",
            "加入词典的词，用逗号或空格分隔。只填逗号表示不加。",
        ),
    ] = Field((), max_length=MOST_OWN_WORDS)
    embeddings: Annotated[
        Literal["pretrained", "random"],
        described("pretrained starts them from the encoder's table.", "pretrained 表示用编码器的字向量表初始化。"),
    ] = "pretrained"
    embedding_width: Annotated[Width, described("Of characters and words.", "字向量和词向量的宽度。")] = 256
    lstm_width: Annotated[Width, described("Of each direction of the LSTM.", "LSTM 单向的宽度。")] = 128
    batch_size: Annotated[PositiveInt, described("Sentences in a step.", "每步的句子数。")] = 32
    epochs: Epochs = 15
    min_steps: LeastSteps = 200
    learning_rate: LearningRate = 6e-3
    dropout: DropoutShare = 0.45
    span_threshold: Annotated[
        Share, described("The least confidence at which a span is suggested.", "建议一个片段所需的最低置信度。")
    ] = 0.3

    @field_validator("words", mode="before")
    @classmethod
    def _as_typed(cls, words: object) -> object:
        return split_list(words)
