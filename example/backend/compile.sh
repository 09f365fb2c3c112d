#!/bin/sh
# Regenerates db and shippingpb. It needs sqlc, protoc, protoc-gen-go and protoc-gen-go-grpc.
set -eu
cd "$(dirname "$0")"
module=$(go list -m)
sqlc generate
protoc -I proto --go_out="module=$module:." --go-grpc_out="module=$module:." shipping.proto
