-- The slices of the superseded periods.
-- grain: load_id, source, period_start, period_end, advertiser, campaign, segment
-- input superseded_periods: every period that overlaps one in use
-- input ranked_periods: the step ranked_periods
-- input campaign_keys: the step campaign_keys
select
    periods.load_id,
    periods.source,
    periods.period_start,
    periods.period_end,
    campaigns.advertiser,
    campaigns.campaign,
    campaigns.segment
from inputs.superseded_periods as superseded
inner join inputs.ranked_periods as periods on superseded.period_id = periods.period_id
inner join inputs.campaign_keys as campaigns
    on periods.load_id = campaigns.load_id and superseded.campaign_key = campaigns.campaign_key
