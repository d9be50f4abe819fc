-- Slices with no week that are not in use, because their period overlaps one that is. Rolling downloads are never
-- summed: rows with a week come first, then the period that ends last, then older periods that overlap none in use.
-- grain: load_id, source, period_start, period_end, advertiser, campaign, segment
-- kind: table
-- schema: staging
-- driver: ctrwh.loading.overlaps.resolve_overlaps
-- steps: loading/steps/overlaps
-- input slices: the step overlapped_slices
select
    cast(null as date) as week,
    load_id,
    source,
    period_start,
    period_end,
    advertiser,
    campaign,
    segment
from inputs.slices
