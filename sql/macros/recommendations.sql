-- Keyword matching, the allowable cost of traffic at a target, and the wording of reasons.

-- One key for the columns that name an account or an ad group, any of which may be null.
create macro compound_key(first_part, second_part, third_part) as
stable_hash(concat_ws(chr(31), coalesce(first_part, ''), coalesce(second_part, ''), coalesce(third_part, '')));

-- The share of a period's days that are among an account's latest days. `age` is 0 if it ends on the last day.
create macro latest_share(age, day_count, latest_days) as
greatest(least(cast(latest_days - age as double) / day_count, 1), 0);

-- A text's words between single spaces. Platforms match keywords without regard to this punctuation.
create macro keyword_text(content) as trim(regexp_replace(content, '[ .,;:!?+_/()\[\]"-]+', ' ', 'g'));

-- Every run of one to three consecutive words of a `keyword_text`, once.
create macro list_ngrams(words) as list_distinct(flatten(list_transform(
    generate_series(1, array_length(string_split(words, ' '))),
    lambda i: [
        split_part(words, ' ', i),
        trim(split_part(words, ' ', i) || ' ' || split_part(words, ' ', i + 1)),
        trim(split_part(words, ' ', i) || ' ' || split_part(words, ' ', i + 1) || ' ' || split_part(words, ' ', i + 2))
    ]
)));

-- A text's words without plural endings, each between spaces, for `contains`. Amazon's negatives also block plurals.
-- It merges some unrelated words, so it is used only to withhold a recommendation.
create macro stem_words(content) as regexp_replace(' ' || keyword_text(content) || ' ', '[eisy]+ ', ' ', 'g');

-- Equal for texts that one exact keyword matches: singular or plural, in any word order.
create macro variant_key(content) as array_to_string(list_sort(string_split(stem_words(content), ' ')), ' ');

-- Whether Google Ads accepts the text as a keyword. No such text starts a spreadsheet formula.
create macro is_valid_keyword(content) as
length(content) <= 80 and array_length(string_split(content, ' ')) <= 10
and not regexp_matches(content, '^[+-]|[!@%^*=,;(){}\[\]<>~`?|"\\]');

-- Whether a campaign's or an ad group's name says that it holds brand traffic.
create macro is_brand_name(content) as coalesce(
    regexp_matches(lower(content), '(^|[^a-z])brand(ed)?([^a-z]|$)')
    and not regexp_matches(lower(content), '(^|[^a-z])(non?|not|un|ex|competitor)[^a-z]*brand'),
    false
);

-- The allowable cost of conversions is the cost at which they exactly meet the target. These give its maximum and
-- minimum over a range of targets. A null target is ignored.
create macro max_allowable_cost(n_conversions, revenue, max_cpa, min_roas) as
greatest(n_conversions * max_cpa, revenue / min_roas);

create macro min_allowable_cost(n_conversions, revenue, min_cpa, max_roas) as
least(n_conversions * min_cpa, revenue / max_roas);

-- Whether a keyword or term has enough clicks of its own for a bid. With fewer than 10, one conversion moves its rate
-- by over 10 points, which is more than a typical rate, so its estimate is almost entirely the prior.
create macro has_enough_clicks(n_clicks) as n_clicks >= 10;

-- The bid closest to `new_bid` within a factor of 1.5 of `old_bid`.
create macro limit_bid_step(new_bid, old_bid) as greatest(least(new_bid, 1.5 * old_bid), old_bid / 1.5);

-- The gain from multiplying a bid by `bid_ratio`, if the CPC follows the bid and clicks follow its square root.
-- A ratio of 0 blocks the traffic.
create macro bid_cut_gain(old_cost, allowable_cost, bid_ratio) as
old_cost - allowable_cost - sqrt(bid_ratio) * (old_cost * bid_ratio - allowable_cost);

-- The weekly gain from a higher bid, if clicks grow with the square root of the bid and each added click costs the
-- mean of the two bids.
create macro bid_increase_gain(weekly_clicks, old_bid, new_bid, allowable_cpc) as
weekly_clicks * (sqrt(new_bid / old_bid) - 1) * (allowable_cpc - (old_bid + new_bid) / 2);

-- The standard normal distribution function, within 0.0002 (Page's approximation).
create macro approximate_normal_cdf(z) as (1 + tanh(0.7988 * z + 0.035283 * power(z, 3))) / 2;

-- P(X < ratio * mean) for a gamma variable X, by the Wilson-Hilferty approximation.
create macro gamma_cdf(ratio, shape) as approximate_normal_cdf((cbrt(ratio) - 1 + 1 / (9 * shape)) * sqrt(9 * shape));

-- The Poisson likelihood of a rate `multiplier` times the expected one, relative to its maximum. It never reaches 0.
create macro relative_likelihood(events, expected, multiplier) as
exp(greatest(events * (1 + ln(multiplier * expected / greatest(events, 1e-9))) - multiplier * expected, -600));

-- The shape of a gamma prior for events over expected events, by the method of moments over all rows of a query.
-- Rows count about equally once 5 events are expected of them. The shape is between 0.5 and 25.
create macro fit_prior_shape(events, expected) as 1 / least(greatest(
    sum((power(events - expected, 2) - events) / power(expected + 5, 2)) over ()
    / nullif(sum(power(expected / (expected + 5), 2)) over (), 0),
    0.04
), 2);

create macro format_money(amount) as
case when amount >= 100 then printf('%,.0f', amount) when amount is not null then printf('%.2f', amount) end;

-- "no clicks", "1 click" or "2.5 conversions".
create macro format_quantity(quantity, noun) as case round(quantity, 1)
    when 0 then 'no ' || noun || 's'
    when 1 then '1 ' || noun
    else replace(printf('%,.1f ', quantity), '.0 ', ' ') || noun || 's'
end;
