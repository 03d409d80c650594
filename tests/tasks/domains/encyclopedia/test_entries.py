import pytest

from hopweave.articles import ArticleLink
from tests.encyclopedia import article, cited, entries, painting, picture, seen, stated, text_of


def test_a_record_gets_a_passage_in_which_each_fact_has_its_sentence():
    [entry] = entries(painting("Dusk", artist="Ida Aske", material=["oak", "gold"], year="ca. 1660")).values()
    assert [cited(entry, fact) for fact in entry.facts] == [
        "It was painted by Ida Aske.",
        *["It is made with oak and gold."] * 2,
        "Date: ca. 1660.",
    ]
    assert (entry.images[0].label, entry.nodes[0].type, entry.nodes[0].image) == ("Dusk", "painting", 1)


def test_fields_that_are_empty_of_meaning_or_tell_what_is_shown_are_not_stated():
    fields = {"artist": "Unidentified artist", "image_caption": "A dog", "source": "https://example.org", "kiln": "Ge"}
    assert stated(entries(painting("Dusk", **fields))["Dusk"]) == [("has the kiln", "Ge")]


def test_an_unknown_field_leads_to_an_entity_only_if_a_question_could_name_it():
    [entry] = entries(painting("Dusk", kiln="Ge", known_for="Crackle", starring="Ann Roe", leader2="Per Roe")).values()
    assert [node.name for node in entry.nodes] == ["Dusk", "Ge"]
    assert text_of(entry).endswith("It has the kiln Ge. Known for: Crackle. Starring: Ann Roe.")


def test_one_person_is_one_node_under_every_spelling():
    names = ["Inés de Soto", "ines de-soto", "Soto (Inés de Soto y Lara)", "La Sevillana"]
    works = [painting(f"Study {n}", artist=name) for n, name in enumerate(names)]
    built = entries(*works, article("Inés de Soto", "She lived long."), same={"La Sevillana": "Inés de Soto"})
    artist = built.pop("Inés de Soto").nodes[0]
    assert artist.type == "artist"
    assert [entry.nodes[1] for entry in built.values()] == [artist] * 4


def test_a_surname_of_two_people_and_a_title_of_another_kind_are_not_taken_for_them():
    works = [painting(f"Study {n}", artist=name) for n, name in enumerate(["Ida Aske", "Per Aske", "Aske"])]
    built = entries(*works, painting("Silk"), painting("Scroll", material="Silk"))
    assert len({built[f"Study {n}"].facts[0].object for n in range(3)}) == 3
    assert built["Scroll"].facts[0].object != built["Silk"].id


def test_what_a_record_says_of_its_artist_goes_in_the_artists_own_entry():
    line = "Danish, Odense ca. 1801\u20131870 Rome"
    built = entries(painting("Dusk", artist="Ida Aske", artist_biography=line, credit_line="Gift of Ann Roe, 1920"))
    assert stated(built["Dusk"]) == [("was painted by", "Ida Aske"), ("was given by", "Ann Roe")]
    assert set(stated(built["Ida Aske"])) == {
        ("was born in", "Odense"),
        ("died in", "Rome"),
        ("died in the year", "1870"),
    }


def test_a_nationality_is_given_to_neither_of_two_artists():
    assert list(entries(painting("Dusk", artist=["Ida Aske", "Per Roe"], artist_nationality="Danish"))) == ["Dusk"]


@pytest.mark.parametrize(
    ("sentence", "is_fact"),
    [
        ("The Old Hall is a manor designed by Per Roe.", True),
        ("It was designed by Per Roe in 1701.", True),
        ("It was designed by Per Roe and his brother.", False),
        ("It was not designed by Per Roe.", False),
        ("It was probably designed by Per Roe.", False),
        ("It is near a church that was designed by Per Roe.", False),
        ("The Old Hall chapel was designed by Per Roe.", False),
    ],
)
def test_a_link_is_a_fact_only_where_its_sentence_plainly_says_so_of_the_subject(sentence, is_fact):
    text = f"Few visit. {sentence}"
    link = ArticleLink(target="Peder Roe", paragraph=0, span=(text.index("Per"), text.index("Roe") + 3))
    built = entries(article("Old Hall", text, links=[link]), article("Peder Roe", "An architect."))
    hall = built["Old Hall"]
    assert [(fact.object, cited(hall, fact)) for fact in hall.facts] == [(built["Peder Roe"].id, sentence)] * is_fact


def test_no_text_of_the_corpus_tells_what_a_picture_shows_unless_its_title_does():
    work = painting("The Horse Market", "Horses", "Dogs", text=["It sold well. Two dogs sleep in it. Horses paid."])
    life = article("Ida Aske", "She kept a dog. Her Horse Market has a hound in front. She died rich.")
    built = entries(work, life)
    assert seen(built["The Horse Market"]) == {"dog": True, "horse": True}
    assert text_of(built["The Horse Market"]) == "It sold well. Horses paid."
    assert text_of(built["Ida Aske"]) == "She kept a dog. She died rich."


def test_tags_captions_and_known_absences_are_visual_facts():
    shown = picture("dusk", "Dogs", caption="A man with a lute", lacks=["horses", "lute"])
    [entry] = entries(article("Dusk", pictures=[shown])).values()
    assert seen(entry) == {"dog": True, "man": True, "lute": False, "horse": False}
    assert {fact.value for fact in entry.facts if fact.origin == "caption"} == {"man"}
    assert text_of(entry) == "Dusk."


def test_a_name_is_a_subject_only_if_several_pictures_show_it():
    built = entries(painting("Dusk", "Orion", "Jonas Buttle"), painting("Dawn", "Orion"))
    assert seen(built["Dusk"]) == {"Orion": True}


def test_an_everyday_thing_is_a_subject_only_if_the_source_also_says_where_it_is_not():
    dusk = painting("Dusk", "Chairs", "Dogs")
    assert seen(entries(dusk)["Dusk"]) == {"dog": True}
    dawn = article("Dawn", pictures=[picture("dawn", lacks=["chair"])])
    assert seen(entries(dusk, dawn)["Dusk"]) == {"chair": True, "dog": True}
