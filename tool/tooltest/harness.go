package tooltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/schema/testcase"
	"github.com/toolgen/toolgen/internal/schema/validate"
	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/tool"
	"github.com/toolgen/toolgen/tool/adapter"
	"github.com/toolgen/toolgen/tool/decode"
	"github.com/toolgen/toolgen/tool/tooltest/internal/valuematch"
)

// The harness sets high limits, so that only the tool's own constraints reject a call.
const (
	harnessMaxDepth    = 1000
	harnessMaxProblems = 10_000
	harnessMaxBytes    = 1 << 28
)

// A harness is a registry of tools whose handlers have been replaced by stubs.
// The contract test and the round-trip tests share it.
type harness struct {
	ctx      context.Context
	registry *tool.Registry
	tools    []*toolUnderTest
	serial   atomic.Int64
}

func newHarness(t *testing.T, tools []tool.Tool) *harness {
	t.Helper()
	r := &harness{ctx: t.Context()}
	stubbed := clearTransactional(tools)
	for i := range stubbed {
		s := &toolUnderTest{harness: r, tool: &stubbed[i], providerSchemas: map[toolspec.Dialect]dialect.ProviderSchema{}}
		s.tool.Adapter, s.tool.Preview, s.tool.Timeout = s.tool.Adapter.Stub(s.recordArguments), nil, 0
		s.tool.Schemas = getSchemas(*s.tool)
		// Text that is not JSON leaves nil, which checkSchemas reports.
		s.schema, _ = jsontree.Parse(s.tool.Schemas.Canonical)
		s.output, _ = jsontree.Parse(s.tool.Schemas.Output)
		r.tools = append(r.tools, s)
	}
	var err error
	r.registry, err = tool.NewRegistry(stubbed,
		tool.WithStore(tool.NewMemoryStore()),
		tool.WithApprover(func(context.Context, tool.Caller, tool.Confirmation) (bool, error) { return true, nil }),
		tool.WithLogger(slog.New(slog.DiscardHandler)),
		tool.WithMaxDepth(harnessMaxDepth), tool.WithMaxProblems(harnessMaxProblems), tool.WithMaxArgumentBytes(harnessMaxBytes),
	)
	if err != nil {
		t.Fatalf("%v; %s", err, regenerateHint)
	}
	return r
}

// clearTransactional returns a copy of tools that a registry accepts with a memory
// store, for tests that never run the real handlers.
func clearTransactional(tools []tool.Tool) []tool.Tool {
	tools = slices.Clone(tools)
	for i := range tools {
		tools[i].Transactional = false
	}
	return tools
}

// newTurn starts a new conversation, in which no idempotency key has been used.
func (r *harness) newTurn() *tool.Turn {
	return r.registry.Turn(tool.Caller{Tenant: "test", User: "test", Conversation: r.newUniqueID()})
}

func (r *harness) newUniqueID() string { return "test-" + strconv.FormatInt(r.serial.Add(1), 10) }

// A toolUnderTest is one tool of a harness.
type toolUnderTest struct {
	harness        *harness
	tool           *tool.Tool
	schema, output *jsontree.Value

	mu              sync.Mutex
	providerSchemas map[toolspec.Dialect]dialect.ProviderSchema
	received        any // the arguments of the stub's latest call, until verifyReceived clears them
}

func (s *toolUnderTest) recordArguments(_ context.Context, args any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.received = args
	return nil
}

// verifyReceived returns an error unless the stub's latest call contained all of args.
func (s *toolUnderTest) verifyReceived(args *jsontree.Value) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	got := s.received
	s.received = nil
	if got == nil {
		return errors.New("they do not reach the handler")
	}
	withDefaults, _ := validate.WithDefaults(s.schema, args)
	if s.tool.Fields != nil { // the encoder receives this parameter, not the handler
		withDefaults = withDefaults.Clone().Set(toolspec.FieldsParameter, nil)
	}
	if at, ok := valuematch.Match(got, withDefaults); !ok {
		return fmt.Errorf("the handler gets another value at %q", at)
	}
	return nil
}

func (s *toolUnderTest) callTool(args string) tool.Result {
	return s.harness.newTurn().Call(s.harness.ctx, tool.Call{Name: s.tool.Name, Args: []byte(args)})
}

// getDecodeOptions returns the decoder options that the registry uses for the tool.
func (s *toolUnderTest) getDecodeOptions() decode.Options {
	opts := newDecodeOptions(*s.tool)
	opts.MaxDepth, opts.MaxProblems = harnessMaxDepth, harnessMaxProblems
	return opts
}

// findProblems runs the decoder alone, since an envelope does not say which of its
// problems come from the user's own methods.
func (s *toolUnderTest) findProblems(args string) (problems []decode.Problem, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("reading them panics: %v; have the Validate or Unmarshal method return an error instead", cause)
		}
	}()
	return s.readArguments(args).Finish(), nil
}

// readArguments runs the tool's decoder on args, and returns it.
func (s *toolUnderTest) readArguments(args string) *decode.Decoder {
	var c adapter.Call
	c.Decoder.Reset([]byte(args), s.getDecodeOptions())
	c.Decoder.SetContext(s.harness.ctx)
	if s.tool.Fields != nil {
		c.Decoder.AcceptFields(s.tool.Fields)
	}
	s.tool.Adapter.Read(&c)
	return &c.Decoder
}

