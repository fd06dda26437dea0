-- Web analytics over data.PageViews. The statements are model-written.
-- Each has a name, perhaps how the answers are compared (see Agreement), and its best exact form in ES|QL.
-- A range such as {10..20} stands for a number that changes from run to run.

-- name: count
-- esql: FROM views-* | STATS COUNT(*) | LIMIT 1
SELECT count(*) FROM "views-*";

-- name: count-of-ads
-- esql: FROM views-* | WHERE ad_id != 0 AND load_ms > {1..50} | STATS COUNT(*) | LIMIT 1
SELECT count(*) FROM "views-*" WHERE ad_id <> 0 AND load_ms > {1..50};

-- name: sum-count-mean
-- esql: FROM views-* | STATS SUM(ad_id), COUNT(*), AVG(width) | LIMIT 1
SELECT sum(ad_id), count(*), avg(width) FROM "views-*";

-- name: mean-of-large-numbers
-- esql: FROM views-* | STATS AVG(user_id::double) | LIMIT 1
SELECT avg(user_id) FROM "views-*";

-- name: first-and-last
-- esql: FROM views-* | STATS MIN(viewed_at), MAX(viewed_at) | LIMIT 1
SELECT min(viewed_at), max(viewed_at) FROM "views-*";

-- name: distinct-users
-- esql: FROM views-* | STATS BY user_id | STATS COUNT(user_id) | LIMIT 1
SELECT count(DISTINCT user_id) FROM "views-*";

-- name: distinct-phrases
-- esql: FROM views-* | STATS BY phrase | STATS COUNT(phrase) | LIMIT 1
SELECT count(DISTINCT phrase) FROM "views-*";

-- name: estimated-users
-- compare: estimates
-- esql: FROM views-* | WHERE viewed_at >= "2026-09-03T00:{10..59}:{10..58}Z" | STATS COUNT_DISTINCT(user_id) | LIMIT 1
SELECT approx_count_distinct(user_id) FROM "views-*" WHERE viewed_at >= '2026-09-03T00:{10..59}:{10..58}Z';

-- name: views-per-ad
-- esql: FROM views-* | WHERE ad_id != 0 AND load_ms > {1..50} | STATS n = COUNT(*) BY ad_id | SORT n DESC | KEEP ad_id, n | LIMIT 100
SELECT ad_id, count(*) AS n FROM "views-*" WHERE ad_id <> 0 AND load_ms > {1..50} GROUP BY 1 ORDER BY n DESC;

-- name: regions-by-users
-- esql: FROM views-* | STATS BY region_id, user_id | STATS users = COUNT(*) BY region_id | SORT users DESC, region_id | LIMIT {10..20} | KEEP region_id, users
SELECT region_id, count(DISTINCT user_id) AS users FROM "views-*" GROUP BY 1 ORDER BY users DESC, 1 LIMIT {10..20};

-- name: regions-with-four-measures
-- esql: FROM views-* | STATS a = SUM(ad_id), c = COUNT(*), w = SUM(width) BY region_id, user_id | STATS ads = SUM(a), n = SUM(c), widths = SUM(w), users = COUNT(*) BY region_id | SORT n DESC, region_id | LIMIT {10..20} | EVAL mean = widths::double / n | KEEP region_id, ads, n, mean, users
SELECT region_id, sum(ad_id), count(*) AS n, avg(width), count(DISTINCT user_id) FROM "views-*" GROUP BY 1 ORDER BY n DESC, 1 LIMIT {10..20};

-- name: phones-by-users
-- esql: FROM views-* | WHERE phone != "" | STATS BY phone, browser, user_id | STATS users = COUNT(*) BY phone, browser | SORT users DESC, phone, browser | LIMIT {10..20} | KEEP phone, browser, users
SELECT phone, browser, count(DISTINCT user_id) AS users FROM "views-*" WHERE phone <> '' GROUP BY 1, 2 ORDER BY users DESC, 1, 2 LIMIT {10..20};

-- name: top-phrases
-- esql: FROM views-* | WHERE phrase != "" | STATS n = COUNT(*) BY phrase | SORT n DESC, phrase | LIMIT {10..20} | KEEP phrase, n
SELECT phrase, count(*) AS n FROM "views-*" WHERE phrase <> '' GROUP BY 1 ORDER BY n DESC, 1 LIMIT {10..20};

-- name: phrases-by-users
-- esql: FROM views-* | WHERE phrase != "" | STATS BY phrase, user_id | STATS users = COUNT(*) BY phrase | SORT users DESC, phrase | LIMIT {10..20} | KEEP phrase, users
SELECT phrase, count(DISTINCT user_id) AS users FROM "views-*" WHERE phrase <> '' GROUP BY 1 ORDER BY users DESC, 1 LIMIT {10..20};

