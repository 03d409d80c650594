import bz2
import json

import pytest


def statement(kind, value, **more):
    return {"mainsnak": {"datavalue": {"type": kind, "value": value}}, **more}


def item(id, **more):
    return statement("wikibase-entityid", {"id": id}, **more)


def entity(id, label, **claims):
    return {"type": "item", "id": id, "labels": {"en": {"value": label}} if label else [], "claims": claims}


ENTITIES = [
    entity(
        "Q1",
        "The Mill",
        P31=[item("Q2")],
        P170=[item("Q3"), item("Q4", rank="deprecated"), {"mainsnak": {"snaktype": "somevalue"}}],
        P195=[item("Q4", qualifiers={"P582": []}), item("Q99")],
        P571=[statement("time", {"time": "+1648-01-01T00:00:00Z", "precision": 9})],
        P2048=[statement("quantity", {"amount": "+88", "unit": "entity/Q174728"})],
        P18=[statement("string", "The Mill.png")],
        P180=[item("Q5")],
    ),
    *(entity(f"Q{n}", label) for n, label in enumerate(["painting", "Rembrandt", "Bol", "windmill", "boat"], 2)),
    {"type": "mediainfo", "id": "M1", "title": "File:The_Mill.png", "statements": {"P180": [item("Q6")]}},
]


@pytest.mark.parametrize(
    "files",
    [
        {"all.json.bz2": bz2.compress(json.dumps(ENTITIES).encode())},
        {"all.jsonl": "\n".join(map(json.dumps, ENTITIES))},
        {"reply.json": json.dumps({"entities": {each["id"]: each for each in ENTITIES}}).encode("utf-16")},
        {f"{each['id']}.json": json.dumps(each).encode("utf-8-sig") for each in ENTITIES},
    ],
)
def test_claims_that_hold_are_put_in_words(read, files):
    found = read(files | {"The_Mill.png": (70, 70)})
    assert found.claims("Q1") == [
        ("creator", "Rembrandt", "Rembrandt"),
        ("inception", "1648", None),
        ("height", "88 cm", None),
    ]
    assert found.articles["Q1"].kind == "painting"
    assert found.articles["Q1"].pictures[0].depicts == ["windmill", "boat"]
    assert ("Q1 P195 Q99", "no label") in found.reasons


def test_what_is_no_article_is_listed(read):
    odd = [entity("Q7", "Mill", P31=[item("Q4167410")]), entity("Q8", None), entity("Q9", "Odd", P17=[3])]
    found = read({"all.json": json.dumps([ENTITIES[0], *odd])[:-1]})
    assert list(found.articles) == ["Q1"]
    expected = {"Q7": "disambiguation page", "Q8": "no title", "Q9": "broken entity", "all.json": "broken file"}
    assert expected.items() <= dict(found.reasons).items()


def time(year, **more):
    return statement("time", {"time": f"+{year}-00-00T00:00:00Z", "precision": 9}, **more)


def length(amount, qualifiers=None, **bounds):
    return statement("quantity", {"amount": amount, "unit": "entity/Q828224", **bounds}, qualifiers=qualifiers)


def qualifier(property, statement):
    return {property: [statement["mainsnak"]]}


@pytest.mark.parametrize(
    ("statements", "values", "rejects"),
    [
        ([item("Q3", rank="preferred", qualifiers=qualifier("P582", time(1900))), item("Q4")], [], 0),
        ([item("Q3", qualifiers=qualifier("P1534", item("Q5"))), item("Q4")], ["Bol"], 0),
        ([item("Q3", qualifiers={"P582": [{"snaktype": "novalue"}]})], ["Rembrandt"], 0),
        ([item("Q3", qualifiers=qualifier("P1480", item("Q30230067")))], [], 1),
        ([item("Q3", qualifiers=qualifier("P5102", item("Q230768")))], [], 1),
        ([time(1648, qualifiers=qualifier("P1480", item("Q5727902")))], ["c. 1648"], 0),
        ([time(1648, qualifiers=qualifier("P1319", time(1645)))], ["c. 1648"], 0),
        ([length("+88", lowerBound="+86", upperBound="+90")], ["88±2 km"], 0),
        ([length("+88", lowerBound="+80", upperBound="+90")], ["80 to 90 km"], 0),
        ([length("+88"), length("+99", qualifier("P518", item("Q5")))], ["88 km"], 1),
        ([length("+9", qualifier("P585", time(2020))), length("+7", qualifier("P585", time(1990)))], ["9 km"], 0),
    ],
)
def test_a_statement_is_read_with_its_qualifiers(read, statements, values, rejects):
    mill = entity("Q1", "The Mill", P17=[item("Q5")], P2048=statements)
    found = read({"all.json": json.dumps([mill, *ENTITIES[1:]])})
    assert [value for field, value, _ in found.claims("Q1") if field == "height"] == values
    assert found.reasons.count(("Q1 P2048", "vague value")) == rejects
