-- A log analyst's statements over data.Logs. They are model-written. views.sql explains the form.

-- name: events-per-hour
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" | STATS n = COUNT(*) BY hour = DATE_TRUNC(1 hour, @timestamp) | KEEP hour, n | LIMIT 10000
SELECT date_trunc('hour', "@timestamp") AS hour, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' GROUP BY 1 ORDER BY 1;

-- name: hour-by-status-class
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "nginx.access" | STATS n = COUNT(*) BY hour = DATE_TRUNC(1 hour, @timestamp), class = http.response.status_code / 100 | KEEP hour, class, n | LIMIT 10000
SELECT date_trunc('hour', "@timestamp") AS hour, http.response.status_code // 100 AS class, count(*) AS n
FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'nginx.access' GROUP BY 1, 2 ORDER BY 1, 2;

-- name: error-rate-filter
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "nginx.access" | STATS bad = COUNT(*) WHERE http.response.status_code >= 500, n = COUNT(*) BY day = DATE_TRUNC(1 day, @timestamp), service.name | EVAL rate = bad::double / n | KEEP day, service.name, rate | LIMIT 10000
SELECT date_trunc('day', "@timestamp") AS day, service.name, count(*) FILTER (WHERE http.response.status_code >= 500) / count(*) AS rate
FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'nginx.access' GROUP BY 1, 2;

-- name: error-count-if
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "nginx.access" | STATS bad = COUNT(*) WHERE http.response.status_code >= 500 BY service.name | KEEP service.name, bad | LIMIT 10000
SELECT service.name, count_if(http.response.status_code >= 500) AS bad FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'nginx.access' GROUP BY 1;

-- name: p95-per-service
-- compare: estimates, as ES|QL has no exact percentile
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "nginx.access" | STATS p95 = PERCENTILE(event.duration, 95) BY service.name | KEEP service.name, p95 | LIMIT 10000
SELECT service.name, quantile_cont(event.duration, 0.95) AS p95 FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'nginx.access' GROUP BY 1;

-- name: approximate-p95
-- compare: estimates
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "nginx.access" | STATS p95 = PERCENTILE(event.duration, 95) BY service.name | KEEP service.name, p95 | LIMIT 10000
SELECT service.name, approx_quantile(event.duration, 0.95) AS p95 FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'nginx.access' GROUP BY 1;

-- name: top-talkers
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "firewall.log" | STATS bytes = SUM(network.bytes) BY source.ip | SORT bytes DESC | LIMIT 10 | KEEP source.ip, bytes
SELECT source.ip, sum(network.bytes) AS bytes FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'firewall.log' GROUP BY 1 ORDER BY 2 DESC LIMIT 10;

-- name: top-conversations
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "firewall.log" | STATS bytes = SUM(network.bytes) BY source.ip, destination.ip | SORT bytes DESC | LIMIT 10 | KEEP source.ip, destination.ip, bytes
SELECT source.ip AS src, destination.ip AS dst, sum(network.bytes) AS bytes
FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'firewall.log' GROUP BY 1, 2 ORDER BY 3 DESC LIMIT 10;

-- name: top-queries-some-over-ignore-above
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND url.query IS NOT NULL | STATS n = COUNT(*) BY url.query | SORT n DESC, url.query | LIMIT 10 | KEEP url.query, n
SELECT url.query, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND url.query IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10;

-- name: approximate-distinct-traces
-- compare: estimates
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" | STATS n = COUNT_DISTINCT(trace.id) | LIMIT 10000
SELECT approx_count_distinct(trace.id) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z';

-- name: latency-histogram
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.duration IS NOT NULL | STATS n = COUNT(*) BY ms = event.duration / 100000000 * 100 | KEEP ms, n | LIMIT 10000
SELECT event.duration // 100000000 * 100 AS ms, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.duration IS NOT NULL GROUP BY 1 ORDER BY 1;

-- name: size-histogram-log-scale
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND http.response.body.bytes > 0 | STATS n = COUNT(*) BY digits = FLOOR(LOG10(http.response.body.bytes)) | KEEP digits, n | LIMIT 10000
SELECT floor(log10(http.response.body.bytes)) AS digits, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND http.response.body.bytes > 0 GROUP BY 1;