-- name: top-engines-and-phrases
-- esql: FROM views-* | WHERE phrase != "" | STATS n = COUNT(*) BY engine_id, phrase | SORT n DESC, engine_id, phrase | LIMIT {10..20} | KEEP engine_id, phrase, n
SELECT engine_id, phrase, count(*) AS n FROM "views-*" WHERE phrase <> '' GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT {10..20};

-- name: top-users
-- esql: FROM views-* | STATS n = COUNT(*) BY user_id | SORT n DESC, user_id | LIMIT {10..20} | KEEP user_id, n
SELECT user_id, count(*) AS n FROM "views-*" GROUP BY 1 ORDER BY n DESC, 1 LIMIT {10..20};

-- name: top-users-and-phrases
-- esql: FROM views-* | STATS n = COUNT(*) BY user_id, phrase | SORT n DESC, user_id, phrase | LIMIT {10..20} | KEEP user_id, phrase, n
SELECT user_id, phrase, count(*) AS n FROM "views-*" GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT {10..20};

-- name: any-users-and-phrases
-- compare: count
-- esql: FROM views-* | STATS COUNT(*) BY user_id, phrase | LIMIT {10..20}
SELECT user_id, phrase, count(*) FROM "views-*" GROUP BY 1, 2 LIMIT {10..20};

-- name: top-of-three-keys
-- esql: FROM views-* | STATS n = COUNT(*) BY user_id, m = DATE_EXTRACT("minute_of_hour", viewed_at), phrase | SORT n DESC, user_id, m, phrase | LIMIT {10..20} | KEEP user_id, m, phrase, n
SELECT user_id, minute(viewed_at) AS m, phrase, count(*) AS n FROM "views-*" GROUP BY 1, 2, 3 ORDER BY n DESC, 1, 2, 3 LIMIT {10..20};

-- name: one-user
-- esql: FROM views-* | WHERE user_id == 1000000000000 + 7919 * {500..4000} | KEEP view_id, url | LIMIT 10000
SELECT view_id, url FROM "views-*" WHERE user_id = 1000000000000 + 7919 * {500..4000};

-- name: count-by-like
-- esql: FROM views-* | WHERE url LIKE "*id={100..999}*" | STATS COUNT(*) | LIMIT 1
SELECT count(*) FROM "views-*" WHERE url LIKE '%id={100..999}%';

-- name: phrases-by-like
-- esql: FROM views-* | WHERE url LIKE "*camera*id={10..99}*" AND phrase != "" | STATS u = MIN(url), n = COUNT(*) BY phrase | SORT n DESC, phrase | LIMIT {10..20} | KEEP phrase, u, n
SELECT phrase, min(url), count(*) AS n FROM "views-*" WHERE url LIKE '%camera%id={10..99}%' AND phrase <> '' GROUP BY 1 ORDER BY n DESC, 1 LIMIT {10..20};

-- name: phrases-by-like-and-unlike
-- esql: FROM views-* | WHERE title LIKE "*Berlin*" AND NOT url LIKE "*site{1..999}.*" AND phrase != "" | STATS u = MIN(url), t = MIN(title), c = COUNT(*) BY phrase, user_id | STATS u = MIN(u), t = MIN(t), n = SUM(c), users = COUNT(*) BY phrase | SORT n DESC, phrase | LIMIT {10..20} | KEEP phrase, u, t, n, users
SELECT phrase, min(url), min(title), count(*) AS n, count(DISTINCT user_id) FROM "views-*"
WHERE title LIKE '%Berlin%' AND url NOT LIKE '%site{1..999}.%' AND phrase <> '' GROUP BY 1 ORDER BY n DESC, 1 LIMIT {10..20};

-- name: first-rows-by-like
-- esql: FROM views-* | WHERE url LIKE "*id={10..99}*" | SORT viewed_at | LIMIT {10..20} | KEEP viewed_at, view_id, user_id, url, referrer, title, phrase, browser, width, price
SELECT viewed_at, view_id, user_id, url, referrer, title, phrase, browser, width, price FROM "views-*" WHERE url LIKE '%id={10..99}%' ORDER BY viewed_at LIMIT {10..20};

-- name: latest-phrases
-- esql: FROM views-* | WHERE phrase != "" | SORT viewed_at DESC, phrase | LIMIT {10..20} | KEEP phrase
SELECT phrase FROM "views-*" WHERE phrase <> '' ORDER BY viewed_at DESC, phrase LIMIT {10..20};

-- name: first-phrases-by-name
-- esql: FROM views-* | WHERE phrase != "" | SORT phrase | LIMIT {10..20} | KEEP phrase
SELECT phrase FROM "views-*" WHERE phrase <> '' ORDER BY phrase LIMIT {10..20};

