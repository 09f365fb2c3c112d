#!/bin/sh
# Compiles the .proto files once for each Go API. It needs protoc and protoc-gen-go.
# Each API gets its own proto package, as one program registers all three.
set -eu
cd "$(dirname "$0")"
module=$(go list -m)
sources=$(mktemp -d)
trap 'rm -r "$sources"' EXIT
for api in open hybrid opaque; do
	mkdir "$sources/${api}pb"
	level=API_$(echo $api | tr '[:lower:]' '[:upper:]')
	for file in *.proto; do
		sed "s|^package sample;|package sample.$api; option go_package = \"$module/${api}pb\";|; s|API_LEVEL|$level|" "$file" >"$sources/${api}pb/$file"
		protoc -I "$sources" --go_out=.. --go_opt="paths=source_relative,apilevelM${api}pb/$file=$level" "${api}pb/$file"
	done
done
rm ../hybridpb/*_protoopaque.pb.go # they would repeat opaquepb
