"""Arrange stretches of text as the tree that XML needs."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

DEPTH = {"Content": 0, "Paragraph": 1, "Sentence": 2, "Event": 3, "Denoter": 5}
MENTION_DEPTH = 4


@dataclass(eq=False)
class Node:
    tag: str
    start: int
    end: int
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)

    @property
    def depth(self) -> int:
        return DEPTH.get(self.tag, MENTION_DEPTH)

    def insert(self, new: "Node", may_hold: Callable[[list["Node"]], bool] | None = None) -> bool:
        """Put `new` around the nodes that it covers, unless it crosses one or `may_hold` objects to them."""
        first = bisect_right(self.children, new.start, key=lambda child: child.end)
        last = bisect_left(self.children, new.end, key=lambda child: child.start)
        covered = self.children[first:last]
        if len(covered) == 1 and covered[0]._encloses(new):
            is_out_of_order = new.depth < DEPTH["Event"] and covered[0].depth >= new.depth
            return not is_out_of_order and covered[0].insert(new, may_hold)
        if covered and (covered[0].start < new.start or covered[-1].end > new.end):
            return False
        if new.tag == self.tag == "Denoter" or (may_hold and not may_hold(list(outside_events(covered)))):
            return False
        new.children = covered
        self.children[first:last] = [new]
        return True

    def _encloses(self, other: "Node") -> bool:
        if (self.start, self.end) == (other.start, other.end):
            return self.depth <= other.depth
        return self.start <= other.start and other.end <= self.end


def outside_events(nodes: list[Node]) -> Iterator[Node]:
    """These nodes and those below them, except events and what is in them."""
    for node in nodes:
        if node.tag != "Event":
            yield node
            yield from outside_events(node.children)
