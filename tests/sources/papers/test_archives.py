import gzip
import stat
import tarfile
import zipfile
from io import BytesIO

import pytest

from hopweave.errors import SourceError
from hopweave.settings import SourceSettings
from hopweave.sources.base import SourceFile
from hopweave.sources.papers import archives
from hopweave.tasks.domains.papers.source import ReadPapers
from tests.reading import entries_of
from tests.sources.papers.reading import article, document, pdf, picture, read

MAIN = document("It rained.\n\n\\input{part}")


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members, *specials):
    buffer = BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", format=tarfile.PAX_FORMAT) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, BytesIO(content.encode()))
        for member in specials:
            archive.addfile(member)
    return buffer.getvalue()


def test_a_package_is_read_as_xml_with_its_figures_and_not_again_as_pdf():
    xml = article('<fig id="f1"><graphic xlink:href="info:doi/10.1371/journal.pone.1.g001"/></fig>')
    members = {"pone.1.xml": xml, "pone.1.g001.PNG_M": picture(), "pone.1.pdf": pdf(""), "__MACOSX/._a.xml": xml}
    reading = read({"package.zip": zipped(members)})
    assert (reading.paper.format, reading.paper.exhibits[0].width, reading.skipped) == ("jats", 40, [])


@pytest.mark.parametrize("name", ["2101.00001v2", "2101.00001.tar.gz", "arXiv-2101.00001v1.tgz"])
def test_an_arxiv_download_is_read_under_its_id(name):
    reading = read({name: tarred({"./main.tex": MAIN, "part.tex": "It snowed."})})
    assert (reading.paper.id, reading.texts) == ("2101.00001", ["It rained.", "It snowed."])


def test_an_arxiv_download_may_be_one_gzipped_file():
    assert read({"2101.00001.gz": gzip.compress(MAIN.encode())}).texts == ["It rained."]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_members_that_lead_outside_are_left_out_and_nothing_is_written(pack, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["main.tex", "../up.tex", "a/../../up.tex", "..\\up.tex", str(tmp_path / "absolute.tex")]
    content = pack(dict.fromkeys(names, MAIN))
    assert list(archives.unpack("a", SourceFile("a", lambda: BytesIO(content)))) == ["a/main.tex"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE])
def test_a_link_in_a_tar_is_not_followed(kind, tmp_path):
    (secret := tmp_path / "secret.tex").write_text("Swordfish.")
    link = tarfile.TarInfo("part.tex")
    link.type, link.linkname = kind, str(secret)
    assert read({"a.tgz": tarred({"main.tex": MAIN}, link)}).texts == ["It rained."]


def test_a_link_in_a_zip_is_neither_followed_nor_read_as_text(tmp_path):
    (secret := tmp_path / "secret.tex").write_text("Swordfish.")
    link = zipfile.ZipInfo("part.tex")
    link.external_attr = stat.S_IFLNK << 16
    assert read({"a.zip": zipped({"main.tex": MAIN, link: str(secret)})}).texts == ["It rained."]


def test_a_link_in_a_folder_cannot_bring_in_a_file_from_outside(tmp_path):
    (folder := tmp_path / "paper").mkdir()
    (folder / "main.tex").write_text(MAIN)
    (tmp_path / "secret.tex").write_text("Swordfish.")
    (folder / "part.tex").symlink_to(tmp_path / "secret.tex")
    [entry], _ = entries_of(ReadPapers, SourceSettings(domain="paper", path=str(folder)), str(tmp_path / "out"))
    assert entry.bundle.members == ["main.tex"]


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("members", [{"big": "0" * 200_000}, {str(number): "" for number in range(20)}])
def test_a_bomb_stops_at_the_limits(pack, members, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 100_000)
    monkeypatch.setattr(archives, "MAX_MEMBERS", 10)
    assert read({"a.zip": pack({"main.tex": MAIN, **members})}).losses == [("paper", "archive too large")]


def test_links_and_folders_count_as_members(monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 10)
    folder = tarfile.TarInfo("empty")
    folder.type = tarfile.DIRTYPE
    assert read({"a.tgz": tarred({"main.tex": MAIN}, *[folder] * 20)}).losses == [("paper", "archive too large")]


def test_an_archive_inside_an_archive_is_not_opened():
    inner = zipped({"main.tex": document("It snowed.")})
    assert read({"a.zip": zipped({"main.tex": MAIN, "inner.zip": inner})}).texts == ["It rained."]


@pytest.mark.parametrize(
    "content",
    [
        b"PK\3\4" + zipped({"main.tex": MAIN})[20:],
        zipped({"main.tex": MAIN})[:-30],
        tarred({"main.tex": MAIN})[:-30],
        zipped({"a.tex": MAIN}, zipfile.ZIP_BZIP2),
    ],
    ids=["zip with a hole", "cut zip", "cut tar", "bzip2"],
)
def test_a_broken_archive_costs_only_itself(content):
    reading = read({"a.zip": content, "b.xml": article("<p>It snowed.</p>")})
    assert (reading.losses, reading.texts) == ([("paper", "broken archive")], ["It snowed."])


def test_a_source_without_the_stated_format_says_what_it_has():
    with pytest.raises(SourceError, match="no pdf papers, but it has latex"):
        read({"a.zip": zipped({"main.tex": MAIN}), "b.tex": MAIN}, "pdf")
