-- `conversion_estimates` without the values that are in the reporting currency.
select
    source, advertiser, campaign, ad_group, term, conversion_rate, posterior_shape,
    cast(null as double) as value_per_conversion
from conversion_estimates
