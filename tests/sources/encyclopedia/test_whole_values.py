"""A value or a sentence is given whole, or left out with a reject."""

# ruff: noqa: RUF001
import pytest

LOST = "unreadable markup"
FIRST, LAST = "It is a big yard.", "It shut for good in 1990."


def wiki(value):
    return {"A.wiki": "{{Infobox company\n| city = Bergen\n| size = " + value + "\n}}"}


def saved(value):
    rows = f"<tr><th>City<td>Bergen<tr><th>Size<td>{value}"
    return {"A.html": f'<body><table class="infobox">{rows}</table>'}


def sizes(found):
    return [value for field, value, _ in found.claims("A") if field == "size"]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("3{{frac|1|2}} m", "3 1/2 m"),
        ("{{sfrac|3|1|2}} m", "3 1/2 m"),
        ("{{frac|4}} mile", "1/4 mile"),
        ("{{sfrac|a+b|2}}", "(a+b)/2"),
        ("3<sup>1</sup>&frasl;<sub>2</sub>", "3 1/2"),
        ("5{{e|6}} kg", "5×10⁶ kg"),
        ("5{{x10^|-6}} kg", "5×10⁻⁶ kg"),
        ("10<sup>2.5</sup>", "10^(2.5)"),
        ("2<sup>''n''</sup>", "2^n"),
        ("101<sub>2</sub>", "101₂"),
        ("1,234<sup>[a]</sup>", "1,234"),
        ("{{chem|H|2|O}}", "H₂O"),
        ("{{val|1|-|2|u=m2}}", "1–2 m²"),
        ("{{val|p=~|1.5e3|u=%}}", "~1.5×10³%"),
        ("{{cvt|2|-|3|km2}}", "2–3 km²"),
        ("{{convert|5|e6acre|km2}}", "5 million acre"),
        ("{{convert|3+1/2|in|mm}}", "3 1/2 in"),
        ("{{convert|-5|to|-2|C|F}}", "-5 to -2 °C"),
        ("{{height|ft=5|in=11}}", "5 ft 11 in"),
        ("{{increase}} {{US$|7}} million", "US$7 million"),
        ("{{currency|13 billion|EUR}}", "€13 billion"),
        ("{{formatnum:1234567.5}}", "1,234,567.5"),
        ("{{formatnum:{{nowrap|12500}}}} MW", "12,500 MW"),
        ("{{dts|1932|5|6}}", "6 May 1932"),
        ("{{start date|1932-05-06}}", "6 May 1932"),
        ("{{birth date and age|1932|May|6|df=y}}", "6 May 1932"),
        ("{{birth date|year=1932|month=5|day=6}}", "6 May 1932"),
        ("{{death year and age|1990|1931}}", "1990"),
        ("{{birth-date|0965|{{circa}} 965}}", "c. 965"),
        ("{{circa|1500|1510}}", "c. 1500 – c. 1510"),
        ("5 {{as of|2019|5|lc=y}}", "5 as of May 2019"),
        ("{{langx|ru|Москва|Moskva}}", "Москва"),
        ("{{lang|2=Haus|1=de}}", "Haus"),
        ("{{ill|Quitzow (Perleberg)|de|lt=Quitzow}}", "Quitzow"),
        ("{{HMS|Victory|1765}}", "HMS Victory"),
        ("{{flagicon|NOR}} {{NOR}}{{efn|Since 1905.}}{{citation needed|date=May 2020}}", "Norway"),
        ("7 m{{small|<ref>A book</ref>}}", "7 m"),
        ("{{PAGENAME}} Ltd", "A Ltd"),
        ("{{{size|7}}} m", "7 m"),
        ("the __init__ method", "the __init__ method"),
        ("Oil on<br>canvas", "Oil on canvas"),
        ("US$7<br />million<br>(2021)", "US$7 million (2021)"),
    ],
)
def test_a_value_in_wikitext_is_whole(read, written, shown):
    found = read(wiki(written))
    assert (sizes(found), found.skipped) == ([shown], [])


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('3<span class="frac"><span class="num">1</span>⁄<span class="den">2</span></span> m', "3 1/2 m"),
        (
            '<span class="sfrac">&#8288;41<span class="sr-only">+</span><span class="tion"><span class="num">1</span>'
            '<span class="sr-only">/</span><span class="den">2</span></span>&#8288;</span>',
            "41 1/2",
        ),
        ('<span class="frac">3<span class="visualhide">&nbsp;</span><sup>1</sup>⁄<sub>2</sub></span>', "3 1/2"),
        ('<span class="sortkey">7006500000000000000♠</span>5×10<sup>6</sup>', "5×10⁶"),
        ("CO<sub>2</sub>", "CO₂"),
        ('5<span style="display:inline-block;vertical-align:-0.4em">+2<br>−1</span> kg', "5 +2 −1 kg"),
        ("Member of the Bundestag<br>for Rügen", "Member of the Bundestag for Rügen"),
    ],
)
def test_a_value_in_a_saved_page_is_whole(read, written, shown):
    assert sizes(read(saved(written))) == [shown]


