"""Several events of one type on one trigger, as in "A and B each sold their shares"."""

from itertools import combinations, islice

import networkx
import torch

from modeling.heads.calibration import Calibration
from modeling.heads.links import PairScorer, Reading

MAX_EVENTS_ON_A_TRIGGER = 12


def split_arguments(
    splitter: PairScorer | None, calibration: Calibration, reading: Reading, fillers: set[int]
) -> list[set[int]]:
    """The largest groups of a trigger's fillers in which no two belong apart. Groups may share fillers."""
    if splitter is None or len(fillers) < 2:
        return [fillers]
    pairs = torch.tensor(list(combinations(sorted(fillers), 2)))
    is_apart = calibration.chances("apart", splitter(reading, *pairs.T)[:, 0]) > 0.5
    together: networkx.Graph[int] = networkx.empty_graph(fillers)
    together.add_edges_from(map(tuple, pairs[~is_apart].tolist()))
    groups = list(islice(networkx.find_cliques(together), MAX_EVENTS_ON_A_TRIGGER + 1))
    return [fillers] if len(groups) > MAX_EVENTS_ON_A_TRIGGER else [set(group) for group in sorted(map(sorted, groups))]
