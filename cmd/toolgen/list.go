package main

import (
	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/list"
)

func listTools(c *invocation) error {
	tools, err := c.parseTools(".")
	if err != nil {
		return err
	}
	return list.Write(c.stdout, tools)
}

// parseTools reads a command line of packages and catalog files, and returns
// their tools, or those of the fallback pattern if it names none.
func (c *invocation) parseTools(fallback string) ([]catalog.Tool, error) {
	tags := c.defineTagsFlag()
	if err := c.parseFlags(); err != nil {
		return nil, err
	}
	var tools []catalog.Tool
	var patterns []string
	for _, arg := range c.args {
		if !catalog.HasFileExtension(arg) {
			patterns = append(patterns, arg)
			continue
		}
		file, err := catalog.Read(arg)
		if err != nil {
			return nil, err
		}
		tools = append(tools, file.Tools...)
	}
	if c.args == nil {
		patterns = []string{fallback}
	} else if patterns == nil {
		return tools, nil
	}
	declared, err := c.loadCatalog(*tags, patterns)
	return append(declared, tools...), err
}
