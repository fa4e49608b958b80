"""Annotate a text that is no document of the project."""

from annotate.jobs.attempt import Attempt
from annotate.jobs.learning.lineups import Servers
from annotate.models import Job
from eventx.document import Document
from eventx.formats.record import Record
from eventx.messages import Message
from eventx.relabelling import Relabelling


def predict(attempt: Attempt) -> None:
    servers, text = Servers.of(attempt.project), attempt.job.parameters["text"]
    [document] = servers.load().predict([Document(id=str(attempt.job.id), text=text)], progress=attempt.progress)
    summary = Message(f"Annotated by {servers.name.en}.", f"由{servers.name.zh} 标注。")
    record = Record.of(document)
    record.items = Relabelling.to_file_names(attempt.project.schema())(record.items)
    attempt.end(Job.State.DONE, summary, result=record.fields())
