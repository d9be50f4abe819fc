-- Each setting's means per episode, and its paired differences from plain GSP with the ends of their 95% intervals.
-- Bids are held fixed, except in the equilibrium columns.
-- grain: run_id, mechanism, c, reserve, squash
-- kind: table
with figures as (
    select
        *,
        part || ' ' || measure as figure
    from replay_differences
    where breakdown = 'episodes'
)

select
    run_id,  -- The replay, as in replay_runs.
    mechanism,  -- Its name. Plain GSP is paper with c = 0, squash = 1 and the reserve in replay_runs.
    c,  -- The weight C of the value-of-learning bonus; 0 for the mechanisms that have none.
    reserve,  -- The lowest bid and price per click.
    squash,  -- The exponent on quality in an ad's score.
    max(mean) filter (where figure = 'all revenue') as revenue,  -- Price × clicks.
    max(diff) filter (where figure = 'all revenue') as revenue_diff,  -- Less plain GSP.
    max(diff_low) filter (where figure = 'all revenue') as revenue_diff_low,  -- Lower end.
    max(diff_high) filter (where figure = 'all revenue') as revenue_diff_high,  -- Upper end.
    max(mean) filter (where figure = 'all expected_revenue') as expected_revenue,  -- Price × expected clicks.
    max(diff) filter (where figure = 'all expected_revenue') as expected_revenue_diff,  -- Less plain GSP.
    max(diff_low) filter (where figure = 'all expected_revenue') as expected_revenue_diff_low,  -- Lower end.
    max(diff_high) filter (where figure = 'all expected_revenue') as expected_revenue_diff_high,  -- Upper end.
    max(mean) filter (where figure = 'all efficiency') as efficiency,  -- Bid × expected clicks.
    max(diff) filter (where figure = 'all efficiency') as efficiency_diff,  -- Less plain GSP.
    max(diff_low) filter (where figure = 'all efficiency') as efficiency_diff_low,  -- Lower end.
    max(diff_high) filter (where figure = 'all efficiency') as efficiency_diff_high,  -- Upper end.
    max(mean) filter (where figure = 'all surplus') as surplus,  -- Advertisers keep it: efficiency less revenue.
    max(diff) filter (where figure = 'all surplus') as surplus_diff,  -- Less plain GSP.
    max(diff_low) filter (where figure = 'all surplus') as surplus_diff_low,  -- Lower end.
    max(diff_high) filter (where figure = 'all surplus') as surplus_diff_high,  -- Upper end.
    max(mean) filter (where figure = 'early expected_revenue') as early_expected_revenue,  -- First tenth of episodes.
    max(diff) filter (where figure = 'early expected_revenue') as early_expected_revenue_diff,  -- Less plain GSP.
    max(diff_low) filter (where figure = 'early expected_revenue') as early_expected_revenue_diff_low,  -- Lower end.
    max(diff_high) filter (where figure = 'early expected_revenue') as early_expected_revenue_diff_high,  -- Upper end.
    max(mean) filter (where figure = 'early efficiency') as early_efficiency,  -- First tenth of episodes.
    max(diff) filter (where figure = 'early efficiency') as early_efficiency_diff,  -- Less plain GSP.
    max(diff_low) filter (where figure = 'early efficiency') as early_efficiency_diff_low,  -- Lower end.
    max(diff_high) filter (where figure = 'early efficiency') as early_efficiency_diff_high,  -- Upper end.
    max(mean) filter (where figure = 'late expected_revenue') as late_expected_revenue,  -- Last tenth of episodes.
    max(diff) filter (where figure = 'late expected_revenue') as late_expected_revenue_diff,  -- Less plain GSP.
    max(diff_low) filter (where figure = 'late expected_revenue') as late_expected_revenue_diff_low,  -- Lower end.
    max(diff_high) filter (where figure = 'late expected_revenue') as late_expected_revenue_diff_high,  -- Upper end.
    max(mean) filter (where figure = 'late efficiency') as late_efficiency,  -- Last tenth of episodes.
    max(diff) filter (where figure = 'late efficiency') as late_efficiency_diff,  -- Less plain GSP.
    max(diff_low) filter (where figure = 'late efficiency') as late_efficiency_diff_low,  -- Lower end.
    max(diff_high) filter (where figure = 'late efficiency') as late_efficiency_diff_high,  -- Upper end.
    max(lift) filter (where figure = 'all expected_revenue') as revenue_lift,  -- Expected, as a share of plain GSP's.
    max(lift) filter (where figure = 'all efficiency') as efficiency_lift,  -- As a share of plain GSP's.
    max(mean) filter (where figure = 'all equilibrium_revenue') as equilibrium_revenue,  -- Theorem 3's R(θ).
    max(mean) filter (where figure = 'all equilibrium_revenue_without_bonus')
        as equilibrium_revenue_without_bonus,  -- R(0). Both count clicks at the replay's final estimates.
    max(mean) filter (where figure = 'all expected_equilibrium_revenue')
        as expected_equilibrium_revenue,  -- Equilibrium price × expected clicks, over the whole replay.
    max(diff) filter (where figure = 'all expected_equilibrium_revenue')
        as expected_equilibrium_revenue_diff,  -- Less plain GSP.
    max(diff_low) filter (where figure = 'all expected_equilibrium_revenue')
        as expected_equilibrium_revenue_diff_low,  -- Lower end.
    max(diff_high) filter (where figure = 'all expected_equilibrium_revenue')
        as expected_equilibrium_revenue_diff_high,  -- Upper end.
    max(mean) filter (where figure = 'all equilibrium_efficiency')
        as equilibrium_efficiency,  -- Bid × expected clicks, in the equilibrium order.
    max(diff) filter (where figure = 'all equilibrium_efficiency')
        as equilibrium_efficiency_diff,  -- Less plain GSP.
    max(diff_low) filter (where figure = 'all equilibrium_efficiency')
        as equilibrium_efficiency_diff_low,  -- Lower end.
    max(diff_high) filter (where figure = 'all equilibrium_efficiency')
        as equilibrium_efficiency_diff_high,  -- Upper end.
    max(lift) filter (where figure = 'all expected_equilibrium_revenue')
        as equilibrium_revenue_lift,  -- Expected, as a share of plain GSP's.
    max(lift) filter (where figure = 'all equilibrium_efficiency')
        as equilibrium_efficiency_lift  -- As a share of plain GSP's.
from figures
group by run_id, mechanism, c, reserve, squash
