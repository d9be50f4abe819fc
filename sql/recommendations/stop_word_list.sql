-- The words that no n-gram or negative phrase starts or ends with.
-- kind: inline
-- schema: recommend
select unnest(stop_words()) as word
