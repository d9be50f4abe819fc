-- The ad groups, as contexts with no match type, device or position.
-- input cells: pooled/steps/conversions/cells
select distinct
    context_id, source, advertiser, campaign, ad_group,
    cast(null as varchar) as match_type, cast(null as varchar) as device, cast(null as int) as position
from inputs.cells
