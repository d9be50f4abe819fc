-- The score and the information of the log biases, at the estimates in `inputs.biases`. Each ad's clickability is
-- profiled out, which leaves its clicks multinomial over its positions.
-- input biases: position, bias, and the standard_error of its logarithm
-- input moved_ads: pooled/steps/positions/moved_ads
with shares as (
    select
        ads.*,
        ads.impressions * biases.bias / sum(ads.impressions * biases.bias) over (partition by ads.ad_id) as share
    from inputs.moved_ads as ads
    inner join inputs.biases as biases on ads.position = biases.position
)

select
    one.position as i,
    other.position as j,
    sum(one.ad_clicks * one.share * (if(one.position = other.position, 1, 0) - other.share)) as information,
    sum(one.clicks - one.ad_clicks * one.share) as score,
    sum((one.clicks - one.ad_clicks * one.share) * (other.clicks - other.ad_clicks * other.share)) as score_covariance
from shares as one
inner join shares as other on one.ad_id = other.ad_id
group by one.position, other.position
