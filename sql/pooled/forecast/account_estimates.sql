-- The forecast's figures for the whole account, in one row.
-- kind: output of pooled.term_estimates
-- schema: pooled
select
    cast(null as double) as overall_ctr,  -- In scope.
    cast(null as double) as intercept,  -- Of the log CTR, with recent trends.
    cast(null as double) as volume_effect,  -- For a term whose volume is unknown. It calibrates the total clicks.
    cast(null as double) as mean_impressions  -- Of a cell in scope.
where false
