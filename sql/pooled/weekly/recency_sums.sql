-- Each week's normal equations for the recency parameters, as the JSON of their information matrix and vector.
-- kind: output of pooled.scores
-- schema: pooled
select
    cast(null as date) as week,
    cast(null as varchar) as equations
where false
