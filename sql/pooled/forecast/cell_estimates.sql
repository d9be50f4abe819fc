-- The forecast's CTR for each term in each context.
-- kind: output of pooled.term_estimates
-- schema: pooled
select
    cast(null as bigint) as term_id,
    cast(null as bigint) as context_id,
    cast(null as float) as ctr,
    cast(null as float) as relative_variance,
    cast(null as float) as credibility,  -- The weight of the term's own history.
    cast(null as float) as mix_weight  -- Its weight in the term's CTR.
where false
