import json

import pytest

from hopweave.errors import SourceError

PICTURE = (80, 70)
RECORDS = 'id,title,artist,image,depicts\n7,"Café, at Night",Van Gogh,7.png,table|star\n'


def lines(*records):
    return "\n".join(map(json.dumps, records))


def test_an_article_holds_all_that_its_record_says(read):
    harbour = {
        "id": 1,
        "title": "The Harbour",
        "kind": "Painting",
        "aliases": ["Le Port"],
        "categories": "Seascapes|Oils",
        "text": "It hangs in the\nTown Hall.\n\n## History\nTwo boats were added.",
        "links": [2, "Boat", "Nowhere"],
        "fields": {"held_by": "Town Hall", "year": 1880.0, "owner": "N/A"},
        "images": [{"image": "a.png", "caption": "At dawn", "licence": "CC0", "depicts": ["boat"], "lacks": ["dog"]}],
    }
    others = {"id": 2, "title": "Town Hall", "text": "A hall."}, {"title": "Boat", "text": "It floats."}
    found = read({"articles.jsonl": lines(harbour, *others), "a.png": PICTURE})
    article = found.articles["1"]
    assert (article.kind, article.aliases, article.categories) == ("painting", ["Le Port"], ["Seascapes", "Oils"])
    assert [(each.section, each.text) for each in article.paragraphs] == [
        ("", "It hangs in the Town Hall."),
        ("History", "Two boats were added."),
    ]
    assert found.claims("1") == [("held by", "Town Hall", "Town Hall"), ("year", "1880", None)]
    assert found.anchors("1") == {"Town Hall": "Town Hall", "Boat": "boats", "Nowhere": None}
    assert [link.target for link in article.links if link.dead] == ["Nowhere"]
    (picture,) = article.pictures
    assert (picture.caption, picture.licence, picture.depicts, picture.lacks) == ("At dawn", "CC0", ["boat"], ["dog"])
    assert (picture.width, picture.height, picture.path) == (80, 70, "media/picture.png")