@pytest.mark.parametrize(
    "files",
    [
        wiki("{{w|Ola}} and [[Kari]]"),
        wiki("[[Ola]] and<br>[[Kari]]"),
        wiki("<div>Ola</div><div>Kari</div>"),
        wiki("{{hlist|Ola}}{{plainlist|\n* Kari\n}}"),
        wiki("{{collapsible list|title=List|Ola|Kari}}"),
        wiki("Ola{{·}}Kari"),
        saved("<ul><li>Ola<li>Kari</ul>"),
        saved("Ola<hr>Kari"),
    ],
)
def test_a_list_gives_each_of_its_values(read, files):
    assert sizes(read(files)) == ["Ola", "Kari"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (wiki("{{Pesos|7}} million"), "Pesos"),
        (wiki("{{ubl|{{Firm|Nord}}|[[Ida Berg]]}}"), "Firm"),
        (wiki("[[Ida Berg|Ida {{Surname}}]]"), "Surname"),
        (wiki("10<sup>{{Power}}</sup>"), "Power"),
        (wiki("{{#expr: 2*3}} m"), "#expr"),
        (wiki("1931–{{CURRENTYEAR}}"), "CURRENTYEAR"),
        (wiki("{{{size}}} m"), "parameter"),
        (wiki("5 <math>\\times 10^6</math> kg"), "formula"),
        (wiki("{{convert|5|km|mi|disp=number}} miles"), "convert"),
        (wiki("about {{convert|input=P2046}}"), "convert"),
        (wiki("{{start date|1932|Mai|6}}"), "start date"),
        (saved('5 <span class="mwe-math-element"><img alt="10^6"></span> kg'), "formula"),
        (saved('<strong class="error">Lua error</strong> m'), "error"),
        (saved('<div>List</div><ul class="mw-collapsible-content" style="display:none"><li>Ola</ul>'), "folded"),
    ],
)
def test_a_field_with_a_gap_is_left_out_and_the_reject_names_the_cause(read, files, cause):
    found = read(files)
    assert (found.claims("A"), found.reasons) == ([("city", "Bergen", None)], [("A: size", LOST)])
    assert cause in found.skipped[0].detail


@pytest.mark.parametrize(
    "sentence",
    [
        "It builds {{Boat|ferry}} and tugs.",
        "{{Firm|Nord}} owns most of it.",
        "It was sold to Dr. Berg of [[Yard Inc. Oslo|St. Olav]] for approx. {{Pesos|7}} in all.",
        'He said "It is old. It is {{Word}}. It is ours."',
        "It was sold for\n{{Pesos|7}}\nmillion in all.",
        "Its ratio is 0.{{overline|3}} Pa at most.",
        "Its name is said {{IPA|no|vɛrft}} by all.",
        "Its area is <math>\\pi r^2</math> in all.",
    ],
)
def test_a_sentence_with_a_gap_is_left_out_and_its_neighbours_stay(read, sentence):
    found = read({"A.wiki": f"{FIRST} {sentence} It shut for [[good]] in 1990."})
    assert (found.texts("A"), found.reasons) == ([f"{FIRST} {LAST}"], [("A: 1", LOST)])
    assert found.anchors("A") == {"Good": "good"}


@pytest.mark.parametrize(
    "files",
    [
        {"A.wiki": f"{FIRST} Its area is\n:<math>r^2</math>,\nwhere r is its radius. {LAST}"},
        {"A.wiki": f"{FIRST} Its area is\n\n{{{{Equation|r}}}}\n\nwhere r is its radius. {LAST}"},
        {"A.html": f"<p>{FIRST} Its area is<dl><dd><math><mi>r</mi></math></dl><p>where r is its radius. {LAST}"},
    ],
)
def test_a_formula_on_its_own_line_costs_both_halves_of_its_sentence(read, files):
    assert read(files).texts("A") == [FIRST, LAST]


@pytest.mark.parametrize(
    "written",
    [
        f"{{{{Yards sidebar}}}}\n{{{{Other box}}}}\n{FIRST} {LAST}\n{{{{Yards navbox}}}}",
        f"{FIRST}{{{{Some source|p=4}}}} {LAST}{{{{Some source}}}}",
        f"It is a big\n<!-- or small -->\nyard. {LAST}",
        f"'''It''' {{{{IPAc-en|ɪ|t}}}} is a big yard. {LAST}",
    ],
)
def test_boxes_notes_and_pronunciations_cost_no_sentence(read, written):
    found = read({"A.wiki": written})
    assert (found.texts("A"), found.skipped) == ([f"{FIRST} {LAST}"], [])


def test_a_gap_in_brackets_costs_only_its_clause(read):
    found = read({"A.wiki": "It cost $9 million (${{Inflation|US|9|1919}} today) and is big ({{Tons}} t; since 1931)."})
    assert (found.texts("A"), found.reasons) == (["It cost $9 million and is big (since 1931)."], [("A: 1", LOST)])


def test_a_list_in_a_sentence_has_commas(read):
    assert read({"A.wiki": "It builds {{hlist|ferries|tugs}}."}).texts("A") == ["It builds ferries, tugs."]


def test_a_caption_loses_its_broken_sentence(read):
    found = read({"A.wiki": "[[File:Y.png|thumb|The yard. It has no {{Boat}} or crane.]]", "Y.png": (70, 70)})
    assert found.articles["A"].pictures[0].caption == "The yard."


def test_the_schools_selection_keeps_powers_and_drops_the_signs_of_notes(read):
    text = "#copyright\n\nRelated subjects: Cats\n\n   Since 1907^4 a pride^1 has held 100 km^2 and 10^6 trees.\n"
    found = read({"articles.tsv": "Lion\n", "texts/Lion.txt": text})
    assert found.texts("Lion") == ["Since 1907 a pride has held 100 km² and 10⁶ trees."]


def test_a_list_that_is_split_at_commas_keeps_its_numbers_whole(read):
    found = read({"works.csv": 'title,size\nA,"12,500 kg,1503,1506"'}, separator=",")
    assert sizes(found) == ["12,500 kg", "1503", "1506"]
