-- The features of each term when it entered the tree. New terms are matched against it.
-- grain: term_id, feature
-- kind: source
select
    cast(null as bigint) as term_id,
    cast(null as bigint) as feature,  -- The hash of a word, advertiser, campaign, ad group or keyword.
    cast(null as bigint) as branch,  -- The term's broadest cluster.
    cast(null as boolean) as is_supplied  -- Whether a hierarchy file gave the term its path.
