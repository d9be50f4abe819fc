-- The clicks to expect of the cells that a clicked-only report lists from $since to $until, given that it lists them.
-- input cells: pooled/steps/weekly/cell_predictions
with listed as (
    select
        week, term_id, impressions,
        context_key(source, advertiser, campaign, ad_group, match_type, device, capped_position(position)) as context_id
    from staging.rows_in_use
    where clicked_only and impressions > 0 and week between $since and $until
)

select
    listed.week,
    listed.term_id,
    listed.context_id,
    count(*) as row_count,
    sum(listed.impressions) as impressions,
    sum(truncated_clicks(cells.ctr, cells.relative_variance, listed.impressions)) as expected_clicks
from listed
inner join inputs.cells as cells
    on listed.week = cells.as_of and listed.term_id = cells.term_id and listed.context_id = cells.context_id
group by listed.week, listed.term_id, listed.context_id
