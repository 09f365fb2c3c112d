package main

import (
	"errors"
	"io"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/internal/catalog/importer"
)

func importCatalog(c *invocation) error {
	name := c.flags.String("package", "", "the `name` of the Go package to write")
	dir := c.flags.String("out", "", "the `directory` to write it in")
	if err := c.parseFlags(); err != nil {
		return err
	}
	if *name == "" || *dir == "" || len(c.args) != 1 {
		return errors.New("import needs -package NAME, -out DIR and one catalog file")
	}
	file, err := catalog.Read(c.args[0])
	if err != nil {
		return err
	}
	report, err := importer.Write(file, *dir, *name)
	if err != nil {
		return err
	}
	_, err = io.WriteString(c.stdout, report.Text())
	return err
}
