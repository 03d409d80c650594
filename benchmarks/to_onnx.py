"""Writes a sentence-transformers model that has only torch weights as a folder that `--encoder` can load.

    VENV/bin/python benchmarks/to_onnx.py sentence-transformers/all-distilroberta-v1 FOLDER

VENV has sentence-transformers, torch, onnx and onnxscript.
"""

import argparse
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("folder", type=Path)
    given = parser.parse_args()
    model = SentenceTransformer(given.model, device="cpu")
    model.save(str(given.folder))
    tokens = model.tokenizer(["An example.", "Another, longer example."], padding=True, return_tensors="pt")
    inputs = {name: tokens[name] for name in ("input_ids", "attention_mask")}
    shapes = {name: {0: "batch", 1: "tokens"} for name in inputs}
    torch.onnx.export(model[0].auto_model.eval(), (), given.folder / "model.onnx", kwargs=inputs, dynamic_shapes=shapes)


if __name__ == "__main__":
    main()
