from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hopweave.prompts.delphi import Draft
from hopweave.services.sentences import load_encoder
from hopweave.tasks.delphi.clustering import cluster, merge_chains
from tests.panels import CHAINS, ENCODER, place_of

THRESHOLD = 0.45


def components(similarity):
    return nx.number_connected_components(nx.from_numpy_array(similarity >= THRESHOLD))


def written(*chains):
    """Steps with one number are alike, and so, but less, are neighbours: they speak of one thing."""
    steps = np.concatenate(chains)
    apart = abs(np.subtract.outer(steps, steps))
    similarity = np.select([apart == 0, apart == 1], [0.8, 0.55], 0.1)
    np.fill_diagonal(similarity, 1)
    return steps, similarity, [writer for writer, chain in enumerate(chains) for _ in chain]


def test_a_chain_that_connected_components_collapse_keeps_its_steps():
    steps, similarity, writers = written(range(9), range(9), [0, 1, 2, 3, 5, 6, 7, 8], range(9))
    assert (len(steps), components(similarity)) == (35, 1)
    assert steps[merge_chains(similarity, writers, THRESHOLD, 2)].tolist() == list(range(9))


def test_the_order_is_that_of_most_writers_however_many_steps_one_adds():
    steps, similarity, writers = written([0, 2], [0, 2], [2, *range(10, 50, 2), 0], [0, 2, *range(60, 100, 2)])
    assert steps[merge_chains(similarity, writers, THRESHOLD, 2)].tolist() == [0, 2]


def test_a_step_needs_its_support_from_other_writers():
    steps, similarity, writers = written([0, 5, 5], [0])
    assert steps[merge_chains(similarity, writers, THRESHOLD, 2)].tolist() == [0]


def test_the_medoid_is_the_step_nearest_to_the_others():
    similarity = np.array([[1, 0.9, 0.5], [0.9, 1, 0.9], [0.5, 0.9, 1]])
    assert merge_chains(similarity, [0, 1, 2], THRESHOLD, 3) == [1]


@settings(max_examples=40)
@given(st.lists(st.integers(0, 3), max_size=20).map(sorted), st.integers(0, 999))
def test_clusters_are_tight_and_no_two_could_be_one(writers, seed):
    vectors = np.random.default_rng(seed).normal(0.5, size=(len(writers), 4))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    similarity = vectors @ vectors.T

    def is_tight(steps):
        return all(similarity[a, b] >= THRESHOLD and writers[a] != writers[b] for a, b in combinations(steps, 2))

    clusters = cluster(similarity, writers, THRESHOLD)
    assert sorted(step for steps in clusters for step in steps) == list(range(len(writers)))
    assert all(map(is_tight, clusters))
    assert not any(is_tight(one + other) for one, other in combinations(clusters, 2))


@pytest.mark.slow
def test_with_the_real_encoder_components_collapse_and_the_chain_is_recovered():
    chains = [Draft(steps=steps).steps for steps in CHAINS.values()]
    texts, writers = zip(*((text, writer) for writer, chain in enumerate(chains) for text in chain), strict=True)
    vectors = load_encoder(ENCODER).embed(texts)
    similarity = vectors @ vectors.T
    assert (len(texts), components(similarity)) == (19, 2)
    assert [place_of(texts[step]) for step in merge_chains(similarity, writers, THRESHOLD, 2)] == [0, 1, 2, 3, 4]
