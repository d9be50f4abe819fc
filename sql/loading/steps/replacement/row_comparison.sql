-- For each old load, how its rows in `old_slices` compare with the new load's. Rows are paired by slice key, term,
-- $row_columns and, if $by_period, period. Old loads that share a row are compared as their sum.
-- A row is open if it is in the last days of its load, whose figures may still have been growing.
-- grain: load_id, is_open
-- input old_slices: some rows of the step matched_slices
-- input new_slices: the step keyed_slices, for the new load
-- input stored_rows: the rows of the old loads and of the new one
-- input open_days: each old load's load_id and first_open_day
with slices as (
    select
        older.slice_id,
        older.match_key,
        false as is_new,
        coalesce(older.period_end >= days.first_open_day, true) as is_open
    from inputs.old_slices as older
    inner join inputs.open_days as days on older.load_id = days.load_id
    union all
    select slice_id, match_key, true as is_new, false as is_open
    from inputs.new_slices
    where coalesce(period_end >= $first_day and period_start <= $last_day, true)
),

keyed_rows as (
    select
        stored_rows.load_id,
        slices.is_new,
        (
            slices.match_key,
            stored_rows.term_id,
            case when $by_period then stored_rows.period_start end,
            case when list_contains($row_columns, 'ad_group') then stored_rows.ad_group end,
            case when list_contains($row_columns, 'ad') then stored_rows.ad end,
            case when list_contains($row_columns, 'keyword') then stored_rows.keyword end,
            case when list_contains($row_columns, 'position') then stored_rows.position end,
            case when list_contains($row_columns, 'match_type') then stored_rows.match_type end,
            case when list_contains($row_columns, 'time_of_day') then stored_rows.second_of_day end
        ) as row_key,
        bool_or(slices.is_open) as is_open,
        cast(sum(stored_rows.impressions) as double) as impressions,
        cast(sum(stored_rows.clicks) as double) as clicks,
        min(cast(stored_rows.attributes as varchar)) as attribute_text
    from inputs.stored_rows as stored_rows
    inner join slices
        on (
            stored_rows.load_id, stored_rows.source, stored_rows.period_start, stored_rows.period_end,
            stored_rows.advertiser, stored_rows.campaign, stored_rows.segment
        ) is not distinct from slices.slice_id
    where stored_rows.term_id is not null
    group by all
),

totals as (
    select
        row_key,
        sum(impressions) filter (where not is_new) as old_total,
        sum(impressions) filter (where is_new) as new_total,
        min(attribute_text) filter (where is_new) as new_attribute_text
    from keyed_rows
    group by row_key
),

pairs as (
    select
        keyed_rows.*,
        totals.new_total is null as is_missing,
        keyed_rows.attribute_text <> totals.new_attribute_text as has_other_attributes,
        (totals.new_total - totals.old_total) * keyed_rows.impressions / greatest(totals.old_total, 1) as difference,
        pow(totals.new_total - totals.old_total, 2) / greatest(totals.new_total + totals.old_total, 1) as chi_square
    from keyed_rows
    inner join totals on keyed_rows.row_key is not distinct from totals.row_key
    where not keyed_rows.is_new
)

select
    load_id,
    is_open,
    count(*) as row_count,
    count(*) filter (where is_missing) as missing_rows,
    count(*) filter (where difference < 0) as decreased_rows,
    count(*) filter (where difference > 0) as increased_rows,
    count(*) filter (where has_other_attributes) as other_attribute_rows,
    sum(impressions) as impressions,
    sum(if(is_missing, impressions, 0)) as missing_impressions,
    sum(if(difference = 0, impressions, 0)) as identical_impressions,
    sum(if(difference < 0, -difference, 0)) as decrease,
    sum(if(difference > 0, difference, 0)) as increase,
    coalesce(sum(chi_square), 0) as chi_square,
    sum(clicks) as clicks,
    sum(if(is_missing, clicks, 0)) as missing_clicks
from pairs
group by load_id, is_open
