package billing

import (
	"context"

	"github.com/toolgen/toolgen/example/database"
)

// Usage is what a customer used on one day.
type Usage struct {
	// As YYYY-MM-DD.
	Day              string `json:"day"`
	ActiveSeats      int    `json:"active_seats"`
	APIRequests      int64  `json:"api_requests"`
	StorageMegabytes int64  `json:"storage_megabytes"`
}

func (u *Usage) scanTargets() []any {
	return []any{&u.Day, &u.ActiveSeats, &u.APIRequests, &u.StorageMegabytes}
}

// ListUsage lists a customer's daily use of seats, API requests and storage, newest first.
//
//tool:readonly
//tool:fields
//tool:title List daily usage
//tool:example {"customer_id":"cus_1","fields":["day","storage_megabytes"]}
//tool:when how much storage have we been using?
//tool:when on which day did our API requests peak?
func (s *Service) ListUsage(ctx context.Context, args CustomerArgs) ([]Usage, error) {
	if err := s.requireCustomer(ctx, args.CustomerID); err != nil {
		return nil, err
	}
	return database.All(ctx, s.db, (*Usage).scanTargets, `
		SELECT day, active_seats, api_requests, storage_megabytes FROM daily_usage
		WHERE tenant = $1 AND customer_id = $2 ORDER BY day DESC`, database.Tenant(ctx), args.CustomerID)
}
