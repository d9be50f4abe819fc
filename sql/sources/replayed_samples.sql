-- Independent estimates of a replay's totals per episode, for its intervals. A draw is one replication. Where there
-- is only one, a draw is a batch of searches, scaled up by the number of batches.
-- grain: run_id, mechanism, c, reserve, squash, draw, breakdown, part
-- kind: source
select
    cast(null as int) as run_id,
    cast(null as varchar) as mechanism,
    cast(null as double) as c,
    cast(null as double) as reserve,  -- Null means the reserve in `replays`.
    cast(null as double) as squash,  -- Null means 1.
    cast(null as int) as draw,
    cast(null as varchar) as breakdown,  -- episodes, true rank or advertiser.
    cast(null as varchar) as part,
    cast(null as double) as revenue,  -- Null unless the breakdown is by episodes.
    cast(null as double) as expected_revenue,
    cast(null as double) as efficiency,
    cast(null as double) as equilibrium_revenue,  -- Null unless the part is all episodes.
    cast(null as double) as equilibrium_revenue_without_bonus,
    cast(null as double) as expected_equilibrium_revenue,  -- Null unless the breakdown is by episodes.
    cast(null as double) as equilibrium_efficiency,
    cast(null as boolean) as is_oracle  -- Whether the mechanism read the true clickabilities.
