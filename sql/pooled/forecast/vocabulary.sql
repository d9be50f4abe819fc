-- The words of the terms that have traffic, for `predict` to correct a spelling with.
-- kind: output of pooled.term_estimates
-- schema: pooled
select
    cast(null as varchar) as word,
    cast(null as bigint) as term_count
where false
