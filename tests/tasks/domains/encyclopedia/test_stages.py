import pytest

from hopweave.articles import IngestedArticle
from hopweave.errors import SourceError
from hopweave.services.store import Store
from hopweave.services.tables import write_table
from hopweave.tasks.domains.encyclopedia.dedupe import ChooseArticles
from hopweave.tasks.domains.encyclopedia.graph import BuildEntries
from tests.encyclopedia import article, painting, picture, settings


def run(stage, arrivals, tmp_path, **more):
    file = write_table(Store(str(tmp_path)), "arrivals.*.parquet", arrivals, IngestedArticle)
    job = stage(settings(str(tmp_path), **more), "encyclopedia", "all", (file,))
    return job.run(job.key())


def test_every_article_and_picture_is_kept_or_rejected(tmp_path):
    lion = article("Lion", categories=["Cats"], pictures=[picture("lion"), picture("cub")])
    arrivals = [lion, lion, *(painting(f"Study {n}") for n in range(3))]
    outcome = run(ChooseArticles, arrivals, tmp_path, quotas={"cats": 1, "paintings": 2})
    assert {tally.unit: (tally.kept, tally.rejected) for tally in outcome.tallies} == {
        "article": (3, {"duplicate article": 1, "over quota": 1}),
        "picture": (3, {"duplicate picture": 2, "further picture": 1, "over quota": 1}),
    }


def test_a_corpus_in_which_nothing_is_seen_is_an_error_that_says_what_to_add(tmp_path):
    with pytest.raises(SourceError, match=r"`depicts` tags, or set `vision_model`"):
        run(BuildEntries, [painting("Dusk", artist="Ida Aske")], tmp_path)
