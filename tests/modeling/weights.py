import torch


def same_weights(first, second):
    pairs = zip(first.weights.parameters(), second.weights.parameters(), strict=True)
    return all(torch.equal(*pair) for pair in pairs)
