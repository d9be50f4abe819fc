-- Each cell's exponentially decayed sums on each date: the checkpoint, and the counts from $since until that date.
-- With $includes_undated, undated rows are added, and do not decay. With $includes_current, the `current_` columns hold
-- the week that starts on the date, which is the week to predict. No decayed sum includes it.
-- input checkpoint: these sums as of $since
-- input dates: as_of; the last is $until
with counts as (
    select
        term_id, context_id, as_of as reference_date, 0 as min_age, false as is_week,
        exposure, events, impressions, log_volume_sum,
        medium_exposure, medium_events, medium_impressions, medium_first_clicks,
        short_exposure, short_events, short_impressions, short_first_clicks,
        0 as clicks
    from inputs.checkpoint
    where as_of = $since
    union all
    select
        term_id, context_id, reference_date, if(reference_date is null, 0, 1) as min_age, week is not null as is_week,
        exposure, events, impressions, impressions * ln(greatest(impressions * 7e0 / day_count, 1)) as log_volume_sum,
        medium_exposure, medium_events, medium_impressions, medium_first_clicks,
        short_exposure, short_events, short_impressions, short_first_clicks,
        clicks
    from pooled.cell_counts
    where reference_date between $since and $until or ($includes_undated and reference_date is null)
),

aged as (
    select
        counts.*,
        dates.as_of,
        coalesce(days_between(counts.reference_date, dates.as_of), 0) as age
    from counts
    cross join inputs.dates as dates
),

weighted as (
    select
        *,
        if(age < min_age, 0, decay(age, long_half_life())) as long_weight,
        if(age < min_age, 0, decay(age, medium_half_life())) as medium_weight,
        if(age < min_age, 0, decay(age, short_half_life())) as short_weight,
        if(age < min_age, 1, 0) as current_weight
    from aged
    where age >= min_age or ($includes_current and is_week and age = 0)
)

select
    as_of,
    term_id,
    context_id,
    sum(long_weight * exposure) as exposure,
    sum(long_weight * events) as events,
    sum(long_weight * impressions) as impressions,
    sum(long_weight * log_volume_sum) as log_volume_sum,  -- Impressions times the log of their week's impressions.
    sum(medium_weight * medium_exposure) as medium_exposure,
    sum(medium_weight * medium_events) as medium_events,
    sum(medium_weight * medium_impressions) as medium_impressions,
    sum(medium_weight * medium_first_clicks) as medium_first_clicks,
    sum(short_weight * short_exposure) as short_exposure,
    sum(short_weight * short_events) as short_events,
    sum(short_weight * short_impressions) as short_impressions,
    sum(short_weight * short_first_clicks) as short_first_clicks,
    sum(current_weight * exposure) as current_exposure,
    sum(current_weight * events) as current_events,
    sum(current_weight * impressions) as current_impressions,
    sum(current_weight * clicks) as current_clicks
from weighted
group by as_of, term_id, context_id
