-- Statements whose columns and rows must be DuckDB's, one to a line. LanguageTest defines the tables.
-- A line with arrows is: FlatQL's select list ==> DuckDB's ==> the rest of both.

-- Lambdas
SELECT id, list_transform(l, x -> x + id) AS a, list_filter(l, lambda x: x > id) AS b FROM lists
SELECT list_transform(l, (x, i) -> x * i) AS a, list_filter(l, lambda x, i: i % 2 = 1) AS b FROM lists
SELECT list_transform(l, x -> list_transform(l, y -> x + y)) AS a, list_transform(l, x -> list_transform(l, x -> x)) AS b FROM lists
SELECT list_transform(l, id -> id + 1) AS a, l.list_filter(x -> x IS NULL) AS b FROM lists
SELECT [x * 2 FOR x IN l] AS a, [x::VARCHAR || 'a' FOR x IN l IF x > 1] AS b, [x + i FOR x, i IN l] AS c FROM lists
SELECT list_reduce(l, (a, b) -> a + b, 0) AS a, list_reduce(l, lambda a, b, i: a + coalesce(b, id) * i, id) AS b FROM lists
SELECT list_reduce(l, (a, b) -> greatest(a, b)) AS a FROM lists WHERE id <> 3
SELECT list_transform(l, x -> x % 2) AS a, count(*) AS n FROM lists GROUP BY list_transform(l, x -> x % 2)
SELECT list_transform(list(sold ORDER BY id), x -> x / sum(sold)) AS a FROM wares GROUP BY kind
SELECT list_transform([{'a': 1}, NULL], s -> s.a) AS a, list_transform(NULL::INT[], x -> x) AS b
SELECT list_transform(m, x -> list_transform(m, y -> x + a[1])) AS b FROM (SELECT l AS m, list_transform(l, x -> x + 1) AS a FROM lists)
SELECT list_transform(l, x -> CASE WHEN x = 1 THEN 'one' END) AS a FROM lists WHERE len(list_filter(l, x -> x IN (1, 2) AND x <= id)) > 0
SELECT list_transform(json_keys(j), k -> (j ->> k)) AS a, list_transform(['a', 'b'], k -> (j -> k)) AS b FROM documents

-- Aggregates of lists and of rows
SELECT list_aggregate(l, 'sum') AS a, list_aggr(l, 'string_agg', '|') AS b, list_aggregate(l, 'quantile_cont', 0.25) AS c FROM lists
SELECT list_mode([1, 2, 2, NULL]) AS a, round(list_skewness([1, 2, 9]), 9) AS b, round(list_kurtosis([1, 2, 9, 4]), 9) AS c
SELECT list_sort(list_intersect(l, [2, 1, NULL, 2])) AS a, list_intersect(l, NULL::INT[]) AS b FROM lists
SELECT round(skewness(sold), 9) AS a, round(kurtosis(sold), 9) AS b, round(kurtosis_pop(sold), 9) AS c, mad(sold) AS d, round(entropy(kind), 9) AS e FROM wares
SELECT kind, round(skewness(sold), 9) AS a, kurtosis(sold) AS b, mad(sold) AS d, entropy(state) AS e FROM wares GROUP BY kind
SELECT round(skewness(sold) OVER w, 9) AS a, mad(sold) OVER w AS b FROM wares WINDOW w AS (ORDER BY id ROWS 2 PRECEDING)
SELECT round(kurtosis(x) OVER (ORDER BY i ROWS 40 PRECEDING), 6) AS a FROM (SELECT i, i * i % 97 AS x FROM range(100) t(i))
SELECT mad(sold) AS a, entropy(sold) AS b, skewness(sold) AS c FROM wares WHERE id > 9
SELECT fsum(sold) AS a, favg(sold) AS b, round(geomean(sold), 9) AS c, round(sem(sold), 9) AS d, weighted_avg(sold, id) AS e FROM wares
SELECT regr_count(sold, id) AS a, regr_avgx(sold, id) AS b, regr_avgy(sold, id) AS c, count(w.*) AS d FROM wares w
SELECT json_group_array(sold)::VARCHAR AS a, json_group_object(kind, sold)::VARCHAR AS b FROM wares WHERE id = 3

SELECT list_select(l, [2, 9, 1]) AS a, list_where(l, list_transform(l, x -> x IS NOT NULL AND x > 1)) AS b FROM lists WHERE id <> 3
SELECT list_zip(l, ['a', 'b']) AS a FROM lists

-- JSON
SELECT j ->> '$.a[*].b' AS a, j -> '$.*' AS b, json_type(j, '$.a[*]') AS c, json_extract(j, '$..b') AS d FROM documents
SELECT json_extract_string(j, ['$.c', 'x']) AS a, json_extract(j, '$."q\"r"') AS b FROM documents
SELECT json_object('id', 1, 'l', [1, 2], 'j', '{"a":1}'::JSON) || json_array() || to_json({'a': [{'b': NULL}]}) AS a

SELECT e.key, e.value::VARCHAR AS v, e.type FROM documents, json_each(j) e
SELECT e.key, e.value::VARCHAR AS v FROM documents, json_each(j, '$.c') e
SELECT list_transform(json_entries(j), e -> e.key) AS a ==> SELECT (SELECT list(e.key ORDER BY e.id) FROM json_each(j) e) AS a ==> FROM documents

-- Other functions
SELECT format('{}: {:>6}|{:6}|{:.2f} {:03d} {:,} {{%}}', kind, kind, state, sold / 3, id, sold * 1000) AS a, format('{1}{0}', id, 1.5::DOUBLE) AS b FROM wares
SELECT generate_subscripts(l, 1) AS i, unnest(l) AS x, list_aggregate(list_concat(l, l), 'approx_count_distinct') AS n FROM lists

