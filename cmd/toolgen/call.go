package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/internal/diag"
)

// An invocation is one run of a command.
type invocation struct {
	flags          *flag.FlagSet
	args           []string // after parseFlags, those that are not flags
	stdout, stderr io.Writer
}

func newInvocation(cmd command, args []string, stdout, stderr io.Writer) *invocation {
	flags := flag.NewFlagSet("toolgen", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprintf(flags.Output(), "Usage: %s\n", cmd.formatUsage())
		flags.PrintDefaults()
		fmt.Fprintln(flags.Output(), "Run toolgen help for the commands, directives and tags.")
	}
	return &invocation{flags, args, stdout, stderr}
}

func (cmd command) formatUsage() string {
	return strings.Join(strings.Fields("toolgen "+cmd.name+" "+cmd.usage), " ")
}

// parseFlags reads the flags, which may appear before, between or after the arguments.
func (c *invocation) parseFlags() error {
	rest := c.args
	for c.args = nil; ; rest = c.flags.Args()[1:] {
		if err := c.flags.Parse(rest); errors.Is(err, flag.ErrHelp) {
			return err
		} else if err != nil {
			return errUsage
		}
		if c.flags.NArg() == 0 {
			return nil
		}
		c.args = append(c.args, c.flags.Arg(0))
	}
}

// defineTagsFlag defines -tags, for a command that reads packages.
func (c *invocation) defineTagsFlag() *string {
	return c.flags.String("tags", "", "a `list` of build tags")
}

// loadCatalog returns the tools of the given packages, as they are in the source.
func (c *invocation) loadCatalog(tags string, patterns []string) ([]catalog.Tool, error) {
	result, err := generator.Load(generator.Config{Patterns: patterns, Tags: tags, Recall: true})
	if err != nil {
		return nil, err
	}
	return result.Catalog()
}

func (c *invocation) printDiagnostics(diags diag.List) {
	for _, d := range diags {
		d.Pos.Filename = shortenPath(d.Pos.Filename)
		fmt.Fprintln(c.stderr, d)
	}
}

// shortenPath shortens a path that is under the current directory.
func shortenPath(path string) string {
	dir, _ := os.Getwd()
	if short, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(short) {
		return short
	}
	return path
}
