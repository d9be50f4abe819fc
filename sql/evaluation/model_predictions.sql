-- The rows of every model that has the header line `method: NAME`.
-- kind: inline
-- schema: evaluation
select
    cast(null as varchar) as method_name,
    cast(null as date) as week,
    cast(null as varchar) as term,
    cast(null as double) as predicted_ctr
where false
