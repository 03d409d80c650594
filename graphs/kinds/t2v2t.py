"""In this kind the text picks a set of images, a look finds one of them, and the text goes on from it to a name."""

from collections.abc import Iterator
from random import Random

from hopweave.graphs.kinds.by_description import ByDescription, check_no_detour
from hopweave.graphs.programs.trace import NAME, Program, Trace
from hopweave.graphs.sampling.walks import Walker
from hopweave.records import Node


class TextToImageToText(ByDescription):
    mode = "t2v2t"
    form = "start( follow)+ filter( follow)+ name"
    needs_sets = True
    answer_in = "text"

    def draft(self, walker: Walker, thing: Node, rng: Random) -> Iterator[Program]:
        if onward := [path for path in walker.leading_from(thing.id, rng) if len(path.ways) <= 2]:
            for filtered in walker.sets(thing, rng):
                yield *filtered, *walker.follows(rng.choice(onward)), NAME

    def check_path(self, trace: Trace) -> None:
        member, answer = trace.results[trace.ending].node, trace.results[-2].node
        path = trace.path(trace.ending - 1, member) + trace.path(len(trace.program) - 2, answer)
        check_no_detour(trace.graph, path, [operation for operation in trace.program if operation.op == "follow"])


KINDS = [TextToImageToText()]
