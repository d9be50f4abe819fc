-- The totals of each episode of each auction replay.
-- grain: run_id, mechanism, c, reserve, squash, replication, episode
-- kind: source
select
    cast(null as int) as run_id,
    cast(null as varchar) as mechanism,
    cast(null as double) as c,
    cast(null as double) as reserve,  -- Null means the reserve in `replays`.
    cast(null as double) as squash,  -- Null means 1.
    cast(null as int) as replication,
    cast(null as int) as episode,
    cast(null as double) as revenue,
    cast(null as double) as expected_revenue,
    cast(null as double) as efficiency
