"""Runs stages in memory: a domain's real jobs, or one stage's plain function with a log of its own."""

from itertools import chain

from hopweave.services.tables import write_table
from hopweave.tasks.domains.papers import graph as paper_graph
from hopweave.tasks.domains.photos import corpus, graph
from hopweave.tasks.dry_run.memory import DryRun, find_items
from hopweave.tasks.questions import filter, sample, text
from hopweave.tasks.stage_log import StageLog


def ingested(settings, domain, models=None):
    """A dry run over all of the domain's sources, and its items as `run.weave` takes them."""
    run = DryRun(settings, domain, models)
    return run, run.ingest(chain(*find_items(settings, domain, StageLog(domain, "read"))))


def woven_from(items, settings, domain, models=None, round=0):
    """The worlds, questions and rejects that the stages from graph on make of items that are records already."""
    run = DryRun(settings, domain, models)
    shards = {"all": write_table(run.store, "items", items, type(items[0]))}
    return *run.weave(shards, round), run.rejects


def _logged(function, stage, place, domain="natural"):
    """The call gives the results and then the rejects. The log is the function's argument number `place`."""

    def call(*arguments):
        log = StageLog(domain, stage)
        result = function(*arguments[:place], log, *arguments[place:])
        return *(result if isinstance(result, tuple) else [result]), log.rejects

    return call


build_worlds = _logged(graph.build_worlds, "graph", 3)
weave_corpus = _logged(corpus.weave_corpus, "graph", 2)
build_drafts = _logged(paper_graph.build_drafts, "graph", 5, "paper")
write_text = _logged(text.write_text, "text", 2)
sample_questions = _logged(sample.sample_questions, "sample", 2)
filter_questions = _logged(filter.filter_questions, "filter", 3)
ask = _logged(sample.ask_corpus, "ask", 2, "encyclopedia")
