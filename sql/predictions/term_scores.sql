-- The paper's ten predictions for each scored term-week, side by side. A blend is a weighted mean of rates, in which
-- a level with no impressions has no weight. Method 1 is used where no level has any.
-- grain: week, term_id
-- kind: view by week
-- schema: predictions
with blend as (
    select
        blend_weights[1] as blend0,
        blend_weights[2] as blend1,
        blend_weights[3] as blend2,
        blend_weights[4] as blend3,
        blend_weights[5] as blend4
    from settings
),

counts as (
    select earlier.*, blend.* from predictions.term_references as earlier
    cross join blend
),

weights as (
    -- `others` is a cluster without the term's own counts.
    select
        *,
        blend0 * has_impressions(own_impressions) as own_weight,
        blend1 * has_impressions(level1_impressions) as level1_weight,
        blend2 * has_impressions(level2_impressions) as level2_weight,
        blend3 * has_impressions(level3_impressions) as level3_weight,
        blend4 * has_impressions(level4_impressions) as level4_weight,
        blend1 * has_impressions(level1_impressions - own_impressions) as others1_weight,
        blend2 * has_impressions(level2_impressions - own_impressions) as others2_weight,
        blend3 * has_impressions(level3_impressions - own_impressions) as others3_weight,
        blend4 * has_impressions(level4_impressions - own_impressions) as others4_weight
    from counts
),

products as (
    select
        *,
        own_weight * finite_rate(own_clicks, own_impressions) as own,
        level1_weight * finite_rate(level1_clicks, level1_impressions) as level1,
        level2_weight * finite_rate(level2_clicks, level2_impressions) as level2,
        level3_weight * finite_rate(level3_clicks, level3_impressions) as level3,
        level4_weight * finite_rate(level4_clicks, level4_impressions) as level4,
        others1_weight * finite_rate(level1_clicks - own_clicks, level1_impressions - own_impressions) as others1,
        others2_weight * finite_rate(level2_clicks - own_clicks, level2_impressions - own_impressions) as others2,
        others3_weight * finite_rate(level3_clicks - own_clicks, level3_impressions - own_impressions) as others3,
        others4_weight * finite_rate(level4_clicks - own_clicks, level4_impressions - own_impressions) as others4
    from weights
)

select
    week,
    term_id,
    impressions,
    clicks,
    cast(own_impressions as bigint) as reference_impressions,
    overall_rate as method_1,
    coalesce(decile_rate, overall_rate) as method_2,
    divide_or(others1 + others2, others1_weight + others2_weight, overall_rate) as method_3,
    divide_or(others1 + others2 + others3, others1_weight + others2_weight + others3_weight, overall_rate) as method_4,
    divide_or(
        others1 + others2 + others3 + others4,
        others1_weight + others2_weight + others3_weight + others4_weight,
        overall_rate
    ) as method_5,
    divide_or(own_clicks, own_impressions, overall_rate) as method_6,
    divide_or(own + level1, own_weight + level1_weight, overall_rate) as method_7,
    divide_or(own + level1 + level2, own_weight + level1_weight + level2_weight, overall_rate) as method_8,
    divide_or(
        own + level1 + level2 + level3, own_weight + level1_weight + level2_weight + level3_weight, overall_rate
    ) as method_9,
    divide_or(
        own + level1 + level2 + level3 + level4,
        own_weight + level1_weight + level2_weight + level3_weight + level4_weight,
        overall_rate
    ) as method_10
from products
