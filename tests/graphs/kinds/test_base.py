from typing import get_args

import pytest

from hopweave.domains import CAPABILITIES
from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import all_kinds, kind_of, kinds_for
from hopweave.graphs.programs.operator import Operator, operator_of
from hopweave.graphs.programs.trace import NAME
from hopweave.prompts.kinds import phrasing_of
from hopweave.records import Mode, Operation
from hopweave.settings import MODES, QuestionSettings
from tests.galleries import find, follow
from tests.scenes import make, random_photo


def test_every_mode_has_a_kind_and_every_kind_its_words_and_a_domain():
    assert {kind.mode for kind in all_kinds()} == set(get_args(Mode))
    offers = [features for domain in CAPABILITIES.values() for features in (domain.world, domain.corpus)]
    offers += [Graph(world).features for world in make([random_photo(number) for number in range(6)])[0]]
    for kind in all_kinds():
        assert {"word_question", "word_steps"} <= set(dir(phrasing_of(kind)))
        assert any(kind.needs <= features for features in offers)


def test_every_operation_has_its_operator():
    assert all(isinstance(operator_of(op), Operator) for op in get_args(Operation.__annotations__["op"]))


@pytest.mark.parametrize(
    ("features", "modes", "asked"),
    [
        (CAPABILITIES["natural"].world, {}, ["t2v"]),
        (CAPABILITIES["natural"].world, {"v2t": 1, "t2v": 2}, ["t2v", "v2t"]),
        (CAPABILITIES["video"].world, {"v2t": 1}, ["t2v"]),
        (CAPABILITIES["paper"].world, {}, ["t2v"] * 5),
        (CAPABILITIES["encyclopedia"].corpus, {}, list(MODES)),
        (CAPABILITIES["encyclopedia"].corpus, {"t2v2t": 1}, ["t2v2t"]),
    ],
)
def test_a_graph_is_asked_the_wanted_kinds_that_it_allows(features, modes, asked):
    assert [kind.mode for kind in kinds_for(features, QuestionSettings(modes=modes))] == asked


def test_a_program_is_of_no_kind_in_a_domain_that_lacks_what_it_needs():
    program = find("dog"), follow("was painted by"), NAME
    assert kind_of(CAPABILITIES["natural"].world, program).mode == "v2t"
    with pytest.raises(ItemError, match="broken program"):
        kind_of(CAPABILITIES["video"].world, program)
