-- Each row of traffic that should be blocked, under the one negative that gets the credit for it.
-- grain: row_id
-- kind: table
-- schema: recommend
with candidates as (
    select
        c.*,
        t.account_id, t.advertiser_id, t.ad_group_id, t.campaign, t.ad_group, t.ad_group_age,
        min(t.age) over (partition by t.account_id, c.negative, c.match_type) as age,
        -- A term that the file marks as excluded has nothing more to save.
        if(t.term_status = 'excluded', 0, t.cost - t.clicks * c.conversion_rate * t.max_allowable_cpa)
        / t.week_count as weekly_saving,
        sum(t.clicks) over negatives as clicks,
        sum(t.cost) over negatives as cost,
        sum(t.conversions) over negatives as conversions,
        sum(t.cost * c.probability) over negatives / nullif(sum(t.cost) over negatives, 0) as mean_probability,
        sum(t.mature_cost) over negatives > greatest(
            sum(t.max_allowable_cost) over negatives, max(c.min_cost * t.max_allowable_cpa) over negatives
        ) as is_loss
    from recommend.negative_candidates as c
    inner join recommend.traffic as t on c.row_id = t.row_id
    window negatives as (partition by t.ad_group_id, c.negative, c.match_type, c.priority)
),

probable_losses as (
    select
        c.*,
        stem_words(c.negative) as stems,
        variant_key(c.negative) as variant_key
    from candidates as c
    cross join settings as s
    where
        c.is_loss and c.mean_probability >= s.recommend_min_probability and is_valid_keyword(c.negative)
        and not contains(stem_words(array_to_string(s.report_brand, ' ')), stem_words(c.negative))
)

select
    l.row_id, l.account_id, l.campaign, l.ad_group, l.negative, l.match_type,
    l.age < 14 and l.ad_group_age < 14 as is_active,
    l.weekly_saving,  -- Of this row.
    l.mean_probability as probability,  -- This and what follows are of all that the negative matches in the ad group.
    l.clicks, l.cost, l.conversions, l.evidence
from probable_losses as l
anti join recommend.protected_texts as p
    on
        l.ad_group_id = p.ad_group_id
        and if(l.match_type = 'exact', l.variant_key = p.variant_key, contains(p.stems, l.stems))
-- A term that is a keyword in another ad group would only move there.
anti join recommend.protected_texts as k
    on l.advertiser_id = k.advertiser_id and l.variant_key = k.variant_key and k.is_keyword and l.match_type = 'exact'
qualify row_number() over (partition by l.row_id order by l.priority desc, l.negative asc, l.match_type asc) = 1