-- name: sites-with-long-urls
-- esql: FROM views-* | WHERE url != "" | STATS chars = AVG(LENGTH(url)), n = COUNT(*) BY site_id | WHERE n > {200..300} | SORT chars DESC, site_id | LIMIT 25 | KEEP site_id, chars, n
SELECT site_id, avg(length(url)) AS chars, count(*) AS n FROM "views-*" WHERE url <> '' GROUP BY 1 HAVING count(*) > {200..300} ORDER BY chars DESC, 1 LIMIT 25;

-- name: referring-hosts
-- esql: FROM views-* | WHERE referrer != "" | STATS chars = AVG(LENGTH(referrer)), n = COUNT(*), least = MIN(referrer) BY host = REPLACE(referrer, """^https?://(?:www\.)?([^/]+)/.*$""", "$1") | WHERE n > {200..300} | SORT chars DESC, host | LIMIT 25 | KEEP host, chars, n, least
SELECT regexp_replace(referrer, '^https?://(?:www\.)?([^/]+)/.*$', '\1') AS host, avg(length(referrer)) AS chars, count(*) AS n, min(referrer)
FROM "views-*" WHERE referrer <> '' GROUP BY 1 HAVING count(*) > {200..300} ORDER BY chars DESC, 1 LIMIT 25;

-- name: shifted-sums
-- esql: FROM views-* | STATS SUM(width + {1..501}), SUM(width + {2..502}), SUM(width + {3..503}), SUM(width + {4..504}), SUM(width + {5..505}), SUM(width + {6..506}), SUM(width + {7..507}), SUM(width + {8..508}), SUM(width + {9..509}), SUM(width + {10..510}), SUM(width + {11..511}), SUM(width + {12..512}) | LIMIT 1
SELECT sum(width + {1..501}), sum(width + {2..502}), sum(width + {3..503}), sum(width + {4..504}), sum(width + {5..505}), sum(width + {6..506}), sum(width + {7..507}), sum(width + {8..508}), sum(width + {9..509}), sum(width + {10..510}), sum(width + {11..511}), sum(width + {12..512}) FROM "views-*";

-- name: revenue-by-browser
-- esql: FROM views-* | WHERE viewed_at >= "2026-09-03T00:{10..59}:{10..58}Z" | STATS revenue = SUM(price * quantity) BY browser | KEEP browser, revenue | LIMIT 100
SELECT browser, sum(price * quantity) FROM "views-*" WHERE viewed_at >= '2026-09-03T00:{10..59}:{10..58}Z' GROUP BY 1;

-- name: top-engines-and-addresses
-- esql: FROM views-* | WHERE phrase != "" | STATS n = COUNT(*), r = SUM(is_refresh), w = AVG(width) BY engine_id, client_ip | SORT n DESC, engine_id, client_ip | LIMIT {10..20} | KEEP engine_id, client_ip, n, r, w
SELECT engine_id, client_ip, count(*) AS n, sum(is_refresh), avg(width) FROM "views-*" WHERE phrase <> '' GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT {10..20};

-- name: top-of-unique-keys
-- esql: FROM views-* | STATS n = COUNT(*), r = SUM(is_refresh) BY view_id, client_ip | SORT n DESC, view_id, client_ip | LIMIT {10..20} | KEEP view_id, client_ip, n, r
SELECT view_id, client_ip, count(*) AS n, sum(is_refresh) FROM "views-*" GROUP BY 1, 2 ORDER BY n DESC, 1, 2 LIMIT {10..20};

-- name: top-urls
-- esql: FROM views-* | STATS n = COUNT(*) BY url | SORT n DESC, url | LIMIT {10..20} | KEEP url, n
SELECT url, count(*) AS n FROM "views-*" GROUP BY 1 ORDER BY n DESC, 1 LIMIT {10..20};

-- name: top-urls-by-revenue
-- esql: FROM views-* | WHERE viewed_at >= "2026-09-03T00:{10..59}:{10..58}Z" | STATS revenue = SUM(price) BY url | SORT revenue DESC | LIMIT 10 | KEEP url, revenue
SELECT url, sum(price) AS revenue FROM "views-*" WHERE viewed_at >= '2026-09-03T00:{10..59}:{10..58}Z' GROUP BY 1 ORDER BY revenue DESC LIMIT 10;

-- name: top-of-derived-keys
-- esql: FROM views-* | STATS n = COUNT(*) BY client_ip | SORT n DESC, client_ip | LIMIT 10 | EVAL a = client_ip - {1..500}, b = client_ip - {2..501} | KEEP client_ip, a, b, n
SELECT client_ip, client_ip - {1..500} AS a, client_ip - {2..501} AS b, count(*) AS n FROM "views-*" GROUP BY 1, 2, 3 ORDER BY n DESC, 1 LIMIT 10;

