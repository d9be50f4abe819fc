-- The names that a slice can be chosen by.
select distinct source, advertiser, campaign from performance
