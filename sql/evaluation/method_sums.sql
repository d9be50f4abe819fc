-- The sums behind the scores of the built-in methods, from one pass over the week's terms.
-- grain: week, bucket, method
-- kind: by week
-- schema: evaluation
with counts as (
    -- Each count is cast once, not in each method's scores.
    select *, cast(impressions as double) as impression_count, cast(clicks as double) as click_count
    from evaluation.scored_rows
),

side_by_side as (
    select
        week,
        volume_bucket(reference_impressions) as bucket,
        count(*) as terms,
        cast(sum(clicks) as bigint) as clicks,
        list_value(
            score_sums(method_0, impression_count, click_count),
            score_sums(method_1, impression_count, click_count),
            score_sums(method_2, impression_count, click_count),
            score_sums(method_3, impression_count, click_count),
            score_sums(method_4, impression_count, click_count),
            score_sums(method_5, impression_count, click_count),
            score_sums(method_6, impression_count, click_count),
            score_sums(method_7, impression_count, click_count),
            score_sums(method_8, impression_count, click_count),
            score_sums(method_9, impression_count, click_count),
            score_sums(method_10, impression_count, click_count),
            score_sums(method_11, impression_count, click_count)
        ) as sums
    from counts
    group by week, volume_bucket(reference_impressions)
),

long_form as (
    select
        wide.week,
        wide.bucket,
        registry.method,
        wide.terms,
        wide.clicks,
        wide.sums[registry.method + 1] as total
    from side_by_side as wide
    cross join evaluation.built_in_methods as registry
)

select
    week,
    bucket,
    method,
    terms,
    clicks,
    struct_extract(total, 'error') as error,
    struct_extract(total, 'deviance') as deviance,
    struct_extract(total, 'predicted_clicks') as predicted_clicks,
    struct_extract(total, 'lowest_ctr') as lowest_ctr  -- For the checks: a sum would hide one negative prediction.
from long_form
where struct_extract(total, 'error') is not null
