"""This module loads a vision model, gives it LoRA adapters, and saves what it has learnt."""

from pathlib import Path
from typing import Any

from hopweave.errors import ModelError, SettingsError
from hopweave.tasks.training.machine import has_bfloat16


def load_model(name: str, device: str, image_size: int | None = None) -> tuple[Any, Any]:
    """A model on Hugging Face or in a folder, and its processor."""
    import torch
    from transformers import AutoModelForImageTextToText, AutoProcessor

    try:
        processor = AutoProcessor.from_pretrained(name)
        dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
        model = AutoModelForImageTextToText.from_pretrained(name, dtype=dtype)
    except (OSError, ValueError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"--model: {name} cannot be loaded as a vision model ({cause})") from error
    if image_size:
        _show_in_one_tile(processor, model.config, image_size)
    return model.to(device), processor


def with_adapters(model: Any, rank: int) -> Any:
    """Adds LoRA adapters to every linear layer of the language model, and none to the vision tower."""
    import torch
    from peft import LoraConfig, get_peft_model

    layers = {module for module in model.get_decoder().modules() if isinstance(module, torch.nn.Linear)}
    names = [name for name, module in model.named_modules() if module in layers]
    return get_peft_model(model, LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=names, task_type="CAUSAL_LM"))


def weight_change(model: Any) -> float:
    """The norm of what merging the adapters adds, as a share of the norm of the weights that it is added to."""
    import torch
    from peft.tuners.lora import LoraLayer

    norms = []
    with torch.no_grad():
        for layer in (module for module in model.modules() if isinstance(module, LoraLayer)):
            before = layer.get_base_layer().weight
            # What is too small for the weights' precision is lost, and so is not counted.
            after = (before + layer.get_delta_weight("default")).to(before.dtype)
            norms.append(torch.stack([(after.float() - before.float()).norm(), before.float().norm()]))
    added, whole = torch.stack(norms).norm(dim=0)
    return float(added / whole)


def save_model(model: Any, processor: Any, adapter: Path, merged: Path) -> None:
    """Saves the adapters alone, and a merged model that a server can load without PEFT."""
    model.save_pretrained(adapter)
    model.merge_and_unload().save_pretrained(merged)
    processor.save_pretrained(merged)


def _show_in_one_tile(processor: Any, config: Any, side: int) -> None:
    """Makes SmolVLM show each image as one tile, in place of 13 or more that each cost a page of text."""
    images = processor.image_processor
    if not hasattr(images, "max_image_size"):
        raise SettingsError("--image-size, which --preset cpu sets, is for SmolVLM and Idefics3 models only")
    images.do_image_splitting = False
    images.size, images.max_image_size = {"longest_edge": side}, {"longest_edge": side}
    processor.image_seq_len = (side // config.vision_config.patch_size // config.scale_factor) ** 2
