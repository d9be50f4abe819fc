-- The slices of stored rows that are out of use, because a later load replaced them or their period is overlapped.
-- kind: inline by week
-- schema: staging
select week, load_id, source, period_start, period_end, advertiser, campaign, segment from stored.replacements
union all
select week, load_id, source, period_start, period_end, advertiser, campaign, segment from staging.overlapped_periods
