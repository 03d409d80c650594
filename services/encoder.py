"""This module loads an image-text encoder such as SigLIP. Its torch is an extra, imported only on use."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any, Protocol

from PIL import Image

from hopweave.errors import ModelError, SettingsError

_NEEDS = ("torch", "transformers", "sentencepiece")


class Encoder(Protocol):
    def score(self, pictures: Sequence[Image.Image], texts: Sequence[str]) -> list[list[float]]:
        """For each picture, how well each text fits it. Only the order of the scores means anything."""


def missing_packages() -> list[str]:
    return [name for name in _NEEDS if find_spec(name) is None]


def load_model(name: str, setting: str) -> tuple[Any, Any]:
    """The model and its processor. `setting` is where the user named it."""
    from transformers import AutoModel, AutoProcessor

    try:
        return AutoModel.from_pretrained(name).eval(), AutoProcessor.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise ModelError(f"{setting}: {name} could not be loaded: {error}") from None


def check_installed() -> None:
    """Raises, before any work is done, if the packages that an encoder needs are missing."""
    if missing := missing_packages():
        raise SettingsError(
            f"videos.encoder needs {', '.join(missing)}. Run `pip install '.[encoder]'` in a clone, or leave it out."
        )


@cache
def load_image_encoder(name: str) -> Encoder:
    """A model on Hugging Face or in a folder, loaded once in each process."""
    check_installed()
    return _Siglip(name)


class _Siglip:
    def __init__(self, name: str) -> None:
        self._model, self._processor = load_model(name, "videos.encoder")

    def score(self, pictures: Sequence[Image.Image], texts: Sequence[str]) -> list[list[float]]:
        import torch

        # SigLIP was trained on texts padded to their full length, and scores others poorly.
        inputs = self._processor(
            images=list(pictures), text=list(texts), padding="max_length", truncation=True, return_tensors="pt"
        )
        with torch.inference_mode():
            scores: list[list[float]] = self._model(**inputs).logits_per_image.tolist()
        return scores
