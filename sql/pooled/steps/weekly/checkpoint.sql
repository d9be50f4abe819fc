-- The decayed sums as of $as_of, to save under $fingerprint.
-- input decayed_sums: pooled/steps/history/decayed_sums
select
    as_of, term_id, context_id, exposure, events, impressions, log_volume_sum,
    medium_exposure, medium_events, medium_impressions, medium_first_clicks,
    short_exposure, short_events, short_impressions, short_first_clicks,
    cast($fingerprint as varchar) as fingerprint
from inputs.decayed_sums
where as_of = $as_of and (impressions > 0 or events > 0 or short_first_clicks > 0)
