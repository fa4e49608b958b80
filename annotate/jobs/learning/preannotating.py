"""One part of pre-annotating everything. Parts take disjoint documents, so any number of workers can share them."""

from django.db.models import F

from annotate import selectors
from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.lineups import Servers
from annotate.jobs.learning.suggesting import in_steps, suggest_for, to_suggest_for
from annotate.models import Job
from eventx.messages import Message

PREANNOTATING = Message("Pre-annotating", "正在预标注")


def preannotate(attempt: Attempt) -> None:
    project, parameters = attempt.project, attempt.job.parameters
    live = Servers.of(project)
    number = parameters["version"]
    servers = Servers.around(project.model_versions.get(number=number)) if number else live

    everything = (
        selectors.open_to_suggestions(project).alias(part=F("id") % parameters["parts"]).filter(part=parameters["part"])
    )
    # What was suggested since it began is as new as this would be, however often the live model has changed.
    left = to_suggest_for(everything, servers).exclude(suggestion__lineup=live.key)
    left = left.exclude(suggestion__made_at__gte=attempt.job.created_at)
    ids, total = list(left.order_by("id").values_list("id", flat=True)), everything.count()
    for step in in_steps(attempt, ids, PREANNOTATING, done_before=total - len(ids)):
        suggest_for(attempt, servers, list(left.filter(id__in=step)))
    attempt.progress(PREANNOTATING, total, total)
    attempt.end(Job.State.DONE, Message("Every waiting document is pre-annotated.", "待标注的文档已全部预标注。"))
