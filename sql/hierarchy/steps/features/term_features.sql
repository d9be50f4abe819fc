-- The hashed features of some terms: their words, and their advertisers, campaigns, ad groups and matched keywords
-- in load $first_load_id and later. Clicks are never read.
-- input terms: the terms (term_id, term)
-- grain: term_id, feature
with dimensions as (
    select distinct
        loaded.term_id,
        'advertiser ' || loaded.advertiser as advertiser,
        concat_ws(' / ', loaded.advertiser, loaded.campaign) as campaign_path,
        loaded.campaign,
        loaded.ad_group,
        loaded.keyword
    from staging.rows_in_use as loaded
    semi join inputs.terms as terms on loaded.term_id = terms.term_id
    where
        loaded.load_id >= $first_load_id
        and coalesce(loaded.advertiser, loaded.campaign, loaded.ad_group, loaded.keyword) is not null
),

-- Each name contains a space, so none equals a word.
feature_names as (
    select
        term_id,
        unnest([
            advertiser,
            if(campaign is null, null, 'campaign ' || campaign_path),
            'ad group ' || campaign_path || ' / ' || ad_group,
            'keyword ' || keyword
        ]) as name
    from dimensions
    union all
    select bids.term_id, 'advertiser ' || bids.advertiser as name
    from staging.bids as bids
    semi join inputs.terms as terms on bids.term_id = terms.term_id
    where bids.load_id >= $first_load_id
),

words as (
    select term_id, unnest(words_of(term)) as word from inputs.terms
)

select term_id, stable_hash(name) as feature from feature_names
where name is not null
union
select term_id, word_feature(word) as feature from words
