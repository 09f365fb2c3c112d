package shop

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"
	"google.golang.org/grpc"

	"github.com/toolgen/toolgen/example/backend/db"
	"github.com/toolgen/toolgen/example/backend/shippingpb"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/pgxstore"
)

// NewRegistry returns the tools, with their idempotency records in the application's database.
func NewRegistry(ctx context.Context, pool *pgxpool.Pool, shipping grpc.ClientConnInterface) (*tool.Registry, error) {
	store := pgxstore.New(pool)
	if err := store.Migrate(ctx); err != nil {
		return nil, err
	}
	queries := db.New(pool)
	tools := Tools(queries, &Service{Queries: queries}, shippingpb.NewShippingClient(shipping))
	return tool.NewRegistry(tools, tool.WithStore(store))
}
