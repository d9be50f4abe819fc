-- A slice's accounts. For a campaign, the account's totals are withheld.
-- input accounts: The slice's rows of `recommendation_status`.
select
    * replace (  -- noqa: AM04
        if($is_campaign, null, cost) as cost,
        if($is_campaign, null, conversions) as conversions
    )
from inputs.accounts
order by source, advertiser
