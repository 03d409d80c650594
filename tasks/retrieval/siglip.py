"""SigLIP's two towers, which put pictures and texts in one space. They need torch, which is an extra."""

from collections.abc import Sequence
from functools import cached_property
from io import BytesIO
from typing import Any

from PIL import Image

from hopweave.errors import SettingsError
from hopweave.services.encoder import load_model, missing_packages
from hopweave.tasks.retrieval.vectors import Vectors


class Siglip:
    """The model is loaded when the first vector is wanted, so a search whose vectors are all cached needs no torch."""

    def __init__(self, name: str) -> None:
        self.name = name

    def pictures(self, files: Sequence[bytes]) -> Vectors:
        model, processor = self._loaded
        images = [Image.open(BytesIO(file)).convert("RGB") for file in files]
        return _unit(model.vision_model, processor(images=images, return_tensors="pt"))

    def texts(self, texts: Sequence[str]) -> Vectors:
        model, processor = self._loaded
        # It was trained on texts padded to their full length, and places others poorly.
        inputs = processor(text=list(texts), padding="max_length", max_length=64, truncation=True, return_tensors="pt")
        return _unit(model.text_model, inputs)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        if missing := missing_packages():
            raise SettingsError(
                f"siglip needs {', '.join(missing)}. Run `pip install '.[encoder]'` in a clone, "
                "or do without it: --method bm25, or --using bm25,dense."
            )
        model, processor = load_model(self.name, "--image-encoder")
        if not model.config.model_type.startswith("siglip"):
            raise SettingsError(f"--image-encoder: {self.name} is a {model.config.model_type}; name a SigLIP model")
        return model, processor


def _unit(tower: Any, inputs: Any) -> Vectors:
    import torch

    with torch.inference_mode():
        vectors: Vectors = torch.nn.functional.normalize(tower(**inputs).pooler_output.float(), dim=1).numpy()
    return vectors
