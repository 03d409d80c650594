"""This package lets Hopweave read Pascal VOC, which has one XML file for each photo."""

from pathlib import PurePosixPath
from xml.etree import ElementTree

from pydantic import BaseModel

from hopweave.readers import Annotation, ItemError, Reader, Thing, read_text


class VocOptions(BaseModel):
    rename: dict[str, str] = {}
    """Everyday words for VOC's class names, such as "table" for "diningtable"."""


class VocReader(Reader[Annotation]):
    name = "voc"
    domain = "natural"
    version = 1
    suffixes = (".xml",)
    options: VocOptions

    def read(self, names, files):
        (name,) = names
        try:
            root = ElementTree.fromstring(read_text(files[name]))
            things = [self.thing(str(number), element) for number, element in enumerate(root.findall("object"))]
        except (ElementTree.ParseError, ValueError, OverflowError) as error:
            raise ItemError("broken file", f"it is not Pascal VOC ({error}); export it again") from None
        yield Annotation(id=PurePosixPath(name).stem, file=root.findtext("filename"), things=things, relations=[])

    def thing(self, id, element):
        label = element.findtext("name", "").strip().lower()
        corners = (element.findtext(f"bndbox/{side}", "") for side in ("xmin", "ymin", "xmax", "ymax"))
        left, top, right, bottom = (round(float(corner)) for corner in corners)
        # VOC counts pixels from 1, and includes both ends.
        box = (left - 1, top - 1, right - left + 1, bottom - top + 1)
        return Thing(id=id, name=self.options.rename.get(label, label), box=box)
