-- inner join
SELECT name AS label, amount AS figure FROM events JOIN people ON person = visitor;
-- left join
SELECT name AS label, amount AS figure FROM events LEFT JOIN people ON person = visitor + 3;
-- right join
SELECT name AS label, amount AS figure FROM events RIGHT JOIN people ON person = visitor + 3;
-- full join
SELECT name AS label, amount AS figure FROM events FULL JOIN people ON person = visitor + 3;
-- semi join
SELECT kind AS label, amount AS figure FROM events SEMI JOIN people ON person = visitor AND team < 'team3';
-- anti join
SELECT kind AS label, amount AS figure FROM events ANTI JOIN people ON person = visitor AND team < 'team3';
-- cross join
SELECT name AS label, person + step AS figure FROM people CROSS JOIN range(10) AS steps(step);
-- range join
SELECT kind AS label, step AS figure FROM events JOIN range(100) AS steps(step) ON amount >= step * 125 AND amount < step * 125 + 125;
-- join on a difference
SELECT kind AS label, step AS figure FROM events JOIN range(100) AS steps(step) ON abs(amount - step * 125) <= 60;
-- join on either key
SELECT kind AS label, step AS figure FROM events JOIN range(100) AS steps(step) ON visitor = step OR id = step * 7;
-- join on a prefix
SELECT kind AS label, step AS figure FROM events JOIN range(100) AS steps(step) ON starts_with(CAST(id AS VARCHAR), CAST(step AS VARCHAR));
-- ASOF join
SELECT name AS label, amount AS figure FROM events ASOF JOIN people ON moment >= joined;
-- join on long strings
SELECT b.kind AS label, a.amount AS figure FROM events a JOIN events b ON a.url = b.url;
-- ranking
SELECT kind AS label, rank() OVER w + ntile(4) OVER w AS figure FROM events WINDOW w AS (PARTITION BY visitor ORDER BY amount, id);
-- lag and lead
SELECT lag(kind) OVER w AS label, lead(amount, 2) OVER w AS figure FROM events WINDOW w AS (PARTITION BY visitor ORDER BY moment);
-- running sum
SELECT kind AS label, sum(amount) OVER (ORDER BY moment) AS figure FROM events;
-- moving maximum
SELECT kind AS label, max(amount) OVER (PARTITION BY kind ORDER BY moment RANGE INTERVAL 1 DAY PRECEDING) AS figure FROM events;
-- moving median
SELECT kind AS label, median(amount) OVER (ORDER BY id ROWS 100 PRECEDING) AS figure FROM events;
-- QUALIFY
SELECT kind AS label, amount AS figure FROM events QUALIFY row_number() OVER (PARTITION BY visitor ORDER BY moment DESC) = 1;
-- few groups
-- by hand: {"size":0,"aggs":{"kinds":{"terms":{"field":"kind","size":20},"aggs":{"mean":{"avg":{"field":"amount"}}}}}}
SELECT kind AS label, avg(amount) AS figure FROM events GROUP BY kind;
-- groups by day
-- by hand: {"size":0,"aggs":{"each":{"date_histogram":{"field":"moment","calendar_interval":"day"},"aggs":{"total":{"sum":{"field":"amount"}}}}}}
SELECT strftime(date_trunc('day', moment), '%Y-%m-%d') AS label, sum(amount) AS figure FROM events GROUP BY date_trunc('day', moment);
-- groups of long strings
SELECT url AS label, count(*) AS figure FROM events GROUP BY url;
-- count distinct
SELECT kind AS label, count(DISTINCT visitor) AS figure FROM events GROUP BY kind;
-- statistics
SELECT kind AS label, stddev(amount) + corr(amount, visitor) + quantile_cont(amount, 0.9) AS figure FROM events GROUP BY kind HAVING count(*) > 2;
-- arg_max
SELECT arg_max(kind, moment) AS label, count(*) FILTER (WHERE amount > 100) AS figure FROM events GROUP BY visitor;
-- string_agg and list
SELECT string_agg(kind, ',' ORDER BY moment) AS label, len(list(amount)) AS figure FROM events GROUP BY visitor;
-- ROLLUP
SELECT kind AS label, sum(amount) AS figure FROM events GROUP BY ROLLUP (kind, mobile);
-- arithmetic and CASE
SELECT CASE WHEN amount > 5000 THEN 'high' WHEN visitor % 2 = 0 THEN kind END AS label, round(sqrt(amount) * ln(id + 1), 2) + coalesce(nullif(visitor, 3), 0) AS figure FROM events;
-- casts and decimals
SELECT CAST(amount AS VARCHAR) AS label, CAST(CAST(amount AS DECIMAL(18, 3)) * 1.5 + CAST(CAST(id AS VARCHAR) AS BIGINT) AS DOUBLE) AS figure FROM events;
-- text functions
SELECT upper(split_part(url, '/', 5)) || right(replace(url, 'item', 'page'), 12) AS label, length(trim(url)) + strpos(url, 'id=') AS figure FROM events;
-- LIKE and hashes
SELECT md5(kind) AS label, CAST(url LIKE '%section-7/item%' AS INTEGER) + CAST(url ILIKE '%ID=1%' AS INTEGER) AS figure FROM events;
-- regular expressions
SELECT regexp_extract(url, 'id=(\d+)', 1) AS label, length(regexp_replace(kind, '\d+', '#')) AS figure FROM events;
-- time functions
SELECT strftime(moment + INTERVAL 1 MONTH, '%Y-%m-%d %H') AS label, dayofweek(moment) + date_diff('hour', date_trunc('week', moment), moment) AS figure FROM events;
-- list functions
SELECT array_to_string(list_sort(tags), '+') AS label, len(list_distinct(tags)) + CAST(list_contains(tags, 'tag7') AS INTEGER) AS figure FROM events;
-- JSON and structs
SELECT json_extract_string('{"a": {"b": "' || kind || '"}}', '$.a.b') AS label, struct_extract({'n': amount}, 'n') AS figure FROM events;
-- correlated scalar subquery
SELECT name AS label, (SELECT max(amount) FROM events WHERE visitor = person) AS figure FROM people;
-- NOT IN
SELECT kind AS label, amount AS figure FROM events WHERE visitor NOT IN (SELECT person FROM people WHERE team < 'team3');
-- ALL
SELECT kind AS label, amount AS figure FROM events WHERE visitor < ALL (SELECT person + 1 FROM people WHERE team = 'team9');
-- LATERAL top 3
SELECT name AS label, amount AS figure FROM people, LATERAL (SELECT amount FROM events WHERE visitor = person ORDER BY amount DESC LIMIT 3) AS best;
-- LATERAL nearest 3
SELECT 'step ' || step AS label, amount AS figure FROM range(20) AS steps(step), LATERAL (SELECT amount FROM events WHERE amount < step * 125 ORDER BY amount DESC LIMIT 3) AS below;
-- correlated running count
SELECT 'step ' || step AS label, (SELECT count(*) FROM events WHERE amount < step * 125) AS figure FROM range(100) AS steps(step);
-- CTE read twice
WITH spent AS (SELECT visitor, kind, sum(amount) AS total FROM events GROUP BY ALL)
SELECT kind AS label, total AS figure FROM spent WHERE total > (SELECT avg(total) FROM spent);
-- recursive CTE
WITH RECURSIVE below AS (SELECT person AS node, 0 AS depth FROM people WHERE person = 1
  UNION ALL SELECT person, depth + 1 FROM below JOIN people ON person // 2 = node)
SELECT CAST(node AS VARCHAR) AS label, depth AS figure FROM below;
-- set operations
SELECT kind AS label, visitor AS figure FROM events UNION SELECT team, person FROM people EXCEPT SELECT team, person + 1 FROM people;
-- sort
SELECT kind AS label, amount AS figure FROM events ORDER BY kind, amount DESC OFFSET 1;
-- sort by long strings
SELECT url AS label, 1 AS figure FROM events ORDER BY url OFFSET 1;
-- top 10
-- by hand: {"size":10,"sort":[{"amount":"desc"},"id"],"track_total_hits":false,"stored_fields":"_none_","docvalue_fields":["kind"]}
SELECT kind AS label, amount AS figure FROM events ORDER BY amount DESC, id LIMIT 10;
-- boolean, half_float, date_nanos
SELECT CAST(mobile AS VARCHAR) AS label, score + epoch_ms(exact) % 1000 AS figure FROM events;
-- ip
SELECT address AS label, id AS figure FROM events;
-- text
SELECT message AS label, id AS figure FROM events;
-- flattened
SELECT labels.zone AS label, id AS figure FROM events;
-- arrays
SELECT tag AS label, id AS figure FROM events, UNNEST(tags) AS each(tag);
-- nested
SELECT item.sku AS label, item.count AS figure FROM events, UNNEST(items) AS each(item);
-- full text (not portable)
-- by hand: {"size":10000,"query":{"match":{"message":"item0 item7"}},"stored_fields":"_none_","docvalue_fields":["kind"]}
SELECT kind AS label, _score AS figure FROM events WHERE MATCH(message, 'item0 item7');
-- fuzzy text in several fields (not portable)
-- by hand: {"size":20,"sort":["_score","_seq_no"],"track_total_hits":false,"query":{"multi_match":{"query":"grean iten7","fields":["message^3","kind"],"fuzziness":"auto"}},"stored_fields":"_none_","docvalue_fields":["kind"]}
SELECT kind AS label, _score AS figure FROM events WHERE MATCH('message^3,kind', 'grean iten7', 'fuzziness=auto') ORDER BY _score DESC LIMIT 20;
-- search box (not portable)
-- by hand: {"size":20,"sort":["_score","_seq_no"],"track_total_hits":false,"query":{"simple_query_string":{"query":"(item7 +saw","fields":["message"]}},"stored_fields":"_none_","docvalue_fields":["kind"]}
SELECT kind AS label, _score AS figure FROM events WHERE SIMPLE_QUERY_STRING(message, '(item7 +saw') ORDER BY _score DESC LIMIT 20;
-- highlights (not portable)
-- by hand: {"size":20,"sort":["_score","_seq_no"],"track_total_hits":false,"query":{"match":{"message":"green"}},"_source":false,"highlight":{"encoder":"html","fields":{"message":{}}}}
SELECT highlight(message)[1] AS label, _score AS figure FROM events WHERE MATCH(message, 'green') ORDER BY _score DESC LIMIT 20;
-- page and total (not portable)
-- by hand: {"size":20,"track_total_hits":true,"query":{"match":{"message":"green"}},"sort":["amount"],"stored_fields":"_none_","docvalue_fields":["kind"]}
SELECT kind AS label, count(*) OVER () AS figure FROM events WHERE MATCH(message, 'green') ORDER BY amount LIMIT 20;
-- facets (not portable)
-- by hand: {"size":0,"query":{"match":{"message":"green"}},"aggs":{"kinds":{"terms":{"field":"kind","size":100}},"mobile":{"terms":{"field":"mobile"}}}}
SELECT kind AS label, count(*) AS figure FROM events WHERE MATCH(message, 'green') GROUP BY kind UNION ALL SELECT mobile::VARCHAR, count(*) FROM events WHERE MATCH(message, 'green') GROUP BY mobile;
-- within a distance (not portable)
-- by hand: {"size":0,"query":{"geo_distance":{"distance":"90km","place":"48.1,11.6"}},"aggs":{"kinds":{"terms":{"field":"kind","size":100}}}}
SELECT kind AS label, count(*) AS figure FROM spots WHERE geo_distance(place, 48.1, 11.6) < 90000 GROUP BY kind;
-- within a box (not portable)
-- by hand: {"size":0,"query":{"geo_bounding_box":{"place":{"bottom":47.90001,"top":49.10001,"left":10.90001,"right":12.10001}}},"aggs":{"kinds":{"terms":{"field":"kind","size":100}}}}
SELECT kind AS label, count(*) AS figure FROM spots WHERE place.lat BETWEEN 47.90001 AND 49.10001 AND place.lon BETWEEN 10.90001 AND 12.10001 GROUP BY kind;
-- nearest first (not portable)
-- by hand: {"size":20,"sort":{"_geo_distance":{"place":"48.1,11.6"}},"track_total_hits":false,"stored_fields":"_none_","docvalue_fields":["kind"]}
SELECT kind AS label, geo_distance(place, 48.1, 11.6) AS figure FROM spots ORDER BY figure LIMIT 20;
-- nearest neighbours (not portable)
-- by hand: {"size":20,"knn":{"field":"embedding","query_vector":[1,0,0,1],"k":20,"filter":{"range":{"id":{"gt":2}}}},"stored_fields":"_none_","docvalue_fields":["kind"]}
SELECT kind AS label, _score AS figure FROM spots WHERE knn(embedding, [1, 0, 0, 1], 20) AND id > 2;
-- dictionary (not portable)
SELECT dictGet('directory', 'name', visitor) AS label, amount AS figure FROM events;
-- 2 of 500 fields (not portable)
SELECT CAST(answer7 AS VARCHAR) AS label, answer400 AS figure FROM forms;
-- 500 fields (not portable)
SELECT 'form' AS label, greatest(every_answer) AS figure FROM forms;
-- 200 indices (not portable)
SELECT kind AS label, amount AS figure FROM days;
-- 1 of 200 indices (not portable)
-- by hand: {"size":10000,"query":{"range":{"moment":{"gte":"2026-01-03","lt":"2026-01-04"}}},"stored_fields":"_none_","docvalue_fields":["kind.keyword","amount"]}
SELECT kind AS label, amount AS figure FROM days WHERE moment >= '2026-01-03' AND moment < '2026-01-04';
-- lambdas
SELECT kind AS label, len(list_filter(list_transform(items, item -> item.count + id), x -> x % 2 = 0)) AS figure FROM events;
-- list_reduce
SELECT kind AS label, list_reduce([id, visitor, 3], (total, x) -> total + x) AS figure FROM events;
-- aggregates of a list
SELECT list_min(tags) AS label, list_sum([id, visitor]) AS figure FROM events;
-- vector similarity
SELECT kind AS label, round(1000 * list_cosine_similarity([id, visitor, 1]::DOUBLE[], [1, 2, 3]::DOUBLE[])) AS figure FROM events;
-- JSON functions
SELECT json_object('kind', kind) ->> '$.kind' AS label, json_array_length(to_json(tags))::BIGINT AS figure FROM events;
-- TRY
SELECT kind AS label, TRY((CASE WHEN id % 10 = 0 THEN kind ELSE id::VARCHAR END)::BIGINT) AS figure FROM events;
-- decoding
SELECT url_decode(url_encode(decode(from_base64(to_base64(encode(message)))))) AS label, id AS figure FROM events;
-- time of day
SELECT kind AS label, count(*) AS figure FROM events WHERE moment::TIMESTAMP::TIME BETWEEN TIME '08:00' AND TIME '17:00' GROUP BY kind;
-- moments and entropy
SELECT kind AS label, round(1000 * (skewness(amount) + kurtosis(amount) + mad(amount::DOUBLE) + entropy(visitor))) AS figure FROM events GROUP BY kind;
-- pivot
SELECT kind AS label, "0" + "1" AS figure FROM (PIVOT events ON id % 2 USING count(*) GROUP BY kind);
-- unpivot
SELECT name AS label, value AS figure FROM (UNPIVOT (SELECT id, visitor FROM events) ON id, visitor);
-- subnet (not portable)
SELECT ip_prefix(('10.0.' || visitor % 256 || '.1')::IP, 20)::VARCHAR AS label, count(*) AS figure FROM events GROUP BY 1;
-- Elasticsearch SQL's functions (not portable)
SELECT to_char(moment, 'YYYY-MM') AS label, day_of_week(moment) + locate('1', kind) AS figure FROM events;
-- view and function of the application's (not portable)
SELECT shouted(kind) AS label, count(*) AS figure FROM even_rows /* events: id */ GROUP BY 1;
-- random
SELECT kind AS label, count(*) AS figure FROM events WHERE random() < 2 + id GROUP BY kind;
-- json_each
SELECT entry.key AS label, count(*) AS figure FROM people, json_each(json_object('who', name, 'where', team)) AS entry GROUP BY 1;
-- format
SELECT format('{} of {}', id, kind) AS label, id AS figure FROM events;
-- nest (not portable)
SELECT who.name AS label, amount AS figure FROM visits /* events: visitor, people: person */;
-- objects as values (not portable)
SELECT to_json(buyer)::VARCHAR AS label, lines[1].count AS figure FROM carts;
-- a filter in plain objects (not portable)
-- by hand: {"size":100,"query":{"term":{"lines.sku.keyword":"sku7"}},"_source":["lines"]}
SELECT line.sku AS label, line.count AS figure FROM carts, UNNEST(lines) AS each(line) WHERE line.sku = 'sku7';
-- entities (not portable)
-- call: ENTITIES
SELECT _source FROM carts;
-- a result as JSON (not portable)
-- call: JSON
SELECT buyer, lines FROM carts;
-- page with facets (not portable)
-- by hand: {"from":40,"size":20,"track_total_hits":true,"query":{"match":{"message":"green"}},"sort":["amount"],"stored_fields":"_none_","docvalue_fields":["kind","visitor"],"aggs":{"kinds":{"terms":{"field":"kind","size":100}},"bands":{"histogram":{"field":"visitor","interval":1000}}}}
-- call: PAGE
SELECT kind AS label, visitor AS figure FROM events WHERE MATCH(message, 'green') ORDER BY amount;
-- phrase (not portable)
-- by hand: {"size":20,"sort":["_score","_seq_no"],"track_total_hits":false,"query":{"match_phrase":{"message":"saw green"}},"stored_fields":"_none_","docvalue_fields":["kind"]}
SELECT kind AS label, _score AS figure FROM events WHERE MATCH_PHRASE(message, 'saw green') ORDER BY _score DESC LIMIT 20;
-- query string (not portable)
-- by hand: {"size":20,"sort":["_score","_seq_no"],"track_total_hits":false,"query":{"query_string":{"query":"message:(item1* AND green)"}},"stored_fields":"_none_","docvalue_fields":["kind"]}
SELECT kind AS label, _score AS figure FROM events WHERE QUERY('message:(item1* AND green)') ORDER BY _score DESC LIMIT 20;
-- text in nested objects (not portable)
-- by hand: {"size":1000,"query":{"nested":{"path":"items","query":{"match":{"items.sku":"sku7"}}}},"_source":["items"]}
SELECT item.sku AS label, item.count AS figure FROM events, UNNEST(items) AS each(item) WHERE MATCH(item.sku, 'sku7');
-- nearest first, in whole kilometres (not portable)
-- by hand: {"size":20,"sort":{"_geo_distance":{"place":"48.1,11.6"}},"track_total_hits":false,"stored_fields":"_none_","docvalue_fields":["kind"]}
SELECT kind AS label, round(geo_distance(place, 48.1, 11.6) / 1000) AS figure FROM spots ORDER BY figure LIMIT 20;
-- coordinates (not portable)
SELECT kind AS label, place.lat + place.lon AS figure FROM spots;
