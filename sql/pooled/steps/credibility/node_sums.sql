-- The upward pass of hierarchical credibility (Jewell's model): the events under each node of the tree, and those that
-- the crossed effects expect. A child's sums reach its parent times its prior weight, so however large the child is,
-- it counts as one draw from the parent. Level 0 is the terms, and level 5 the root.
-- input cells: pooled/steps/credibility/prior_rates
-- input terms: pooled/steps/regression/term_attributes
-- input fits: as_of and the variance components in force then
with term_sums as (
    select
        as_of, term_id,
        sum(events * prior_weight(cell_variance, prior_rate * exposure)) as events,
        sum(prior_rate * exposure * prior_weight(cell_variance, prior_rate * exposure)) as expected
    from inputs.cells
    group by as_of, term_id
),

level0 as materialized (
    select
        sums.as_of, sums.term_id as node, terms.node1, terms.node2, terms.node3, terms.node4,
        sums.events, sums.expected, fits.term_variance as variance,
        prior_weight(fits.term_variance, sums.expected) as weight
    from term_sums as sums
    inner join inputs.terms as terms on sums.term_id = terms.term_id
    inner join inputs.fits as fits on sums.as_of = fits.as_of
),

level1 as materialized (
    select
        child.as_of, child.node1 as node,
        max(child.node2) as node2, max(child.node3) as node3, max(child.node4) as node4,
        sum(child.events * child.weight) as events, sum(child.expected * child.weight) as expected,
        max(fits.level1_variance) as variance,
        prior_weight(max(fits.level1_variance), sum(child.expected * child.weight)) as weight
    from level0 as child
    inner join inputs.fits as fits on child.as_of = fits.as_of
    group by child.as_of, child.node1
),

level2 as materialized (
    select
        child.as_of, child.node2 as node, max(child.node3) as node3, max(child.node4) as node4,
        sum(child.events * child.weight) as events, sum(child.expected * child.weight) as expected,
        max(fits.level2_variance) as variance,
        prior_weight(max(fits.level2_variance), sum(child.expected * child.weight)) as weight
    from level1 as child
    inner join inputs.fits as fits on child.as_of = fits.as_of
    group by child.as_of, child.node2
),

level3 as materialized (
    select
        child.as_of, child.node3 as node, max(child.node4) as node4,
        sum(child.events * child.weight) as events, sum(child.expected * child.weight) as expected,
        max(fits.level3_variance) as variance,
        prior_weight(max(fits.level3_variance), sum(child.expected * child.weight)) as weight
    from level2 as child
    inner join inputs.fits as fits on child.as_of = fits.as_of
    group by child.as_of, child.node3
),

level4 as materialized (
    select
        child.as_of, child.node4 as node,
        sum(child.events * child.weight) as events, sum(child.expected * child.weight) as expected,
        max(fits.level4_variance) as variance,
        prior_weight(max(fits.level4_variance), sum(child.expected * child.weight)) as weight
    from level3 as child
    inner join inputs.fits as fits on child.as_of = fits.as_of
    group by child.as_of, child.node4
)

select as_of, 0 as level, node, node1 as parent, events, expected, variance from level0
union all
select as_of, 1 as level, node, node2 as parent, events, expected, variance from level1
union all
select as_of, 2 as level, node, node3 as parent, events, expected, variance from level2
union all
select as_of, 3 as level, node, node4 as parent, events, expected, variance from level3
union all
select as_of, 4 as level, node, 0 as parent, events, expected, variance from level4
union all
select
    as_of, 5 as level, 0 as node, 0 as parent, sum(events * weight) as events, sum(expected * weight) as expected,
    0.5e0 as variance  -- The root's prior is wide.
from level4
group by as_of
