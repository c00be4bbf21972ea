"""A teacher's probabilities for each subword of some rows, in a compact array."""

from typing import NamedTuple, Self

import torch
from torch import Tensor

from emendo.training.tagger.network import Network

_TOKEN_TOP_K, _GAP_TOP_K = 8, 4
_COLUMN_COUNTS = (3, _TOKEN_TOP_K, _TOKEN_TOP_K, _GAP_TOP_K, _GAP_TOP_K)
_GPU_BATCH_ROWS, _CPU_BATCH_ROWS = 384, 8


class SoftLabels(NamedTuple):
    """`logits` is as in `NetworkOutput`. Each head has its top-k tags by P(tag | error)."""

    logits: Tensor
    token_probabilities: Tensor
    token_tag_ids: Tensor
    gap_probabilities: Tensor
    gap_tag_ids: Tensor

    @classmethod
    def from_packed(cls, packed: Tensor) -> Self:
        """Return flat labels from the output of `pack_soft_labels`."""
        logits, *tops = packed.flatten(0, -2).split_with_sizes(_COLUMN_COUNTS, 1)
        token_ids, gap_ids = (ids.contiguous().view(torch.short).long() for ids in tops[1::2])
        return cls(logits.float(), tops[0].float(), token_ids, tops[2].float(), gap_ids)


def pack_soft_labels(logits: Tensor, token_tags: Tensor, gap_tags: Tensor) -> Tensor:
    """Return one float16 row per subword, from P(tag | error). Tag ids are stored bit for bit."""
    columns = [logits.half()]
    for probabilities, count in ((token_tags, _TOKEN_TOP_K), (gap_tags, _GAP_TOP_K)):
        top = probabilities.topk(count)
        columns += [top.values.half(), top.indices.short().view(torch.half)]
    return torch.cat(columns, 1)


@torch.no_grad()
def predict_soft_labels(network: Network, rows: Tensor, *, compiled: bool = False) -> Tensor:
    """Return packed soft labels with the first two dimensions of `rows`."""
    batch_size = _GPU_BATCH_ROWS if rows.is_cuda else _CPU_BATCH_ROWS
    label_batches = []
    for batch in torch.split(rows, batch_size):
        output = network(batch.long(), compiled=compiled and len(batch) == batch_size)
        indices = torch.arange(len(output.states), device=rows.device)
        token_tags = network.predict_token_tags(output, indices).exp_()
        gap_tags = network.predict_gap_tags(output, indices).exp_()
        label_batches.append(pack_soft_labels(output.logits, token_tags, gap_tags))
    return torch.cat(label_batches).view(*rows.shape[:2], -1)
