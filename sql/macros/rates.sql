-- Click-through rates, and the ten methods' blend of them.

create macro rate(n_clicks, n_impressions) as cast(n_clicks as double) / nullif(n_impressions, 0);

-- An end of Wilson's score interval, which is not empty at zero clicks. z is negative for the lower end.
create macro wilson_bound(n_clicks, n_impressions, z) as
(n_clicks + z * z / 2 + z * sqrt(z * z / 4 + n_clicks * greatest(1 - rate(n_clicks, n_impressions), 0)))
/ nullif(n_impressions + z * z, 0);

-- The ends of a rate's 90% interval.
create macro rate_low(n_clicks, n_impressions) as
greatest(wilson_bound(n_clicks, n_impressions, cast(-1.6448536269514722 as double)), 0);

create macro rate_high(n_clicks, n_impressions) as
greatest(wilson_bound(n_clicks, n_impressions, cast(1.6448536269514722 as double)), rate(n_clicks, n_impressions));

-- Branch-free arithmetic for the ten methods. It is faster than CASE, and shares its subexpressions.
create macro has_impressions(n_impressions) as cast(n_impressions > 0 as double);

-- The rate where there are impressions, and otherwise a finite number for a weight of 0 to cancel. The counts are
-- negative where a term's own are subtracted from a level that its hierarchy lacks.
create macro finite_rate(n_clicks, n_impressions) as
n_clicks / (abs(n_impressions) + (1 - has_impressions(n_impressions)));

-- The quotient, or `fallback` where the numerator and the denominator are both 0.
create macro divide_or(numerator, denominator, fallback) as
(numerator + fallback * cast(denominator = 0 as double)) / (denominator + cast(denominator = 0 as double));
