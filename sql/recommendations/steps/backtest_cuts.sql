-- A week's rows that its negatives block, or whose keywords' bids it lowers. `bid_ratio` is 0 for a blocked row.
-- input traffic: backtest_traffic
-- input recommendations: those from the rows before the week
select
    t.cost, t.conversions, t.conversion_value, t.target_cpa, t.target_roas,
    min(if(r.action = 'lower_bid', least(r.suggested_bid / r.current_bid, 1), 0)) as bid_ratio
from inputs.traffic as t
inner join inputs.recommendations as r
    on
        t.source = r.source and t.advertiser is not distinct from r.advertiser
        and t.campaign is not distinct from r.campaign and t.ad_group is not distinct from r.ad_group
        and case
            when r.action = 'lower_bid' then t.keyword = r.term and coalesce(t.keyword_match_type = r.match_type, true)
            when r.action <> 'add_negative' or t.report_kind <> 'search_terms' then false
            when r.match_type = 'exact' then t.term = r.term
            else contains(' ' || keyword_text(t.term) || ' ', ' ' || r.term || ' ')
        end
where t.week = $week
group by
    t.source, t.advertiser, t.campaign, t.ad_group, t.term, t.keyword, t.keyword_match_type,
    t.cost, t.conversions, t.conversion_value, t.target_cpa, t.target_roas
