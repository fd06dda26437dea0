-- Join two indices
SELECT o.name, o.country, s.category, s.rating
FROM organizations o
JOIN suppliers s ON s.domain = o.primary_domain
WHERE o.country = 'DEU' AND o.status = 'active' AND o.founded_year >= 2022
ORDER BY s.rating DESC, o.name;

-- Each order with the one before it
SELECT o.order_id, o.customer_id, o.placed_at, o.amount, p.amount AS previous_amount
FROM orders o
ASOF JOIN orders p MATCH_CONDITION (o.placed_at > p.placed_at) ON o.customer_id = p.customer_id
WHERE o.placed_at >= '2026-10-01' AND o.status = 'paid'
ORDER BY o.customer_id, o.placed_at;

-- Join to an aggregate
WITH rating_by_country AS (
  SELECT country, avg(rating) AS average, count(*) AS suppliers FROM suppliers GROUP BY country
)
SELECT o.name, o.country, round(r.average, 2) AS average_rating, r.suppliers
FROM organizations o
JOIN rating_by_country r ON r.country = o.country
WHERE o.status = 'active' AND o.country IN ('DEU', 'FRA') AND o.founded_year = 2025
ORDER BY r.average DESC, o.name;

-- Weekly revenue, for a line chart
SELECT date_trunc('week', placed_at) AS week, status, sum(amount)::BIGINT AS revenue
FROM orders
GROUP BY ALL
ORDER BY week, status;

-- Suppliers by category, for bars
SELECT category, count(*) AS suppliers, round(avg(rating), 2) AS average_rating
FROM suppliers
GROUP BY category
ORDER BY suppliers DESC;

-- A filter that is not pushed
SELECT o.name, count(*) AS suppliers
FROM organizations o
JOIN suppliers s ON s.domain = o.primary_domain
WHERE o.country = 'SWE' AND reverse(o.name) LIKE '7%'
GROUP BY o.name
ORDER BY suppliers DESC, o.name;
