-- For each campaign, each period with no week and the periods of higher precedence that it overlaps. An undated period
-- may overlap any other. Equal periods do not compete, and nor does a load made with --add with an earlier one.
-- grain: campaign_key, period_id, preferred_period_id
-- input ranked_periods: the step ranked_periods
-- input campaign_keys: the step campaign_keys
with pairs as (
    select distinct
        own.source,
        own.load_id,
        own.period_id,
        other.load_id as preferred_load_id,
        other.period_id as preferred_period_id
    from inputs.ranked_periods as own
    inner join inputs.ranked_periods as other on own.source = other.source and own.precedence > other.precedence
    where
        (own.period_start is null or (own.period_start <= other.period_end and own.period_end >= other.period_start))
        and not (own.is_added and own.load_id > other.load_id)
        and not (other.is_added and other.load_id > own.load_id)
)

select distinct
    own.campaign_key,
    pairs.period_id,
    pairs.preferred_period_id
from pairs
inner join inputs.campaign_keys as own on pairs.source = own.source and pairs.load_id = own.load_id
inner join inputs.campaign_keys as other
    on pairs.preferred_load_id = other.load_id and own.campaign_key = other.campaign_key
