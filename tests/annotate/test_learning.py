import pytest

from annotate.jobs import stored_models, suggesting, training
from annotate.jobs.attempt import Attempt
from annotate.jobs.queueing import release
from annotate.jobs.running import run_job
from annotate.models import Revision, Suggestion, Work
from annotate.services.learning import start_training
from annotate.services.work import finish
from eventx.messages import EventXError
from modeling import checkpoints
from modeling.settings import JOINT_DEFAULTS
from modeling.training import TRAINING
from tests.corpora import SAMPLE, from_jsonl

REPORTS = from_jsonl(SAMPLE)
LABELLED, PLAIN = REPORTS[:8], REPORTS[8:]


@pytest.fixture(autouse=True)
def _tiny(tiny_encoder, monkeypatch):
    monkeypatch.setenv("EVENTX_ENCODER", tiny_encoder)


def test_a_model_learns_from_training_gold_and_suggests_only_where_it_may(
    project, annotator, import_documents, run_jobs, client_of
):
    import_documents(*LABELLED[:3], *PLAIN[:2], split="train")
    import_documents(LABELLED[3], split="dev")
    import_documents(*LABELLED[4:6], PLAIN[2], split="evaluation")
    work = list(Work.objects.values()), Revision.objects.count()
    start_training(project=project, model="quick")
    run_jobs()
    project.refresh_from_db()
    assert (project.live_model.trained_on, project.live_model.evaluated_on) == (3, 2)
    assert project.live_model.scores["trigger"]["gold"] == sum(len(report["events"]) for report in LABELLED[4:6])
    assert {suggestion.document.name for suggestion in Suggestion.objects.all()} == {
        report["id"] for report in PLAIN[:2]
    }
    assert (list(Work.objects.values()), Revision.objects.count()) == work

    import_documents(PLAIN[3], split="train")
    run_jobs()
    late = project.documents.get(name=PLAIN[3]["id"])
    assert client_of(annotator).get(f"/api/projects/{project.id}/documents/{late.id}").json()["suggestions"]
    assert 0 < late.uncertainty < 1


def test_every_third_finished_document_sets_off_training_and_bursts_merge(project, annotator, import_documents):
    import_documents(*({"id": str(number), "text": f"报道{number}"} for number in range(6)), split="train")
    waiting = []
    for document in project.documents.all():
        finish(document=document, user=annotator, work_id=None, based_on=0)
        waiting.append(project.jobs.filter(kind="train").count())
    assert waiting == [0, 0, 1, 1, 1, 1]


def test_pre_annotation_gives_way_to_training_and_goes_on_afterwards(project, import_documents, run_jobs, monkeypatch):
    monkeypatch.setattr(suggesting, "DOCUMENTS_PER_STEP", 1)
    monkeypatch.setattr(stored_models, "MODELS_KEPT", 1)
    import_documents(LABELLED[0], *PLAIN, split="train")
    run_job(start_training(project=project, model="quick").id)
    start_training(project=project, model="quick")
    run_job(project.jobs.get(kind="suggest").id)
    assert Suggestion.objects.count() == 1
    run_jobs()
    assert list(Suggestion.objects.values_list("model__number", flat=True)) == [2] * 4
    assert [version.number for version in project.model_versions.exclude(folder="")] == [2]


def test_gold_that_is_all_held_out_cannot_be_trained_on(project, import_documents):
    import_documents(LABELLED[0], split="evaluation")
    with pytest.raises(EventXError, match="kept back"):
        start_training(project=project, model="quick")


@pytest.fixture
def _hasty_joint(monkeypatch):
    monkeypatch.setitem(JOINT_DEFAULTS, "epochs", 1)
    monkeypatch.setitem(JOINT_DEFAULTS, "min_steps", 6)


@pytest.mark.usefixtures("_hasty_joint")
def test_retraining_displaces_joint_only_by_doing_better(project, import_documents, run_jobs, monkeypatch):
    def live_after_training(model):
        start_training(project=project, model=model)
        run_jobs()
        project.refresh_from_db()
        return project.live_model

    monkeypatch.setattr(stored_models, "MODELS_KEPT", 1)
    import_documents(LABELLED[0], PLAIN[0], split="train")
    assert live_after_training("joint").number == 1
    kept = live_after_training("quick")
    assert (kept.number, bool(kept.folder)) == (1, True)
    assert "model 1, which stays live" in project.jobs.filter(kind="train").last().summary["en"]
    import_documents(LABELLED[0] | {"id": "alike", "text": LABELLED[0]["text"] + "。"}, split="dev")
    assert live_after_training("quick").number == 3


@pytest.mark.usefixtures("_hasty_joint")
def test_a_job_taken_up_again_resumes_although_more_gold_has_come(project, import_documents, monkeypatch):
    def die(stage, done, total):
        if stage == TRAINING and done == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    import_documents(LABELLED[0], split="train")
    job, steps = start_training(project=project, model="joint"), []
    with pytest.raises(KeyboardInterrupt):
        training.train(Attempt.claim(job.id, die))
    import_documents(LABELLED[1], split="train")
    release(project.jobs.all(), blameless=True)
    training.train(Attempt.claim(job.id, lambda stage, done, _: stage == TRAINING and steps.append(done)))
    assert steps == [5, 6]