-- name: slo-share-under-300ms
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "nginx.access" | STATS good = COUNT(*) WHERE event.duration <= 300000000, n = COUNT(*) BY service.name | EVAL share = good::double / n | KEEP service.name, share | LIMIT 10000
SELECT service.name, count(*) FILTER (WHERE event.duration <= 300000000) / count(*) AS share
FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'nginx.access' GROUP BY 1;

-- name: gap-filled-join-to-groups
-- compare: nothing, as ES|QL cannot fill gaps
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND @timestamp >= "2026-09-17" AND @timestamp < "2026-09-18" | STATS n = COUNT(*) BY DATE_TRUNC(1 hour, @timestamp) | LIMIT 10000
WITH counts AS (
  SELECT date_trunc('hour', "@timestamp") AS hour, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND "@timestamp" >= '2026-09-17' AND "@timestamp" < '2026-09-18' GROUP BY 1)
SELECT s.hour, coalesce(c.n, 0) AS n
FROM generate_series(TIMESTAMP '2026-09-17', TIMESTAMP '2026-09-17 23:00:00', INTERVAL 1 HOUR) AS s(hour)
LEFT JOIN counts c ON c.hour = s.hour ORDER BY 1;

-- name: terms-of-tags
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" | MV_EXPAND tags | STATS n = COUNT(*) BY tags | KEEP tags, n | LIMIT 10000
SELECT t.tag, count(*) AS n FROM "logs-*" e, UNNEST(e.tags) AS t(tag) WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' GROUP BY 1;

-- name: weekday-hour-heatmap
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" | STATS n = COUNT(*) BY d = DATE_EXTRACT("day_of_week", @timestamp), h = DATE_EXTRACT("hour_of_day", @timestamp) | KEEP d, h, n | LIMIT 10000
SELECT isodow("@timestamp") AS d, hour("@timestamp") AS h, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' GROUP BY 1, 2;

-- name: epoch-buckets-as-grafana-writes-them
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" | STATS n = COUNT(*) BY t = DATE_TRUNC(6 hours, @timestamp) | EVAL t = t::long / 1000 | KEEP t, n | LIMIT 10000
SELECT floor(extract(epoch FROM "@timestamp") / 21600) * 21600 AS t, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' GROUP BY 1;

-- name: mean-latency-scaled-afterwards
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "nginx.access" | STATS ms = AVG(event.duration) / 1e6 BY service.name | KEEP service.name, ms | LIMIT 10000
SELECT service.name, avg(event.duration) / 1e6 AS ms FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'nginx.access' GROUP BY 1;

-- name: bytes-both-ways
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "firewall.log" | STATS bytes = SUM(source.bytes + destination.bytes) BY network.transport | KEEP network.transport, bytes | LIMIT 10000
SELECT network.transport, sum(source.bytes + destination.bytes) AS bytes FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'firewall.log' GROUP BY 1;

-- name: log-levels-in-one-case
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND log.level IS NOT NULL | STATS n = COUNT(*) BY level = TO_LOWER(log.level) | KEEP level, n | LIMIT 10000
SELECT lower(log.level) AS lvl, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND log.level IS NOT NULL GROUP BY 1;

-- name: subtotals
-- compare: nothing, as ES|QL has no subtotals
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" | STATS n = COUNT(*) BY event.dataset, event.outcome | LIMIT 10000
SELECT event.dataset, event.outcome, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' GROUP BY ROLLUP (event.dataset, event.outcome);

-- name: moving-average
-- compare: nothing, as ES|QL has no windows
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND http.response.status_code >= 500 | STATS n = COUNT(*) BY DATE_TRUNC(6 hours, @timestamp) | LIMIT 10000
SELECT time_bucket(INTERVAL 6 HOURS, "@timestamp") AS t, avg(count(*)) OVER (ORDER BY t ROWS 3 PRECEDING) AS smooth
FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND http.response.status_code >= 500 GROUP BY 1;

