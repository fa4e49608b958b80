"""Annotate a text that is no document of the project."""

from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.lineups import Servers
from annotate.models import Job
from eventx.document import Document
from eventx.messages import Message


def predict(attempt: Attempt) -> None:
    servers, text = Servers.of(attempt.project), attempt.job.parameters["text"]
    [document] = servers.load().predict([Document(id=str(attempt.job.id), text=text)], progress=attempt.progress)
    summary = Message(f"Annotated by {servers.name.en}.", f"由{servers.name.zh} 标注。")
    attempt.end(Job.State.DONE, summary, result=document.model_dump())
