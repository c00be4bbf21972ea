"""Fitting the weights that choose among the lexicon's spellings and derivations."""

from collections.abc import Iterable, Mapping

import torch
from torch.nn.utils.rnn import pad_sequence

from emendo.models.tagger.candidates import CANDIDATE_FEATURES
from emendo.models.tagger.model import TaggerModel
from emendo.models.tagger.tags import Action
from emendo.training.pairs import SentencePair
from emendo.training.tagger.labels import Labeller

_MAX_EXAMPLES = {Action.SPELL: 2500, Action.DERIVE: 600}
# The weights are regularized towards these values.
_PRIOR = {"context": 1.0, "frequency": 0.5, "distance": -2.0, "meant_form": 3.0, "none": -5.0}


def fit_candidate_weights(
    pairs: Iterable[SentencePair],
    labeller: Labeller,
    model: TaggerModel,
    *,
    prior: Mapping[str, Mapping[str, float]],
) -> dict[str, dict[str, float]]:
    """Return each action's weights, by conditional logistic regression on the errors in `pairs`."""
    examples: dict[Action, list[tuple[torch.Tensor, int]]] = {
        action: [] for action in _MAX_EXAMPLES
    }
    for pair in pairs:
        edits = [
            (edit, tag.action)
            for edit in labeller.find_edits(pair)
            for tag in labeller.find_tags(pair.source, edit)
            if tag.action in examples and len(examples[tag.action]) < _MAX_EXAMPLES[tag.action]
        ]
        for output in filter(None, model.encoder.encode_sentences([pair.source] if edits else [])):
            for edit, action in edits:
                state = output.token_states[edit.start]
                candidates, features = model.candidate_scorer.build_candidates(
                    pair.source, edit.start, state, action
                )
                target_index = [*candidates, edit.replacement].index(edit.replacement)
                examples[action].append((torch.tensor(features), target_index))
    return {
        action: _fit_weights(action_examples, prior.get(action, _PRIOR))
        for action, action_examples in examples.items()
    }


def _fit_weights(
    examples: list[tuple[torch.Tensor, int]], prior: Mapping[str, float]
) -> dict[str, float]:
    prior_weights = torch.tensor([prior.get(name, 0.0) for name in CANDIDATE_FEATURES])
    weights = prior_weights.clone().requires_grad_()
    if examples:
        features = pad_sequence([rows for rows, _ in examples], batch_first=True)
        lengths = torch.tensor([len(rows) for rows, _ in examples])
        padding = torch.arange(features.shape[1]) >= lengths[:, None]
        target_indices = torch.tensor([target_index for _, target_index in examples])
        optimizer = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

        def compute_loss() -> torch.Tensor:
            optimizer.zero_grad()
            scores = (features @ weights).masked_fill(padding, -torch.inf)
            total = torch.nn.functional.cross_entropy(scores, target_indices, reduction="sum")
            total += (weights - prior_weights).square().sum()
            total.backward()  # type: ignore[no-untyped-call]
            return total

        optimizer.step(compute_loss)  # type: ignore[no-untyped-call]
    return {
        name: round(weight, 3)
        for name, weight in zip(CANDIDATE_FEATURES, weights.tolist(), strict=True)
    }
