# /// script
# dependencies = ["torch", "transformers"]
# ///
"""Write a tiny random RoBERTa and GPT-2 beside this file, with transformers' outputs for them.

Run it in a separate environment: transformers rejects the tokenizers release that Emendo needs.
"""

import json
from pathlib import Path

import torch
import transformers
from safetensors.torch import save_file
from tokenizers import ByteLevelBPETokenizer, processors

OUTPUT_DIRECTORY = Path(__file__).parent
CORPUS_DIRECTORY = Path(__file__).parents[3] / "examples" / "corpus"

tokenizer = ByteLevelBPETokenizer()
tokenizer.train(
    sorted(str(path) for path in CORPUS_DIRECTORY.glob("*.txt")),
    600,
    special_tokens=["<s>", "<pad>", "</s>", "<mask>"],
    show_progress=False,
)
tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))

torch.manual_seed(0)
torch.set_grad_enabled(False)
config = {
    **{"vocab_size": 600, "bos_token_id": 0, "eos_token_id": 2, "initializer_range": 0.1},
    **{"hidden_size": 64, "num_hidden_layers": 3, "num_attention_heads": 2},
}
roberta = transformers.RobertaForMaskedLM(
    transformers.RobertaConfig(intermediate_size=128, **config)
).eval()
gpt2 = transformers.GPT2LMHeadModel(transformers.GPT2Config(**config)).eval()
for name, model in (("roberta", roberta), ("gpt2", gpt2)):
    model.save_pretrained(OUTPUT_DIRECTORY / name)
    tokenizer.save(str(OUTPUT_DIRECTORY / name / "tokenizer.json"), pretty=False)

# Emendo encodes the first word, like the others, with a leading space.
ids = torch.tensor([tokenizer.encode(" She go to the beautifull school.").ids])
save_file(
    {"ids": ids[0], "hidden_states": roberta.roberta(ids).last_hidden_state[0]},
    OUTPUT_DIRECTORY / "roberta-outputs.safetensors",
)

log_probabilities = {}
for text in ("She go to school.", "She goes to school.", "She go"):
    ids = torch.tensor([[0, *tokenizer.encode(text, add_special_tokens=False).ids]])
    log_probabilities[text] = -gpt2(ids, labels=ids).loss.item() * (ids.shape[1] - 1)
(OUTPUT_DIRECTORY / "gpt2-log-probabilities.json").write_text(
    json.dumps(log_probabilities, indent=2) + "\n"
)
