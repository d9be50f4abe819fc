-- The periods that overlap a preferred period which nothing can supersede any more.
-- grain: campaign_key, period_id
-- input period_overlaps: the unresolved overlaps
select distinct
    own.campaign_key,
    own.period_id
from inputs.period_overlaps as own
anti join inputs.period_overlaps as other
    on own.campaign_key = other.campaign_key and own.preferred_period_id = other.period_id