-- TRY, bytes and times of day
SELECT TRY(state::INT) AS a, TRY(ln(sold - 2)) IS NULL AS b, TRY(2147483645 + sold) AS c, TRY(sold) AS d FROM wares
SELECT id FROM wares WHERE TRY(CASE WHEN id = 2 THEN kind::INT ELSE id END) > 1
SELECT decode(from_base64(to_base64(encode(kind || 'é')))) AS a, from_base64('/wA=')::VARCHAR AS b, 'a\xFF'::BLOB = unhex('61ff') AS c FROM wares
SELECT t, count(*) AS n, max(t + INTERVAL 20 HOURS) AS m FROM (SELECT (TIMESTAMP '1969-12-31 22:00' + INTERVAL (sold) HOUR)::TIME AS t FROM wares) WHERE t < '23:30' GROUP BY t
SELECT position(('a') IN (kind)) AS a, N'é' AS b, extract(minute FROM TIME '10:20') AS c, list_distance([1, 2]::FLOAT[2], [1, 3]::FLOAT[2]) AS d FROM wares

-- PIVOT
PIVOT wares ON state USING sum(sold) GROUP BY kind
PIVOT wares ON state USING sum(sold) AS s GROUP BY kind ORDER BY kind DESC LIMIT 1
PIVOT wares ON state USING sum(sold), max(id) AS m GROUP BY kind
PIVOT wares ON state, kind GROUP BY id
PIVOT wares ON sold * 3 USING first(id)
PIVOT wares ON state IN ('new' AS n, NULL) USING round(sum(sold) + 1)
PIVOT wares ON state IN (SELECT 'used' UNION ALL SELECT 'new' ORDER BY 1 DESC) USING min(id) GROUP BY kind
PIVOT wares ON state USING first(sold ORDER BY id DESC)
PIVOT wares USING sum(sold) GROUP BY kind
PIVOT (SELECT kind, state FROM wares) ON state
FROM wares PIVOT (sum(sold) FOR (state, kind) IN (('new', 'lamp')) id IN (1, 2))
SELECT p.kind, p.used FROM wares w PIVOT (count(*) FOR state IN (new, used) GROUP BY kind) p JOIN lists ON id = 1

-- UNPIVOT
UNPIVOT months ON jan, feb
UNPIVOT months ON COLUMNS(* EXCLUDE (id, name)) INTO NAME month VALUE sales
UNPIVOT months ON COLUMNS('^(j|f)') INTO NAME month VALUE sales ORDER BY sales LIMIT 2
UNPIVOT months ON (jan, feb) AS winter INTO NAME k VALUE a, b
FROM months UNPIVOT INCLUDE NULLS (v FOR k IN (jan AS 'J', feb))
SELECT k, a + b AS c FROM months UNPIVOT ((a, b) FOR k IN ((jan, feb), (feb, id))) u WHERE u.name = 'a'
FROM months UNPIVOT (v FOR k IN (jan + 1, feb)) PIVOT (sum(v) FOR k IN ('jan'))

-- Functions that DuckDB lacks, beside what it computes them with
SELECT percentile(sold, 30) AS a, sum_of_squares(sold)::BIGINT AS b, percentile_rank(sold, 4) AS c ==> SELECT quantile_cont(sold, 0.3) AS a, sum(sold * sold) AS b, 100 * avg((sold <= 4)::INT) AS c ==> FROM wares
SELECT approx_quantile(sold, 0.5) AS a ==> SELECT quantile_disc(sold, 0.5) AS a ==> FROM wares
SELECT round(expm1(sold / 10), 9) AS a, locate('t', kind) AS b, space(id) || char(64 + id) AS c, insert(kind, 2, id, '-') AS d ==> SELECT round(exp(sold / 10) - 1, 9) AS a, strpos(kind, 't') AS b, repeat(' ', id) || chr(64 + id) AS c, kind[:1] || '-' || kind[2 + id:] AS d ==> FROM wares
SELECT json_from_entries([{'key': kind, 'value': sold}])::VARCHAR AS a ==> SELECT json_object(kind, sold)::VARCHAR AS a ==> FROM wares
SELECT day_of_week(t) AS a, minute_of_day(t) AS b, week_of_year(t) AS c ==> SELECT dayofweek(t) + 1 AS a, 60 * hour(t) + minute(t) AS b, strftime(t, '%U')::INT + 1 AS c ==> FROM moments
SELECT date_format(t, '%Y %b %d %H:%i') AS a, to_char(t, 'YYYY Mon DD HH24:MI') AS b, datetime_format(t, 'yyyy MMM dd HH:mm') AS c ==> SELECT strftime(t, '%Y %b %d %H:%M') AS a, a AS b, a AS c ==> FROM moments
SELECT epoch(datetime_parse(s, 'dd/MM/uuuu HH.mm')) AS a, date_parse(s[:10], 'dd/MM/uuuu') AS b, time_parse(s[12:], 'HH.mm') AS c ==> SELECT epoch(strptime(s, '%d/%m/%Y %H.%M')) AS a, t::DATE AS b, t::TIME AS c ==> FROM (SELECT t, strftime(t, '%d/%m/%Y %H.%M') AS s FROM moments)
SELECT host(ip_prefix(('10.1.' || sold || '.9')::IP, 22)) AS a ==> SELECT '10.1.' || (sold & 252) || '.0' AS a ==> FROM wares
