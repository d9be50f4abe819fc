-- The CTR alerts of terms and clusters, in clicks: those whose clicks left their prediction by more than their noise.
-- The prediction allows for impressions, position and match type, so a mover is a change of click-through rate.
-- grain: week, level, subject_id
-- kind: view
select
    a.week,  -- First day of the week.
    row_number() over (
        partition by a.week
        order by
            if(s.report_rank_by = 'cost', round(abs(a.clicks - a.expected_amount) * a.unit_cost, 6), null)
            desc nulls last,
            round(abs(a.clicks - a.expected_amount), 6) desc, a.level asc, a.subject_id asc
    ) as rank,  -- 1 has the most at stake that week.
    a.level,  -- 0 for a term, else the cluster's level.
    a.subject_id,  -- The term_id or cluster_id.
    a.term,  -- The term, or null for a cluster.
    c.cluster,  -- The cluster, or null for a term.
    coalesce(a.term, c.label) as label,  -- The term, or what the cluster is about.
    a.terms,  -- How many terms with impressions it holds.
    if(a.clicks > a.expected_amount, 'up', 'down') as direction,  -- Up or down.
    a.impressions,  -- Impressions, over all rows.
    a.clicks,  -- Observed clicks.
    a.expected_amount as expected_clicks,  -- The clicks that earlier weeks predicted for these impressions.
    count_bound(a.expected_amount, a.click_variance, -z_90())
        as expected_low,  -- Low end of the 90% predictive interval.
    count_bound(a.expected_amount, a.click_variance, z_90()) as expected_high,  -- Its high end.
    a.clicks - a.expected_amount as clicks_at_stake,  -- Observed minus expected clicks.
    (a.clicks - a.expected_amount) * a.unit_cost as cost_at_stake,  -- Those clicks at two weeks' cost per click.
    a.p_value,  -- The chance of so large a gap, either way, from noise alone.
    a.q_value,  -- The lowest false discovery rate at which it would be listed.
    a.echo  -- Whether at most three narrower movers in this cluster make 70% of its gap.
from alerting.attributions as a
left join clusters as c on a.level = c.level and a.subject_id = c.cluster_id
cross join settings as s
where a.metric = 'ctr' and a.level < campaign_level()
