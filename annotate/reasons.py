"""Why the queue serves a document, in words."""

from annotate.models import Document, Project
from eventx.messages import Message
from modeling.selection import Strategy

SHARED = Message("A share of the documents is annotated by several people.", "部分文档需由多人分别标注。")
AT_RANDOM = Message("Drawn at random.", "随机抽取。")
RANDOM_SHARE = Message(
    "Drawn at random, as a share of documents is, to catch what the model is wrongly sure of.",
    "随机抽取。部分文档会这样选出，以发现模型自信却出错的地方。",
)
IN_ORDER = Message("The next in the order of import.", "按导入顺序的下一篇。")
UNREAD = Message("In random order, as no model had ranked it.", "未经模型排序，按随机顺序排列。")


def reason_for(project: Project, document: Document) -> Message:
    """Why the queue's order has it where it is."""
    strategy = Strategy(project.strategy)
    if strategy in (Strategy.RANDOM, Strategy.IN_ORDER):
        return AT_RANDOM if strategy == Strategy.RANDOM else IN_ORDER
    if strategy == Strategy.LEAST_CONFIDENT and document.uncertainty >= 0:
        share = f"{document.uncertainty:.0%}"
        return Message(f"The model expects {share} of its suggestions to be wrong.", f"模型预计其建议有 {share} 出错。")
    return Message(**document.reason) if strategy.is_ranked and document.priority and document.reason else UNREAD
