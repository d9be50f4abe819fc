-- Each term's effect on overall CTR since the previous period, by cause, largest first.
-- grain: term
-- kind: view
-- schema: reporting
select
    term,
    previous_impressions,
    impressions,
    previous_ctr,
    ctr,
    from_rate,  -- Its effect through its own rate.
    from_mix,  -- Through its share of impressions.
    from_position,  -- Through its positions.
    from_turnover,  -- Through being shown in just one of the periods.
    from_rate + from_mix + from_position + from_turnover as effect  -- Their sum, as a fraction.
from reporting.ctr_effects
where term_id is not null and abs(from_rate + from_mix + from_position + from_turnover) > 1e-12
order by round(abs(from_rate + from_mix + from_position + from_turnover), 12) desc, term asc
