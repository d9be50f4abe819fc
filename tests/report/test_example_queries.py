"""The examples of docs/queries.md."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/queries.md").read_text(encoding="utf-8")
QUERIES = dict(re.findall(r"^### (.+?)\n.*?```sql\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
EXPECTED_IN_FIRST_ROW = {
    "Which terms stopped being shown?": "old stove",
    "Which negative keywords would save most?": "new stove",
    "Which search terms should become exact keywords?": "road shoes",
    "Which terms are bought by several of an advertiser's campaigns?": "trail shoes",
    "Which changes were real, in any week?": "Summer",
}


@pytest.mark.parametrize("question", QUERIES | EXPECTED_IN_FIRST_ROW)
def test_query_returns_answer(shop, question):
    first_row = shop.sql(QUERIES[question]).row(0)
    assert EXPECTED_IN_FIRST_ROW.get(question, first_row[0]) in first_row
    assert first_row[0] is not None


def test_python_examples_run(shop, monkeypatch):
    monkeypatch.chdir(shop.root)
    variables = {}
    for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(code, variables)
    assert (len(variables["history"]), variables["wasted"]["term"][0], len(variables["best"])) == (6, "new stove", 12)
