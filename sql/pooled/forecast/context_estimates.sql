-- Each context's effect on the log CTR in the forecast.
-- kind: output of pooled.term_estimates
-- schema: pooled
select
    cast(null as bigint) as context_id,
    cast(null as varchar) as campaign,
    cast(null as varchar) as ad_group,
    cast(null as varchar) as match_type,
    cast(null as boolean) as in_scope,
    cast(null as double) as impressions,  -- Decayed.
    cast(null as double) as effect
where false
