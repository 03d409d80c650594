"""The video domain. The stage in square brackets runs only if the settings name a vision model.

read -> describe -> ingest -> dedupe -> [confirm] -> (graph -> text -> sample -> filter) per round
"""

from hopweave.flows.steps import Steps
from hopweave.manifest import TableFile
from hopweave.tasks.domains.videos.source import ReadTracks
from hopweave.tasks.domains.videos.stages import ConfirmFacts, DedupeClips, Describe, TakeFrames, WeaveClips
from hopweave.tasks.job import Outcome
from hopweave.tasks.publishing.funnel import nothing_left, rejects_of


class VideoSteps(Steps):
    def items(self) -> dict[str, TableFile]:
        reads = self.run([ReadTracks(*self.scope, name, source) for name, source in self.sources.items()])
        clips = tuple(file for read in reads for file in self._ingest(read))
        (deduped,) = self.run([DedupeClips(*self.scope, "all", clips)])
        if not self.settings.videos.vision_model:
            return deduped.tables
        confirmed = self.run([ConfirmFacts(*self.scope, shard, file) for shard, file in deduped.tables.items()])
        return {outcome.shard: outcome.tables["clips"] for outcome in confirmed}

    def weave(self, items: dict[str, TableFile], round: int) -> list[Outcome]:
        jobs = [WeaveClips(*self.scope, f"round{round}/{shard}", file, round) for shard, file in items.items()]
        return self.word(self.run(jobs))

    def _ingest(self, read: Outcome) -> list[TableFile]:
        source = self.sources[read.shard]
        # One clip is often a source of its own, and may well have nothing to ask. Having no video at all is a mistake.
        if not read.tables:
            raise nothing_left(f"{source.path} yields no videos", rejects_of([read], self.settings.out))
        described = self.run(
            [Describe(*self.scope, f"{read.shard}/{name}", file) for name, file in read.tables.items()]
        )
        ingested = self.run([TakeFrames(*self.scope, done.shard, source, done.tables["videos"]) for done in described])
        return [outcome.tables["clips"] for outcome in ingested]
