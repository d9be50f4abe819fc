-- The paid rows of both kinds of report that have a cost and a conversion count.
-- An undated row is taken to cover 30 days, long before any dated row.
-- kind: inline
-- schema: recommend
with reports as (
    select * from search_term_performance
    union all
    select * from keyword_performance
)

select
    source, advertiser, report_kind, campaign, ad_group, term,
    if(report_kind = 'keywords', term, coalesce(keyword, if(match_type = 'exact', term, null))) as keyword,
    match_type,
    if(report_kind = 'keywords', coalesce(keyword_match_type, match_type), keyword_match_type) as keyword_match_type,
    term_status, bid, week,
    period_end is not null as is_dated,
    coalesce(period_start, date '1900-01-01') as period_start,
    coalesce(period_end, date '1900-01-30') as period_end,
    impressions,
    clicks,
    main_cost as cost,
    conversions,
    main_conversion_value as conversion_value
from reports
where channel = 'paid' and main_cost is not null and conversions is not null
