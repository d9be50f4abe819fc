"""Negatives against a planted truth. benchmarks/recommendations.py measures the same shares on many more accounts."""

from planted_waste import TARGET_CPA, compute_blocked_share, compute_captured_share, simulate_account


def test_negatives_capture_most_of_the_ideal_saving(build_warehouse):
    account = simulate_account(seed=0, click_count=20_000, wasteful_word_count=5)
    warehouse = build_warehouse(account.rows)
    for target_cpa in (TARGET_CPA, None):
        assert compute_captured_share(account, warehouse.recommend(target_cpa).actions) >= 0.8


def test_negatives_block_under_one_percent_of_an_account_without_waste(build_warehouse):
    account = simulate_account(seed=0, click_count=20_000, wasteful_word_count=0)
    warehouse = build_warehouse(account.rows)
    for target_cpa in (TARGET_CPA, None):
        assert compute_blocked_share(account, warehouse.recommend(target_cpa).actions) < 0.01
