"""The natural domain: read -> ingest -> dedupe -> [extract], and then graph -> text -> sample -> filter -> [confirm].

The stages in square brackets run only for photos that a model annotates. In an open domain, graph makes one corpus
of all the photos, and the rest is as for any corpus.
"""

from hopweave.flows.corpus import CorpusSteps
from hopweave.flows.steps import Steps
from hopweave.manifest import TableFile
from hopweave.settings import Settings
from hopweave.tasks.domains.photos.confirm import Confirm
from hopweave.tasks.domains.photos.corpus import WeaveCorpus
from hopweave.tasks.domains.photos.dedupe import Dedupe
from hopweave.tasks.domains.photos.extract import Extract
from hopweave.tasks.domains.photos.ingest import Ingest
from hopweave.tasks.domains.photos.source import ReadPhotos
from hopweave.tasks.job import Outcome
from hopweave.tasks.questions.stages import BuildGraph


def photo_steps(settings: Settings, domain: str) -> Steps:
    return (PhotoCorpusSteps if settings.questions.open_domain else PhotoSteps)(settings, domain)


class _FromPhotos(Steps):
    def photos(self) -> dict[str, TableFile]:
        reads = self.run([ReadPhotos(*self.scope, name, source) for name, source in self.sources.items()])
        arrivals = tuple(file for read in reads for file in self.ingest(Ingest, read, "photos"))
        (distinct,) = self.run([Dedupe(*self.scope, "all", arrivals)])
        if not self.settings.annotators(self.domain):
            return distinct.tables
        extracted = self.run([Extract(*self.scope, shard, file) for shard, file in distinct.tables.items()])
        return {outcome.shard: outcome.tables["photos"] for outcome in extracted}

    def confirm(self, proven: list[Outcome]) -> list[Outcome]:
        return self.sift(Confirm, proven) if self.settings.annotators(self.domain) else proven


class PhotoSteps(_FromPhotos):
    def items(self) -> dict[str, TableFile]:
        return self.photos()

    def weave(self, items: dict[str, TableFile], round: int) -> list[Outcome]:
        jobs = [BuildGraph(*self.scope, f"round{round}/{shard}", file, round) for shard, file in items.items()]
        return self.confirm(self.word(self.run(jobs)))


class PhotoCorpusSteps(_FromPhotos, CorpusSteps):
    def entries(self) -> list[TableFile]:
        (woven,) = self.run([WeaveCorpus(*self.scope, "all", tuple(self.photos().values()))])
        return [woven.tables["entries"]]

    def weave(self, items: dict[str, TableFile], round: int) -> list[Outcome]:
        return self.confirm(super().weave(items, round))
