"""The tagger's loss against a corpus's labels and against a teacher's."""

import torch
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from emendo.training.tagger.network import Network, NetworkOutput
from emendo.training.tagger.rows import NO_TARGET, Field, SubwordKind
from emendo.training.tagger.soft_labels import SoftLabels

_DETECTION_WEIGHT = 0.3
_WORD_WEIGHT = 0.2
_EXIT_WEIGHT = 0.5  # For all the exits together.
# At this temperature, tokens that are almost certainly correct also give a gradient.
_TEMPERATURE = 2
# The fraction of a batch's subwords that each head runs on. A constant gives static shapes.
_TOKEN_FRACTION, _GAP_FRACTION, _WORD_FRACTION = 0.28, 0.14, 0.05


def compute_loss(
    network: Network,
    rows: Tensor,
    packed_soft_labels: Tensor | None = None,
    *,
    teacher_weight: float = 0.0,
    dropout: float = 0.0,
    compiled: bool = False,
) -> Tensor:
    """Return the loss per subword. The gold labels have the weight 1 - `teacher_weight`."""
    rows = rows.long()
    flat, output = rows.flatten(0, 1), network(rows, dropout=dropout, compiled=compiled)
    masks = get_output_masks(flat)
    loss = _WORD_WEIGHT * _compute_word_loss(network, output, flat[:, Field.WORD])
    if teacher_weight < 1:
        loss = loss + (1 - teacher_weight) * _compute_gold_loss(network, output, flat, masks)
    if packed_soft_labels is not None:
        soft_labels = SoftLabels.from_packed(packed_soft_labels)
        loss = loss + teacher_weight * _compute_soft_loss(network, output, soft_labels, masks)
    detection = output.logits[:, 2].detach().sigmoid()
    for logits in output.exit_logits:
        exit_loss = F.binary_cross_entropy_with_logits(
            logits, detection, masks[:, 2], reduction="sum"
        )
        loss = loss + exit_loss * _EXIT_WEIGHT / len(output.exit_logits)
    return loss / len(flat)


def get_output_masks(flat: Tensor) -> Tensor:
    """Return 1 where each column of `NetworkOutput.logits` is defined."""
    is_token = flat[:, Field.KIND] == SubwordKind.TOKEN
    return torch.stack([is_token, flat[:, Field.KIND] != SubwordKind.OTHER, is_token], 1).float()


def _compute_gold_loss(
    network: Network, output: NetworkOutput, flat: Tensor, masks: Tensor
) -> Tensor:
    """Any of a token's tags is correct, so their probabilities are summed."""
    token_ids, gap_ids = flat[:, Field.TOKEN_TAG :], flat[:, Field.GAP_TAG, None]
    labels = [
        token_ids[:, 0] != NO_TARGET,
        gap_ids[:, 0] != NO_TARGET,
        flat[:, Field.DETECTION] > 0,
    ]
    loss = _compute_binary_loss(output.logits, torch.stack(labels, 1).float(), masks)
    for predict_tags, tag_ids, is_error, fraction in (
        (network.predict_token_tags, token_ids, labels[0], _TOKEN_FRACTION),
        (network.predict_gap_tags, gap_ids, labels[1], _GAP_FRACTION),
    ):
        indices = _select_top(is_error, fraction)
        log_probabilities = predict_tags(output, indices).gather(1, tag_ids[indices].clamp(min=0))
        summed = log_probabilities.masked_fill(tag_ids[indices] == NO_TARGET, -1e4).logsumexp(1)
        loss = loss - (summed * is_error[indices]).sum()
    return loss


def _compute_soft_loss(
    network: Network, output: NetworkOutput, teacher: SoftLabels, masks: Tensor
) -> Tensor:
    error_probabilities = teacher.logits.sigmoid()
    softened = (teacher.logits / _TEMPERATURE).sigmoid()
    loss = _compute_binary_loss(output.logits, error_probabilities, masks)
    loss = loss + _compute_binary_loss(output.logits / _TEMPERATURE, softened, masks)
    weights = (error_probabilities + 0.1 * error_probabilities.sqrt()) * masks
    for predict_tags, weight, probabilities, tag_ids, fraction in (
        (network.predict_token_tags, weights[:, 0], *teacher[1:3], _TOKEN_FRACTION),
        (network.predict_gap_tags, weights[:, 1], *teacher[3:5], _GAP_FRACTION),
    ):
        indices = _select_top(weight, fraction)
        targets = probabilities[indices]
        log_probabilities = predict_tags(output, indices).gather(1, tag_ids[indices])
        # All the tags outside the teacher's top k count as one class.
        log_remainder = (1.0001 - log_probabilities.exp().sum(1)).log()
        remainder = (1 - targets.sum(1)).clamp(min=0)
        cross_entropy = -(targets * log_probabilities).sum(1) - remainder * log_remainder
        loss = loss + (cross_entropy * weight[indices]).sum()
    return loss


def _compute_word_loss(network: Network, output: NetworkOutput, targets: Tensor) -> Tensor:
    indices = _select_top(targets != NO_TARGET, _WORD_FRACTION)
    logits = network.predict_words(output, indices)
    return F.cross_entropy(logits, targets[indices], ignore_index=NO_TARGET, reduction="sum")


def _compute_binary_loss(logits: Tensor, targets: Tensor, masks: Tensor) -> Tensor:
    losses = F.binary_cross_entropy_with_logits(logits, targets, masks, reduction="none").sum(0)
    return losses[0] + losses[1] + _DETECTION_WEIGHT * losses[2]


def _select_top(priority: Tensor, fraction: float) -> Tensor:
    count = -(-int(len(priority) * fraction) // 8) * 8
    return priority.float().topk(count, sorted=False).indices
