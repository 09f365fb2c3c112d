package shop

import (
	"cmp"
	"context"
	"net"
	"os"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/toolgen/toolgen/example/backend/shippingpb"
	"github.com/toolgen/toolgen/internal/testing/testpostgres"
)

const (
	ownOrg   = "11111111-1111-4111-8111-111111111111"
	otherOrg = "22222222-2222-4222-8222-222222222222"
)

const seedRows = `
INSERT INTO customers (org_id, email, password_hash) VALUES ('` + ownOrg + `', 'bakery@example.com', 'hash');
INSERT INTO orders (org_id, customer_id, status, total, deliver_on) VALUES
	('` + ownOrg + `', 1, 'shipped', 120.50, '2027-03-01'),
	('` + ownOrg + `', 1, 'placed', 8, NULL);`

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startDatabase(t *testing.T) *pgxpool.Pool {
	pool, err := pgxpool.New(t.Context(), testpostgres.Start(t).URL())
	requireNoError(t, err)
	t.Cleanup(pool.Close)
	schema, err := os.ReadFile("../sql/schema.sql")
	requireNoError(t, err)
	_, err = pool.Exec(t.Context(), string(schema)+seedRows)
	requireNoError(t, err)
	return pool
}

// shippingServer has one shipment, for order 1 of ownOrg.
type shippingServer struct {
	shippingpb.UnimplementedShippingServer
}

func (shippingServer) GetShipment(_ context.Context, in *shippingpb.GetShipmentRequest) (*shippingpb.Shipment, error) {
	if in.GetOrgId() != ownOrg || in.GetOrderId() != 1 {
		return nil, status.Error(codes.NotFound, "no row in the table shipments")
	}
	arrival := time.Date(2027, time.March, 1, 9, 30, 0, 0, time.UTC)
	return &shippingpb.Shipment{OrderId: 1, State: shippingpb.Shipment_STATE_IN_TRANSIT, EstimatedArrival: timestamppb.New(arrival)}, nil
}

func (s shippingServer) RedirectShipment(ctx context.Context, in *shippingpb.RedirectShipmentRequest) (*shippingpb.Shipment, error) {
	shipment, err := s.GetShipment(ctx, &shippingpb.GetShipmentRequest{OrgId: in.GetOrgId(), OrderId: in.GetOrderId()})
	if err != nil {
		return nil, err
	}
	shipment.Destination = cmp.Or(in.GetAddress(), in.GetLockerCode())
	return shipment, nil
}

func startShippingServer(t *testing.T) *grpc.ClientConn {
	listener, server := bufconn.Listen(1<<16), grpc.NewServer()
	shippingpb.RegisterShippingServer(server, shippingServer{})
	go func() { _ = server.Serve(listener) }() // it returns when the server stops
	t.Cleanup(server.Stop)
	conn, err := grpc.NewClient("passthrough:///shipping", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
	requireNoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}
