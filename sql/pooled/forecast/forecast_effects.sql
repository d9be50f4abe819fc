-- The crossed effects on the log CTR that the forecast uses.
-- kind: output of pooled.term_estimates
-- schema: pooled
select
    cast(null as varchar) as factor,
    cast(null as varchar) as level,
    cast(null as double) as effect,
    cast(null as double) as variance  -- The posterior variance of the effect.
where false