@pytest.mark.parametrize(
    "content",
    [
        'id;title;artist;image;depicts\r\n7.0;"Café, at Night";Van Gogh;7.png;table | star\r\n'.encode("cp1252"),
        "ID\t Title\tARTIST\tImage\tDepicts\n7\tCafé, at Night\tVan Gogh\t7.png\ttable|star\n".encode("utf-16"),
        "\ufeffOur paintings,,\n\n" + RECORDS + ",,,,\n",
        "Title\n" + RECORDS,
        "[Draft] paintings\n" + RECORDS,
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(read, content):
    plain = read({"plain.csv": RECORDS, "7.png": PICTURE}, "plain.csv").articles
    assert plain["7"].pictures[0].depicts == ["table", "star"]
    assert read({"saved.csv": content}, "saved.csv").articles == plain


def test_a_mapping_reaches_into_nested_records(read):
    objects = [{"objectID": 5, "name": "Vase", "maker": "Kim", "note": "x", "tags": [{"term": "Birds"}]}]
    columns = {"id": "objectID", "title": "name", "image": "objectID", "depicts": "tags.term"}
    files = {"objects.json": json.dumps({"total": 1, "objects": objects}), "5.png": PICTURE}
    found = read(files, columns=columns, fields={"artist": "maker"}, kind="vase")
    assert found.claims("5") == [("artist", "Kim", None)]
    assert (found.articles["5"].kind, found.articles["5"].pictures[0].depicts) == ("vase", ["Birds"])


def test_side_tables_and_texts_join_their_articles(read):
    found = read(
        {
            "articles.tsv": "# The list, in full\n\nSea_lion\nVel%C3%A1zquez\n",
            "links.tsv": "Sea_lion\tVel%C3%A1zquez\nWalrus\tSea_lion\n",
            "categories.csv": "article,category\nSea lion,Mammals\n",
            "images.csv": "article,image,depicts,lacks\nSea lion,a.png,rock|ice,\nSea lion,a.png,sea,ice|boat\n",
            "texts/Sea_lion.txt": "Velázquez never saw one.",
            "texts/Vel%C3%A1zquez.txt": "A painter.",
            "a.png": PICTURE,
        }
    )
    (picture,) = found.articles["Sea lion"].pictures
    assert (picture.depicts, picture.lacks) == (["rock", "sea"], ["boat"])
    assert found.anchors("Sea lion") == {"Velázquez": "Velázquez"}
    assert found.articles["Sea lion"].categories == ["Mammals"]
    assert found.reasons == [("Sea lion: ice", "contradiction"), ("links.tsv, row 2", "unknown article")]


def test_a_record_may_say_what_its_picture_in_another_table_depicts(read):
    files = {"works.csv": "id,title,depicts\nQ1,Fog,hill\n", "images.csv": "id,image\nQ1,a.png\n", "a.png": PICTURE}
    assert [picture.depicts for picture in read(files).articles["Q1"].pictures] == [["hill"]]


@pytest.mark.parametrize("ids", [("INV#1", "INV#2"), ("xQ7", "XQ7"), ("a_b", "a b")])
def test_ids_that_a_wiki_would_confuse_keep_their_own_rows_and_texts(read, ids):
    first, second = ids
    found = read(
        {
            "works.csv": f"id,title,links\n{first},Fog,{second}\n{second},Rain,{first}\n",
            "images.csv": f"article,image\n{first},a.png\n{second},b.png\n",
            f"texts/{first}.txt": "Grey.",
            f"texts/{second}.md": "Wet.",
            "a.png": PICTURE,
            "b.png": PICTURE,
        }
    )
    assert [[each.name for each in found.articles[id].pictures] for id in ids] == [["a.png"], ["b.png"]]
    assert [found.texts(id) for id in ids] == [["Grey."], ["Wet."]]
    assert [list(found.anchors(id)) for id in ids] == [["Rain"], ["Fog"]]


def test_a_number_sign_is_part_of_a_name_unless_it_points_into_an_article(read):
    found = read({"works.csv": "id,year,links\nStudy #1,1901,study_#2|Lion#Diet\nStudy #2,1902,Study #3\nLion,1,\n"})
    assert list(found.articles) == ["Study #1", "Study #2", "Lion"]
    assert list(found.anchors("Study #1")) == ["Study #2", "Lion"]
    assert [link.dead for link in found.articles["Study #2"].links] == [True]


def test_a_cell_that_says_it_is_empty_is_so_in_every_column(read):
    header = "id,title,image,kind,categories,links,caption,depicts,lacks,licence\n"
    found = read({"works.csv": header + "1,Null,a.png,N/A,NaN,null,-,n/a,?,#N/A\n", "a.png": PICTURE})
    assert found.articles == read({"works.csv": header + "1,Null,a.png\n"}).articles
    assert found.articles["1"].title == "Null"


def test_a_bad_record_costs_only_itself(read):
    good = {"id": "a", "title": "A", "year": 1}
    content = "// Our works\n" + lines(good, good, {"id": "b", "title": None}, {"title": "C"}, [1]) + '\n{"title": '
    found = read({"articles.jsonl": content})
    assert list(found.articles) == ["a"]
    assert found.reasons == [
        ("C", "empty article"),
        ("a", "duplicate"),
        ("articles.jsonl, line 1", "broken row"),
        ("articles.jsonl, line 4", "no title"),
        ("articles.jsonl, line 6", "broken row"),
        ("articles.jsonl, line 7", "broken row"),
    ]


@pytest.mark.parametrize(
    ("content", "keys", "message"),
    [
        ("name,year\nA,1\n", {}, r"no column named id or title; .* \[sources.columns\]"),
        (RECORDS, {"fields": {"artist": "artists"}}, 'no column "artists"; did you mean "artist"'),
        (RECORDS, {"files": {"links": "../links.csv"}}, r"is not beside .* `links`"),
        (RECORDS + '8,"open\n', {}, "row 3 has a stray quotation mark"),
        (b"PK\x03\x04", {}, "workbook"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(read, content, keys, message):
    with pytest.raises(SourceError, match=message):
        read({"works.csv": content, "../links.csv": "A,B"}, **keys)


def test_no_picture_comes_from_outside_the_source(read, tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/link.png").symlink_to(tmp_path / "private.png")
    names = ["../private.png", str(tmp_path / "private.png"), "..\\private.png", "%2e%2e/private.png", "link.png"]
    record = {"title": "A", "image": [*names, "../media/shared.png"]}
    files = {"articles.jsonl": lines(record), "../private.png": PICTURE, "../media/shared.png": (90, 90)}
    found = read(files, media=str(tmp_path / "media"))
    assert [picture.width for picture in found.articles["A"].pictures] == [90]
    assert sorted(each.reason for each in found.skipped) == ["missing picture"] * 2 + ["picture outside the source"] * 3


def test_an_article_outlives_its_icons_and_broken_pictures(read):
    record = {"title": "A", "year": 1, "image": ["dot.png", "Flag.svg.png", "cut.jpg"]}
    found = read({"articles.jsonl": lines(record), "dot.png": (20, 20), "Flag.svg.png": PICTURE, "cut.jpg": b"\xff"})
    assert found.articles["A"].pictures == []
    assert found.reasons == [("A: Flag.svg.png", "icon"), ("A: cut.jpg", "corrupt photo"), ("A: dot.png", "icon")]


def test_the_schools_selection_loses_its_captions_and_keeps_its_taxobox(read):
    text = (
        "#copyright\n\nLion\n\n2007 Schools Wikipedia Selection. Related subjects: Mammals\n\n"
        "   Order:   Carnivora\n   Family:  Felidae\n\nHabitat\n\n"
        "   A lion asleep under a tree.\n   Enlarge\n   A lion asleep under a tree.\n"
        "   Lions live in prides on the open plains\n   of Africa ( savanna).\n\n"
        '   Retrieved from " a wiki"\n   This reference article is selected from a much larger work.\n'
    )
    found = read({"articles.tsv": "Lion\n", "texts/Lion.txt": text})
    assert found.texts("Lion") == ["Lions live in prides on the open plains of Africa (savanna)."]
    assert found.claims("Lion") == [("order", "Carnivora", None), ("family", "Felidae", None)]


@pytest.mark.parametrize(
    ("written", "file"),
    [
        (".\\old art\\The_Mill.png", "old art/The Mill.png"),
        ("./old art/The Mill.png", "old_art/The_Mill.png"),
        ("art/The Mill", "art/The%20Mill.png"),
        ("art%5CCaf%C3%A9.png", "art/Cafe\u0301.png"),
        ("Art/mill.PNG", "art/Mill.png"),
    ],
)
def test_a_picture_is_found_however_its_path_is_spelt(read, written, file):
    found = read({"articles.jsonl": lines({"title": "A", "image": written}), file: PICTURE})
    assert (len(found.articles["A"].pictures), found.skipped) == (1, [])


def test_a_name_that_fits_two_pictures_is_not_guessed(read):
    record = {"title": "A", "image": ["1.png", "a/x%20y.png", "a/x_y.png"]}
    files = {"a/1.png": PICTURE, "b/1.png": PICTURE, "a/x y.png": (70, 70), "a/x_y.png": (90, 90)}
    found = read({"articles.jsonl": lines(record)} | files)
    assert [picture.width for picture in found.articles["A"].pictures] == [70, 90]
    assert found.reasons == [("A: 1.png", "ambiguous picture")]


def test_the_paths_of_side_files_may_have_backslashes(read):
    files = {"articles.csv": "title\nA", "more/kinds.csv": "A,Mills", "more/prose/A.txt": "It is a mill."}
    found = read(files, "articles.csv", files={"categories": ".\\more\\kinds.csv", "texts": "more\\prose"})
    assert (found.articles["A"].categories, found.texts("A")) == (["Mills"], ["It is a mill."])
