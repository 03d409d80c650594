"""This module chooses the writer that the settings name."""

from hopweave.prompts.writers import BuiltinWriter, Writer
from hopweave.requests import Models
from hopweave.settings import Settings


def writer_for(settings: Settings, models: Models | None) -> Writer:
    """The model writer needs the gateway. The built-in one needs nothing, and doesn't pay for importing Jinja."""
    if not settings.writer.is_model:
        return BuiltinWriter()
    if isinstance(models, BuiltinWriter):
        return models  # This is an estimate's recorder.
    if models is None:
        raise ValueError(f"the writer {settings.writer.model} needs a gateway")
    from hopweave.prompts.model.request_builder import RequestBuilder
    from hopweave.prompts.model.writer import ModelWriter
    from hopweave.prompts.templates import Prompts

    return ModelWriter(RequestBuilder(settings.writer, Prompts(settings.prompts)), models)


def writer_key(settings: Settings, *prompts: str) -> object:
    """Returns what a stage's result owes to the writer. Moving a model to another address changes nothing."""
    if not settings.writer.is_model:
        return settings.writer.model
    from hopweave.prompts.templates import Prompts

    chosen = settings.writer.model_dump(mode="json", exclude={"api_base", "styles"})
    return chosen, [Prompts(settings.prompts).source(name) for name in prompts]
