-- The variance of each factor's effects, from each fit of the regression.
-- kind: output of pooled.scores
-- schema: pooled
select
    cast(null as date) as fit_date,
    cast(null as varchar) as factor,
    cast(null as double) as variance,
    cast(null as double) as degrees_of_freedom,  -- The effective number of levels behind the estimate.
    cast(null as varchar) as fingerprint  -- Of the rows that it was computed from.
where false
