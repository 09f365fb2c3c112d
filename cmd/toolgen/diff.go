package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"io"
	"path/filepath"
	"time"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/diff"
	"github.com/toolgen/toolgen/internal/catalog/gitcatalog"
)

func diffCatalogs(c *invocation) error {
	base := c.flags.String("base", "", "compare the working tree's tools.json files with those at this git `ref`")
	fix := c.flags.Bool("fix", false, "with -base, write the required versions into the source")
	asJSON := c.flags.Bool("json", false, "print JSON")
	markdown := c.flags.Bool("markdown", false, "print Markdown, for a pull-request comment")
	github := c.flags.Bool("github", false, "print annotations for GitHub Actions")
	if err := c.parseFlags(); err != nil {
		return err
	}
	var (
		report diff.Report
		root   string
		err    error
	)
	switch {
	case *asJSON && *markdown || *github && (*asJSON || *markdown):
		err = errors.New("choose one of -json, -markdown and -github")
	case *base != "":
		report, root, err = diffBase(*base, c.args)
	case *fix:
		err = errors.New("-fix edits Go source, so it needs -base REF")
	case len(c.args) == 2:
		report, err = diffFiles(c.args[0], c.args[1])
	default:
		err = errors.New("diff needs -base REF, or two catalog files: the old and the new")
	}
	if err != nil {
		return err
	}
	if *fix {
		report.Failures, err = fixVersions(c, report.Failures)
		if err != nil {
			return err
		}
	}
	for i := range report.Failures {
		shortenPosition(&report.Failures[i].Pos, root, *github)
	}
	switch {
	case *asJSON:
		encoder := json.NewEncoder(c.stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	case *markdown:
		_, err = io.WriteString(c.stdout, report.Markdown())
	case *github:
		_, err = io.WriteString(c.stdout, report.GitHub())
	default:
		_, err = io.WriteString(c.stdout, report.Text())
	}
	if err == nil && !report.Passed() {
		return errCheckFailed
	}
	return err
}

func diffFiles(oldPath, newPath string) (diff.Report, error) {
	before, beforeErr := catalog.Read(oldPath)
	after, afterErr := catalog.Read(newPath)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return diff.Report{}, err
	}
	return diff.Compare(before.Tools, after.Tools, time.Now()), nil
}

func diffBase(ref string, patterns []string) (report diff.Report, root string, err error) {
	r, err := gitcatalog.Open(".", patterns)
	if err != nil {
		return report, "", err
	}
	report, err = r.Compare(ref, time.Now())
	return report, r.Root, err
}

func fixVersions(c *invocation, failures []diff.Failure) (left []diff.Failure, err error) {
	fixed, left, err := gitcatalog.SetVersions(failures)
	if err != nil {
		return nil, err
	}
	for _, f := range fixed {
		fmt.Fprintf(c.stderr, "%s: %s is now version %s\n", shortenPath(f.Pos.Filename), f.Tool, f.Version)
	}
	if fixed != nil {
		fmt.Fprintln(c.stderr, "Run go generate, so that the catalog has the new versions too.")
	}
	return left, nil
}

// shortenPosition makes a position relative to the working directory or, for GitHub, to root.
func shortenPosition(pos *token.Position, root string, toRoot bool) {
	if short, err := filepath.Rel(root, pos.Filename); toRoot && err == nil {
		pos.Filename = short
	} else {
		pos.Filename = shortenPath(pos.Filename)
	}
}
