-- name: GetCustomerByEmail :one
SELECT * FROM customers WHERE org_id = $1 AND email = $2;

-- name: SetCustomerPhone :one
UPDATE customers SET phone = $3 WHERE org_id = $1 AND id = $2 RETURNING *;

-- name: ListOrders :many
SELECT * FROM orders
WHERE org_id = @org_id AND customer_id = @customer_id
  AND status = coalesce(sqlc.narg(status), status)
ORDER BY id DESC
LIMIT @page_size;

-- name: MarkOrderRefunded :one
UPDATE orders SET status = 'refunded' WHERE org_id = $1 AND id = $2 RETURNING *;

-- name: CreateRefund :one
INSERT INTO refunds (order_id, amount_cents, reason, issued_by) VALUES ($1, $2, $3, $4) RETURNING *;
