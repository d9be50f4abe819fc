-- `conversion_estimates` as it was before a week.
-- input estimates: its columns, for each `cutoff`
select source, advertiser, campaign, ad_group, term, conversion_rate, posterior_shape, value_per_conversion
from inputs.estimates
where cutoff = $week