-- name: slowest-requests-in-ms
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.duration IS NOT NULL | SORT event.duration DESC | LIMIT 10 | EVAL ms = event.duration / 1e6 | KEEP url.path, ms
SELECT url.path, event.duration / 1e6 AS ms FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.duration IS NOT NULL ORDER BY ms DESC LIMIT 10;

-- name: ingest-lag
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" | STATS worst = MAX(event.ingested::long - @timestamp::long) BY event.dataset | KEEP event.dataset, worst | LIMIT 10000
SELECT event.dataset, max(date_diff('millisecond', "@timestamp", event.ingested)) AS worst FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' GROUP BY 1;

-- name: brute-force
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "system.auth" AND event.outcome == "failure" | STATS n = COUNT(*) BY source.ip, t = DATE_TRUNC(10 minutes, @timestamp) | WHERE n >= 2 | KEEP source.ip, t, n | LIMIT 10000
SELECT source.ip, time_bucket(INTERVAL 10 MINUTES, "@timestamp") AS t, count(*) AS n
FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'system.auth' AND event.outcome = 'failure' GROUP BY 1, 2 HAVING count(*) >= 2;

-- name: first-seen-domains
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "zeek.dns" | STATS seen = MIN(@timestamp) BY dns.question.name | WHERE seen >= "2026-09-05" | KEEP dns.question.name, seen | LIMIT 10000
SELECT dns.question.name, min("@timestamp") AS seen FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'zeek.dns' GROUP BY 1 HAVING seen >= '2026-09-05';

-- name: rare-parent-and-child
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "endpoint.process" | STATS n = COUNT(*) BY pair = CONCAT(TO_LOWER(process.parent.name), " > ", TO_LOWER(process.name)) | WHERE n <= 3 | KEEP pair, n | LIMIT 10000
SELECT lower(process.parent.name) || ' > ' || lower(process.name) AS pair, count(*) AS n
FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'endpoint.process' GROUP BY 1 HAVING count(*) <= 3;

-- name: inside-or-outside
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "firewall.log" | STATS bytes = SUM(network.bytes) BY inside = CIDR_MATCH(destination.ip, "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16") | KEEP inside, bytes | LIMIT 10000
SELECT cidr_match(destination.ip, '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16') AS inside, sum(network.bytes) AS bytes
FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'firewall.log' GROUP BY 1;

-- name: lower-in
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND TO_LOWER(process.name) IN ("mimikatz.exe", "psexec.exe", "certutil.exe") | KEEP @timestamp, host.name, process.name | LIMIT 10000
SELECT "@timestamp", host.name, process.name FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND lower(process.name) IN ('mimikatz.exe', 'psexec.exe', 'certutil.exe');

-- name: newest-messages-with-a-word
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND message LIKE "*TimeoutException*" | SORT @timestamp DESC | LIMIT 20 | KEEP @timestamp, message
SELECT "@timestamp", message FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND message LIKE '%TimeoutException%' ORDER BY "@timestamp" DESC LIMIT 20;

-- name: regex-on-a-keyword
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND TO_LOWER(url.query) RLIKE ".*union +select.*" | KEEP @timestamp, source.ip | LIMIT 10000
SELECT "@timestamp", source.ip FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND regexp_matches(url.query, '(?i)union\s+select');

-- name: regex-on-message
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND message RLIKE ".*took=[0-9]{4,}ms.*" | KEEP @timestamp, message | LIMIT 10000
SELECT "@timestamp", message FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND regexp_matches(message, 'took=[0-9]{4,}ms');

-- name: json-in-message
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "app.log" AND error.type IS NULL | DISSECT message """%{} "tenant": "%{tenant}", %{}""" | STATS n = COUNT(*) BY tenant | KEEP tenant, n | LIMIT 10000
SELECT message ->> '$.tenant' AS tenant, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'app.log' AND error.type IS NULL GROUP BY 1;

