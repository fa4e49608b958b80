"""What can be set about the published models. docs/published-models.md says where a default is not the paper's."""

from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt, field_validator, model_validator

from modeling.settings import AdapterRank, EncoderSettings, Rate, Settings, Share, described, split_list

Epochs = Annotated[PositiveInt, described("Passes over the documents.", "训练轮数。")]
LeastSteps = Annotated[
    PositiveInt,
    described("A small corpus gets more passes, to reach this many steps.", "语料较少时增加轮数，以达到此步数。"),
]
LearningRate = Annotated[Rate, described("At its peak.", "峰值学习率。")]
DropoutShare = Annotated[Share, described("The share of values dropped in training.", "训练时的丢弃率。")]
EncoderRate = Annotated[
    Share, described("At its peak, for the encoder. 0 keeps it frozen.", "编码器的峰值学习率，0 表示不微调。")
]
SpanThreshold = Annotated[
    Share, described("The least confidence at which a span is suggested.", "建议一个片段所需的最低置信度。")
]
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
    encoder_learning_rate: EncoderRate = 1e-4
    adapter_rank: AdapterRank = 16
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
    span_threshold: SpanThreshold = 0.3

    @field_validator("words", mode="before")
    @classmethod
    def _as_typed(cls, words: object) -> object:
        return split_list(words)


class TableSettings(EncoderSettings):
    recurrence: Annotated[
        Literal["flash-sru", "lstm", "gru"],
        described("lstm and gru need no compiler.", "循环单元。lstm 和 gru 不需要编译器。"),
    ] = "flash-sru"
    rounds: Annotated[int, described("Of learning the table's features.", "学习表格特征的轮数。")] = Field(
        2, ge=1, le=5
    )
    width: Annotated[int, described("Of the two stacks' states.", "两个循环网络的输出宽度。")] = Field(
        256, ge=16, le=2048, multiple_of=16
    )
    attention_width: Annotated[int, described("Within SRU++.", "SRU++ 内部注意力的宽度。")] = Field(
        512, ge=16, le=2048, multiple_of=16
    )
    window_tokens: Annotated[
        int, described("Windows overlap by half, and a pair lies within one.", "窗口相互重叠一半，事件对不跨越窗口。")
    ] = Field(128, ge=8, le=512)
    encoder_learning_rate: EncoderRate = 0
    adapter_rank: AdapterRank = 16
    epochs: Epochs = 8
    min_steps: LeastSteps = 200
    learning_rate: LearningRate = 1.5e-3
    dropout: DropoutShare = 0.2
    span_threshold: SpanThreshold = 0.3
    link_threshold: Annotated[
        Share | None,
        described(
            "The least confidence at which a link is suggested. Unless set, dev decides for each type.",
            "建议一条连线所需的最低置信度。不填则按类型由开发集决定。",
        ),
    ] = None


RECORD_SIZES: dict[str, dict[str, Any]] = {
    "small": {"width": 128, "n_layers": 2, "learning_rate": 2e-3},
    "base": {"width": 768, "n_layers": 4, "learning_rate": 2e-4},
}


class RecordSettings(EncoderSettings):
    size: Annotated[
        Literal["small", "base"],
        described(
            "base is the paper's, and wants a GPU. It changes other defaults.",
            "base 为论文的规模，需要 GPU，会改变其他默认值。",
        ),
    ] = "small"
    width: Annotated[int, described("Of a character's vector.", "字向量的宽度。")] = Field(
        ge=32, le=2048, multiple_of=32
    )
    n_layers: Annotated[int, described("Of each of the three encoders.", "三个编码器各自的层数。")] = Field(ge=1, le=12)
    without: Annotated[
        Literal["nothing", "memory", "gate", "query", "query-in-characters"],
        described("A part to leave out, as in the paper's ablations.", "去掉的模块，对应论文的消融实验。"),
    ] = "nothing"
    epochs: Epochs = 12
    min_steps: LeastSteps = 200
    learning_rate: LearningRate
    dropout: DropoutShare = 0.1

    @model_validator(mode="before")
    @classmethod
    def _fill_in_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {"depths": (0.2, 0.5)} | RECORD_SIZES["base" if values.get("size") == "base" else "small"] | values


PublishedSettings = MattSettings | CausalSettings | LatticeSettings | TableSettings | RecordSettings