-- name: titles-of-a-site
-- esql: FROM views-* | WHERE site_id == 0 AND viewed_at >= "2026-09-03T00:{10..59}:{10..58}Z" AND is_refresh == 0 AND title != "" | STATS n = COUNT(*) BY title | SORT n DESC, title | LIMIT 10 | KEEP title, n
SELECT title, count(*) AS n FROM "views-*" WHERE site_id = 0 AND viewed_at >= '2026-09-03T00:{10..59}:{10..58}Z' AND is_refresh = 0 AND title <> '' GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10;

-- name: deep-page-of-urls
-- esql: FROM views-* | WHERE site_id == 0 AND viewed_at >= "2026-09-03T00:{10..59}:{10..58}Z" | STATS n = COUNT(*) BY url | SORT n DESC, url | LIMIT 510 | SORT n, url DESC | LIMIT 10 | KEEP url, n
SELECT url, count(*) AS n FROM "views-*" WHERE site_id = 0 AND viewed_at >= '2026-09-03T00:{10..59}:{10..58}Z' GROUP BY 1 ORDER BY n DESC, 1 LIMIT 10 OFFSET 500;

-- name: deep-page-of-sources
-- esql: FROM views-* | WHERE site_id == 0 AND viewed_at >= "2026-09-03T00:{10..59}:{10..58}Z" AND is_refresh == 0 | STATS n = COUNT(*) BY engine_id, ad_id, origin = CASE(engine_id == 0 AND ad_id == 0, referrer, ""), url | SORT n DESC, engine_id, ad_id, origin, url | LIMIT 510 | SORT n, engine_id DESC, ad_id DESC, origin DESC, url DESC | LIMIT 10 | KEEP engine_id, ad_id, origin, url, n
SELECT engine_id, ad_id, CASE WHEN engine_id = 0 AND ad_id = 0 THEN referrer ELSE '' END AS origin, url, count(*) AS n
FROM "views-*" WHERE site_id = 0 AND viewed_at >= '2026-09-03T00:{10..59}:{10..58}Z' AND is_refresh = 0 GROUP BY 1, 2, 3, 4 ORDER BY n DESC, 1, 2, 3, 4 LIMIT 10 OFFSET 500;

-- name: views-per-minute
-- esql: FROM views-* | WHERE site_id == 0 AND viewed_at >= "2026-09-03T00:{10..59}:{10..58}Z" AND viewed_at < "2026-09-05" | STATS n = COUNT(*) BY m = DATE_TRUNC(1 minute, viewed_at) | SORT m | LIMIT 110 | SORT m DESC | LIMIT 10 | KEEP m, n
SELECT date_trunc('minute', viewed_at) AS m, count(*) FROM "views-*" WHERE site_id = 0 AND viewed_at >= '2026-09-03T00:{10..59}:{10..58}Z' AND viewed_at < '2026-09-05' GROUP BY 1 ORDER BY 1 LIMIT 10 OFFSET 100;

-- name: slow-share-per-day
-- esql: FROM views-* | STATS slow = COUNT(*) WHERE load_ms > {900..1100}, n = COUNT(*) BY day = DATE_TRUNC(1 day, viewed_at) | EVAL share = slow::double / n | KEEP day, share | LIMIT 100
SELECT date_trunc('day', viewed_at) AS day, avg(CASE WHEN load_ms > {900..1100} THEN 1 ELSE 0 END) FROM "views-*" GROUP BY 1;

-- name: daily-users
-- esql: FROM views-* | WHERE viewed_at >= "2026-09-03T00:{10..59}:{10..58}Z" | STATS BY day = DATE_TRUNC(1 day, viewed_at), user_id | STATS users = COUNT(*) BY day | KEEP day, users | LIMIT 100
SELECT date_trunc('day', viewed_at) AS day, count(DISTINCT user_id) FROM "views-*" WHERE viewed_at >= '2026-09-03T00:{10..59}:{10..58}Z' GROUP BY 1;

-- name: load-time-bands
-- esql: FROM views-* | STATS n = COUNT(*), p = AVG(price) BY band = load_ms / {400..600} | KEEP band, n, p | LIMIT 10000
SELECT load_ms // {400..600} AS band, count(*), avg(price) FROM "views-*" GROUP BY 1;

-- name: heavy-users
-- esql: FROM views-* | STATS n = COUNT(*) BY user_id | WHERE n > {200..300} | KEEP user_id, n | LIMIT 10000
SELECT user_id, count(*) AS n FROM "views-*" GROUP BY 1 HAVING count(*) > {200..300};
