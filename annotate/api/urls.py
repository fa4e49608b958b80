from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from annotate.api import comments, documents, jobs, projects, session, tags, work

project_urls = [
    path("members", projects.MembersView.as_view()),
    path("members/<int:member_id>", projects.MembershipView.as_view()),
    path("documents", documents.DocumentsView.as_view()),
    path("next", documents.NextDocumentView.as_view()),
    path("documents/<int:document_id>", work.DocumentView.as_view()),
    path("documents/<int:document_id>/revisions", work.RevisionsView.as_view()),
    path("documents/<int:document_id>/finish", work.FinishView.as_view()),
    path("documents/<int:document_id>/tags", tags.TagsView.as_view()),
    path("documents/<int:document_id>/comments", comments.CommentsView.as_view()),
    path("documents/<int:document_id>/comments/<int:comment_id>", comments.CommentView.as_view()),
    path("imports", jobs.ImportsView.as_view()),
    path("exports", jobs.ExportsView.as_view()),
    path("trainings", jobs.TrainingsView.as_view()),
    path("jobs", jobs.JobsView.as_view()),
    path("jobs/<int:job_id>/report", jobs.JobReportView.as_view()),
    path("jobs/<int:job_id>/cancel", jobs.CancelJobView.as_view()),
    path("jobs/<int:job_id>/output", jobs.JobOutputView.as_view()),
]

urlpatterns = [
    path("session", session.SessionView.as_view()),
    path("first-admin", session.FirstAdminView.as_view()),
    path("openapi.json", SpectacularJSONAPIView.as_view()),
    path("projects", projects.ProjectsView.as_view()),
    path("projects/<int:project_id>", projects.ProjectView.as_view()),
    path("projects/<int:project_id>/", include(project_urls)),
]
