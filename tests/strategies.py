"""Random documents, for round trips."""

from itertools import pairwise

from hypothesis import strategies as st

from eventx.document import Document
from eventx.schema import load_preset

SCHEMA = load_preset("cec")

texts = st.text(st.sampled_from('成都地震。，aZ9 \u3000\n\r\t<&"😀𠮷\u2028'), min_size=1, max_size=30).filter(str.strip)


def _places(draw, text, overlapping):
    if overlapping:
        starts = draw(st.lists(st.integers(0, len(text) - 1), max_size=8))
        return list({(start, draw(st.integers(start + 1, len(text)))) for start in starts})
    edges = sorted(draw(st.sets(st.integers(0, len(text)), max_size=10)))
    return [place for place in pairwise(edges) if draw(st.booleans())]


@st.composite
def documents(draw, overlapping=True):
    text = draw(texts)
    mentions, events = [], []
    for start, end in _places(draw, text, overlapping):
        span = {"start": start, "end": end}
        if draw(st.booleans()):
            mentions.append(
                {"id": f"m{len(mentions) + 1}", "type": draw(st.sampled_from(SCHEMA.mention_types)).id, **span}
            )
        else:
            events.append(
                {"id": f"e{len(events) + 1}", "type": draw(st.sampled_from(SCHEMA.event_types)).id, "trigger": span}
            )
    for event in events:
        event["arguments"] = [
            {"role": role.id, "mention": mention["id"]}
            for mention in mentions
            for role in SCHEMA.roles
            if mention["type"] in role.mention_types and draw(st.booleans())
        ]
    relations = [
        {"type": draw(st.sampled_from(SCHEMA.relation_types)).id, "source": source["id"], "target": target["id"]}
        for source in events
        for target in events
        if source is not target and draw(st.booleans())
    ]
    return Document(id="d", text=text, mentions=mentions, events=events, relations=relations)


def facts(document):
    """What a document says, whatever its ids and their order."""
    spans = {m.id: ("mention", m.type, m.start, m.end) for m in document.mentions or []}
    spans |= {
        e.id: ("event", e.type, e.trigger and e.trigger.start, e.trigger and e.trigger.end)
        for e in document.events or []
    }
    arguments = {(spans[e.id], a.role, spans[a.target]) for e in document.events or [] for a in e.arguments or []}
    relations = {(spans[r.source], r.type, spans[r.target]) for r in document.relations or []}
    return {*spans.values(), *arguments, *relations}
