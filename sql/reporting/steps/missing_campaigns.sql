-- The campaigns whose files end before the report's period does, by their share of the previous period, descending.
-- With no previous period, the share is of the report's own. It is the larger of the shares of cost and of clicks.
with traffic as (
    select
        p.source, p.advertiser, p.campaign, s.period_end,
        greatest(
            coalesce(rate(sum(p.main_cost), sum(sum(p.main_cost)) over ()), 0),
            coalesce(rate(sum(p.clicks), sum(sum(p.clicks)) over ()), 0)
        ) as traffic_share
    from performance as p
    inner join reporting.selection as s
        on p.period_end between coalesce(s.previous_start, s.period_start) and coalesce(s.previous_end, s.period_end)
    where p.in_main_channel
    group by p.source, p.advertiser, p.campaign, s.period_end
)

select
    c.source, c.advertiser, c.campaign, c.last_day, t.traffic_share,
    c.last_day = c.source_last_day as is_whole_source
from traffic as t
inner join alerting.campaign_coverage as c
    on
        t.source = c.source and t.advertiser is not distinct from c.advertiser
        and t.campaign is not distinct from c.campaign
where c.last_day < t.period_end
order by t.traffic_share desc, c.source asc, c.advertiser asc, c.campaign asc
