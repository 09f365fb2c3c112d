// Chat runs one support conversation through each provider's official SDK.
//
// With no key it connects to a loopback server that runs a scripted model. When a
// provider's key is set, it connects to that provider, which costs money:
// OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY or AWS_BEARER_TOKEN_BEDROCK.
//
// Usage:
//
//	go run ./cmd/chat [-provider anthropic] [-model NAME] [-stream]
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/toolgen/toolgen/example/agent"
	"github.com/toolgen/toolgen/tool/tooltest/loopback"
)

type settings struct {
	provider, model string
	stream          bool
	getenv          func(string) string
}

func main() {
	s := settings{getenv: os.Getenv}
	flag.StringVar(&s.provider, "provider", "", "use only this `API`: openai, openai-responses, anthropic, gemini or bedrock")
	flag.StringVar(&s.model, "model", "", "the model to use with -provider")
	flag.BoolVar(&s.stream, "stream", false, "stream the responses")
	flag.Parse()
	if err := runChat(context.Background(), os.Stdout, s); err != nil {
		fmt.Fprintln(os.Stderr, "chat:", err)
		os.Exit(1)
	}
}

func runChat(ctx context.Context, out io.Writer, s settings) error {
	providers := agent.Providers
	if s.provider != "" || s.model != "" {
		i := slices.IndexFunc(providers, func(p agent.Provider) bool { return string(p.Dialect) == s.provider })
		if i < 0 {
			return fmt.Errorf("-provider is %q; use openai, openai-responses, anthropic, gemini or bedrock", s.provider)
		}
		providers = providers[i : i+1]
	}
	for _, provider := range providers {
		if err := runProvider(ctx, out, provider, s); err != nil {
			return fmt.Errorf("%s: %w", provider.Dialect, err)
		}
	}
	return nil
}

func runProvider(ctx context.Context, out io.Writer, provider agent.Provider, s settings) error {
	endpoint := agent.Endpoint{Key: s.getenv(provider.KeyVariable), Model: cmp.Or(s.model, provider.Model), Stream: s.stream}
	label := "live, " + endpoint.Model
	if endpoint.Key == "" {
		server := loopback.NewServer(script...)
		defer server.Close()
		endpoint.URL, endpoint.Key = server.URL, "scripted"
		label = "scripted, no model; set " + provider.KeyVariable + " for a real one"
	}
	model, err := provider.New(ctx, endpoint)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "# %s (%s)\n", provider.Dialect, label)
	defer fmt.Fprintln(out)
	return runConversation(ctx, out, model, provider.Dialect)
}
