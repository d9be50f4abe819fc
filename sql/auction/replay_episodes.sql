-- The totals of each episode of each auction replay, with bids held fixed.
-- grain: run_id, mechanism, c, reserve, squash, replication, episode
-- kind: table
select
    episodes.run_id,  -- The replay, as in replay_runs.
    episodes.mechanism,  -- As in replay_summary.
    episodes.c,  -- As in replay_summary.
    coalesce(episodes.reserve, runs.reserve) as reserve,  -- As in replay_summary.
    coalesce(episodes.squash, 1) as squash,  -- As in replay_summary.
    episodes.replication,  -- From 1. Within a replication, all settings get the same random numbers.
    episodes.episode,  -- From 1.
    episodes.revenue,  -- Price × clicks, summed.
    episodes.expected_revenue,  -- Price × expected clicks, summed: the same mean as revenue, with less noise.
    episodes.efficiency  -- Bid × expected clicks, summed.
from stored.replayed_episodes as episodes
inner join replay_runs as runs on episodes.run_id = runs.run_id
