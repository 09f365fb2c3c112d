.PHONY: demo test generate

MODULES := $(shell find . -name go.mod -not -path '*/testdata/*' -not -path '*/node_modules/*' -exec dirname {} \; | sort)

# Generate the example's tools, and run valid and invalid calls through them.
demo:
	cd example && go generate ./... && go run ./cmd/demo

# Test every module. It needs no key or server.
test:
	for module in $(MODULES); do (cd $$module && go test -timeout 30m ./...) || exit 1; done

# Refresh all the generated code that is committed here.
generate:
	for module in $(MODULES); do (cd $$module && go generate ./...) || exit 1; done
