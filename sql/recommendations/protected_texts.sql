-- What no negative in an ad group may match: its keywords, its brand terms, and its profitable terms and phrases.
-- grain: ad_group_id, content, is_keyword
-- kind: table
-- schema: recommend
with texts as (
    select
        advertiser_id,
        ad_group_id,
        keyword as content,
        true as is_keyword,
        keyword_match_type = 'exact' or (keyword_match_type is null and has_exact_match) as is_exact
    from recommend.traffic
    where keyword is not null
    union all
    select
        advertiser_id,
        ad_group_id,
        term as content,
        term_status = 'added' as is_keyword,
        false as is_exact
    from recommend.traffic
    where is_brand or term_status = 'added' or (conversions >= 2 and max_allowable_cost >= cost)
    union all
    select
        null as advertiser_id,
        ad_group_id,
        negative as content,
        false as is_keyword,
        false as is_exact
    from recommend.phrase_terms
    group by ad_group_id, negative, match_type
    having sum(conversions) >= 3 and sum(max_allowable_cost) >= sum(cost)
)

select
    max(advertiser_id) as advertiser_id,
    ad_group_id,
    content,
    stem_words(content) as stems,
    variant_key(content) as variant_key,
    coalesce(bool_or(is_keyword), false) as is_keyword,
    coalesce(bool_or(is_exact), false) as is_exact_keyword
from texts
group by ad_group_id, content
