from datetime import timedelta

import pytest
from django.utils import timezone

from annotate.jobs import queueing, routing
from annotate.jobs.attempt import Attempt, SupersededError
from annotate.jobs.importing import import_upload
from annotate.jobs.running import run_attempt, run_job
from annotate.models import Document, Job, Worker
from annotate.services.files import start_export
from tests.corpora import QUAKE


def fall_silent():
    Job.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=2))
    queueing.release_silent()


def test_a_job_delivered_twice_runs_once(upload):
    job = upload(QUAKE)
    run_job(job.id)
    run_job(job.id)
    assert Job.objects.values_list("state", "attempts").get(kind="import") == ("done", 1)


def test_a_project_runs_one_import_at_a_time(upload):
    first, second = upload(QUAKE), upload(QUAKE)
    assert Attempt.claim(first.id)
    assert Attempt.claim(second.id) is None


def test_a_worker_that_was_given_up_for_dead_can_write_nothing(upload):
    job = upload(QUAKE)
    old = Attempt.claim(job.id)
    fall_silent()
    new = Attempt.claim(job.id)
    with pytest.raises(SupersededError):
        import_upload(old)
    import_upload(new)
    assert Document.objects.count() == 1


def test_a_job_that_kills_its_worker_is_not_tried_for_ever(upload):
    job = upload(QUAKE)
    for _ in range(3):
        Attempt.claim(job.id)
        fall_silent()
    run_job(job.id)
    job.refresh_from_db()
    assert job.state == "failed"
    assert "died 3 times" in job.summary["en"]


def test_a_cancelled_import_leaves_nothing(upload):
    job = upload(QUAKE)
    run_attempt(Attempt.claim(job.id, lambda *_: queueing.cancel(job)), import_upload)
    assert (Job.objects.get().state, Document.objects.count()) == ("cancelled", 0)


def test_an_unexpected_error_fails_the_job_with_its_cause(upload):
    run_attempt(Attempt.claim(upload(QUAKE).id), lambda attempt: 1 / 0)
    assert Job.objects.get().summary["en"] == "The job failed: ZeroDivisionError: division by zero"


def test_only_the_last_three_exports_are_kept(project, manager, import_documents, run_jobs, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    import_documents(QUAKE)
    for _ in range(7):
        start_export(project=project, by=manager, format_name="jsonl")
    run_jobs()
    assert len(list((tmp_path / "exports").iterdir())) == Job.objects.exclude(output="").count() == 3


@pytest.fixture
def long_training(project):
    return queueing.enqueue(project, Job.Kind.TRAIN, Job.Queue.TRAINING, {})


def gpu_worker(name="elsewhere:1", **fields):
    return Worker.objects.create(name=name, queue="training", gpu="H100, 80 GB", cores=16, **fields)


def test_a_long_training_is_left_to_a_gpu_worker_while_one_is_up(long_training):
    gpu_worker()
    run_job(long_training.id)
    assert (routing.broker_queue(long_training), Job.objects.get().attempts) == ("training.gpu", 0)
    assert not queueing.is_kept_waiting("training", timedelta())  # so a pre-annotation here need not step aside


@pytest.mark.parametrize("reason", ["it is the GPU worker", "the GPU worker has gone silent"])
def test_this_worker_takes_a_long_training_if(long_training, reason):
    if reason == "it is the GPU worker":
        gpu_worker(routing.worker_name())
    else:
        gpu_worker(seen_at=timezone.now() - timedelta(minutes=2))
        assert routing.broker_queue(long_training) == "training"
    run_job(long_training.id)
    assert Job.objects.get(id=long_training.id).attempts == 1
