"""This module checks that the training extra is installed, and picks one device."""

import os
from importlib.util import find_spec

from hopweave.errors import SettingsError

_NEEDS = ("torch", "transformers", "trl", "peft", "datasets")


def check_installed() -> None:
    if missing := [name for name in _NEEDS if find_spec(name) is None]:
        raise SettingsError(f"training needs {', '.join(missing)}. Run `pip install '.[train]'` in a clone.")


def device_for(preset: str) -> str:
    """Picks the preset's device. It must be called before torch first looks for a GPU."""
    if int(os.environ.get("WORLD_SIZE", "1")) > 1:
        raise SettingsError("`hopweave train` runs in one process; for several, give a TRL export to your own script")
    if preset == "cpu":
        return "cpu"
    # With several in sight, the trainer would cut each batch between them, and part a prompt from its images.
    os.environ["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    import torch

    if not torch.cuda.is_available():
        raise SettingsError("torch finds no GPU; install its CUDA build, or use --preset cpu for a small model")
    return "cuda"


def has_bfloat16(device: str) -> bool:
    """Tells whether a device has native bfloat16. An emulated one is several times slower than float32."""
    import torch

    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities()
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))
