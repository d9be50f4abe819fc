-- Slices as rows of stored.replacements.
-- input slices: the superseded slices
select week, load_id, source, period_start, period_end, advertiser, campaign, segment, row_count, impressions
from inputs.slices
order by week
