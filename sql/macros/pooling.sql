-- The pooled estimator's formulas. A relative variance is a variance over a squared mean.

-- Exponential decay: the weight of a count that is `age` days old, and the three half-lives in days.
create macro decay(age, half_life) as exp(-ln(2) * age / half_life);

create macro long_half_life() as 180;

create macro medium_half_life() as 14;

create macro short_half_life() as 2;

-- The mean of that weight over a period of `day_count` days, whose end is `age` days old.
create macro mean_decay(age, day_count, half_life) as
decay(age, half_life) * (1 - decay(day_count, half_life)) * half_life / (ln(2) * day_count);

-- Zero truncation. A clicked-only report lists a row because of its first click, so only the impressions after that
-- click are unbiased trials. These are the first click, and the expected number of impressions up to and including it.
create macro first_clicks(is_clicked_only, n_clicks) as if(is_clicked_only and n_clicks > 0, 1, 0);

create macro first_click_impressions(is_clicked_only, n_clicks, n_impressions) as
if(is_clicked_only and n_clicks > 0, least((n_impressions + 1e0) / (n_clicks + 1), n_impressions), 0);

-- The mean of a zero-truncated negative binomial: a row's expected clicks, given that it has at least one.
create macro truncated_clicks(ctr, relative_variance, n_impressions) as
least(
    n_impressions * ctr / greatest(
        1 - power(1 - relative_variance * n_impressions * ln(1 - ctr), -1 / relative_variance), 1e-12
    ),
    n_impressions
);

-- The two factors of a word: its singular form, and its first four letters, which inflections and misspellings share.
create macro word_level(word) as strip_final_e(strip_plural_s(word));

-- Ids that start alike have nothing in common.
create macro prefix_level(word) as if(regexp_matches(word, '[0-9]'), null, left(word, 4));

-- The gamma-Poisson update. Under a gamma prior with mean 1 and `variance`, this is the posterior mean of the
-- multiplier on `expected` events.
create macro posterior_multiplier(variance, events, expected) as (1 + variance * events) / (1 + variance * expected);

-- The weight of the prior in that posterior mean: one less Bühlmann's credibility factor.
create macro prior_weight(variance, expected) as 1 / (1 + variance * expected);

-- The posterior's relative variance, where the prior mean itself has the relative variance `parent_variance`.
create macro posterior_variance(variance, events, expected, parent_variance) as
variance / (1 + variance * events) + parent_variance / ((1 + variance * expected) * (1 + variance * expected));

-- A number from 0 to 1 that is fixed for a term and a date, for sampling.
create macro uniform_draw(id, on_date) as
(id % 1000003 * days_between(date '1000-01-01', on_date) % 1000003 + 1) / 1000004e0;

-- The 95th percentile of the normal distribution.
create macro z_90() as 1.6448536269514722e0;

-- An end of the 90% interval of a positive quantity; `side` is -1 for the lower end and 1 for the upper. Its sixth root
-- is taken to be normal: halfway between a gamma's cube root (Wilson-Hilferty) and a lognormal's logarithm. Beyond a
-- variance of 4 on that scale, the upper end would fall again.
create macro root_variance(relative_variance) as least(2 * ln(1 + relative_variance / 2), 4);

create macro gamma_bound(mean, relative_variance, side) as
mean * power(
    greatest(
        1 - root_variance(relative_variance) * 5 / 72 + side * z_90() * sqrt(root_variance(relative_variance)) / 6, 0
    ),
    6
);

-- The same for a rate, by way of its odds, so that it stays under 1.
create macro ctr_bound(ctr, relative_variance, side) as
1 - (1 - ctr) / (1 - ctr + gamma_bound(ctr, relative_variance / power(1 - ctr, 2), side));

-- The same for a count of clicks, which also varies with the impressions and by Poisson noise.
create macro clicks_bound(n_clicks, ctr_variance, volume_variance, side) as
floor(
    gamma_bound(n_clicks, (1 + ctr_variance) * (1 + volume_variance) - 1 + 1 / greatest(n_clicks, 1e-9), side)
    + if(side > 0, 0.75, 0.25)
);

-- A date and a bid, to four decimals, in one number, so that `max` finds the latest date's highest bid.
create macro pack_bid(on_date, bid) as
cast(coalesce(days_between(date '1900-01-01', on_date), 0) as bigint) * 10000000000000
+ cast(floor(if(bid < 9e8, bid, null) * 10000 + 0.5) as bigint);

create macro unpack_bid(packed) as cast(packed % 10000000000000 as double) / 10000;

-- The bias assumed for a position that the data does not identify.
create macro assumed_bias(slot) as power(greatest(coalesce(slot, 1), 1), -0.7e0);

-- The 95th percentile of Student's t: exact for one and two degrees of freedom, and within 0.2% beyond.
create macro student_90(df) as
case
    when df = 1 then 6.313752e0
    when df = 2 then 2.919986e0
    when df > 2 then z_90() + 1.523770e0 / df + 1.420200e0 / power(df, 2) + 0.983000e0 / power(df, 3)
end;

-- Positions beyond 20 count as one.
create macro capped_position(slot) as if(slot > 20, 20, slot);

-- The id of a context: where an ad was served.
create macro context_key(source_name, advertiser_name, campaign_name, ad_group_name, matched_by, device_name, slot) as
stable_hash(concat_ws(
    chr(31), coalesce(source_name, ''), coalesce(advertiser_name, ''), coalesce(campaign_name, ''),
    coalesce(ad_group_name, ''), coalesce(matched_by, ''), coalesce(device_name, ''),
    coalesce(cast(slot as varchar), '')
));

-- A mean, shrunk towards `parent_mean`, which has the weight `weight`. With no mean of its own it is the parent's.
create macro shrunk_mean(own_mean, weight, parent_mean) as
coalesce((1 - weight) * own_mean, 0) + coalesce(weight, 1) * parent_mean;
