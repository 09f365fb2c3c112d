package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/internal/diag"
	"github.com/toolgen/toolgen/internal/output"
	"github.com/toolgen/toolgen/internal/text/suggest"
)

func runGenerate(c *invocation) error {
	result, changes, err := c.planChanges(false)
	if err != nil {
		return suggestCommand(c.args, err)
	}
	if changes == nil && !slices.ContainsFunc(result.Packages, (*generator.Package).HasOutput) {
		fmt.Fprintln(c.stderr, "toolgen: no tools found; put //tool:readonly, //tool:mutating or //tool:destructive above a handler")
	}
	return generator.Apply(changes)
}

func runCheck(c *invocation) error {
	asJSON := c.flags.Bool("json", false, "print the stale files and tools as JSON instead of a diff")
	_, changes, err := c.planChanges(true)
	if *asJSON {
		return printCheckReport(c, changes, err)
	}
	if err != nil || changes == nil {
		return err
	}
	for _, change := range changes {
		name := filepath.ToSlash(shortenPath(change.Path))
		fmt.Fprint(c.stdout, udiff.Unified(name, name+" (generated now)", string(change.Old), string(change.New)))
		fmt.Fprintf(c.stderr, "%s:1:1: the file is stale; run go generate and commit the result\n", name)
	}
	return errCheckFailed
}

// printCheckReport prints the result of planning as JSON. It prints nothing if
// planErr means that toolgen could not run.
func printCheckReport(c *invocation, changes []output.Change, planErr error) error {
	diagnostics, isSourceError := errors.AsType[diag.List](planErr)
	if planErr != nil && !isSourceError {
		return planErr
	}
	var report output.CheckReport
	for _, d := range diagnostics {
		d.Pos.Filename = shortenPath(d.Pos.Filename)
		report.Errors = append(report.Errors, d.String())
	}
	for _, change := range changes {
		report.StaleFiles = append(report.StaleFiles, filepath.ToSlash(shortenPath(change.Path)))
		report.StaleTools = append(report.StaleTools, change.ListChangedTools()...)
	}
	if err := json.NewEncoder(c.stdout).Encode(report); err != nil {
		return err
	}
	if isSourceError || changes != nil {
		return errCheckFailed
	}
	return nil
}

// planChanges returns what generating would change.
func (c *invocation) planChanges(checking bool) (*generator.Result, []output.Change, error) {
	cfg := generator.Config{Recall: checking}
	cfg.Bind(c.flags)
	if err := c.parseFlags(); err != nil {
		return nil, nil, err
	}
	// By default check covers every package, so that it cannot pass by omission.
	// Generator flags apply to one package, so they keep the default of ".".
	hasGeneratorFlags := false
	c.flags.Visit(func(f *flag.Flag) { hasGeneratorFlags = hasGeneratorFlags || f.Name != "json" })
	cfg.Patterns = c.args
	if checking && c.args == nil && !hasGeneratorFlags {
		cfg.Patterns = []string{"./..."}
	}
	debug.SetGCPercent(300) // a run is short, and garbage collection takes a fifth of it by default
	result, err := generator.Load(cfg)
	if err != nil {
		return nil, nil, err
	}
	changes, err := result.Plan()
	if err == nil {
		c.printDiagnostics(result.Diagnostics)
	}
	return result, changes, err
}

// suggestCommand explains an error caused by a mistyped command being read as a package.
func suggestCommand(args []string, err error) error {
	var names []string
	for _, cmd := range listCommands()[1:] {
		names = append(names, cmd.name)
	}
	if len(args) > 0 && !strings.ContainsAny(args[0], "./") && suggest.ClosestName(args[0], names) != "" {
		return fmt.Errorf("%s is neither a command nor a package; did you mean toolgen %s, with its flags after it?", args[0], suggest.ClosestName(args[0], names))
	}
	return err
}
