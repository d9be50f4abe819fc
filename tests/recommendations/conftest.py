import pytest
from account_scenarios import SCENARIOS, TARGET_CPA, build_frame

import ctrwh


@pytest.fixture(scope="session")
def build_warehouse(tmp_path_factory):
    """Return a function that loads each frame as a file of one source, and builds the recommendations."""

    def build(*frames, settings=None, tables=("recommendations", "recommendation_status", "ngrams")):
        directory = tmp_path_factory.mktemp("recommendations")
        warehouse = ctrwh.open(directory, settings)
        for index, frame in enumerate(frames):
            frame.write_csv(directory / f"report{index}.csv")
            warehouse.load(directory / f"report{index}.csv", source="shop")
        warehouse.build(tables, skip_checks=True)
        return warehouse

    return build


@pytest.fixture(scope="session")
def scenarios(build_warehouse):
    """A warehouse with one advertiser for each of SCENARIOS. Do not change it."""
    settings = {"recommend.target_cpa": TARGET_CPA, "report.brand": ["acme"]}
    return build_warehouse(build_frame(SCENARIOS), settings=settings, tables=())
