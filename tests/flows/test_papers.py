import hopweave
from hopweave.tasks.upkeep.audit_report import audit_dataset
from tests.builds import settings_for


def write_articles(folder):
    folder.mkdir()
    for number in range(3):
        rows = "".join(f"<tr><td>M{row}</td><td>{row * 7 + number}.5</td></tr>" for row in range(6))
        (folder / f"{number}.xml").write_text(
            f'<article><front><article-meta><article-id pub-id-type="doi">10.1234/{number}</article-id>'
            "</article-meta></front><body><p>Some words.</p><table-wrap><label>Table 1</label><table>"
            f"<thead><tr><th>Method</th><th>Score</th></tr></thead><tbody>{rows}</tbody></table></table-wrap>"
            "</body></article>"
        )
    return {"domain": "paper", "path": str(folder)}


def test_papers_are_built_once_each_and_pass_the_audit(prefect_server, tmp_path):
    sources = write_articles(tmp_path / "papers"), write_articles(tmp_path / "again") | {"split": "test"}
    dataset = hopweave.open_dataset(hopweave.build(settings_for(tmp_path / "out", *sources)).out)

    assert audit_dataset(dataset).passed
    assert set(dataset.questions()["split"]) == {"test"}
    funnel = {(tally.stage, tally.unit): tally for tally in dataset.manifest.domains["paper"].funnel}

    def entered(stage, unit):
        return funnel[stage, unit].kept + sum(funnel[stage, unit].rejected.values())

    assert entered("dedupe", "paper") == funnel["ingest", "paper"].kept == 6
    assert funnel["dedupe", "paper"].kept == 3
    assert entered("filter", "world") == funnel["text", "world"].kept
    assert entered("filter", "question") == funnel["sample", "question"].kept
