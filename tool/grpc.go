package tool

import (
	"fmt"
	"strings"
)

// grpcCodes maps the names of gRPC status codes to those of envelopes. The rest are Internal.
var grpcCodes = map[string]Code{
	"InvalidArgument": ValidationFailed, "OutOfRange": ValidationFailed,
	"NotFound":      NotFound,
	"AlreadyExists": Conflict, "Aborted": Conflict, "FailedPrecondition": Conflict,
	"PermissionDenied": AuthFailed, "Unauthenticated": AuthFailed,
	"ResourceExhausted": QuotaExceeded,
	"DeadlineExceeded":  Timeout, "Canceled": Timeout,
	"Unavailable": UpstreamFailed,
}

// rejectedArgumentsHint replaces the default hint of ValidationFailed, which refers to a list of problems.
const rejectedArgumentsHint = "The service rejected the arguments. Check them against the parameters' descriptions, and call again."

// mapGRPCError returns the code of the first gRPC status error in the tree of err
// that has one, or else Internal. No interface can match the GRPCStatus method
// without importing grpc, so the error is recognized by the name of its type, and
// the code is read from the fixed prefix of its text.
func mapGRPCError(err error) Code {
	switch e := err.(type) { //nolint:errorlint // This function unwraps.
	case interface{ Unwrap() error }:
		return mapGRPCError(e.Unwrap())
	case interface{ Unwrap() []error }:
		for _, part := range e.Unwrap() {
			if code := mapGRPCError(part); code != Internal {
				return code
			}
		}
	case error:
		if fmt.Sprintf("%T", e) == "*status.Error" {
			rest, isStatus := strings.CutPrefix(e.Error(), "rpc error: code = ")
			name, _, _ := strings.Cut(rest, " ")
			if code, ok := grpcCodes[name]; isStatus && ok {
				return code
			}
		}
	}
	return Internal
}
