-- Each candidate negative, with the clicked traffic that it matches and the conversions expected of that traffic.
-- A candidate is a whole term (exact) or a run of its words (phrase) from which two or more conversions were expected.
-- grain: row_id, negative, match_type
-- kind: table
-- schema: recommend
with clicked as (
    select
        row_id, account_id, ad_group_id, term,
        concat(' ', keyword_text(keyword), ' ') as keyword_words,
        clicks, cost, conversions, max_allowable_cost,
        mature_clicks * baseline_rate as expected,
        sum(mature_clicks * baseline_rate) over (partition by account_id, term) as term_expected,
        keyword_text(term) as words
    from recommend.traffic
    where report_kind = 'search_terms' and clicks > 0 and not is_brand
),

matches as (
    select
        *,
        if(phrase = '', term, phrase) as negative,
        if(phrase = '', 'exact', 'phrase') as match_type
    from (select *, unnest(list_append(list_ngrams(words), '')) as phrase from clicked) as pairs
    -- Traffic from a keyword that holds the phrase was sought, and says nothing about the phrase elsewhere.
    where phrase = '' or not contains(keyword_words, ' ' || phrase || ' ')
),

candidates as (
    select
        *,
        sum(conversions) over (partition by account_id, negative, match_type) as total_conversions,
        sum(expected) over (partition by account_id, negative, match_type) as total_expected
    from matches
)

select
    c.row_id, c.account_id, c.ad_group_id, c.negative, c.match_type, c.term, c.clicks, c.cost, c.conversions,
    c.max_allowable_cost,
    c.expected,  -- Conversions, at the ad group's rate.
    c.term_expected,  -- The same for the term in all ad groups.
    c.total_conversions,  -- Of the candidate, in all ad groups.
    c.total_expected
from candidates as c
anti join recommend.stop_word_list as leading_word on split_part(c.phrase, ' ', 1) = leading_word.word
anti join recommend.stop_word_list as trailing_word on split_part(c.phrase, ' ', -1) = trailing_word.word
where c.total_expected >= 2
