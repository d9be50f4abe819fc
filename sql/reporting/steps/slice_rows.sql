-- The rows of one source, advertiser or campaign. A null parameter matches every row.
-- input rows: Any table with the three columns.
select * from inputs.rows  -- noqa: AM04
where
    ($source is null or source = $source)
    and ($advertiser is null or advertiser = $advertiser)
    and ($campaign is null or campaign = $campaign)
