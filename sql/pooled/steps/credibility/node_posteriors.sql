-- One level of the downward pass: the posterior of each node's multiplier on the crossed effects' rate. The prior mean
-- is its parent's posterior mean, or 1 for the root.
-- input node_sums: pooled/steps/credibility/node_sums
-- input parents: this step for level $level + 1, or for the root pooled/steps/credibility/root_prior
with nodes as (
    select
        sums.as_of, sums.level, sums.node, sums.events, sums.variance,
        sums.expected * coalesce(parents.multiplier, 1) as expected,
        coalesce(parents.multiplier, 1) as parent_multiplier,
        coalesce(parents.relative_variance, 0) as parent_variance,
        parents.events as parent_events, parents.expected as parent_expected, parents.variance as parent_component,
        parents.parent_multiplier as grandparent_multiplier,
        prior_weight(sums.variance, sums.expected) as weight,
        sums.expected as unscaled_expected
    from inputs.node_sums as sums
    left join inputs.parents as parents on sums.as_of = parents.as_of and sums.parent = parents.node
    where sums.level = $level
)

select
    as_of, level, node, events, expected, variance, parent_multiplier,
    parent_multiplier * posterior_multiplier(variance, events, expected) as multiplier,
    posterior_variance(variance, events, expected, parent_variance) as relative_variance,
    1 - prior_weight(variance, expected) as credibility,
    grandparent_multiplier * posterior_multiplier(
        parent_component,
        greatest(parent_events - weight * events, 0),
        greatest(parent_expected - weight * unscaled_expected * grandparent_multiplier, 0)
    ) as sibling_multiplier  -- The parent's multiplier with this node left out.
from nodes
