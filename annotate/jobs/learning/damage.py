"""A version whose files are damaged stops serving, and the project goes on with a sound one."""

import logging

from django.db import transaction

from annotate.models import ModelVersion, Project
from annotate.models.learning import HAS_WEIGHTS
from annotate.services import audit
from annotate.services.learning import start_retraining, start_suggesting
from eventx.messages import EventXError, Message

logger = logging.getLogger(__name__)


class SetAsideError(EventXError):
    """The job can be run again, since it will no longer meet that version."""


@transaction.atomic
def set_aside(version: ModelVersion) -> Message:
    """Its files stay, for an admin to look at."""
    project = Project.objects.select_for_update(no_key=True).get(id=version.project_id)
    said, sound = version.damage, project.model_versions.filter(HAS_WEIGHTS).order_by("-number")
    if not sound.filter(id=version.id).update(is_damaged=True):
        return said
    project.servings.filter(model=version).delete()
    if project.live_model_id == version.id:
        project.live_model, project.is_held = next((own for own in sound if own.finds_spans), None), False
        project.save(update_fields=["live_model", "is_held"])
        if heir := project.live_model:
            said += Message(f" Model {heir.number} serves in its place.", f"已改用模型 {heir.number}。")
        start_retraining(project=project)
        start_suggesting(project=project)
    logger.error("%s (%s)", said, version.folder)
    audit.record(project, None, said)
    return said
