-- The crossed effects on the log CTR, from each fit of the regression.
-- kind: output of pooled.scores
-- schema: pooled
select
    cast(null as date) as fit_date,  -- The fit read only the counts dated before this.
    cast(null as varchar) as factor,
    cast(null as varchar) as level,
    cast(null as double) as effect,
    cast(null as double) as variance  -- The posterior variance of the effect.
where false
