"""The page's static files, and the JSON that it reads and writes."""

import mimetypes
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlencode

import msgspec
from msgspec.structs import replace
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from hopweave.errors import HopweaveError, SettingsError
from hopweave.exports.viewer import samples
from hopweave.exports.viewer.guard import guard
from hopweave.exports.viewer.index import DatasetIndex, NotFoundError, QuestionSearch, RejectSearch, Shard
from hopweave.graphs.proof.prove import Entries, graphs_of
from hopweave.identity import content_digest, context_digest
from hopweave.records import Question, World
from hopweave.services.dataset import Dataset
from hopweave.services.verdicts import add_verdicts
from hopweave.verdicts import Verdict, moment

STATIC = Path(__file__).with_name("static")
_AUDITED_QUESTIONS = 2000
"""Of each domain: enough for a chart, and done in seconds."""

ReviewQueue = Callable[[Dataset, str], Iterable[tuple[World, Question]]]
Auditor = Callable[[Callable[[], Iterable[Shard]], Entries], Mapping[str, object]]
Parsed = TypeVar("Parsed")


class _Named(msgspec.Struct):
    id: str
    number: int = 0


def application(dataset: Dataset, review_queue: ReviewQueue, audit: Auditor) -> Starlette:
    # The system's table may call a script plain text, as Windows' often does, and a browser would not run it.
    mimetypes.add_type("text/javascript", ".js")
    api = _Api(DatasetIndex(dataset), review_queue, audit)
    readers = api.dataset, api.questions, api.rejects, api.sample, api.evidence, api.image, api.figures, api.cheats
    return Starlette(
        routes=[
            *(Route(f"/api/{reader.__name__}", reader) for reader in (*readers, api.queue)),
            Route("/api/verdicts", api.verdicts, methods=["POST"]),
            # An editable install is a tree of links.
            Mount("/", StaticFiles(directory=STATIC, html=True, follow_symlink=True)),
        ],
        middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)],
        exception_handlers=dict.fromkeys((HopweaveError, OSError, msgspec.DecodeError), _explain),
    )


class _Api:
    def __init__(self, index: DatasetIndex, review_queue: ReviewQueue, audit: Auditor) -> None:
        self._index, self._dataset, self._review_queue = index, index.dataset, review_queue
        entries = self._dataset.entries
        self._graph_of = graphs_of(entries)
        self._audit = cache(
            lambda domain: audit(lambda: index.first_shards(domain, _AUDITED_QUESTIONS), entries).get(domain)
        )

    def dataset(self, _: Request) -> Response:
        manifest = self._dataset.manifest
        domains = {
            name: {
                "questions": part.question_count,
                "visual_facts": part.visual_facts,
                "worlds": part.world_count,
                "funnel": part.funnel,
            }
            for name, part in manifest.domains.items()
        }
        root, facets = self._dataset.store.root, self._index.facets()
        return _json({"root": root, "version": manifest.number, "domains": domains, "facets": facets})

    def questions(self, request: Request) -> Response:
        return _json(self._index.questions(_query(request, QuestionSearch)))

    def rejects(self, request: Request) -> Response:
        return _json(self._index.rejects(_query(request, RejectSearch)))

    def sample(self, request: Request) -> Response:
        world, question = self._index.sample(_query(request, _Named).id)
        address = f"/api/image?{urlencode({'id': question.id})}"
        return _json(samples.shown(world, question, lambda number, _: f"{address}&number={number}"))

    def evidence(self, request: Request) -> Response:
        return _json(samples.evidence(*self._index.sample(_query(request, _Named).id), self._graph_of))

    def image(self, request: Request) -> Response:
        """An image is named by its place in a sample, so no request holds a path."""
        asked = _query(request, _Named)
        world, _ = self._index.sample(asked.id)
        if not 1 <= asked.number <= len(world.images):
            raise NotFoundError(f"question {asked.id} has no image {asked.number}")
        content, media_type = samples.picture(self._dataset, world.images[asked.number - 1])
        return Response(content, media_type=media_type)

    def figures(self, request: Request) -> Response:
        return _json(self._index.figures(_query(request, _Named).id))

    def cheats(self, request: Request) -> Response:
        return _json(self._audit(_query(request, _Named).id))

    def queue(self, request: Request) -> Response:
        reviewer = _reviewer(request.query_params.get("reviewer", ""))
        return _json([question.id for _, question in self._review_queue(self._dataset, reviewer)])

    async def verdicts(self, request: Request) -> Response:
        await run_in_threadpool(self._store, msgspec.json.decode(await request.body(), type=Verdict))
        return _json({})

    def _store(self, verdict: Verdict) -> None:
        """The page says when a verdict was given, so one that is sent twice is the same file twice."""
        world, question = self._index.sample(verdict.question_id)
        if verdict.content != content_digest(context_digest(world), question):
            raise SettingsError(f"question {question.id} has changed since it was shown")
        try:
            created = moment(verdict.created).isoformat()
        except ValueError:
            raise SettingsError("a verdict's `created` must be a time in ISO 8601") from None
        checked = replace(verdict, reviewer=_reviewer(verdict.reviewer), via="page", created=created)
        add_verdicts(self._dataset.store, [checked])


def _reviewer(name: str) -> str:
    if not name.strip():
        raise SettingsError("a review needs the reviewer's name")
    return name.strip()


def _query(request: Request, kind: type[Parsed]) -> Parsed:
    return msgspec.convert(dict(request.query_params), kind, strict=False)


def _json(value: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def _explain(_: Request, error: Exception) -> Response:
    is_wrong_request = isinstance(error, SettingsError | msgspec.DecodeError)
    return _json({"error": str(error)}, 404 if isinstance(error, NotFoundError) else 400 if is_wrong_request else 500)
