from annotate.models.comments import Comment
from annotate.models.documents import Batch, Claim, Document
from annotate.models.jobs import Job, Upload
from annotate.models.learning import Learned, Mistake, ModelVersion, Scorecard, Serving, Suggestion
from annotate.models.projects import Membership, Project, Retraining, Role, SchemaVersion, User
from annotate.models.work import Revision, Work

__all__ = [
    "Batch",
    "Claim",
    "Comment",
    "Document",
    "Job",
    "Learned",
    "Membership",
    "Mistake",
    "ModelVersion",
    "Project",
    "Retraining",
    "Revision",
    "Role",
    "SchemaVersion",
    "Scorecard",
    "Serving",
    "Suggestion",
    "Upload",
    "User",
    "Work",
]
