"""doccano, Label Studio, DuEE and tagged rows, as their own users write them."""

import json

from eventx.formats import read_documents, write_documents
from tests.corpora import as_jsonl, quake
from tests.strategies import facts

TEXT = "昨日成都地震，3人受伤。"
DOCCANO = {
    "id": 7,
    "text": TEXT,
    "entities": [
        {"id": 1, "label": "地点", "start_offset": 2, "end_offset": 4},
        {"id": 2, "label": "灾害", "start_offset": 4, "end_offset": 6},
        {"id": 3, "label": "伤亡", "start_offset": 9, "end_offset": 11},
    ],
    "relations": [
        {"id": 1, "from_id": 1, "to_id": 2, "type": "发生地"},
        {"id": 2, "from_id": 2, "to_id": 3, "type": "导致"},
    ],
    "Comments": [],
}


def region(id, start, end, words, label="Place"):
    return {"id": id, "type": "labels", "value": {"start": start, "end": end, "text": words, "labels": [label]}}


def test_named_triggers_become_events_and_their_links_arguments_whichever_way_they_were_drawn(read):
    assert read("a.jsonl", as_jsonl(DOCCANO))[0].layers == ["mentions", "relations"]
    [document] = read_documents("a.jsonl", labels={"mention:灾害": "event:灾害", "mention:伤亡": "event:casualty"})
    quake_, hurt, place = ("event", "灾害", 4, 6), ("event", "casualty", 9, 11), ("mention", "地点", 2, 4)
    assert facts(document) == {quake_, hurt, place, (quake_, "发生地", place), (quake_, "导致", hurt)}


def test_a_label_that_is_left_out_takes_its_links_and_they_are_counted(read, report):
    read("a.jsonl", as_jsonl(DOCCANO))
    [document] = read_documents("a.jsonl", report=report, labels={"mention:灾害": ""})
    assert (len(document.mentions), document.relations, report.left_out.total()) == (2, [], 3)


def test_what_nobody_has_annotated_in_doccano_is_not_gold_with_no_labels(read):
    lines = as_jsonl(
        {"text": "甲", "label": [[0, 1, "A"]]}, {"text": "乙", "label": []}, {"text": "丙", "label": ["体育"]}
    )
    assert [own.layers for own in read("a.jsonl", lines)] == [["mentions"], [], []]


def test_label_studio_gives_the_accepted_annotation_and_counts_the_others(read, report):
    task = {
        "id": 1,
        "data": {"正文": "😀成都地震", "source": "wire"},
        "annotations": [
            {"result": [region("a", 0, 1, "😀")], "updated_at": "2025-02"},
            {
                "result": [
                    region("a", 2, 4, "成都"),
                    region("b", 4, 6, "地震"),
                    {"type": "relation", "from_id": "a", "to_id": "b", "direction": "left"},
                ],
                "ground_truth": True,
            },
            {"result": [], "was_cancelled": True},
        ],
        "predictions": [{"result": [region("p", 1, 3, "成都")], "score": 0.5}],
    }
    [document] = read("a.json", json.dumps([task]))
    place, quake_ = ("mention", "Place", 1, 3), ("mention", "Place", 3, 5)
    assert (facts(document), document.meta, report.left_out.total()) == (
        {place, quake_, (quake_, "related", place)},
        {"source": "wire"},
        2,
    )
    assert [own.confidence for own in read_documents("a.json", prefers_predictions=True)[0].mentions] == [0.5]


def test_a_models_output_goes_to_label_studio_as_predictions(tmp_path):
    document = quake(events=None, relations=None)
    for mention in document.mentions:
        mention.confidence = 0.8
    write_documents([document, quake()], "label-studio", tmp_path / "a.json")
    assert [set(task) - {"data"} for task in json.loads((tmp_path / "a.json").read_bytes())] == [
        {"predictions"},
        {"annotations"},
    ]


def test_duee_fin_finds_its_arguments_near_the_trigger_and_keeps_values_that_are_not_in_the_text(read, tmp_path):
    arguments = [{"role": "上市公司", "argument": "甲公司"}, {"role": "环节", "argument": "筹备上市"}]
    entry = {
        "id": "f",
        "title": "快讯",
        "text": "甲公司发布公告称，甲公司拟IPO。",
        "event_list": [{"event_type": "公司上市", "trigger": "IPO", "arguments": arguments}],
    }
    [document] = read("a.json", json.dumps([entry]))
    assert [(own.start, own.end) for own in document.mentions] == [(9, 12)]
    assert (document.events[0].arguments[1].value, document.meta) == ("筹备上市", {"title": "快讯"})
    write_documents([document], "duee", tmp_path / "b.json")
    assert read_documents(tmp_path / "b.json") == [document]


def test_several_tag_columns_are_all_read_and_others_counted(read, report):
    [document] = read("a.conll", "-DOCSTART- -X- O O\n\nCafé NN B-ORG O\nNoir NN I-ORG B-COLOUR\nburns VBZ O O\n")
    assert (document.text, facts(document)) == (
        "Café Noir burns",
        {("mention", "ORG", 0, 9), ("mention", "COLOUR", 5, 9)},
    )
    assert report.left_out.total() == 3


def test_tags_by_token_cut_a_word_where_a_span_ends(tmp_path):
    document = quake(
        text="anti-IL2 binds 成都",
        mentions=[{"id": "m", "type": "P", "start": 5, "end": 7}],
        events=None,
        relations=None,
    )
    write_documents([document], "bio", tmp_path / "a.bio", by_token=True, scheme="bioes", separator="space")
    assert (tmp_path / "a.bio").read_text("utf-8") == "anti O\n- O\nIL S-P\n2 O\nbinds O\n成 O\n都 O\n\n"


def test_plain_text_can_have_a_document_on_each_line(read):
    read("a.txt", "地震\r\n\r\n火灾\r\n")
    assert [(own.id, own.text) for own in read_documents("a.txt", by_line=True)] == [("a-1", "地震"), ("a-2", "火灾")]


def test_an_emoji_whose_halves_have_a_row_each_is_one_character(read):
    [document] = read("a.conll", "\ud83d O\n\ude00 O\n京 B-LOC\n".encode(errors="surrogatepass"))
    assert (document.text, facts(document)) == ("😀京", {("mention", "LOC", 1, 2)})
