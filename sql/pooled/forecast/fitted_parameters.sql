-- The parameters that the forecast uses.
-- kind: output of pooled.term_estimates
-- schema: pooled
select
    cast(null as varchar) as parameter,
    cast(null as double) as value,
    cast(null as double) as value_low,
    cast(null as double) as value_high,
    cast(null as double) as starting_value,
    cast(null as varchar) as meaning
where false
