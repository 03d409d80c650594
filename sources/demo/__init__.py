"""This package writes a source of five photos that scikit-image installs, with model-labelled scene graphs."""

import json
import shutil
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

from hopweave.errors import SourceError
from hopweave.settings import SourceSettings


def write_demo(folder: Path) -> SourceSettings:
    """Writes the scene graphs and their photos into a folder, and returns the settings that read them."""
    graphs = resources.files(__name__).joinpath("scene_graphs.json").read_bytes()
    path, media = folder.absolute() / "scene_graphs.json", folder.absolute() / "images"
    media.mkdir(parents=True, exist_ok=True)
    for graph in json.loads(graphs).values():
        shutil.copyfile(_installed_photo(graph["file_name"]), media / graph["file_name"])
    path.write_bytes(graphs)
    return SourceSettings(
        format="gqa",
        path=str(path),
        media=str(media),
        split="train",  # spread over three splits, so few photos could not share a world
        licence="CC0 or public domain",
        check_colours=False,  # each colour was checked by looking, which also works for a thing with holes in its box
    )


def _installed_photo(name: str) -> Path:
    # Finding the package does not import it, which would load SciPy for the sake of five files.
    package = find_spec("skimage")
    if package and package.origin and (photo := Path(package.origin).parent / "data" / name).is_file():
        return photo
    raise SourceError(f"The demo needs {name} from scikit-image. Run `pip install --force-reinstall scikit-image`.")
