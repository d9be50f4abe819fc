import duckdb
import numpy as np
import polars as pl
import pytest

from ctrwh.auction.market_file import read_market_file

HEADER = "search,ad,bid,clickability"


def read_ads(warehouse, **columns):
    frame = pl.DataFrame({"search": "a", "ad": ["x", "y", "z"], "bid": 1.0} | columns)
    return read_market_file(warehouse.project.settings, frame, []).ads


def test_missing_prior_comes_from_the_other_ads(warehouse):
    assert read_ads(warehouse, clickability=[0.0, 0.2, 0.4])["prior_ctr"].to_list() == pytest.approx([0.3, 0.2, 0.1])


def test_logs_give_gamma_posteriors(warehouse):
    ads = read_ads(warehouse, clicks=[14, 2, None], exposure=[100.0, 100.0, None], impressions=[500, 300, None])
    assert ads["prior_ctr"].to_list() == pytest.approx([0.02, 0.14, 0.08])
    assert ads["clickability"].to_list() == pytest.approx([16 / 200, 4 / (100 + 2 / 0.14), 0.08])
    assert (ads["clickability"] / ads["clickability_sd"]).to_list() == pytest.approx([4, 2, 2**0.5])
    assert ads["volume"].to_list() == [0.5] * 3


def test_start_is_logged_by_default_only_with_logs(cli, warehouse):
    (warehouse.root / "m.csv").write_text("search,ad,bid,clicks,impressions\na,x,1,50,2000\na,y,2,9,500\na,z,1,0,0\n")
    outputs = [
        cli("replay", "--market", "m.csv", "--episodes", 10, *options).out
        for options in ([], ["--warmup", 7], ["--start", "cold"])
    ]
    assert "An episode stands for 2 auctions, so the replay covers 20 auctions, after logs of 2,000" in outputs[0]
    runs = warehouse.sql("select start, warmup from replay_runs order by run_id").rows()
    assert runs == [("logged", None), ("cold", 7), ("cold", 100)]


def test_every_input_type_gives_the_same_market(warehouse):
    frame = pl.DataFrame({"search": "red café", "ad": ["x", "y"], "bid": [1.5, 2], "clickability": [0.05, 0.125]})
    text = "Search;Ad;Bid;Clickability\r\nred café ;x;1,5;5%\r\nred\xa0cafe\u0301;y;2;12,5%\r\n;;;\r\n"
    (warehouse.root / "resaved.csv").write_bytes(text.encode("utf-8-sig"))
    expected = read_market_file(warehouse.project.settings, frame, []).ads
    for data in (
        warehouse.root / "resaved.csv",
        frame.to_pandas(),
        frame.to_arrow(),
        duckdb.from_arrow(frame.to_arrow()),
    ):
        assert read_market_file(warehouse.project.settings, data, []).ads.select(expected.columns).equals(expected)


@pytest.mark.parametrize(
    "text",
    [
        "\na,x,1,0.1",
        "\na,x,1,0\na,y,2,0",
        "\na,x,0,1\nb,x,0,1",
        ",clicks,exposure,weight\na,x,1,,3,0,1e9\na,y,1,0,0,0,\nb,x,1,1,1e12,1e12,0",
    ],
)
def test_degenerate_markets_give_finite_results(cli, warehouse, text):
    (warehouse.root / "m.csv").write_text(f"{HEADER}{text}\n")
    result = cli("replay", "--market", "m.csv", "--mechanism", "paper,prior", "--episodes", 5, "--charts")
    assert result.code == 0
    assert "nan" not in result.out
    assert np.isfinite(warehouse.sql("from replay_summary").select(pl.exclude("mechanism", "^.*_lift$"))).all()


@pytest.mark.parametrize(
    ("text", "options", "code", "message"),
    [
        ("\na,x,1,0.1\na,y,-2,0.1", "", 1, "m.csv, row 2 below the header: bid is -2 for 'y' in 'a'"),
        ("\na,x,1,1.5", "", 1, "m.csv, line 2: clickability is '1.5'"),
        ("\na,x,1,0.1\na,y,1,", "", 1, "row 2 below the header: clickability is empty"),
        (",clicks\na,x,1,,5", "", 1, "m.csv has no clickability"),
        (",clicks,exposure\na,x,1,0.1,-1,5", "", 1, "clicks is -1"),
        (",clicks,exposure\na,x,1,0.1,0,0", "", 1, "has no traffic"),
        ("\na,x,1,0.1\na,x,2,0.1", "", 1, "lists the ad 'x' twice"),
        (",position_bias\na,x,1,0.1,0.5\na,y,1,0.1,0.6", "", 1, "position_bias rises from 0.5 to 0.6"),
        (",position_bias\na,x,1,0.1,0", "", 1, "has no slots"),
        (",weight\na,x,1,0.1,1\na,y,1,0.1,2", "", 1, "Give it one weight"),
        ("\na,x,1,0.1", "--reserve 2,3", 1, "No ad bids the reserve of 2"),
        ("\na,x,1,0.1", "--search b", 1, "has no search 'b'"),
        ("\na,x,1,0.1", "--start logged", 1, "needs the columns `clicks` and `exposure`"),
        ("\na,x,1,0.1", "--start logged --warmup 5", 2, "not both"),
        ("\na,x,1,0.1", "--slots 3,0", 2, "slots must be a whole number from 1"),
        ("\na,x,1,0.1", "--position-bias 0.5,0.6", 2, "must not rise"),
        ("\na,x,1,0.1", "--position-bias 1,0.6 --slots 3", 2, "3 slots need"),
        ("\na,x,1,0.1", "--mechanism ucb", 2, "no mechanism 'ucb'"),
        ("\na,x,1,0.1", "--c nan", 2, "C must be"),
        ("\na,x,1,0.1", "--squash 1,3", 2, "squash must be a number from 0 to 2"),
        ("\na,x,1,0.1", "--reserve 1,-1", 2, "reserve must be"),
        ("\na,x,1,0.1", "--warmup 0", 2, "warmup must be"),
        ("\na,x,1,0.1", "--episodes 10000000", 2, "the limit is 20,000,000"),
    ],
)
def test_invalid_input_is_refused_and_nothing_is_stored(cli, warehouse, text, options, code, message):
    (warehouse.root / "m.csv").write_text(f"{HEADER}{text}\n")
    result = cli("replay", "--market", "m.csv", *options.split())
    assert (result.code, warehouse.project.read_store().parts) == (code, [])
    assert message in result.err
