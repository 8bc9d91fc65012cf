"""Exports a masked language model to ONNX in a folder, with the sparse vectors that PyTorch gives for some texts."""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

MODEL = "distilbert/distilbert-base-uncased"
TEXTS = ["The automobile needs new brakes.", "tea", "Größe 数据库 " * 20]

folder = Path(sys.argv[1])
(folder / "onnx").mkdir(parents=True, exist_ok=True)
tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForMaskedLM.from_pretrained(MODEL, attn_implementation="eager").eval()
tokenizer.save_pretrained(folder)
model.config.save_pretrained(folder)

names = ["input_ids", "attention_mask"]
example = tokenizer(TEXTS[0], return_tensors="pt")
axes = {name: {0: "batch", 1: "tokens"} for name in [*names, "logits"]}
inputs = tuple(example[name] for name in names)
path = folder / "onnx/model.onnx"
torch.onnx.export(model, inputs, path, input_names=names, output_names=["logits"], dynamic_axes=axes, dynamo=False)

cases = []
for text in TEXTS:
    encoded = tokenizer(text, return_tensors="pt")
    with torch.no_grad():
        weights = torch.log1p(torch.relu(model(*(encoded[name] for name in names)).logits[0]))
    cases.append({"text": text, "max": weights.max(0).values.tolist(), "sum": weights.sum(0).tolist()})
(folder / "reference.json").write_text(json.dumps(cases))
