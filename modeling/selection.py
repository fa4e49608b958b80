"""Which document to label next."""

from collections.abc import Iterable

from eventx.items import Item


def uncertainty(suggestions: Iterable[Item]) -> float:
    """The share of suggestions that the model expects to be wrong, from 0 to 1.

    One imaginary toss-up is added, so that a document with few suggestions or none does not look certain.
    """
    doubts = [0.5, *(1 - item.confidence for item in suggestions if item.confidence is not None)]
    return sum(doubts) / len(doubts)
