"""An annotator who knows the right answer and the editor's gestures. It looks at the screen again after each action."""

from collections import Counter
from itertools import groupby

from benchmarks.actions.hands import Hands, cell_of, handle_of, row_of
from eventx.effort import pair_off
from eventx.items import Item
from eventx.schema import Schema

MAX_ACTIONS_PER_ITEM = 6


def _place(span: Item) -> tuple[int, int]:
    return span.start or 0, span.end or 0


def _overlap(first: Item, second: Item) -> bool:
    return _place(first)[0] < _place(second)[1] and _place(second)[0] < _place(first)[1]


class Robot:
    def __init__(self, hands: Hands, gold: list[Item], schema: Schema) -> None:
        self._hands, self._gold, self._schema = hands, gold, schema
        self._undirected = schema.undirected_relations

    def correct(self) -> Counter[str]:
        """Returns what its actions were for."""
        purposes: list[str] = []
        while True:
            self._look()
            purpose = (
                self._change_kind()
                or self._delete_spans()
                or self._place_span()
                or self._relabel_span()
                or self._fix_link()
            )
            if not purpose:
                return Counter(purposes)
            purposes.append(purpose)
            if len(purposes) > MAX_ACTIONS_PER_ITEM * len(self._gold) + 20:
                raise RuntimeError(f"The robot is stuck: {purposes[-4:]} in {self._hands.screen.text()[:20]}")

    def _look(self) -> None:
        self._shown = self._hands.screen.read()
        self._spans = sorted((item for item in self._shown.items if not item.is_link), key=_place)
        self._by_id: dict[str | None, Item] = {span.id: span for span in self._spans}
        self._becomes = pair_off(self._gold, self._shown.items)
        self._standing_for = {gold_id: self._by_id[own] for own, gold_id in self._becomes.items()}
        self._wanted = sorted(
            (item for item in self._gold if not item.is_link), key=lambda span: (span.kind, _place(span))
        )

    def _key_of(self, item: Item) -> str:
        return next(label.key for label in self._schema.labels(item.kind) if label.id == item.type)

    def _change_kind(self) -> str | None:
        """Of a span that is in the right place, but a trigger where it should be a mention, or the other way round."""
        unmet = {_place(wanted): wanted for wanted in self._wanted if wanted.id not in self._standing_for}
        for span in self._spans:
            if span.id not in self._becomes and (wanted := unmet.get(_place(span))):
                self._hands.press_on(span, self._key_of(wanted))
                return "relabel a span"
        return None

    def _delete_spans(self) -> str | None:
        kept = [span for span in self._spans if span.id in self._becomes]
        wrong = [span for span in self._spans if span.id not in self._becomes]
        for is_free, run in groupby(self._spans, lambda span: not any(_overlap(span, own) for own in kept)):
            if is_free and len(own := list(run)) > 1:
                self._hands.stroke(_place(own[0])[0], max(_place(span)[1] for span in own), holding="Control")
                return "delete a run of spans"
        for span in sorted(wrong, key=lambda span: span.kind):
            fillers = [link.target for link in self._shown.items if link.source == span.id and link.kind == "argument"]
            takes_mentions = fillers and self._becomes.keys().isdisjoint(fillers)
            self._hands.press_on(span, "Shift+Delete" if takes_mentions else "Delete")
            return "delete a span"
        return None

    def _place_span(self) -> str | None:
        for wanted in self._wanted:
            span, (start, end) = self._standing_for.get(wanted.id), _place(wanted)
            in_the_way = [own for own in self._spans if own is not span and _overlap(own, wanted)]
            if span and _place(span) == (start, end):
                continue
            if (
                span
                and span.id in self._shown.suggested
                and not in_the_way
                and span.start != start
                and span.end != end
                and self._is_mostly(span, wanted)
            ):
                self._hands.stroke(start, end)
            elif span:
                self._hands.move_boundary(span, *(("start", start) if span.start != start else ("end", end)))
            elif offered := next((own for own in self._shown.runners_up if _place(own) == (start, end)), None):
                self._hands.press_on(offered, self._key_of(wanted), is_runner_up=True)
                return "take a runner-up"
            else:
                self._hands.stroke(start, end, holding="Shift" if in_the_way else None)
                return "draw a span"
            return "move a boundary"
        return None

    def _is_mostly(self, span: Item, wanted: Item) -> bool:
        (a, b), (c, d) = _place(span), _place(wanted)
        return 2 * (min(b, d) - max(a, c)) >= min(b - a, d - c)

    def _relabel_span(self) -> str | None:
        for wanted in self._wanted:
            if (span := self._standing_for[wanted.id]).type != wanted.type:
                self._hands.press_on(span, self._key_of(wanted))
                return "relabel a span"
        return None

    def _fact(self, link: Item) -> tuple[str, ...]:
        ends = [link.source or "", link.target or ""]
        return (link.kind, link.type, *(sorted(ends) if link.type in self._undirected else ends))

    def _fix_link(self) -> str | None:
        ids: dict[str | None, str] = {gold_id: span.id for gold_id, span in self._standing_for.items()}
        links = (
            link.model_copy(update={"source": ids[link.source], "target": ids[link.target]})
            for link in self._gold
            if link.is_link
        )
        wanted = {self._fact(link): link for link in links}
        present = {self._fact(link): link for link in self._shown.items if link.is_link}
        missing = [link for fact, link in wanted.items() if fact not in present]
        wrong = [link for fact, link in present.items() if fact not in wanted]
        pairs = [(old, new) for new in missing for old in wrong if old.kind == new.kind]
        for old, new in pairs:
            if self._fact(old.model_copy(update={"type": new.type})) == self._fact(new):
                self._hands.press_on(old, self._key_of(new))
                return "relabel a link"
        for old, new in pairs:
            if old.kind == "argument" and old.target == new.target:
                self._hands.bring(old, cell_of(self._by_id[new.source], new.type))
                return "move a link"
        for old, new in pairs:
            if old.source == new.source:
                self._hands.bring(old, handle_of(self._by_id[new.target]), new)
                return "move a link"
        for new in missing:
            return self._add_link(new, wanted, missing)
        for old in wrong:
            self._hands.press_on(old, "Delete")
            return "delete a link"
        return None

    def _add_link(self, link: Item, wanted: dict[tuple[str, ...], Item], missing: list[Item]) -> str:
        source, target = self._by_id[link.source], self._by_id[link.target]
        if link.kind == "argument":
            self._hands.bring(target, cell_of(source, link.type))
            return "add an argument"
        events = [span for span in self._spans if span.kind == "event"]
        run = []
        for event in events[events.index(source) + 1 :]:
            if not (next_link := wanted.get(self._fact(link.model_copy(update={"target": event.id})))):
                break
            run.append((event, next_link))
        if sum(own in missing for _, own in run) > 1:
            self._hands.bring(source, row_of(run[-1][0]), link, holding="Shift")
            return "add a run of relations"
        self._hands.bring(source, row_of(target), link)
        return "add a relation"
