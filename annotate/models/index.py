"""What search and the dashboard read. One job writes it, and can make it again from the works."""

from django.db import models

from annotate.models.documents import Document
from annotate.models.projects import Project

Key = tuple[str, str, str]  # a term's topic, name and value


class Topic(models.TextChoices):
    LABEL = "label", "Uses of `KIND:ID` in the gold."
    WORDS = "words", "Uses of `KIND:ID` on these words."
    META = "meta", "A key of the metadata, with this value or, if that is blank, with any."
    GOLD = "gold", "Documents that became gold on a day."
    PERSON = "person", "A person's figure of this name."
    ITEMS = "items", "How often two people gave these two labels to one item."
    CONFUSION = "confusion", "How often any two did, where the labels differ."
    UNITS = "units", "The same for characters and pairs of spans, over all people."


class Term(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="terms", db_index=False)
    topic = models.CharField(max_length=10, choices=Topic)
    name = models.TextField()
    value = models.TextField()
    total = models.BigIntegerField(default=0)
    dissent = models.BigIntegerField(default=0, help_text="On the commonest label of some words: the uses of others.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "topic", "value", "name"], name="one_term")]
        indexes = [
            models.Index(fields=["project", "-dissent", "id"], name="dissent", condition=models.Q(dissent__gt=0))
        ]


class Posting(models.Model):
    """A document's part of a term's total."""

    term = models.ForeignKey(Term, models.DO_NOTHING, related_name="postings", db_index=False, db_constraint=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="postings")
    amount = models.IntegerField()

    class Meta:
        indexes = [models.Index(fields=["term", "document"], name="documents_of_term")]


class AgreementReport(models.Model):
    """Worked out from the terms whenever they change, since a large team has too many to add up in a request."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    groups = models.JSONField(default=list)
    is_stale = models.BooleanField(default=True)
