-- Every context, once.
select distinct context_id, source, advertiser, campaign, ad_group, match_type, device, position, in_scope
from pooled.context_counts
