"""Computes a fast first-pass dev score, for monitoring a training run."""

from collections.abc import Mapping

import torch
from torch import Tensor

from emendo.training.tagger.losses import get_output_masks
from emendo.training.tagger.network import Network
from emendo.training.tagger.rows import NO_TARGET, Field, SubwordKind
from emendo.training.tagger.soft_labels import SoftLabels, predict_soft_labels


def format_dev_scores(network: Network, dev_rows: Mapping[str, Tensor]) -> str:
    """Return each dev set's tag-level F0.5 at its best threshold, with that threshold.

    A set with no errors gets its false positives per 1,000 tokens at a threshold of 0.5.
    """
    summaries = []
    for name, rows in dev_rows.items():
        flat = rows.flatten(0, 1).long()
        labels = SoftLabels.from_packed(predict_soft_labels(network, rows))
        error_probabilities = labels.logits.sigmoid() * get_output_masks(flat)
        thresholds = torch.arange(10, 90, device=rows.device) / 100
        proposed = correct = gold = torch.zeros_like(thresholds)
        for error_probability, probabilities, tag_ids, gold_ids in (
            (error_probabilities[:, 0], *labels[1:3], flat[:, Field.TOKEN_TAG :]),
            (error_probabilities[:, 1], *labels[3:5], flat[:, Field.GAP_TAG, None]),
        ):
            best = (probabilities * (tag_ids > 0)).max(1)
            is_correct = (tag_ids.gather(1, best.indices[:, None]) == gold_ids).any(1)
            is_proposed = (best.values * error_probability)[:, None] >= thresholds
            proposed = proposed + is_proposed.sum(0)
            correct = correct + is_proposed[is_correct].sum(0)
            gold = gold + (gold_ids[:, 0] != NO_TARGET).sum()
        if gold[0]:
            score, index = (125 * correct / (proposed + gold / 4)).max(0)
            summaries.append(f"{name} {score:.1f} at {thresholds[index]:.2f}")
        else:
            rate = 1000 * proposed[40] / (flat[:, Field.KIND] == SubwordKind.TOKEN).sum()
            summaries.append(f"{name} {rate:.2f} false positives")
    return ", ".join(summaries)
