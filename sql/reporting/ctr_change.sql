-- The change in overall CTR from the previous period, split exactly by cause. Empty if there is none.
-- grain: cause
-- kind: view
-- schema: reporting
with sums as (
    select
        presence, count(*) as terms, sum(from_rate) as from_rate, sum(from_mix) as from_mix,
        sum(from_position) as from_position, sum(from_turnover) as from_turnover
    from reporting.ctr_effects
    group by presence
)

select
    c.cause,  -- rate, mix, position, came or went; and hidden, if there is traffic with hidden terms.
    sum(if(s.presence = c.presence, case c.cause
        when 'rate' then s.from_rate when 'mix' then s.from_mix when 'position' then s.from_position
        else s.from_turnover
    end, 0)) as effect,  -- On CTR, as a fraction: 0.001 is a tenth of a percentage point.
    max(if(s.presence = c.presence, s.terms, 0)) as terms
from sums as s
inner join (
    values
        (1, 'rate', 'both'), (2, 'mix', 'both'), (3, 'position', 'both'), (4, 'came', 'came'), (5, 'went', 'went'),
        (6, 'hidden', 'hidden')
) as c (sort_key, cause, presence) on c.cause <> 'hidden' or s.presence = 'hidden'
group by c.sort_key, c.cause
order by c.sort_key
