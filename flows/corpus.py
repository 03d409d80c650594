"""An open domain: entries -> corpus tables, and entries -> questions that are proven over all of them."""

from abc import abstractmethod

from msgspec.structs import replace

from hopweave.flows.steps import Steps
from hopweave.manifest import DomainTables, TableFile
from hopweave.tasks.job import Outcome
from hopweave.tasks.questions.corpus import AskCorpus, ListCorpus, shards_of


class CorpusSteps(Steps):
    """A subclass says how its sources become entries."""

    has_rounds = False

    @abstractmethod
    def entries(self) -> list[TableFile]:
        """Tables of `World` records, which together are the corpus."""

    def items(self) -> dict[str, TableFile]:
        self._entries = [file for file in self.entries() if file.rows]
        shards = {f"entries{number}": file for number, file in enumerate(self._entries)}
        self._listings = self.run([ListCorpus(*self.scope, shard, file) for shard, file in shards.items()])
        return shards

    def weave(self, items: dict[str, TableFile], round: int) -> list[Outcome]:
        (asked,) = self.run([AskCorpus(*self.scope, "all", tuple(items.values()))])
        return shards_of(asked)

    def complete(self, domain: DomainTables) -> DomainTables:
        return replace(
            domain,
            entries=self._entries,
            documents=[listing.tables["documents"] for listing in self._listings],
            images=[listing.tables["images"] for listing in self._listings],
        )
