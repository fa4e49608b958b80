"""What the editor calls: open a document, save, finish."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import selectors, visibility
from annotate.api.access import EditorView
from annotate.api.comments import CommentSerializer
from annotate.api.parsing import ChangeField, ItemField, RunnersUpField, Shape, TranslatedSerializer, field_for
from annotate.models import Document, Hold, Stage, User, Work
from annotate.models.documents import SPLITS
from annotate.models.work import work_of
from annotate.services import claims, gold
from annotate.services import work as work_services
from annotate.services.learning import ask_for_suggestions
from eventx.adjudication import Differences, Disagreement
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


class ReviewSerializer(Shape):
    people = serializers.ListField(child=serializers.CharField(), help_text="Empty if it was reopened.")
    disagreements = serializers.ListField(child=field_for(Disagreement)())
    carried = serializers.ListField(child=ItemField(), help_text="Undisputed links that come with a disputed end.")


class OpenDocumentSerializer(SuggestedSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    text = serializers.CharField()
    meta = serializers.DictField()
    split = serializers.ChoiceField(SPLITS)
    text_version = serializers.IntegerField()
    standing = serializers.ChoiceField(
        ["open", "returned", "handed-in", "locked", "review", "gold", "outdone", "archived"], help_text="Of `work`."
    )
    review = ReviewSerializer(allow_null=True, help_text="If `work` is a verdict that waits for approval.")
    changes = field_for(Differences)(allow_null=True, help_text="What a reviewer made of the caller's work.")
    is_shared = serializers.BooleanField(help_text="Then `changes` has only the caller's own side.")
    has_other_own_work = serializers.BooleanField(
        help_text="`work` is the gold or a verdict, and the caller has another."
    )
    other_claimant = serializers.CharField(allow_null=True, help_text="Someone else who is working on it.")
    work = WorkSerializer(allow_null=True, help_text="Null until the first save.")
    reason = TranslatedSerializer(allow_null=True, help_text="Why the queue served it to the caller.")
    comments = CommentSerializer(many=True)


class OpeningSerializer(Shape):
    own = serializers.BooleanField(default=False, help_text="A reviewer's own work, not the gold or the verdict.")


class BaseRevisionSerializer(Shape):
    work_id = serializers.IntegerField(allow_null=True, default=None, help_text="Null for the caller's own work.")
    based_on = serializers.IntegerField(min_value=0, help_text="The last revision seen; 0 at first.")
    author = serializers.IntegerField(required=False, help_text="Refuse with 401 if another user is signed in by now.")


class NewRevisionSerializer(BaseRevisionSerializer):
    change = ChangeField()
    text_version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text="That its offsets count in."
    )
    request_id = serializers.CharField(max_length=64, default="", help_text="A repeat of it is stored only once.")


class RevisionSerializer(Shape):
    number = serializers.IntegerField()
    author = serializers.CharField(allow_null=True, help_text="Null for an import, or for the start of a verdict.")
    created_at = serializers.DateTimeField()
    change = ChangeField()


class SavedRevisionSerializer(Shape):
    work_id = serializers.IntegerField()
    number = serializers.IntegerField()
    text_version = serializers.IntegerField()


class FinishedSerializer(Shape):
    is_gold = serializers.BooleanField()
    is_outdone = serializers.BooleanField(help_text="The document was gold already, so this work is only kept.")


def _suggested(document: Document) -> dict[str, Any]:
    stored = selectors.suggestions_for(document)
    shown, is_unread = stored or Suggestions(items=[]), not stored and selectors.is_open_to_suggestions(document)
    return {"suggestions": shown.items, "runners_up": shown.runners_up, "is_unread": is_unread}


def _standing(document: Document, work: Work | None, user: User, *, is_test: bool) -> str:
    """A test looks like any other document."""
    if document.stage == Stage.ARCHIVED:
        return "archived"
    if work and work.finished_at:
        is_locked = visibility.is_locked(document, work, user)
        return "locked" if is_locked else "gold" if work.id == document.gold_id else "handed-in"
    if work and work.kind == Work.Kind.VERDICT:
        return "review"
    if (document.gold_id and not is_test) or (work and work.is_set_aside):
        return "outdone"
    return "returned" if work and work.is_returned else "open"


def _review(document: Document) -> dict[str, object]:
    works = claims.handed_in(document)
    return {"people": [work.annotator for work in works], **dict(gold.merge_of(document, works))}


class WorkView(EditorView):
    def parse(self, shape: type[BaseRevisionSerializer]) -> dict[str, Any]:
        fields = shape.parse(self.request)
        if fields.pop("author", self.user.id) != self.user.id:
            raise exceptions.NotAuthenticated
        return fields


class DocumentView(WorkView):
    @extend_schema(parameters=[OpeningSerializer], responses=OpenDocumentSerializer)
    def get(self, request: Request, project_id: int, document_id: int) -> Response:
        document = self.document()
        work = visibility.work_to_open(document, self.user, **OpeningSerializer.parse(request))
        if work:
            work.items = work.current_items(self.project.merges)
        claim = document.claim_of(self.user)
        is_served = claim and claim.hold in (Hold.WORKING, Hold.AHEAD) and not claim.is_test
        opened = {
            "id": document.id,
            "name": document.name,
            "text": document.text,
            "meta": document.details.get("meta", {}),
            "split": document.split,
            "text_version": document.text_version,
            "standing": (standing := _standing(document, work, self.user, is_test=bool(claim and claim.is_test))),
            "review": _review(document) if standing == "review" else None,
            "changes": (changes := visibility.reviewers_changes(document, work, self.user)),
            "is_shared": bool(changes) and visibility.is_shared(document, self.user),
            "work": work,
            "has_other_own_work": bool(work and work.annotator_id != self.user.id and work_of(document, self.user)),
            "other_claimant": visibility.rival(document, self.user),
            **_suggested(document),
            "reason": document.reason if is_served else None,
            "comments": visibility.comments_for(document, self.user),
        }
        return Response(OpenDocumentSerializer(opened).data)


class SuggestionsView(WorkView):
    @extend_schema(request=None, responses=AwaitedSerializer)
    def post(self, request: Request, project_id: int, document_id: int) -> Response:
        """The document's suggestions. If no model has read it, one is asked to."""
        document = self.document()
        visibility.work_to_open(document, self.user)  # refuses those who may not open the document
        is_coming = _suggested(document)["is_unread"] and ask_for_suggestions(document=document)
        return Response(AwaitedSerializer(_suggested(document) | {"is_coming": is_coming}).data)


class RevisionsView(WorkView):
    @extend_schema(parameters=[OpeningSerializer], responses=RevisionSerializer(many=True))
    def get(self, request: Request, project_id: int, document_id: int) -> Response:
        """The history of the work that opening the document gives, oldest first."""
        document = self.document()
        work = visibility.work_to_open(document, self.user, **OpeningSerializer.parse(request))
        first = work and work.unwritten_revision(document.text_version)
        rows = [first] if first else list(work.revisions.select_related("author").order_by("number")) if work else []
        fixes = document.fixes_since(1)
        for row in (row for row in rows if "put" in row.change):
            for fix in fixes[row.text_version - 1 :]:
                row.change["put"] = [fix.item(item) for item in row.change["put"]]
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
        """Declare the saved items complete, or approve a verdict. Suggestions count only once accepted."""
        work = work_services.finish(document=self.document(), user=self.user, **self.parse(BaseRevisionSerializer))
        document = self.document()
        final = document.gold.finished_at if document.gold and work.kind == Work.Kind.OWN else None
        is_outdone = work.is_set_aside or bool(final and work.finished_at and final < work.finished_at)
        return Response({"is_gold": document.gold_id == work.id, "is_outdone": is_outdone})
