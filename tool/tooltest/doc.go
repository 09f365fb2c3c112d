// Package tooltest tests tools, with no key and no network.
//
// It has four independent parts:
//
//   - [Contract], which the generated tools_gen_test.go calls, checks that
//     generated output is current and that schemas and decoders agree.
//   - [RoundTrip] and [RoundTripMCP], which generated SDK tests call, send tools
//     and their calls through a real SDK client.
//   - [Eval] scores how well an agent chooses and calls tools.
//   - [TestStore] checks an implementation of [tool.Store].
//
// The package needs nothing beyond the standard library and toolgen, so using
// it adds nothing to a go.mod.
package tooltest
