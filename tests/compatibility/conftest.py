import shutil
from types import SimpleNamespace

import pytest
from write_release_fixture import FIXTURE_DIRECTORY, INBOX_FILES, run_queries, serve_webhook

import ctrwh


@pytest.fixture(scope="session")
def upgraded(tmp_path_factory):
    """The directory that ctrwh 0.1.0 wrote, with its inbox, after two runs of this version."""
    root = tmp_path_factory.mktemp("upgraded") / "shop"
    shutil.copytree(FIXTURE_DIRECTORY, root)
    (root / "inbox").mkdir()
    for name, text in INBOX_FILES.items():
        (root / "inbox" / name).write_bytes(text.encode())
    warehouse = ctrwh.open(root, {"run.settle_seconds": 0})
    with serve_webhook() as server, pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.delenv("CTRWH_NOTIFY_URLS", raising=False)
        monkeypatch.setenv("CTRWH_WEBHOOK_URL", server.url)
        results = [warehouse.run(), warehouse.run()]
    assert results[0].error is None
    return SimpleNamespace(warehouse=warehouse, results=results, texts=server.texts, rows=run_queries(warehouse))
