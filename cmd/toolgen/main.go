// Toolgen turns annotated Go handlers into tools that a language model can call.
//
// Mark a handler with its effect, and run toolgen through go generate:
//
//	//go:generate go tool toolgen
//
//	// SearchInvoices finds a customer's invoices.
//	//
//	//tool:readonly
//	func SearchInvoices(ctx context.Context, args SearchArgs) ([]Invoice, error)
//
// Beside the source it writes a Tools function for package tool, a schema for
// each provider, typed adapters, contract tests and a catalog. Run
// "toolgen help" for the commands, directives and tags.
//
// The exit code is 0 on success, 1 when a check fails (the source has
// errors, output is stale, a change is breaking) and 2 when it could not run.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/toolgen/toolgen/internal/diag"
)

func main() { os.Exit(runCommand(os.Args[1:], os.Stdout, os.Stderr)) }

// A command is a subcommand of toolgen. It defines its flags on c.flags,
// calls c.parseFlags, and returns errCheckFailed or a diag.List when a check fails.
type command struct {
	name, usage, summary string
	run                  func(c *invocation) error
}

// listCommands returns the subcommands. The first is the default.
func listCommands() []command {
	return []command{
		{"", "[-sdk LIST] [-dialects LIST] [-tags LIST] [-prefix TEXT] [packages]", "generate code for the packages' tools", runGenerate},
		{"check", "[-json] [packages]", "fail, with a diff, if generated code is stale", runCheck},
		{"schema", "-dialect D [packages]", "print the tools' definitions as a provider takes them", printSchema},
		{"version", "", "print toolgen's version", printVersion},
		{"eval", "-queries FILE [-min-recall [K=]SHARE] [-json] [-catalog FILE | packages]", "score routing on a golden set", runEval},
		{"suggest", "-exec COMMAND [-batch N] [packages]", "ask your model for example requests, and write them as //tool:when lines", suggestRequests},
		{"list", "[packages | CATALOG.json]", "show tools, effects, versions and their size in a prompt", listTools},
		{"lint", "[packages | CATALOG.json]", "find names and descriptions that would mislead a model", lintTools},
		{"diff", "[-json | -markdown | -github] (-base REF [-fix] [packages] | OLD.json NEW.json)", "fail if a change is breaking, or lacks a higher version", diffCatalogs},
		{"import", "-package NAME -out DIR CATALOG.json", "turn JSON tool definitions into annotated Go", importCatalog},
		{"help", "[command]", "show the commands, directives and tags", printHelp},
	}
}

// errCheckFailed means that a check failed and the command has printed the reason.
var errCheckFailed = errors.New("check failed")

// errUsage means that the command line is invalid and the usage has been printed.
var errUsage = errors.New("wrong usage")

func runCommand(args []string, stdout, stderr io.Writer) int {
	cmd := listCommands()[0]
	if len(args) > 0 {
		if named, ok := findCommand(args[0]); ok {
			cmd, args = named, args[1:]
		}
	}
	c := newInvocation(cmd, args, stdout, stderr)
	err := cmd.run(c)
	switch diags, inSource := errors.AsType[diag.List](err); {
	case err == nil || errors.Is(err, flag.ErrHelp):
		return 0
	case inSource:
		c.printDiagnostics(diags)
		return 1
	case errors.Is(err, errCheckFailed):
		return 1
	case !errors.Is(err, errUsage):
		fmt.Fprintln(stderr, "toolgen:", err)
	}
	return 2
}

func findCommand(name string) (command, bool) {
	for _, cmd := range listCommands()[1:] {
		if cmd.name == name {
			return cmd, true
		}
	}
	return command{}, false
}
