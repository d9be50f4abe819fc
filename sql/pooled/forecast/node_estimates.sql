-- The posterior of each node of the tree in the forecast, from which a term with no history is estimated.
-- kind: output of pooled.term_estimates
-- schema: pooled
select
    cast(null as int) as level,  -- 0 for a term, 1 to 4 for a cluster, and 5 for the root.
    cast(null as bigint) as node,
    cast(null as float) as multiplier,  -- On the crossed effects' rate.
    cast(null as float) as relative_variance,
    cast(null as float) as credibility,  -- The weight of the node's own events against its parent's multiplier.
    cast(null as float) as parent_weight,  -- Of the parent's `context_effect` against the node's own.
    cast(null as float) as context_effect,  -- The mean over its impressions in scope.
    cast(null as float) as volume_effect  -- The mean over all of a term's impressions.
where false
