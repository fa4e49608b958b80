from annotate.models.access import Invitation, Token
from annotate.models.audit import AuditEntry
from annotate.models.comments import Comment
from annotate.models.documents import Batch, Claim, Document, Hold, Stage, TextVersion
from annotate.models.index import AgreementReport, Posting, Term, Topic
from annotate.models.jobs import Job, Upload
from annotate.models.learning import Learned, Mistake, ModelVersion, Scorecard, Serving, Suggestion
from annotate.models.projects import Membership, Project, Retraining, Role, SchemaVersion, User
from annotate.models.releases import Release, ReleaseFile
from annotate.models.work import Revision, Work
from annotate.models.workers import Worker

__all__ = [
    "AgreementReport",
    "AuditEntry",
    "Batch",
    "Claim",
    "Comment",
    "Document",
    "Hold",
    "Invitation",
    "Job",
    "Learned",
    "Membership",
    "Mistake",
    "ModelVersion",
    "Posting",
    "Project",
    "Release",
    "ReleaseFile",
    "Retraining",
    "Revision",
    "Role",
    "SchemaVersion",
    "Scorecard",
    "Serving",
    "Stage",
    "Suggestion",
    "Term",
    "TextVersion",
    "Token",
    "Topic",
    "Upload",
    "User",
    "Work",
    "Worker",
]
