"""The loop that runs with nobody tending it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotate.jobs.attempt import Attempt, SupersededError
from annotate.jobs.learning import promotion, ranking, retraining, suggesting, training
from annotate.jobs.queueing import cancel, release
from annotate.jobs.running import run_job
from annotate.models import Revision, Stage, Suggestion, Work
from annotate.models.learning import IMPORTED
from annotate.services import training as training_services
from annotate.services.queue import claim_next
from annotate.services.serving import promote, steer
from annotate.services.training import start_training
from annotate.services.work import finish, save_revision
from eventx.changes import Change
from modeling import checkpoints
from modeling.selection import appraise
from modeling.training import TRAINING
from tests.annotate.learning_project import LABELLED, PLAIN, annotate, bare, learned_by, live, names, reprint

pytestmark = pytest.mark.usefixtures("tiny_models")


def test_a_model_learns_from_training_gold_and_suggests_only_where_it_may(project, import_documents, run_jobs):
    import_documents(*LABELLED[:3], *PLAIN[:2], split="train")
    import_documents(LABELLED[3], split="dev")
    import_documents(*LABELLED[4:6], PLAIN[2], split="evaluation")
    work = list(Work.objects.values()), Revision.objects.count()
    run_jobs()
    assert (learned_by(live(project)), live(project).evaluated_on) == (names(*LABELLED[:3]), 2)
    assert live(project).scores["trigger"]["gold"] == sum(len(report["events"]) for report in LABELLED[4:6])
    assert set(Suggestion.objects.values_list("document__name", flat=True)) == names(*PLAIN[:2])
    assert (list(Work.objects.values()), Revision.objects.count()) == work


def test_suggestions_start_from_the_first_document_even_if_it_was_meant_for_dev(
    project, annotator, import_documents, run_jobs
):
    import_documents(*bare(LABELLED[0]), PLAIN[0], split="dev")
    annotate(project, annotator, LABELLED[0])
    run_jobs()
    assert live(project).trained_on == 1
    assert Suggestion.objects.get().document.name == PLAIN[0]["id"]


def test_a_burst_of_finished_documents_shares_one_retraining(project, annotator, import_documents, run_jobs):
    import_documents(*bare(*LABELLED[:3]), split="train")
    for report in LABELLED[:3]:
        annotate(project, annotator, report)
    run_jobs()
    assert list(project.model_versions.values_list("trained_on", flat=True)) == [3]


def test_a_first_document_with_no_labels_is_no_failure(project, annotator, import_documents, run_jobs):
    import_documents(*PLAIN[:2], split="train")
    finish(document=project.documents.first(), user=annotator, work_id=None, based_on=0)
    run_jobs()
    assert (live(project), project.jobs.get(kind="retrain").state) == (None, "done")


def test_new_and_corrected_gold_is_taken_in_until_a_fresh_start_is_due(project, manager, import_documents, run_jobs):
    import_documents(*LABELLED[:6], *bare(*LABELLED[6:]), split="train")
    run_jobs()
    corrected = project.documents.get(name=LABELLED[0]["id"])
    change = Change(remove=[corrected.gold.items[0]["id"]])
    save_revision(document=corrected, user=manager, work_id=corrected.gold_id, based_on=1, change=change)
    for report in LABELLED[6:]:
        annotate(project, manager, report)
        run_jobs()
    first, grown, fresh = project.model_versions.order_by("number")
    assert [(own.trained_on, own.fresh_start) for own in (first, grown, fresh)] == [(6, None), (7, first), (8, None)]
    taken_in = grown.learned().filter(model=grown).values_list("work__document__name", "revision")
    assert set(taken_in) == {(LABELLED[0]["id"], 2), (LABELLED[6]["id"], 1)}


def test_much_gold_gives_a_first_model_soon_and_long_runs_elsewhere(project, annotator, import_documents, monkeypatch):
    for module in (retraining, training_services):
        monkeypatch.setattr(module, "CHARACTERS_LEARNED_IN_SECONDS", 300)
    monkeypatch.setattr(retraining, "ENOUGH_FOR_JOINT", 7)
    import_documents(*LABELLED[:7], *bare(LABELLED[7]), PLAIN[0], split="train")
    run_job(project.jobs.get(kind="retrain").id)
    assert live(project).trained_on == 4
    long_runs = project.jobs.filter(kind="train").order_by("id")
    assert [(job.parameters["model"], job.queue) for job in long_runs] == [("quick", "training"), ("joint", "training")]

    cancel(long_runs.last())
    annotate(project, annotator, LABELLED[7])
    run_job(project.jobs.get(kind="retrain", state="queued").id)
    assert long_runs.all().count() == 2


def test_an_automatic_long_run_steps_aside_for_a_managers(project, manager, import_documents):
    import_documents(LABELLED[0], split="train")
    automatic = start_training(project=project, model="joint")
    project.jobs.update(is_background=True)
    attempt = Attempt.claim(automatic.id)
    asked = start_training(project=project, model="quick", settings={"epochs": 2}, by=manager)
    project.jobs.update(created_at=timezone.now() - timedelta(seconds=5))
    with pytest.raises(SupersededError):
        training.train(attempt)
    assert Attempt.claim(asked.id)
    assert project.jobs.values_list("state", "deaths").get(id=automatic.id) == ("queued", 0)


def test_a_near_copy_of_an_evaluation_document_is_never_learned_from(project, annotator, import_documents, run_jobs):
    import_documents(*LABELLED[:2], reprint(LABELLED[2]), *bare(LABELLED[3]), split="train")
    import_documents(*bare(LABELLED[2]), split="evaluation")
    run_jobs()
    assert learned_by(live(project)) == names(*LABELLED[:2])

    import_documents(reprint(LABELLED[0]), reprint(LABELLED[1]), split="evaluation")
    annotate(project, annotator, LABELLED[3])
    run_jobs()
    assert learned_by(live(project)) == names(LABELLED[3])


def test_nor_is_a_copy_of_an_archived_one(project, import_documents, run_jobs):
    import_documents(*bare(LABELLED[0]), split="evaluation")
    project.documents.update(stage=Stage.ARCHIVED)
    import_documents(reprint(LABELLED[0]), LABELLED[1], *PLAIN[:1], split="train")
    run_jobs()
    assert learned_by(live(project)) == names(LABELLED[1])


def test_suggestions_imported_while_a_model_predicts_are_kept(project, import_documents, run_jobs, monkeypatch):
    def appraise_as_an_import_lands(suggested):
        Suggestion.objects.get_or_create(
            document=project.documents.get(gold=None), lineup=IMPORTED, items=[], runners_up={}
        )
        return appraise(suggested)

    monkeypatch.setattr(suggesting, "appraise", appraise_as_an_import_lands)
    import_documents(LABELLED[0], PLAIN[0], split="train")
    run_jobs()
    assert Suggestion.objects.get().lineup == IMPORTED


def test_once_dev_can_tell_a_worse_model_does_not_go_live(project, import_documents, run_jobs, monkeypatch):
    def live_after_training(**settings):
        start_training(project=project, model="quick", settings=settings)
        run_jobs()
        return live(project).number

    good, useless = {"min_steps": 150}, {"learning_rate": 1e-9}
    import_documents(LABELLED[0], split="train")
    import_documents(reprint(LABELLED[0]), split="dev")
    assert [live_after_training(**settings) for settings in (good, useless)] == [1, 2]
    monkeypatch.setattr(promotion, "FEWEST_DEV_DOCUMENTS", 1)
    monkeypatch.setattr(promotion, "FEWEST_DEV_ITEMS", 1)
    assert [live_after_training(**settings) for settings in (good, useless)] == [3, 3]
    assert "model 3 stays live. On 1 dev" in project.jobs.filter(kind="train").last().summary["en"]


def test_a_roll_back_holds_until_it_is_released(project, annotator, import_documents, run_jobs):
    import_documents(*bare(*LABELLED[:4]), split="train")

    def live_after(report):
        annotate(project, annotator, report)
        run_jobs()
        return live(project).number

    assert [live_after(report) for report in LABELLED[:2]] == [1, 2]
    promote(version=project.model_versions.get(number=1))
    assert live_after(LABELLED[2]) == 1
    steer(project=project, is_held=False)
    assert live_after(LABELLED[3]) == 4


def test_twenty_copies_of_a_story_are_served_once_and_then_last(project, annotator, import_documents, run_jobs):
    import_documents(*LABELLED[:2], *(reprint(PLAIN[0], number) for number in range(20)), *PLAIN[1:], split="train")
    run_jobs()
    served = []
    for _ in range(5):
        served.append(claim_next(project=project, user=annotator))
        finish(document=served[-1], user=annotator, work_id=None, based_on=0)
    assert ["reprint" in document.name for document in served].count(True) == 2
    assert "nearly copies" in served[-1].reason["en"]


def test_a_large_pool_is_only_sampled_and_an_opened_document_is_read_on_request(
    project, manager, import_documents, run_jobs, client_of, monkeypatch
):
    monkeypatch.setattr(ranking, "SAMPLE_SIZE", 20)
    import_documents(LABELLED[0], *({"id": str(n), "text": f"{n}号仓库起火"} for n in range(60)), split="train")
    run_jobs()
    assert Suggestion.objects.count() == 20
    unread = project.documents.filter(suggestion=None, gold=None).first()
    url = f"/api/projects/{project.id}/documents/{unread.id}/suggestions"
    assert [client_of(manager).post(url).json()["is_coming"] for _ in range(2)] == [True, True]
    assert project.jobs.filter(state="queued").count() == 1
    run_jobs()
    assert not client_of(manager).post(url).json()["is_unread"]


def test_ranking_gives_way_to_retraining_and_goes_on_afterwards(project, annotator, import_documents, monkeypatch):
    monkeypatch.setattr(suggesting, "SECONDS_BEFORE_GIVING_WAY", 0)
    import_documents(
        LABELLED[0], *bare(LABELLED[1]), *({"id": str(n), "text": f"{n}号仓库起火"} for n in range(30)), split="train"
    )
    run_job(project.jobs.get(kind="retrain").id)
    annotate(project, annotator, LABELLED[1])
    run_job(project.jobs.get(kind="suggest").id)
    assert Suggestion.objects.count() <= 11
    assert list(project.jobs.filter(state="queued", queue="quick").order_by("id").values_list("kind", flat=True)) == [
        "retrain",
        "suggest",
    ]


def test_a_job_taken_up_again_resumes_although_more_gold_has_come(project, import_documents, monkeypatch):
    def die_at(wanted_stage, step):
        def watch(stage, done, total, **figures):
            if stage == TRAINING:
                steps.append(done)
            if (stage.en, done) == (wanted_stage, step):
                raise KeyboardInterrupt

        release(project.jobs.all(), blameless=True)
        with pytest.raises(KeyboardInterrupt):
            training.train(Attempt.claim(job.id, watch))

    monkeypatch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    import_documents(LABELLED[0], split="train")
    import_documents(LABELLED[2], split="evaluation")
    job, steps = start_training(project=project, model="joint"), []
    die_at("Training", 4)
    import_documents(LABELLED[1], split="train")
    for _ in range(2):
        die_at("Scoring on the evaluation set", 1)
    assert (steps, project.model_versions.count()) == ([1, 2, 3, 4, 5, 6], 1)


def test_retraining_keeps_the_encoder_of_the_live_model(
    project, manager, import_documents, run_jobs, tiny_encoder, monkeypatch
):
    import_documents(LABELLED[0], split="train")
    monkeypatch.setenv("EVENTX_ENCODER", "/for/another/language")
    manager.is_superuser = True
    start_training(project=project, model="quick", settings={"encoder": tiny_encoder}, by=manager)
    run_jobs()
    import_documents(LABELLED[1], *PLAIN, split="train")
    run_jobs()
    assert (live(project).number, project.jobs.filter(state="failed").count()) == (2, 0)


def test_a_model_is_not_scored_on_copies_of_what_it_learned(project, import_documents, run_jobs):
    import_documents(LABELLED[0], split="train")
    start_training(project=project, model="quick")
    run_jobs()
    import_documents(reprint(LABELLED[0]), LABELLED[1], split="evaluation")
    run_jobs()
    assert live(project).evaluated_on == 1
