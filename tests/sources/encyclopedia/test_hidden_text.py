"""Only what a person would see on a page is read."""

import pytest

UNSEEN_STYLES = [
    "DISPLAY : None !important; display: inline",
    "visibility:hidden",
    "opacity:0.0",
    "font-size:0",
    "font: 0/0 a",
    "color:white",
    "color:#FEFEFE",
    "color:rgb(0 0 0 / 0)",
    "color:navy;background:#000080",
    "position:absolute;left:-9999px",
    "position:absolute;clip:rect(1px, 1px, 1px, 1px)",
    "height:0;overflow:hidden",
    "text-decoration:red line-through",
]
UNSEEN = [
    *(f'<span style="{style}">not <b>at all</b> </span>' for style in UNSEEN_STYLES),
    *(f'<span class="a {name}">not </span>' for name in ("sortkey", "sr-only", "visually-hidden")),
    *(f"<{tag}>not </{tag}>" for tag in ("s", "del", "strike", "template", "script", "style", "noscript")),
    "<span hidden>not </span>",
    '<font color="white">not </font>',
    '<span style="background:black"><i style="color:#000">not </i></span>',
    "<!-- not -->",
    "\U000e006e\U000e006f\U000e0074",
]
SEEN = [
    '<span style="background:navy"><i style="color:white">big</i></span>',
    '<span style="color:white;background:url(sea.png)">big</span>',
    '<span style="visibility:hidden">not<i style="visibility:visible">big</i></span>',
    '<span style="font-size:0">not<i style="font-size:12px">big</i></span>',
    '<span style="display:none;display:inline;opacity:.5;font-size:85%">big</span>',
    '<span style="color:rgb();color:color()" aria-hidden="true" hidden="until-found"><ins>big</ins></span>',
]
RIGHT = ([("size", "a big yard", None)], ["It is a big yard."])


def wikitext(words):
    return {"A.wiki": f"{{{{Infobox company|size=a {words} yard}}}}\nIt is a {words} yard."}


def html(words, head=""):
    infobox = f'<table class="infobox"><tr><th>Size<td>a {words} yard</table>'
    return {"A.html": f"<head>{head}</head><body>{infobox}<p>It is a {words} yard."}


def seen(found):
    return found.claims("A"), found.texts("A")


@pytest.mark.parametrize("page", [wikitext, html])
@pytest.mark.parametrize("words", [*(f"{hidden}big" for hidden in UNSEEN), *SEEN])
def test_a_page_gives_what_can_be_seen_and_nothing_else(read, page, words):
    assert seen(read(page(words))) == RIGHT


@pytest.mark.parametrize(
    "words",
    [
        "{{strikethrough|small}} big",
        "{{color|white|small}} {{color|green|big}}",
        "{{font color|red|red|small}} {{font color|white|navy|big}}",
        "{{hs|0001}}{{sort|small|big}}",
        "<includeonly>small</includeonly><noinclude>big</noinclude>",
    ],
)
def test_templates_hide_text_too(read, words):
    assert seen(read(wikitext(words))) == RIGHT


def test_a_style_sheet_hides_text_by_its_cascade(read):
    sheet = """<style>.a, p:unknown {display: none} | {color: red} :lang() {color: red}
    body .b {display: none} #c {display: inline}
    @media screen {.d {color: #fff}} @media print {.e {display: none}} .e::after {display: none}</style>
    <style media="print">.e {display: none}</style>"""
    words = '<i class="b">not</i><i class="d">very</i><i class="a b e" id="c">big</i>'
    assert seen(read(html(words, sheet))) == RIGHT


def test_styles_that_are_nested_without_end_cost_their_file(read):
    found = read(html("big", f"<style>p {{color: {'(' * 5000}</style>"))
    assert found.reasons == [("A.html", "broken file")]


@pytest.mark.parametrize("opening", ['<div style="display:none">', "<s>", "<includeonly>", "<!--"])
def test_what_hides_and_is_never_closed_hides_the_rest_of_the_page(read, opening):
    found = read({"A.wiki": f"It is a big yard.\n\n{opening}It was once small.\n\nIt was never sold."})
    assert found.texts("A") == ["It is a big yard."]


def test_a_hidden_picture_or_part_of_a_title_is_not_read(read):
    pictures = {"old.png": (70, 70), "new.png": (99, 99)}
    page = '<h1>A<span hidden>B</span></h1><img src="old.png" style="visibility:hidden"><img src="new.png">'
    wiki = '<div style="display:none">[[File:old.png]]</div>[[File:new.png]]'
    found = read({"saved.html": page, "B.wiki": wiki} | pictures)
    assert {id: [each.width for each in one.pictures] for id, one in found.articles.items()} == {"A": [99], "B": [99]}


def test_a_dump_gives_the_latest_revision_or_none(read):
    def page(title, *texts):
        revisions = (
            f"<revision><id>{id}</id><timestamp>2020-01-01T00:00:00Z</timestamp>{text}</revision>" for id, text in texts
        )
        return f"<page><title>{title}</title><ns>0</ns>{''.join(revisions)}</page>"

    old, new = (9, "<text>It is a small yard.</text>"), (10, "<text>It is a big yard.</text>")
    pages = page("A", new, old) + page("B", old, (10, '<text deleted="deleted"/>'))
    found = read({"dump.xml": f"<mediawiki>{pages}</mediawiki>"})
    assert (found.texts("A"), found.reasons) == (["It is a big yard."], [("B", "deleted revision")])
