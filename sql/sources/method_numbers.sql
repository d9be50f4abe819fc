-- The number of every method that was ever added, by a file or by a model. No number changes or is reused.
-- grain: method
-- kind: source
select
    cast(null as int) as method,
    cast(null as varchar) as name
