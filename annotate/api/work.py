"""What the editor calls: open a document, save, finish."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import selectors
from annotate.api.access import DocumentMemberView
from annotate.api.comments import CommentSerializer
from annotate.api.parsing import ChangeField, ItemField, RunnersUpField, Shape, TranslatedSerializer
from annotate.models import Claim, Document
from annotate.models.documents import SPLITS
from annotate.services import work as work_services
from annotate.services.learning import ask_for_suggestions
from eventx.suggestions import Suggestions


class WorkSerializer(Shape):
    id = serializers.IntegerField()
    revision = serializers.IntegerField()
    finished_at = serializers.DateTimeField(allow_null=True)
    items = serializers.ListField(child=ItemField())
    rejected = serializers.ListField(child=serializers.CharField())


class SuggestedSerializer(Shape):
    suggestions = serializers.ListField(child=ItemField())
    runners_up = RunnersUpField()
    is_unread = serializers.BooleanField(help_text="It may have suggestions, but no model has read it yet.")


class AwaitedSerializer(SuggestedSerializer):
    is_coming = serializers.BooleanField(help_text="It is unread, and worth asking for again.")


class OpenDocumentSerializer(SuggestedSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    text = serializers.CharField()
    meta = serializers.DictField()
    split = serializers.ChoiceField(SPLITS)
    gold_work = serializers.IntegerField(allow_null=True, help_text="The id of the work that is its gold.")
    has_other_own_work = serializers.BooleanField(help_text="`work` is the gold, and the caller has another.")
    other_claimant = serializers.CharField(allow_null=True, help_text="Someone else who is working on it.")
    work = WorkSerializer(allow_null=True, help_text="Null until the first save.")
    reason = TranslatedSerializer(allow_null=True, help_text="Why the queue served it to the caller.")
    comments = CommentSerializer(many=True)


class OpeningSerializer(Shape):
    own = serializers.BooleanField(default=False, help_text="A manager's own work, even if the gold is another's.")


class BaseRevisionSerializer(Shape):
    work_id = serializers.IntegerField(allow_null=True, default=None, help_text="Null for the caller's own work.")
    based_on = serializers.IntegerField(min_value=0, help_text="The last revision seen; 0 at first.")
    author = serializers.IntegerField(required=False, help_text="Refuse with 401 if another user is signed in by now.")


class NewRevisionSerializer(BaseRevisionSerializer):
    change = ChangeField()
    request_id = serializers.CharField(max_length=64, default="", help_text="A repeat of it is stored only once.")


class RevisionSerializer(Shape):
    number = serializers.IntegerField()
    author = serializers.CharField(allow_null=True, help_text="Null for an import.")
    created_at = serializers.DateTimeField()
    change = ChangeField()


class SavedRevisionSerializer(Shape):
    work_id = serializers.IntegerField()
    number = serializers.IntegerField()


class FinishedSerializer(Shape):
    is_gold = serializers.BooleanField(help_text="False if someone else finished first.")


def _suggested(document: Document) -> dict[str, Any]:
    stored = selectors.suggestions_for(document)
    shown, is_unread = stored or Suggestions(items=[]), not stored and selectors.is_open_to_suggestions(document)
    return {"suggestions": shown.items, "runners_up": shown.runners_up, "is_unread": is_unread}


class WorkView(DocumentMemberView):
    def parse(self, shape: type[BaseRevisionSerializer]) -> dict[str, Any]:
        fields = shape.parse(self.request)
        if fields.pop("author", self.user.id) != self.user.id:
            raise exceptions.NotAuthenticated
        return fields


class DocumentView(WorkView):
    @extend_schema(parameters=[OpeningSerializer], responses=OpenDocumentSerializer)
    def get(self, request: Request, project_id: int, document_id: int) -> Response:
        document = self.document()
        work = selectors.work_to_open(document, self.user, **OpeningSerializer.parse(request))
        if work:
            work.items = work.current_items(self.project.merges)
        own_works = document.works.filter(annotator=self.user)

        opened = {
            "id": document.id,
            "name": document.name,
            "text": document.text,
            "meta": document.details.get("meta", {}),
            "split": document.split,
            "gold_work": document.gold_id,
            "work": work,
            "has_other_own_work": work is not None and work.annotator_id != self.user.id and own_works.exists(),
            "other_claimant": selectors.other_claimant(document, self.user),
            **_suggested(document),
            "reason": document.reason
            if document.claimed_by_id == self.user.id and document.claim != Claim.LOOKING
            else None,
            "comments": document.comments.select_related("author").order_by("id"),
        }
        return Response(OpenDocumentSerializer(opened).data)


class SuggestionsView(WorkView):
    @extend_schema(request=None, responses=AwaitedSerializer)
    def post(self, request: Request, project_id: int, document_id: int) -> Response:
        """The document's suggestions. If no model has read it, one is asked to."""
        document = self.document()
        selectors.work_to_open(document, self.user)  # refuses those who may not open the document
        is_coming = _suggested(document)["is_unread"] and ask_for_suggestions(document=document)
        return Response(AwaitedSerializer(_suggested(document) | {"is_coming": is_coming}).data)


class RevisionsView(WorkView):
    @extend_schema(parameters=[OpeningSerializer], responses=RevisionSerializer(many=True))
    def get(self, request: Request, project_id: int, document_id: int) -> Response:
        """The history of the work that opening the document gives, oldest first."""
        work = selectors.work_to_open(self.document(), self.user, **OpeningSerializer.parse(request))
        first = work and work.unwritten_revision()
        rows = [first] if first else list(work.revisions.select_related("author").order_by("number")) if work else []
        for row in (row for row in rows if "put" in row.change):
            row.change["put"] = self.project.merges(row.change["put"])
        return Response(RevisionSerializer(rows, many=True).data)

    @extend_schema(request=NewRevisionSerializer, responses={201: SavedRevisionSerializer})
    def post(self, request: Request, project_id: int, document_id: int) -> Response:
        """Save a change. A stale `based_on` gets 409: open the document again, and resend on top of it."""
        fields = self.parse(NewRevisionSerializer)
        revision = work_services.save_revision(document=self.document(), user=self.user, **fields)
        return Response(SavedRevisionSerializer(revision).data, status.HTTP_201_CREATED)


class FinishView(WorkView):
    @extend_schema(request=BaseRevisionSerializer, responses=FinishedSerializer)
    def post(self, request: Request, project_id: int, document_id: int) -> Response:
        """Declare the saved items complete. Suggestions count only if a revision has accepted them."""
        work = work_services.finish(document=self.document(), user=self.user, **self.parse(BaseRevisionSerializer))
        return Response({"is_gold": self.document().gold_id == work.id})
