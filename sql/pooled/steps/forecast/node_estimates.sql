-- The nodes' posteriors, with where the impressions in scope under each were served.
-- input cells: pooled/steps/forecast/cell_forecasts
-- input terms: pooled/steps/regression/term_attributes
-- input level0: pooled/steps/credibility/node_posteriors
-- input level1: likewise
-- input level2: likewise
-- input level3: likewise
-- input level4: likewise
-- input level5: likewise
with posteriors as (
    select level, node, multiplier, relative_variance, credibility from inputs.level0
    union all
    select level, node, multiplier, relative_variance, credibility from inputs.level1
    union all
    select level, node, multiplier, relative_variance, credibility from inputs.level2
    union all
    select level, node, multiplier, relative_variance, credibility from inputs.level3
    union all
    select level, node, multiplier, relative_variance, credibility from inputs.level4
    union all
    select level, node, multiplier, relative_variance, credibility from inputs.level5
),

ancestors as (
    select
        cells.in_scope, cells.impressions, cells.context_effect, cells.volume_effect,
        unnest([0, 1, 2, 3, 4, 5]) as level,
        unnest([terms.term_id, terms.node1, terms.node2, terms.node3, terms.node4, 0]) as node
    from inputs.cells as cells
    inner join inputs.terms as terms on cells.term_id = terms.term_id
),

contexts as (
    select
        level,
        node,
        sum(if(in_scope, impressions, 0)) as impressions,
        sum(if(in_scope, impressions * context_effect, 0)) as context_effect_sum,
        sum(impressions * volume_effect) / nullif(sum(impressions), 0) as volume_effect
    from ancestors
    group by level, node
)

select
    cast(posteriors.level as int) as level,
    cast(posteriors.node as bigint) as node,
    cast(posteriors.multiplier as float) as multiplier,
    cast(posteriors.relative_variance as float) as relative_variance,
    cast(posteriors.credibility as float) as credibility,
    cast(prior_weight(1 / account.mean_impressions, contexts.impressions) as float) as parent_weight,
    cast(coalesce(contexts.context_effect_sum / nullif(contexts.impressions, 0), 0) as float) as context_effect,
    cast(contexts.volume_effect as float) as volume_effect
from posteriors
inner join contexts on posteriors.level = contexts.level and posteriors.node = contexts.node
cross join pooled.account_estimates as account
