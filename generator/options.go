package generator

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/toolgen/toolgen/internal/output"
	"github.com/toolgen/toolgen/internal/toolspec"
	"github.com/toolgen/toolgen/templates"
)

// Options are the flags that configure one package's output.
type Options struct {
	SDKs   []string
	Tags   string
	Prefix string
	// Dialects lists the dialects that get constants, separated by commas, or is
	// "none" or "all". Empty means all.
	Dialects string
}

// Bind defines the options as flags.
func (o *Options) Bind(flags *flag.FlagSet) {
	flags.Func("sdk", "write glue for a `list` of SDKs: "+strings.Join(templates.Names, ", "), func(list string) error {
		for _, name := range splitList(list) {
			if !slices.Contains(templates.Names, name) {
				return fmt.Errorf("%q is not one of %s", name, strings.Join(templates.Names, ", "))
			}
			o.SDKs = slices.Compact(slices.Sorted(slices.Values(append(o.SDKs, name))))
		}
		return nil
	})
	flags.Func("dialects", "generate schema constants for a `list` of dialects, or none (default: all but openai-compatible): "+strings.Join(toolspec.DialectNames(), ", "), o.addDialects)
	flags.Func("tags", "a `list` of build tags", func(list string) error {
		o.Tags = strings.Join(splitList(list), ",")
		return nil
	})
	flags.Func("prefix", "put `text` before each exported name that is generated", func(prefix string) error {
		o.Prefix = prefix
		if !token.IsIdentifier(prefix + "Tools") {
			return fmt.Errorf("%q cannot start a Go name", prefix)
		}
		return nil
	})
}

// addDialects validates list and merges it into o.Dialects in sorted order.
func (o *Options) addDialects(list string) error {
	if len(splitList(list)) == 0 {
		return errors.New("the list is empty; use none to generate no dialect constants")
	}
	names := slices.Compact(slices.Sorted(slices.Values(splitList(o.Dialects + "," + list))))
	for _, name := range names {
		if name == "none" || name == "all" {
			if len(names) > 1 {
				return fmt.Errorf("%s cannot be combined with other values", name)
			}
		} else if _, err := toolspec.ParseDialect(name); err != nil {
			return err
		}
	}
	o.Dialects = strings.Join(names, ",")
	return nil
}

// selectDialects returns the dialects that get generated constants.
func (o Options) selectDialects() []toolspec.Dialect {
	if o.Dialects == "" || o.Dialects == "all" {
		// The registry derives openai-compatible on demand, unless the list names it.
		return slices.DeleteFunc(slices.Clone(toolspec.Dialects), func(d toolspec.Dialect) bool { return d == toolspec.OpenAICompatible })
	}
	names := splitList(o.Dialects)
	return slices.DeleteFunc(slices.Clone(toolspec.Dialects), func(d toolspec.Dialect) bool { return !slices.Contains(names, string(d)) })
}

func splitList(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// applyDefaults returns o, with fallback's value for each option that it lacks.
func (o Options) applyDefaults(fallback Options) Options {
	if o.SDKs == nil {
		o.SDKs = fallback.SDKs
	}
	return Options{o.SDKs, cmp.Or(o.Tags, fallback.Tags), cmp.Or(o.Prefix, fallback.Prefix), cmp.Or(o.Dialects, fallback.Dialects)}
}

// formatRecordedFlags returns the flags that generated files record in their header.
func (o Options) formatRecordedFlags() (flags []string) {
	if o.Dialects != "" && o.Dialects != "all" {
		flags = append(flags, "-dialects", o.Dialects)
	}
	if o.Prefix != "" {
		flags = append(flags, "-prefix", o.Prefix)
	}
	if o.Tags != "" {
		flags = append(flags, "-tags", o.Tags)
	}
	return flags
}

// parseOptions reads a command line that generates its own package.
func parseOptions(line string) (o Options, ok bool) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.Bind(flags)
	var args []string
	for _, word := range commandWord.FindAllString(line, -1) {
		args = append(args, strings.ReplaceAll(word, `"`, ""))
	}
	// Flags may follow a pattern, as they may on the command line.
	for ; flags.Parse(args) == nil; args = flags.Args()[1:] {
		if !ownPackage.MatchString(flags.Arg(0)) {
			return o, flags.NArg() == 0
		}
	}
	return o, false
}

var (
	ownPackage   = regexp.MustCompile(`^(\./?|(\./)?(\$GOFILE|[^/]+\.go))$`)
	commandWord  = regexp.MustCompile(`"[^"]*"|\S+`)
	generateLine = regexp.MustCompile(`(?m)^//go:generate(?:\s.*?)?[ \t/]toolgen(?:@\S+)?([ \t].*|\r?)$`)
)

// declaredOptions returns the options of a package's own go:generate line, so that
// running toolgen by hand produces the same output as go generate.
func declaredOptions(dir string) (Options, bool, error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" || entry.IsDir() || strings.ContainsAny(entry.Name()[:1], "._") {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return Options{}, false, err
		}
		if !bytes.Contains(content, []byte("//go:generate")) {
			continue
		}
		for line := range bytes.Lines(content) {
			if match := generateLine.FindSubmatch(line); match != nil {
				if o, ok := parseOptions(string(match[1])); ok {
					return o, true, nil
				}
			}
		}
	}
	return Options{}, false, err
}

// recordedOptions returns the options that a directory's output was generated with.
func recordedOptions(dir string) (o Options, err error) {
	files, err := output.Existing(dir)
	for _, f := range files {
		if _, rest, ok := bytes.Cut(f.Content, []byte("\n"+output.FlagsLine)); ok && strings.HasSuffix(f.Name, ".go") {
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			recorded, _ := parseOptions(string(line))
			o = o.applyDefaults(recorded)
		}
		if i := slices.IndexFunc(templates.Names, func(name string) bool { return f.Name == output.SDKFile(name) }); i >= 0 {
			o.SDKs = append(o.SDKs, templates.Names[i])
		}
	}
	return o, err
}
