import pytest


@pytest.fixture
def add_week(warehouse):
    """Load one week of two terms. Weeks are numbered from 0."""

    def add(number, clicks=1):
        file = warehouse.root / f"week {number} with {clicks}.csv"
        week = f"2026-03-{2 + 7 * number:02}"
        file.write_text(f"week,term,impressions,clicks\n{week},red shoes,10,{clicks}\n{week},blue shoes,30,2\n")
        warehouse.load(file)
        return file

    return add


@pytest.fixture
def add_model(warehouse):
    def add(name, text):
        (warehouse.root / "sql").mkdir(exist_ok=True)
        (warehouse.root / "sql" / f"{name}.sql").write_text(text)

    return add
