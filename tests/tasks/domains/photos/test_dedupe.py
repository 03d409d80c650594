from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from hopweave.items import Photo, Thing
from hopweave.tasks.domains.photos.dedupe import PhotoCopy, find_duplicates
from hopweave.tasks.domains.photos.ingest import IngestedPhoto


def claim(id, *, file=None, look=None, pinned=None, things=1, shard=0):
    photo = Photo(
        id=id,
        image_id=file or id,
        path="",
        width=1,
        height=1,
        split=pinned or "test",
        things=[Thing(id=str(n), name="cup", box=(0, 0, 1, 1)) for n in range(things)],
        relations=[],
    )
    return PhotoCopy.of(IngestedPhoto(photo, None if look is None else f"{look:016x}", pinned is not None), (shard, 0))


def kept(*claims):
    dropped = [loser for loser, _ in find_duplicates(claims)]
    return [claim.id for claim in claims if claim not in dropped]


def test_the_strictest_pin_wins_then_the_richer_annotation_then_the_id():
    ranked = [
        claim("z", file="x", pinned="test"),
        claim("y", file="x", pinned="validation", things=2),
        claim("x", file="x", pinned="train", things=3),
        claim("w", file="x", things=5),
        claim("a", file="x", things=4),
        claim("b", file="x", things=4),
    ]
    for best in range(len(ranked)):
        assert {tuple(kept(*order)) for order in permutations(ranked[best:])} == {(ranked[best].id,)}


def test_one_id_is_one_photo_only_within_a_source():
    assert kept(claim("1", file="a"), claim("1", file="b")) == ["1"]
    assert kept(claim("1", file="a"), claim("1", file="b", shard=1)) == ["1", "1"]


@given(st.integers(0, 2**64 - 1), st.sets(st.integers(0, 63), max_size=6))
def test_fingerprints_match_up_to_three_bits_apart(look, bits):
    other = look ^ sum(1 << bit for bit in bits)
    assert kept(claim("a", look=look), claim("b", look=other, shard=1)) == (["a"] if len(bits) <= 3 else ["a", "b"])