-- name: failures-per-subnet
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.outcome == "failure" | STATS n = COUNT(*) BY net = REPLACE(source.ip::string, "\\.[0-9]+$", ".0") | KEEP net, n | LIMIT 10000
SELECT regexp_replace(source.ip, '\.[0-9]+$', '.0') AS net, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.outcome = 'failure' GROUP BY 1;

-- name: address-prefix-by-like
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND CIDR_MATCH(source.ip, "203.0.113.0/24") | STATS n = COUNT(*) | LIMIT 10000
SELECT count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND source.ip LIKE '203.0.113.%';

-- name: port-scan
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "firewall.log" | STATS n = COUNT(*) BY source.ip, destination.port | STATS ports = COUNT(destination.port) BY source.ip | WHERE ports > 100 | KEEP source.ip, ports | LIMIT 10000
SELECT source.ip, count(DISTINCT destination.port) AS ports FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'firewall.log' GROUP BY 1 HAVING ports > 100;

-- name: addresses-that-failed-and-succeeded
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND event.dataset == "system.auth" | STATS bad = COUNT(*) WHERE event.outcome == "failure", good = COUNT(*) WHERE event.outcome == "success" BY source.ip | WHERE bad >= 50 AND good > 0 | KEEP source.ip | LIMIT 10000
SELECT source.ip FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND event.dataset = 'system.auth' GROUP BY 1
HAVING sum(CASE WHEN event.outcome = 'failure' THEN 1 ELSE 0 END) >= 50 AND bool_or(event.outcome = 'success');

-- name: funnel-in-order
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND url.path IN ("/cart", "/thanks") | STATS cart = MIN(@timestamp) WHERE url.path == "/cart", paid = MIN(@timestamp) WHERE url.path == "/thanks" BY session.id | STATS carts = COUNT(cart), quick = COUNT(*) WHERE paid > cart AND paid < cart + 1 minute | LIMIT 10000
WITH steps AS (
  SELECT min("@timestamp") FILTER (WHERE url.path = '/cart') AS cart, min("@timestamp") FILTER (WHERE url.path = '/thanks') AS paid
  FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND url.path IN ('/cart', '/thanks') GROUP BY session.id)
SELECT count(cart) AS carts, count(*) FILTER (WHERE paid > cart AND paid < cart + INTERVAL 1 MINUTE) AS quick FROM steps;

-- name: this-week-against-last
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" AND @timestamp >= "2026-09-17" | STATS now = COUNT(*) WHERE @timestamp >= "2026-09-24", before = COUNT(*) WHERE @timestamp < "2026-09-24" BY event.dataset | KEEP event.dataset, now, before | LIMIT 10000
SELECT event.dataset, count(*) FILTER (WHERE "@timestamp" >= '2026-09-24') AS this_week, count(*) FILTER (WHERE "@timestamp" < '2026-09-24') AS last_week
FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' AND "@timestamp" >= '2026-09-17' GROUP BY 1;

-- name: weeks-from-sunday
-- esql: FROM logs-* | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" | STATS n = COUNT(*) BY week = DATE_TRUNC(1 week, @timestamp + 1 day) - 1 day | KEEP week, n | LIMIT 10000
SELECT date_trunc('week', "@timestamp" + INTERVAL '1 day') + INTERVAL '-1 day' AS week, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' GROUP BY 1;

-- name: last-hour-by-age
-- esql: FROM logs-* | WHERE @timestamp > "2026-10-01T00:00:00Z"::datetime - {3000..4000} seconds | STATS n = COUNT(*) | LIMIT 10000
SELECT count(*) AS n FROM "logs-*" WHERE TIMESTAMP '2026-10-01' - "@timestamp" < INTERVAL {3000..4000} SECONDS;

-- name: documents-per-index
-- esql: FROM logs-* METADATA _index | WHERE @timestamp >= "2026-09-01T00:{10..59}:{10..58}Z" | STATS n = COUNT(*) BY _index | KEEP _index, n | LIMIT 10000
SELECT _index, count(*) AS n FROM "logs-*" WHERE "@timestamp" >= '2026-09-01T00:{10..59}:{10..58}Z' GROUP BY 1;
