"""What the tests of learning share."""

from annotate.services.work import finish, save_revision
from eventx.changes import Change
from eventx.document import Document
from eventx.items import flatten
from tests.corpora import SAMPLE, from_jsonl

REPORTS = from_jsonl(SAMPLE)
LABELLED, PLAIN = REPORTS[:8], REPORTS[8:]


def bare(*reports):
    return [{"id": report["id"], "text": report["text"]} for report in reports]


def reprint(report, number=1):
    return report | {"id": f"{report['id']}-reprint-{number}", "text": f"{report['text']}（第{number}版）"}


def annotate(project, user, report):
    document, items = project.documents.get(name=report["id"]), flatten(Document.model_validate(report))
    save_revision(document=document, user=user, work_id=None, based_on=0, change=Change(put=items))
    finish(document=document, user=user, work_id=None, based_on=1)


def live(project):
    project.refresh_from_db()
    return project.live_model


def learned_by(version):
    return set(version.learned().values_list("work__document__name", flat=True))


def names(*reports):
    return {report["id"] for report in reports}