// getProviderSchema returns the tool's schema for dialect d. Its Schema is nil if the text is not JSON.
func (s *toolUnderTest) getProviderSchema(d toolspec.Dialect) dialect.ProviderSchema {
	s.mu.Lock()
	defer s.mu.Unlock()
	providerSchema, ok := s.providerSchemas[d]
	if !ok {
		text, strict := s.tool.Schemas.ForDialect(d)
		schema, _ := jsontree.Parse(text)
		providerSchema = dialect.ProviderSchema{Schema: schema, Strict: strict}
		if text == "" {
			providerSchema = s.convertSchema(d) // as the registry does
		}
		s.providerSchemas[d] = providerSchema
	}
	return providerSchema
}

// convertSchema derives the schema for dialect d from the canonical schema.
func (s *toolUnderTest) convertSchema(d toolspec.Dialect) dialect.ProviderSchema {
	return dialect.Convert(d, dialect.Source{
		Schema: s.schema, Strict: s.tool.Schemas.StrictAnthropic, Destructive: s.tool.Effect == tool.Destructive,
	})
}

// convertArguments returns canonical arguments as a provider's model would send them.
func (s *toolUnderTest) convertArguments(d toolspec.Dialect, args *jsontree.Value) *jsontree.Value {
	if d == toolspec.MCP && s.getDecodeOptions().Token {
		args = args.Clone().Set(toolspec.TokenParameter, nil)
	}
	return dialect.ConvertArguments(d, s.getProviderSchema(d), args)
}

// injectParameters returns a copy of args with a new idempotency key and an empty capability token.
func (s *toolUnderTest) injectParameters(args *jsontree.Value) *jsontree.Value {
	args = &jsontree.Value{Kind: args.Kind, Members: slices.Clone(args.Members)}
	if s.getDecodeOptions().Key {
		args.Set(toolspec.KeyParameter, jsontree.NewString(s.harness.newUniqueID()))
	}
	if s.getDecodeOptions().Token {
		args.Set(toolspec.TokenParameter, jsontree.NewString(""))
	}
	return args
}

// parseExamples returns the declared examples. It omits invalid JSON,
// which checkDialect reports because the tool's definitions cannot be built.
func (s *toolUnderTest) parseExamples() []*jsontree.Value {
	var examples []*jsontree.Value
	for _, text := range s.tool.Examples {
		if example, err := jsontree.Parse(text); err == nil {
			examples = append(examples, s.injectParameters(example))
		}
	}
	return examples
}

// selectSamples returns a few arguments that the decoder accepts: the examples and
// the most complete synthesised value that the type's own methods accept.
func (s *toolUnderTest) selectSamples() []*jsontree.Value {
	rejected := func(args *jsontree.Value) bool {
		problems, err := s.findProblems(args.String())
		return err != nil || len(problems) > 0
	}
	samples := slices.DeleteFunc(s.parseExamples(), rejected)
	for _, c := range s.generateCases() {
		if c.Keyword == "" && !rejected(c.Value) {
			return append(samples, c.Value)
		}
	}
	return samples
}

// generateCases returns synthesised arguments, the first of which is the most complete valid one.
func (s *toolUnderTest) generateCases() []testcase.Case {
	// The injected parameters are validated by the guards, not by their schemas.
	own, opts := s.schema.Clone(), s.getDecodeOptions()
	for name, isInjected := range map[string]bool{toolspec.KeyParameter: opts.Key, toolspec.TokenParameter: opts.Token} {
		if properties := own.Get("properties"); isInjected && properties != nil {
			properties.Set(name, nil)
			required := slices.DeleteFunc(own.Get("required").Strings(), func(key string) bool { return key == name })
			own.Set("required", jsontree.NewStrings(required...))
		}
	}
	var cases []testcase.Case
	for _, c := range testcase.Cases(own) {
		// For a read-only tool, "" in an optional field that cannot be empty is coerced to absent.
		isCoerced := opts.ReadOnly && c.Optional && c.Keyword != "" && c.Value.At(c.Path).Equal(jsontree.NewString(""))
		if c.Value.Is(jsontree.Object) && !isCoerced {
			c.Value = s.injectParameters(c.Value)
			cases = append(cases, c)
		}
	}
	if opts.Key && len(cases) > 0 {
		keyless := cases[0].Value.Clone().Set(toolspec.KeyParameter, nil)
		cases = append(cases, testcase.Case{Value: keyless, Keyword: "required", Path: "/" + toolspec.KeyParameter})
	}
	return cases
}

func getSchemas(t tool.Tool) *tool.Schemas { return cmp.Or(t.Schemas, new(tool.Schemas)) }

func newDecodeOptions(t tool.Tool) decode.Options {
	return decode.Options{
		MaxDepth: 64, MaxProblems: 1,
		ReadOnly: t.Effect == tool.ReadOnly,
		Key:      toolspec.TakesKey(t.Effect, t.Idempotent),
		Token:    toolspec.TakesToken(t.Effect),
	}
}
