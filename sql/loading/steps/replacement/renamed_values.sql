-- The values of a dimension, such as campaign=Spring, that the new load has under another name. The old value is gone,
-- the new one is new, and most of the old one's impressions on the shared days are in rows with identical figures.
-- The caller judges from the counts whether that could be chance.
-- grain: load_id, new_value
-- input matched_slices: the step matched_slices
-- input new_slices: the step active_slices, for the new load
-- input stored_rows: the rows of the similar loads and of the new one
with old_values as (
    select load_id, slice_id, unnest(dimensions) as pair from inputs.matched_slices
),

new_values as (
    select slice_id, unnest(dimensions) as pair from inputs.new_slices
),

slice_values as (
    select slice_id, pair, false as is_new from old_values
    where pair not in (select new_values.pair from new_values)
    union all
    select slice_id, pair, true as is_new from new_values
    where
        split_part(pair, '=', 1) in (
            select split_part(old_values.pair, '=', 1) from old_values
            anti join new_values as kept on old_values.pair = kept.pair
        )
),

term_totals as (
    select
        stored_rows.load_id,
        slice_values.is_new,
        slice_values.pair,
        split_part(slice_values.pair, '=', 1) as dimension,
        stored_rows.term_id,
        (stored_rows.period_start, stored_rows.period_end) as period,
        sum(stored_rows.impressions) as impressions,
        sum(stored_rows.clicks) as clicks
    from inputs.stored_rows as stored_rows
    inner join slice_values
        on (
            stored_rows.load_id, stored_rows.source, stored_rows.period_start, stored_rows.period_end,
            stored_rows.advertiser, stored_rows.campaign, stored_rows.segment
        ) is not distinct from slice_values.slice_id
    where stored_rows.term_id is not null and stored_rows.impressions > 0
    group by all
),

shares as (
    select *, impressions / sum(impressions) over (partition by load_id, pair) as share from term_totals
),

identical as (
    select
        older.load_id,
        dimension,
        older.pair as old_value,
        newer.pair as new_value,
        sum(older.share) as old_share,
        sum(newer.share) as new_share,
        count(*) as row_count,
        count(distinct impressions) as distinct_figures,
        sum(ln(impressions * (1 + clicks))) as log_odds  -- Roughly, against a match by chance.
    from shares as older
    inner join shares as newer using (dimension, term_id, impressions, clicks)
    where newer.is_new and not older.is_new and older.period is not distinct from newer.period
    group by all
)

select
    identical.load_id,
    identical.dimension,
    identical.old_value,
    identical.new_value,
    identical.row_count,
    identical.distinct_figures,
    identical.log_odds
from identical
anti join old_values on identical.load_id = old_values.load_id and identical.new_value = old_values.pair
where identical.old_share > 0.5 or (identical.dimension = 'source' and identical.new_share > 0.5)
qualify
    row_number()
        over (
            partition by identical.load_id, identical.new_value
            order by identical.log_odds desc, identical.old_value asc
        )
    = 1
order by all
