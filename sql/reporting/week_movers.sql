-- The movers of the report's week, most at stake first, without the clusters that only repeat narrower ones.
-- grain: level, subject_id
-- kind: view
-- schema: reporting
select
    m.rank,  -- 1 has the most at stake.
    m.level,  -- 0 for a term, else the cluster's level.
    m.subject_id,  -- The term_id or cluster_id.
    m.label,  -- The term, or what the cluster is about.
    m.terms,  -- How many had impressions.
    m.direction,
    m.impressions,
    m.clicks,
    m.expected_clicks,
    m.expected_low,  -- Low end of the 90% predictive interval.
    m.expected_high,  -- Its high end.
    m.clicks_at_stake,  -- Observed minus expected clicks.
    m.cost_at_stake,  -- Those clicks at two weeks' cost per click.
    m.q_value,  -- The lowest false discovery rate at which it would be listed.
    rate(m.clicks, m.impressions) as ctr,
    rate(m.expected_clicks, m.impressions) as expected_ctr  -- What earlier weeks predicted for these impressions.
from movers as m
inner join reporting.selection as s on m.week = s.week
where not m.echo
order by m.rank
