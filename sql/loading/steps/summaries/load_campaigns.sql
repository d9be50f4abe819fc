-- A load's rows of stored.load_campaigns.
-- input slice_totals: the step slice_totals
select distinct
    load_id,
    source,
    advertiser,
    campaign,
    segment
from inputs.slice_totals
where aside is null or aside = 'hidden'
