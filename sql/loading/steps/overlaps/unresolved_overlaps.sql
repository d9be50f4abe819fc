-- The overlaps in which neither period is superseded yet.
-- grain: campaign_key, period_id, preferred_period_id
-- input period_overlaps: the overlaps that were unresolved before this iteration
-- input superseded_periods: the periods superseded so far
select
    pairs.campaign_key,
    pairs.period_id,
    pairs.preferred_period_id
from inputs.period_overlaps as pairs
anti join inputs.superseded_periods as own on pairs.campaign_key = own.campaign_key and pairs.period_id = own.period_id
anti join inputs.superseded_periods as other
    on pairs.campaign_key = other.campaign_key and pairs.preferred_period_id = other.period_id
