"""The network: two recurrent stacks, and a table of their products that is refined in rounds."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.heads.judgements import IMPOSSIBLE
from modeling.layers.attention import Attention
from modeling.layers.depths import MeanOfDepths
from modeling.layers.dropout import Dropout
from modeling.layers.recurrent import Bidirectional
from modeling.published.settings import TableSettings
from modeling.published.tf_ere.flash_sru import BiSru

HEAD, TAIL = 1, 2  # a cell's label is their sum: 0 is None, and 3 is both
MARKS = 3
N_HEADS = 4
TABLE_WIDTH = 128
FIRST_BIAS = -7.0  # nearly every cell is None
FARTHEST = (32, 8, 3)  # distances that are told apart: in tokens, clauses and sentences


class Tables(NamedTuple):
    """Scores for each cell on or above the diagonal. The first label of each is None."""

    cells: Tensor  # [cells, 3]: the window, row and column
    triggers: Tensor  # [cells, 1 + event types]: of a trigger from the row to the column
    relations: Tensor  # [cells, tables, 4]: two tables for each relation, the second for its inverse


class _WeighedProducts(torch.autograd.Function):
    """A label at a time, and keeping nothing between the passes, so that the work stays in the processor's cache."""

    @staticmethod
    def forward(context: Any, rows: Tensor, columns: Tensor, weights: Tensor) -> Tensor:
        context.save_for_backward(rows, columns, weights)
        across = columns.mT.contiguous()
        return torch.stack([(rows * weight) @ across for weight in weights], 1)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        rows, columns, weights = context.saved_tensors
        of_rows, of_columns, of_weights = torch.zeros_like(rows), torch.zeros_like(columns), []
        ones = rows.new_ones(1, rows.shape[:2].numel())  # in bf16, a product is ten times as fast as a sum
        for own, weight in zip(gradient.transpose(0, 1).contiguous(), weights, strict=True):
            spread = own @ columns
            of_rows.addcmul_(spread, weight)
            of_columns.addcmul_(own.mT @ rows, weight)
            of_weights.append(ones @ spread.mul_(rows).flatten(0, 1))
        return of_rows, of_columns, torch.cat(of_weights)


_weighed_products: Callable[[Tensor, Tensor, Tensor], Tensor] = _WeighedProducts.apply


class PairScorer(nn.Module):
    def __init__(self, width: int, labels: int) -> None:
        super().__init__()
        narrow = min(width, TABLE_WIDTH)
        self.first, self.second = nn.Linear(width, narrow), nn.Linear(width, narrow)
        self.weight = nn.Parameter(torch.randn(labels, narrow) / narrow**0.5)

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        """W ReLU(e1,i ∘ e2,j), of equation 2: two of [batch, n, width] -> [batch, labels, n, n].

        A product is positive where the signs agree, so this is one matrix product, and no [n, n, width] is made.
        """
        rows, columns = (torch.cat([own, -own], -1).relu() for own in (self.first(first), self.second(second)))
        return _weighed_products(rows, columns, self.weight.repeat(1, 2).to(rows.dtype))


class Refiner(nn.Module):
    def __init__(self, width: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.widen = nn.ModuleList(nn.Linear(labels, width) for _ in range(2))
        self.among_tables, self.over_text = Attention(width, N_HEADS), Attention(width, N_HEADS)
        self.feed = nn.Sequential(nn.Linear(width, width), nn.ReLU(), Dropout(dropout))
        self.norm = nn.LayerNorm(width)

    def forward(self, sides: Tensor, table: Tensor, tokens: Tensor, mask: Tensor) -> Tensor:
        """Equations 3 to 5. `sides` is e1 and then e2, as [2 * batch, n, width]."""
        pooled = [
            widen(table.max(along).values.mT * mask[..., None]) for widen, along in zip(self.widen, (3, 2), strict=True)
        ]
        features, mask = torch.cat(pooled), mask.repeat(2, 1)
        features = features + self.among_tables(features, features, mask)
        features = features + self.over_text(features, tokens.repeat(2, 1, 1), mask)
        refined: Tensor = self.norm(sides + self.feed(features))
        return refined


class TableNetwork(nn.Module):
    def __init__(self, input_width: int, event_types: int, relation_types: int, settings: TableSettings) -> None:
        super().__init__()
        width, depths, self.rounds = settings.width, len(settings.depths), settings.rounds
        self.sizes = [event_types, 2 * relation_types * MARKS]
        self.tokens = nn.Sequential(MeanOfDepths(depths, settings.dropout), nn.Linear(input_width // depths, width))
        self.stacks, self.norm = nn.ModuleList(_stack(settings) for _ in range(2)), nn.LayerNorm(width)
        self.dropout, self.scorer = Dropout(settings.dropout), PairScorer(width, sum(self.sizes))
        self.refiner = Refiner(width, sum(self.sizes), settings.dropout) if self.rounds > 1 else None
        self.biases = nn.Parameter(torch.zeros(sum(own + 1 for own in FARTHEST), sum(self.sizes)))

    def forward(self, states: Tensor, divisions: Tensor, mask: Tensor) -> Tables:
        """`divisions` is [batch, n, 2]: the number of each token's clause and sentence."""
        tokens = self.tokens(states)
        sides = self.norm(torch.cat([stack(tokens, mask) for stack in self.stacks]))
        is_filled = (mask[:, :, None] & mask[:, None]).triu()
        for _ in range(self.rounds - 1):
            assert self.refiner
            table = self._score(sides).masked_fill(~is_filled[:, None], IMPOSSIBLE)
            sides = self.refiner(sides, table, tokens, mask)
        cells = is_filled.nonzero()
        table = self._score(sides).permute(0, 2, 3, 1).flatten(0, 2)
        scores = table.index_select(0, is_filled.flatten().nonzero()[:, 0]).float() + self._bias(cells, divisions)
        triggers, relations = (scores + FIRST_BIAS).split(self.sizes, 1)
        return Tables(
            cells, functional.pad(triggers, (1, 0)), functional.pad(relations.unflatten(1, (-1, MARKS)), (1, 0))
        )

    def _score(self, sides: Tensor) -> Tensor:
        table: Tensor = self.scorer(*self.dropout(sides).chunk(2))
        return table

    def _bias(self, cells: Tensor, divisions: Tensor) -> Tensor:
        """Equation 2's b, which here depends on how far apart the two tokens are."""
        window, row, column = cells.T
        gaps = [column - row, *(divisions[window, column] - divisions[window, row]).T]
        beyond = [
            gap[:, None] >= torch.arange(most + 1, device=gap.device) for gap, most in zip(gaps, FARTHEST, strict=True)
        ]
        return torch.cat(beyond, 1).float() @ self.biases


def _stack(settings: TableSettings) -> nn.Module:
    if settings.recurrence in ("lstm", "gru"):
        return Bidirectional(nn.LSTM if settings.recurrence == "lstm" else nn.GRU, settings.width, settings.width // 2)
    return BiSru(settings.width, settings.attention_width, settings.dropout)
