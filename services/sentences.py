"""This module runs a sentence-transformers model through ONNX. Its libraries are imported only on use."""

import json
import os
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hopweave.errors import ModelError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

DEFAULT_ENCODER = "sentence-transformers/all-distilroberta-v1"

_GRAPHS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER, _MODULES, _LIMITS, _POOLING = (
    "tokenizer.json",
    "modules.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
)
_TOKENS_IN_A_BATCH = 1024
_MOST_CACHED = 50_000


class SentenceEncoder:
    """Embeds texts as vectors, and remembers the vectors of the latest 50,000."""

    def __init__(self, folder: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from loky import cpu_count
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        self._first_token = _pools_first_token(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_config(folder / _LIMITS).get("max_seq_length") or 512)
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # Left alone, it counts the host's cores, even in a container that may use few of them.
        options.intra_op_num_threads = cpu_count()
        # Threads that spin while they wait take the processor from a trainer, or from a model that is being served.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(str(_graph_in(folder)), options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._cached: dict[str, Vectors] = {}
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> "Vectors":
        """A row of length 1 for each text, so that a dot product is a cosine."""
        import numpy as np

        if not texts:
            return self.embed([""])[:0]
        with self._lock:
            known = {text: self._cached.pop(text) for text in dict.fromkeys(texts) if text in self._cached}
            known.update(self._embedded([text for text in dict.fromkeys(texts) if text not in known]))
            self._cached.update(known)
            if len(self._cached) > _MOST_CACHED:
                self._cached = dict(list(self._cached.items())[-_MOST_CACHED:])
        return np.stack([known[text] for text in texts])

    def _embedded(self, texts: list[str]) -> Iterator[tuple[str, "Vectors"]]:
        """Embeds the texts in batches of one length, so that no time is spent on padding."""
        # Half of a surrogate pair is valid in JSON, but not in the tokeniser.
        encodings = self._tokenizer.encode_batch([text.strip().encode(errors="replace").decode() for text in texts])
        by_length: dict[int, list[int]] = {}
        for index, encoding in enumerate(encodings):
            by_length.setdefault(len(encoding), []).append(index)
        for length, indexes in by_length.items():
            size = max(1, _TOKENS_IN_A_BATCH // max(1, length))
            for start in range(0, len(indexes), size):
                batch = indexes[start : start + size]
                vectors = self._run([encodings[index].ids for index in batch])
                yield from zip((texts[index] for index in batch), vectors, strict=True)

    def _run(self, tokens: list[list[int]]) -> "Vectors":
        import numpy as np

        ids = np.array(tokens, dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        pooled = states[:, 0] if self._first_token else states.mean(axis=1)
        vectors: Vectors = pooled / np.linalg.norm(pooled, axis=1, keepdims=True).clip(min=1e-12)
        return vectors


@cache
def load_encoder(name: str = DEFAULT_ENCODER) -> SentenceEncoder:
    """A model in a folder or on Hugging Face, loaded once in each process. A name with no owner is SBERT's."""
    try:
        folder = Path(name).expanduser()
        return SentenceEncoder(folder if folder.is_dir() else _downloaded(name))
    except Exception as error:  # onnxruntime and tokenizers raise plain Exceptions.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"the encoder {name} could not be loaded: {cause.rstrip('.')}. "
            f"Name a folder or a Hugging Face model that has {_TOKENIZER} and {_GRAPHS[0]}."
        ) from error


def _downloaded(name: str) -> Path:
    """Gives the folder of a model from Hugging Face, and uses the network only if it is not cached."""
    if name.startswith((".", "/", "~")):
        raise ValueError("there is no such folder")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import try_to_load_from_cache

    repository = name if "/" in name else f"sentence-transformers/{name}"
    graph, tokenizer = (try_to_load_from_cache(repository, file) for file in (_GRAPHS[0], _TOKENIZER))
    if not (isinstance(graph, str) and isinstance(tokenizer, str)):
        # File by file, because not every mirror lists a repository. The graph is last, and so marks a whole download.
        for file in (_TOKENIZER, _MODULES, _LIMITS, _POOLING, _GRAPHS[0]):
            graph = _fetched(repository, file)
            if graph is None and file in (_TOKENIZER, _GRAPHS[0]):
                raise ValueError(f"Hugging Face has no {repository}/{file}")
    return Path(str(graph)).parents[1]


def _fetched(repository: str, file: str) -> str | None:
    """Downloads a file, or gives None if the hub lacks it. The client mistakes a mirror's 404 for no connection."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

    try:
        return hf_hub_download(repository, file)
    except EntryNotFoundError as error:
        refusal = error.__cause__ if isinstance(error.__cause__, HfHubHTTPError) else error
        if isinstance(refusal, HfHubHTTPError) and refusal.response.status_code == HTTPStatus.NOT_FOUND:
            return None
        raise


def _graph_in(folder: Path) -> Path:
    for name in _GRAPHS:
        if (folder / name).is_file():
            return folder / name
    raise ValueError("it has no ONNX file")


def _pools_first_token(folder: Path) -> bool:
    """Tells whether a model pools by its first token. Raises if its pooling cannot be reproduced here."""
    if any(module["type"].endswith("Dense") for module in _config(folder / _MODULES)):
        raise ValueError("it has a dense layer after its pooling, which its ONNX file leaves out")
    pooling = _config(folder / _POOLING)
    modes = [key.removeprefix("pooling_mode_") for key, on in pooling.items() if key.startswith("pooling_mode_") and on]
    mode = "+".join(modes) or pooling.get("pooling_mode", "mean")
    if mode not in ("mean", "mean_tokens", "cls", "cls_token"):
        raise ValueError(f"it pools by {mode}, and only the mean and the first token are supported")
    return mode.startswith("cls")


def _config(file: Path) -> Any:
    return json.loads(file.read_bytes()) if file.is_file() else {}
