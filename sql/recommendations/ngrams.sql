-- Traffic and money by word and phrase, over all of `performance`. A term counts once in each n-gram that it holds,
-- so rows overlap and must not be added. No n-gram starts or ends with a stop word.
-- The pooled rates are gamma-Poisson posteriors around the overall rate, with the variance fitted across n-grams.
-- grain: ngram
-- kind: view
with by_term as (
    select
        term,
        sum(impressions) as impressions,
        sum(clicks) as clicks,
        sum(main_cost) as cost,
        sum(conversions) as conversions,
        sum(main_conversion_value) as conversion_value,
        sum(if(clicked_only, null, impressions)) as ctr_impressions,
        sum(if(clicked_only, null, clicks)) as ctr_clicks,
        sum(if(conversions is null, null, clicks)) as tracked_clicks
    from performance
    where in_main_channel
    group by term
),

terms_with_rates as (
    select
        *,
        keyword_text(term) as words,
        rate(sum(ctr_clicks) over (), sum(ctr_impressions) over ()) as overall_ctr,
        rate(sum(conversions) over (), sum(tracked_clicks) over ()) as overall_conversion_rate
    from by_term
),

sums as (
    select
        ngram,
        count(*) as terms,
        sum(impressions) as impressions,
        sum(clicks) as clicks,
        sum(cost) as cost,
        sum(conversions) as conversions,
        sum(conversion_value) as conversion_value,
        cast(sum(ctr_clicks) as double) as ctr_clicks,
        max(overall_ctr) as overall_ctr,
        max(overall_conversion_rate) as overall_conversion_rate,
        sum(ctr_impressions * overall_ctr) as expected_clicks,
        sum(tracked_clicks * overall_conversion_rate) as expected_conversions
    from (select *, unnest(list_ngrams(words)) as ngram from terms_with_rates) as pairs
    where ngram <> ''
    group by ngram
),

priors as (
    select
        s.*,
        fit_prior_shape(s.ctr_clicks, s.expected_clicks) as ctr_shape,
        fit_prior_shape(s.conversions, s.expected_conversions) as conversion_shape
    from sums as s
    anti join recommend.stop_word_list as leading_word on split_part(s.ngram, ' ', 1) = leading_word.word
    anti join recommend.stop_word_list as trailing_word on split_part(s.ngram, ' ', -1) = trailing_word.word
),

posteriors as (
    select
        *,
        overall_ctr * (ctr_shape + ctr_clicks) / (ctr_shape + expected_clicks) as ctr,
        1 / (ctr_shape + ctr_clicks) as ctr_variance,
        overall_conversion_rate * (conversion_shape + conversions) / (conversion_shape + expected_conversions)
            as conversion_rate,
        1 / (conversion_shape + greatest(conversions, 0)) as conversion_variance
    from priors
)

select
    ngram,  -- One to three consecutive words.
    cast(array_length(string_split(ngram, ' ')) as int) as word_count,  -- 1, 2 or 3.
    terms,  -- How many terms hold it.
    cast(impressions as bigint) as impressions,  -- Of those terms.
    cast(clicks as bigint) as clicks,  -- Of those terms.
    round(cost, 6) as cost,  -- In the reporting currency.
    round(conversions, 6) as conversions,  -- Of those terms.
    round(conversion_value, 6) as conversion_value,  -- In the reporting currency.
    ctr,  -- Pooled. Null where only clicked-only reports list it, as they overstate CTR.
    gamma_bound(ctr, ctr_variance, -1) as ctr_low,  -- The lower end of the 90% interval.
    gamma_bound(ctr, ctr_variance, 1) as ctr_high,  -- The upper end.
    conversion_rate,  -- Pooled conversions per click. Null where no conversions are loaded.
    gamma_bound(conversion_rate, conversion_variance, -1) as conversion_rate_low,  -- The lower end of the 90% interval.
    gamma_bound(conversion_rate, conversion_variance, 1) as conversion_rate_high  -- The upper end.
from posteriors
