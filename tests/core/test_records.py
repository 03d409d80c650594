from hopweave.identity import lasting_digest
from hopweave.records import Operation, Sight


def test_a_program_hashes_as_it_did_in_earlier_releases():
    """A question's id is a hash of its program. So a new field must be left out of that hash while at its default."""
    assert lasting_digest([Operation(op="find", look=(Sight(name="bus"),))]) == "e0df9d7d5786ba458b367729"


def test_a_later_field_tells_programs_apart_once_it_is_set():
    looks = [(Sight(name="bus", relation=relation),) for relation in (None, "riding", "behind")]
    assert len({lasting_digest([Operation(op="find", look=look)]) for look in looks}) == 3
