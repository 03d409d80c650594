import random
from collections import Counter

import pytest
from msgspec.structs import replace

from tests.scenes import LEFT, make, photo, random_photo, settings
from tests.stages import build_worlds

PHOTOS = [random_photo(n, split=("train", "train", "validation", "test")[n % 4]) for n in range(120)]


def test_the_order_of_the_photos_makes_no_difference_but_seed_and_round_do():
    assert make(PHOTOS) == make(random.Random(0).sample(PHOTOS, len(PHOTOS)))
    ids = [
        {question.id for question in built[1]} for built in (make(PHOTOS), make(PHOTOS, seed=1), make(PHOTOS, round=1))
    ]
    assert not ids[0] & ids[1]
    assert not ids[0] & ids[2]


def test_each_photo_is_in_worlds_of_its_split_or_in_one_reject():
    photos = [*PHOTOS, photo("barren", ("sky", LEFT))]
    worlds, rejects = build_worlds(photos, settings(), 0)
    placed = [(image.source, world.split) for world in worlds for image in world.images]
    assert sorted([*{id for id, _ in placed}] + [reject.id for reject in rejects]) == sorted(p.id for p in photos)
    assert max(Counter(placed).values()) <= 12
    assert set(placed) <= {(p.id, p.split) for p in photos}
    assert ("barren", "nothing to ask") in [(reject.id, reject.reason) for reject in rejects]


@pytest.mark.parametrize(("least", "most"), [(1, 1), (2, 3), (4, 4), (3, 6), (6, 6)])
def test_worlds_have_the_wanted_number_of_images(least, most):
    worlds, questions = make(PHOTOS, worlds={"min_images": least, "max_images": most})
    assert questions
    assert all(least <= len(world.images) <= most for world in worlds)


@pytest.mark.parametrize("mix", [{1: 1}, {5: 1}, {2: 3, 4: 1}])
def test_the_hop_mix_is_followed(mix):
    hops = Counter(question.hops for question in make(PHOTOS, questions={"hops": mix, "per_world": 8})[1])
    assert set(hops) == set(mix)
    assert all(abs(hops[h] / hops.total() - weight / sum(mix.values())) < 0.1 for h, weight in mix.items())


def test_an_edited_picture_disturbs_only_its_own_worlds():
    before = build_worlds(PHOTOS, settings(), 0)[0]
    own = {world.id for world in before if any(image.source == PHOTOS[0].id for image in world.images)}
    edited = [replace(PHOTOS[0], image_id="f" * 24), *PHOTOS[1:]]
    after = build_worlds(edited, settings(), 0)[0]
    assert {world.id for world in before} - {world.id for world in after} == own != set()


def test_a_new_photo_disturbs_few_worlds():
    photos = [random_photo(n) for n in range(400)]
    before = {world.id for world in build_worlds(photos, settings(), 0)[0]}
    lost = [
        len(before - {w.id for w in build_worlds([*photos, random_photo(f"new{n}")], settings(), 0)[0]})
        for n in range(8)
    ]
    assert sum(lost) / len(lost) < 0.1 * len(before)
