package main

import (
	"fmt"
	"strings"

	"github.com/toolgen/toolgen/generator"
	"github.com/toolgen/toolgen/internal/jsontree"
	"github.com/toolgen/toolgen/internal/toolspec"
)

func printSchema(c *invocation) error {
	name := c.flags.String("dialect", "", "the provider's `dialect`: "+strings.Join(toolspec.DialectNames(), ", "))
	tags := c.defineTagsFlag()
	if err := c.parseFlags(); err != nil {
		return err
	}
	if *name == "" {
		return fmt.Errorf("schema needs -dialect, one of %s", strings.Join(toolspec.DialectNames(), ", "))
	}
	d, err := toolspec.ParseDialect(*name)
	if err != nil {
		return err
	}
	tools, err := c.loadCatalog(*tags, c.args)
	if err != nil {
		return err
	}
	definitions, diags := generator.Definitions(d, tools)
	if diags.Failed() {
		return diags
	}
	c.printDiagnostics(diags)
	_, err = fmt.Fprintln(c.stdout, jsontree.NewArray(definitions...).Indent())
	return err
}
