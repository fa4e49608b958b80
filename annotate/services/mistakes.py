"""Accepting or dismissing a likely mistake."""

from django.db import transaction

from annotate.errors import ConflictError
from annotate.models import Mistake, User
from annotate.services.learning import start_retraining
from annotate.services.work import lock, save_revision
from eventx.corrections import as_change, claim_of
from eventx.messages import Message
from eventx.suggestions import Doubt

CHANGED = Message("That item has been changed since the check.", "检查之后，该标注已被修改。")


@transaction.atomic
def settle(*, mistake: Mistake, accept: bool, by: User) -> None:
    """Accepting saves the model's reading as a revision of the gold, in this person's name."""
    document = lock(mistake.document)
    state = Mistake.State.ACCEPTED if accept else Mistake.State.DISMISSED
    if not Mistake.objects.filter(id=mistake.id, state=Mistake.State.OPEN).update(state=state, settled_by=by):
        raise ConflictError(Message("That one is settled already.", "该条已处理。"))
    if accept:
        gold, doubt = document.gold, Doubt.model_validate(mistake.doubt)
        items = {item.id: item for item in gold.annotation(document.project.merges).items} if gold else {}
        item = next((item for item in items.values() if claim_of(item, items) == mistake.key), None)
        if not gold or not item:
            raise ConflictError(CHANGED)
        change = as_change(doubt, item)
        save_revision(document=document, user=by, work_id=gold.id, based_on=gold.revision, change=change)
        start_retraining(project=document.project)
