// Package loopback simulates the model providers in tests and demos.
//
// A [Server] listens on a loopback address and implements the wire formats of OpenAI's
// Chat Completions and Responses, Anthropic's Messages, Gemini's generateContent and
// Bedrock's Converse, including streams, so the real SDK clients can connect to it. It
// returns status 400 for tool definitions and histories that the provider is known to
// reject. Its replies come from a script, so they are no evidence of how a model
// behaves.
package loopback

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/schema/dialect"
	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/internal/toolspec/searchresult"
	"github.com/toolgen/toolgen/tool"
)

// A Request is a received request in provider-independent form.
type Request struct {
	Dialect    string
	Body       string
	Tools      []Tool
	Results    []Result // the results of the last reply's calls
	Sequential bool     // parallel calls are disabled
	// ThinkingCount is the number of Claude's thinking blocks in the history.
	ThinkingCount int
	// TrailingMedia follows Results, for a provider that takes no media in a result.
	TrailingMedia tool.Content
}

// A Tool is a received tool definition.
type Tool struct {
	Name   string
	Schema string // "null" if there is none
	Strict bool
	Held   bool // deferred, or not among the allowed tools
	Cached bool // a cache breakpoint follows it
}

// A Result is a received tool result.
type Result struct {
	Envelope string
	IsError  bool     // the provider's own flag; OpenAI has none
	Loaded   []string // the deferred tools that it loads; Anthropic and Responses only
	// Content is the text and media after the envelope.
	Content tool.Content
}

// A Reply is one response of the scripted model.
type Reply struct {
	Text  string
	Calls []Call
	// CutOff ends the response at the token limit. If the wire format allows it, the last
	// call's arguments are truncated to half their length.
	CutOff bool
	// Thinking starts a reply of Anthropic or Bedrock with a thinking block. The server
	// rejects a request that replays it after a change to its prefix.
	Thinking string
	// StopReason, if not empty, replaces the provider's stop reason. On Responses it is the status.
	StopReason string
}

// A Call is a call that the scripted model makes. Args that match the canonical schema
// are converted to the provider schema in the request. Other text is sent unchanged if
// the wire format can represent it.
type Call struct {
	Name, Args string
	// Namespace is a namespace on Responses, and a toolset on Anthropic.
	Namespace string
}

// A Server simulates every provider, each at the paths that its SDK appends to URL.
type Server struct {
	URL string

	http      *httptest.Server
	mu        sync.Mutex
	script    []Reply
	requests  []Request
	callCount int
}

// NewServer starts a server that returns the replies of script in order, one for each
// accepted request.
func NewServer(script ...Reply) *Server {
	s := &Server{script: script}
	mux := http.NewServeMux()
	mux.Handle("POST /chat/completions", s.newHandler(chatAPI{}))
	mux.Handle("POST /responses", s.newHandler(responsesAPI{}))
	mux.Handle("POST /v1/messages", s.newHandler(anthropicAPI{}))
	mux.Handle("POST /v1beta/models/{method}", s.newHandler(geminiAPI{}))
	mux.Handle("POST /model/{model}/{method}", s.newHandler(bedrockAPI{}))
	s.http = httptest.NewServer(mux)
	s.URL = s.http.URL
	return s
}

// Close stops the server.
func (s *Server) Close() { s.http.Close() }

// Requests returns the requests that were accepted so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// A wireFormat implements one provider's HTTP API.
type wireFormat interface {
	readRequest(r *http.Request, in *parsedRequest)
	writeResponse(w http.ResponseWriter, out wireReply)
	writeStream(w http.ResponseWriter, out wireReply)
	writeRejection(w http.ResponseWriter, message string)
}

// A wireReply is a reply prepared for encoding.
type wireReply struct {
	model     string // Gemini only
	text      string
	calls     []wireCall
	truncated bool

	thinking, signature, stopReason string
}

type wireCall struct {
	id, name string
	text     string // the arguments, for formats that carry them as text
	object   string // the arguments, for formats that carry an object

	namespace    string
	isToolSearch bool // Responses only
}

// selectStopReason returns whichever of a provider's three stop reasons applies to o.
func (o wireReply) selectStopReason(done, toolCalls, truncated string) string {
	switch {
	case o.stopReason != "":
		return o.stopReason
	case o.truncated:
		return truncated
	case len(o.calls) > 0:
		return toolCalls
	}
	return done
}

func (s *Server) newHandler(provider wireFormat) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		in, err := parseRequest(provider, r)
		var out wireReply
		if err == nil {
			out, err = s.takeNextReply(in)
		}
		switch {
		case err != nil:
			provider.writeRejection(w, err.Error())
		case in.stream:
			provider.writeStream(w, out)
		default:
			provider.writeResponse(w, out)
		}
	}
}

func parseRequest(provider wireFormat, r *http.Request) (*parsedRequest, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	in := &parsedRequest{namespaces: map[string]string{}}
	in.body, err = jsontree.Parse(string(body))
	if err != nil {
		return nil, fmt.Errorf("the request is not JSON: %w", err)
	}
	provider.readRequest(r, in)
	in.checkCommonRules()
	if len(in.violations) > 0 {
		return nil, fmt.Errorf("%s would reject this request: %s", in.dialect, strings.Join(in.violations, "; "))
	}
	return in, nil
}

func (s *Server) takeNextReply(in *parsedRequest) (wireReply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.requests) == len(s.script) {
		return wireReply{}, fmt.Errorf("the script has no reply left after %d", len(s.script))
	}
	reply := s.script[len(s.requests)]
	s.requests = append(s.requests, in.exportRequest())

	out := wireReply{text: reply.Text, truncated: reply.CutOff, thinking: reply.Thinking, signature: in.signature, stopReason: reply.StopReason}
	out.model = in.model
	for i, call := range reply.Calls {
		s.callCount++
		wire := wireCall{id: fmt.Sprint("call_", s.callCount), name: call.Name, text: call.Args, object: "{}"}
		wire.namespace, wire.isToolSearch = call.Namespace, in.hasToolSearch && call.Name == searchresult.ToolName
		if in.dialect == toolspec.BedrockNova {
			wire.name = dialect.EncodeNovaName(call.Name)
		}
		if args, _ := jsontree.Parse(call.Args); args.Is(jsontree.Object) {
			wire.text = in.convertArguments(wire.name, args).String()
			wire.object = wire.text
		}
		if reply.CutOff && i == len(reply.Calls)-1 {
			wire.text, wire.object = splitInHalf(wire.text)[0], "{}"
		}
		out.calls = append(out.calls, wire)
	}
	return out, nil
}

func (in *parsedRequest) convertArguments(name string, args *jsontree.Value) *jsontree.Value {
	for _, wire := range in.definitions {
		if def := dialect.ParseDefinition(in.dialect, wire); def.Name == name {
			return dialect.ConvertArguments(in.dialect, dialect.ProviderSchema{Schema: def.Schema, Strict: def.Strict.IsTrue()}, args)
		}
	}
	return args
}
