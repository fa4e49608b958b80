"""How a project's models learn and serve, and how that has gone."""

from django.conf import settings
from django.db.models import Count, Sum
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotate import history, selectors
from annotate.api.access import ManagerView
from annotate.api.parsing import Shape, TranslatedSerializer
from annotate.models import ModelVersion, Project, Retraining, User
from annotate.models.learning import HAS_WEIGHTS
from annotate.services import serving, training
from eventx.document import Layer
from eventx.splits import Split
from modeling.registry import MODELS, describe_settings, is_small
from modeling.selection import Strategy

LAYERS = [layer.value for layer in Layer]


class SettingSerializer(Shape):
    name = serializers.CharField()
    description = TranslatedSerializer()
    default = serializers.CharField(help_text="Blank if it is unset.")
    choices = serializers.ListField(child=serializers.CharField(), help_text="Empty if it is typed.")


class TrainableSerializer(Shape):
    name = serializers.CharField()
    purpose = TranslatedSerializer()
    obstacle = TranslatedSerializer(allow_null=True, help_text="Why this project cannot train it.")
    unlearned = serializers.ListField(
        child=serializers.ChoiceField(LAYERS), help_text="Layers that it could give, but the gold does not cover."
    )
    settings = SettingSerializer(many=True)


class GoldSerializer(Shape):
    train = serializers.IntegerField()
    dev = serializers.IntegerField()
    evaluation = serializers.IntegerField()
    copies = serializers.IntegerField(help_text="Near-copies of the evaluation set, which are not used.")


class SteeringSerializer(Shape):
    retraining = serializers.ChoiceField(Retraining.values)
    is_held = serializers.BooleanField(help_text="No new model replaces the live one.")
    strategy = serializers.ChoiceField([strategy.value for strategy in Strategy])
    rare_label = serializers.CharField(allow_blank=True, help_text="`KIND:ID`, such as `event:emergency`.")


class LayersSerializer(Shape):
    layers = serializers.DictField(
        child=serializers.IntegerField(min_value=1, max_value=2**31 - 1),
        help_text="A version's number for each layer that the live model is not to serve.",
    )

    def validate_layers(self, layers: dict[str, int]) -> dict[Layer, int]:
        return {
            Layer(serializers.ChoiceField(LAYERS).run_validation(layer)): number for layer, number in layers.items()
        }


class StoredSerializer(Shape):
    number = serializers.IntegerField()
    name = serializers.CharField()
    layers = serializers.ListField(child=serializers.ChoiceField(LAYERS))
    is_small = serializers.SerializerMethodField()

    def get_is_small(self, version: ModelVersion) -> bool:
        return is_small(version.name, version.settings)


class LearningSerializer(SteeringSerializer, LayersSerializer):
    gold = GoldSerializer()
    trainable = TrainableSerializer(many=True)
    stored = StoredSerializer(many=True, help_text="The versions that still have their weights.")
    stored_bytes = serializers.IntegerField()
    budget_bytes = serializers.IntegerField()


class ScorePointSerializer(Shape):
    documents = serializers.IntegerField()
    name = serializers.CharField()
    f1 = serializers.FloatField()
    has_too_few_scored = serializers.BooleanField()


class EffortPointSerializer(Shape):
    finished = serializers.IntegerField(help_text="How many documents people had finished by then.")
    is_evaluation = serializers.BooleanField()
    corrections = serializers.FloatField()
    seconds = serializers.FloatField()


class HistorySerializer(Shape):
    scores = ScorePointSerializer(many=True)
    effort = EffortPointSerializer(many=True, help_text="In a long project, each point is the mean of several.")


def _trainable(name: str, layers: list[Layer], project: Project, user: User) -> dict[str, object]:
    hidden = training.hidden_settings(user)
    return {
        "name": name,
        "purpose": MODELS[name].purpose,
        "obstacle": training.obstacle_to_training(name, layers),
        "unlearned": [layer for layer in MODELS[name].gives if layer not in layers],
        "settings": [
            setting for setting in describe_settings(name, project.usual_settings(name)) if setting.name not in hidden
        ],
    }


class LearningView(ManagerView):
    @extend_schema(responses=LearningSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        project, layers = self.project, training.layers_of_gold(self.project)
        versions, gold = project.model_versions, dict.fromkeys([*Split, "copies"], 0)
        for split, is_copy, count in (
            selectors.gold(project).values_list("split", "copies_evaluation").annotate(Count("id"))
        ):
            gold["copies" if is_copy else split] += count
        state = {
            **SteeringSerializer(project).data,
            "layers": dict(project.servings.values_list("layer", "model__number")),
            "gold": gold,
            "trainable": [_trainable(name, layers, project, self.user) for name in MODELS],
            "stored": versions.filter(HAS_WEIGHTS)
            .order_by("-number")
            .only("project", "number", "name", "layers", "settings"),
            "stored_bytes": versions.exclude(folder="").aggregate(all=Sum("size", default=0))["all"],
            "budget_bytes": settings.MODEL_BYTES_PER_PROJECT,
        }
        return Response(LearningSerializer(state).data)

    @extend_schema(request=SteeringSerializer, responses={204: None})
    def patch(self, request: Request, project_id: int) -> Response:
        serving.steer(project=self.project, **SteeringSerializer.parse(request))
        self.record("Changed how models learn and choose documents", "修改了模型学习和选文的方式")
        return Response(status=status.HTTP_204_NO_CONTENT)


class LayersView(ManagerView):
    @extend_schema(request=LayersSerializer, responses={204: None})
    def put(self, request: Request, project_id: int) -> Response:
        numbers = LayersSerializer.parse(request)["layers"]
        versions = {layer: get_object_or_404(self.project.model_versions, number=own) for layer, own in numbers.items()}
        serving.choose_for_layers(project=self.project, versions=versions)
        self.record("Chose the models that serve each layer", "指定了各层所用的模型")
        return Response(status=status.HTTP_204_NO_CONTENT)


class HistoryView(ManagerView):
    @extend_schema(responses=HistorySerializer)
    def get(self, request: Request, project_id: int) -> Response:
        points = {"scores": history.scores(self.project), "effort": history.effort(self.project)}
        return Response(HistorySerializer(points).data)
