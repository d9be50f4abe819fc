-- The texts to predict, in order, each with the term that it stands for. A row with no campaign, ad group or match type
-- of its own has $campaign, $ad_group and $match_type.
-- input texts: term, campaign, ad_group, match_type, in insertion order
with cleaned as (
    select
        texts.rowid as line,
        texts.term as text,
        clean_term(texts.term) as term,
        coalesce(nullif(trim(texts.campaign), ''), $campaign) as campaign,
        coalesce(nullif(trim(texts.ad_group), ''), $ad_group) as ad_group,
        coalesce(nullif(trim(texts.match_type), ''), $match_type) as match_type
    from inputs.texts as texts
)

select *, stable_hash(term) as term_id from cleaned
where term != ''
