-- For each advertiser in each source: whether it gets recommendations, at what target, and if not, why.
-- grain: source, advertiser
-- kind: view
with loaded as (
    select
        source,
        advertiser,
        max(cost) is not null as has_cost,
        max(main_cost) is not null as has_main_cost
    from account_totals
    where in_main_channel
    group by source, advertiser
),

accounts as (
    select
        *,
        bool_or(report_kind = 'search_terms' and status = 'ready') over (partition by advertiser_id) as has_search_terms
    from recommend.accounts
)

select
    l.source,  -- As in `performance`.
    l.advertiser,  -- Null where the data names none.
    sources.platform,  -- As in `sources`.
    case
        when not settings.pooled_enabled then 'no_estimates'
        when a.status is not null then a.status
        when not l.has_cost then 'no_cost'
        when not l.has_main_cost then 'other_currency'
        else 'no_conversions'
    end as status,  -- ready, or else few_conversions, tracking_gap, inactive, no_cost, no_conversions and so on.
    a.first_day,  -- Of the rows that were read; null for undated rows.
    a.last_day,  -- Their last day.
    a.currency,  -- The reporting currency, if the files name one.
    round(a.cost, 6) as cost,  -- Of those rows.
    round(a.conversions, 6) as conversions,  -- Of those rows.
    a.is_target_assumed,  -- Whether no target is set, so that a range around the account's own CPA and ROAS stands in.
    a.min_cpa,  -- Bids are raised and keywords added only below this CPA.
    a.max_cpa,  -- Bids are cut and negatives added only above this CPA.
    a.min_roas,  -- Bids are cut and negatives added only below this ROAS.
    a.max_roas,  -- Bids are raised and keywords added only above this ROAS.
    a.has_search_terms  -- Whether search terms are loaded, without which there are no negatives or new keywords.
from loaded as l
inner join sources on l.source = sources.source
cross join settings
left join accounts as a on l.source = a.source and l.advertiser is not distinct from a.advertiser and a.is_in_use
order by l.source, l.advertiser
