from annotate.models.comments import Comment
from annotate.models.documents import Batch, Document, Split
from annotate.models.jobs import Job
from annotate.models.learning import ModelVersion, Suggestion
from annotate.models.projects import Membership, Project, Role, SchemaVersion, User
from annotate.models.work import Revision, Work

__all__ = [
    "Batch",
    "Comment",
    "Document",
    "Job",
    "Membership",
    "ModelVersion",
    "Project",
    "Revision",
    "Role",
    "SchemaVersion",
    "Split",
    "Suggestion",
    "User",
    "Work",
]
