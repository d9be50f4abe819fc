-- The loads with other slices that may be the new load's under another name: those that also share slices with it, and
-- those whose sample it repeats.
-- input matched_slices: the step matched_slices
-- input row_samples: the step row_samples, for the earlier loads
-- input new_rows: the rows of the new load
with new_totals as (
    select source, term_id, period_start, sum(impressions) as impressions, sum(clicks) as clicks
    from inputs.new_rows
    where term_id is not null
    group by all
),

repeated as (
    select samples.load_id
    from inputs.row_samples as samples
    inner join new_totals using (term_id, impressions, clicks)
    where samples.period_start is not distinct from new_totals.period_start
    group by samples.load_id
    having
        count(distinct impressions) >= $min_distinct_figures
        or sum(ln(impressions * (1 + clicks))) filter (where samples.source <> new_totals.source) >= $min_log_odds
)

select load_id
from inputs.matched_slices
group by load_id
having
    bool_or(overlap = 'other') and (bool_or(overlap <> 'other') or load_id in (select repeated.load_id from repeated))
