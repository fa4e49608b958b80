import json
import sys

from tests.corpora import QUAKE, ROOT, SAMPLE, as_jsonl, from_jsonl
from tests.real_site import EVENTX


def test_import_sets_up_the_database_and_export_gives_the_gold_back(eventx, tmp_path):
    assert eventx("import", "新闻", SAMPLE).stdout == "Created the project 新闻.\nDocuments added: 12. As gold: 8.\n"
    eventx("export", "新闻", "--to", "jsonl", "-o", "gold.jsonl", command=[sys.executable, ROOT / "manage.py"])
    assert from_jsonl(tmp_path / "gold.jsonl") == from_jsonl(SAMPLE)[:8]
    assert "Left out: relations" in eventx("export", "新闻", "--to", "bio", "-o", "gold.bio").stderr


def test_a_failed_import_does_not_even_leave_its_project(eventx, tmp_path):
    (tmp_path / "bad.jsonl").write_text(as_jsonl(QUAKE) + "{oops\n", "utf-8")
    assert "bad.jsonl, line 2: this is not JSON" in eventx("import", "p", "bad.jsonl", status=1).stderr
    assert "1 to 100 characters" in eventx("import", " ", SAMPLE, status=1).stderr
    assert "Projects: none." in eventx("export", "p", "--to", "jsonl", "-o", "out", status=1).stderr


def test_convert_and_evaluate_need_no_database_django_or_torch(eventx, tmp_path):
    (tmp_path / "a.jsonl").write_text(as_jsonl(QUAKE), "utf-8")
    with_imports = [sys.executable, "-X", "importtime", *EVENTX[1:]]
    imports = eventx("convert", "a.jsonl", "--to", "cec", "-o", "xml", command=with_imports).stderr
    assert " torch\n" not in imports
    assert " django\n" not in imports
    assert json.loads(eventx("evaluate", "a.jsonl", "xml").stdout)["causal"] == {
        "p": 100,
        "r": 100,
        "f1": 100,
        "gold": 1,
    }
    assert not (tmp_path / "home").exists()
    assert "would replace" in eventx("convert", ".", "--to", "bio", "-o", "a.jsonl", status=1).stderr


def test_output_appended_by_the_shell_keeps_what_the_file_held(eventx, tmp_path):
    (tmp_path / "a.jsonl").write_text(as_jsonl(QUAKE), "utf-8")
    (tmp_path / "all.jsonl").write_text(as_jsonl(QUAKE | {"id": "earlier"}), "utf-8")
    appending = ["sh", "-c", '"$@" >>all.jsonl', "sh", *EVENTX]
    eventx("convert", "a.jsonl", "--to", "jsonl", "-o", "/dev/stdout", command=appending)
    assert [document["id"] for document in from_jsonl(tmp_path / "all.jsonl")] == ["earlier", QUAKE["id"]]


def test_train_and_predict(eventx, tmp_path, tiny_encoder):
    (tmp_path / "a.jsonl").write_text(as_jsonl(*from_jsonl(SAMPLE)[:1]), "utf-8")
    settings = ["--set", f"encoder={tiny_encoder}", "--set", "min_steps=150", "--set", "depths=[0.5,1]"]
    trained = eventx("train", "a.jsonl", "--dev", "a.jsonl", "--model", "quick", "-o", "model", *settings)
    assert "Training: 100%" in trained.stderr
    eventx("predict", "model", "a.jsonl", "-o", "out.jsonl")
    assert json.loads(eventx("evaluate", "a.jsonl", "out.jsonl").stdout)["trigger"]["f1"] > 80
    assert "would replace" in eventx("predict", "model", "a.jsonl", "-o", "a.jsonl", status=1).stderr


def test_help_lists_the_models_settings(eventx):
    assert "size=base" in eventx("train", "--help").stdout


def test_the_migrations_match_the_tables(eventx):
    assert eventx("makemigrations", "--check", "--dry-run").stdout == "No changes detected\n"


def test_training_refuses_at_once_what_it_could_not_save_or_use(eventx, tmp_path):
    (tmp_path / "a.jsonl").write_text(as_jsonl(QUAKE), "utf-8")
    assert "no folder that you can write to" in eventx("train", "a.jsonl", "-o", "a.jsonl/model", status=1).stderr
    assert "size=small" in eventx("train", "a.jsonl", "--unlabelled", "a.jsonl", "-o", "model", status=1).stderr
