"""`find` gives the things in the one image that fits a description, such as "a red bus and a bench"."""

from collections.abc import Iterator

from hopweave.errors import ItemError
from hopweave.graphs.descriptions import POSITION, DescriptionIndex
from hopweave.graphs.graph import Picture
from hopweave.graphs.programs.guesses import Guesses
from hopweave.graphs.programs.operator import Doubt, Operator, Result
from hopweave.graphs.programs.probes import Confirmation, has_value, is_there
from hopweave.graphs.programs.trace import Trace
from hopweave.records import Node, Sight


class Find(Operator):
    fields = ("type", "look")
    arity = 0
    is_tallied = True
    describes = True

    def run(self, trace: Trace, index: int, *inputs: Result) -> Result:
        find, descriptions = trace.program[index], trace.graph.index(DescriptionIndex)
        if not find.look:
            raise ItemError("broken program", "a find needs a look")
        possible = descriptions.possible(find.look)
        sure = [picture for picture in possible if all(descriptions.bearer(picture, sight) for sight in find.look)]
        if len(sure) != 1:
            self._check_unique(trace, index)
            raise ItemError("doubtful look", "it is not known to fit any image")
        return Result(tuple(node for node in sure[0].things if find.type in (None, node.type)), picture=sure[0])

    def doubts(self, trace: Trace, index: int) -> Iterator[Doubt]:
        find, guesses, (picture,) = trace.program[index], trace.graph.index(Guesses), self.pictures(trace, index)
        yield Doubt("look not needed", f"step {index + 1}'s look", guesses.share(trace, index))
        if alike := trace.graph.index(DescriptionIndex).told_alike(picture, find.look):
            things = (thing for one in alike for thing in one.things if find.type in (None, thing.type))
            yield Doubt("look not needed", "the images", guesses.share(trace, index, things))

    def check(self, trace: Trace, index: int) -> None:
        self._check_unique(trace, index)
        for sight in trace.program[index].look:
            if sight.value and sight.attribute != POSITION:
                trace.graph.index(DescriptionIndex).check_untold(self.pictures(trace, index)[0], sight.value)

    def pictures(self, trace: Trace, index: int) -> list[Picture]:
        return list(filter(None, [trace.results[index].picture]))

    def confirmations(self, trace: Trace, index: int) -> Iterator[Confirmation]:
        (picture,), descriptions = self.pictures(trace, index), trace.graph.index(DescriptionIndex)
        for thing, fact in filter(None, (descriptions.bearer(picture, sight) for sight in trace.program[index].look)):
            yield is_there(thing)
            if fact:
                yield has_value(thing, fact)

    def rests_on_labels(self, trace: Trace, index: int) -> bool:
        return trace.graph.index(DescriptionIndex).rests_on_labels(trace.program[index].look)

    def candidates(self, trace: Trace, index: int) -> list[Node] | None:
        """Its class is the images with things of its names, whatever it says of them. Names alone leave no choice."""
        find = trace.program[index]
        names = [Sight(name=sight.name) for sight in find.look if sight.name]
        if not names or not any(sight.attribute for sight in find.look):
            return None
        pictures = sorted(trace.graph.index(DescriptionIndex).possible(names), key=lambda picture: picture.image.id)
        things = (thing for picture in pictures for thing in picture.things if find.type in (None, thing.type))
        return [thing for thing in things if thing.id in trace.graph.mentioned]

    def _check_unique(self, trace: Trace, index: int) -> None:
        possible = trace.graph.index(DescriptionIndex).possible(trace.program[index].look)
        if len(possible) != 1:
            raise ItemError("look not unique", f"it might fit {len(possible)} images")


OPERATOR = Find()
