"""Properties of loading one synthetic account as many files."""

import random
import tempfile
from collections import defaultdict
from datetime import date, timedelta
from itertools import product

from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from loading_cases import build_and_query, load_lines

import ctrwh
from ctrwh.readers import InvalidFileError

FIRST_DAY = date(2026, 2, 2)
TERM_MEANS = {"boots": 300, "hats": 40, "clogs": 8, "red laces": 1}
DIMENSIONS = {"days": 0, "campaigns": 1, "devices": 2}
QUERY = "select date, campaign, device, term, impressions from performance order by all"
SEEDS = st.integers(0, 2**16)


def draw_traffic(generator, day_count):
    """Return impressions by day, campaign, device and term. As in an export, there is no row without one."""
    days = [FIRST_DAY + timedelta(offset) for offset in range(day_count)]
    keys = product(days, ["Brand", "Generic"], ["desktop", "mobile"], TERM_MEANS)
    counts = {key: generator.binomialvariate(100 * TERM_MEANS[key[3]], 0.01) for key in keys}
    return {key: impressions for key, impressions in counts.items() if impressions}


def load_traffic(warehouse, traffic, **options):
    rows = [f"{','.join(map(str, key))},{impressions},{impressions // 20}" for key, impressions in traffic.items()]
    return load_lines(warehouse, "date,campaign,device,term,impressions,clicks", *rows, **options)


def split_traffic(generator, traffic, split):
    """Split by the values of a dimension, or with "rows" at random."""
    part_by_value, parts = defaultdict(lambda: generator.randrange(2)), defaultdict(dict)
    for key, impressions in traffic.items():
        parts[part_by_value[key if split == "rows" else key[DIMENSIONS[split]]]][key] = impressions
    return list(parts.values())


def restate_last_days(generator, traffic, day_count):
    first_day = max(traffic)[0] - timedelta(day_count - 1)
    return {
        key: max(round(impressions * generator.uniform(0.98, 1.1)), 1) if key[0] >= first_day else impressions
        for key, impressions in traffic.items()
    }


def assert_rows_in_use(warehouse, expected):
    assert build_and_query(warehouse, QUERY) == sorted((*key, impressions) for key, impressions in expected.items())


@settings(max_examples=8, phases=[Phase.generate])
@given(SEEDS, st.lists(st.sampled_from([*DIMENSIONS, "rows"]), min_size=1, max_size=2, unique=True), st.integers(1, 9))
def test_totals_are_right_or_the_file_is_refused(seed, splits, day_count):
    generator, expected = random.Random(seed), {}
    files = [draw_traffic(generator, day_count)]
    for split in splits:
        files = [part for file in files for part in split_traffic(generator, file, split)]
    files += [restate_last_days(generator, file, 2) for file in generator.sample(files, min(len(files), 2))]
    generator.shuffle(files)
    with tempfile.TemporaryDirectory() as directory:
        warehouse = ctrwh.open(directory)
        for file in files:
            try:
                result = load_traffic(warehouse, file)
            except InvalidFileError as error:
                assert "rows" in splits and "--add" in str(error)
            else:
                expected |= file if result.status == "loaded" else {}
        assert_rows_in_use(warehouse, expected)


@settings(max_examples=5, phases=[Phase.generate])
@given(SEEDS, st.sampled_from([1, 7]), st.sampled_from([1, 2, 8, 14, 30]), st.integers(0, 3))
def test_scheduled_download_is_never_refused(seed, interval_days, window_days, restated_days):
    """Each download has a last day that is still growing, and before it some days that are later restated."""
    generator, downloads = random.Random(seed), []
    traffic = draw_traffic(generator, window_days + 3 * interval_days)
    for index in range(4):
        first_day = FIRST_DAY + timedelta(index * interval_days)
        last_day, elapsed_share = first_day + timedelta(window_days - 1), generator.uniform(0.2, 0.9)
        window = {key: impressions for key, impressions in traffic.items() if first_day <= key[0] <= last_day}
        downloads.append(
            {
                key: max(int(impressions * elapsed_share), 1) if key[0] == last_day else impressions
                for key, impressions in restate_last_days(generator, window, 1 + restated_days).items()
            }
        )
    unloaded_index = generator.randrange(4)
    with tempfile.TemporaryDirectory() as directory:
        warehouse = ctrwh.open(directory)
        for download in downloads:
            load_traffic(warehouse, download)
        assert_rows_in_use(warehouse, {key: count for download in downloads for key, count in download.items()})
        warehouse.unload(unloaded_index + 1)
        del downloads[unloaded_index]
        assert_rows_in_use(warehouse, {key: count for download in downloads for key, count in download.items()})
