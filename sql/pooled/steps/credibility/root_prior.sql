-- The parent of the root, which has none.
select
    cast(null as date) as as_of, cast(null as bigint) as node, cast(null as double) as events,
    cast(null as double) as expected, cast(null as double) as variance, cast(null as double) as parent_multiplier,
    cast(null as double) as multiplier, cast(null as double) as relative_variance
where false
