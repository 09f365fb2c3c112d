package load

import (
	"os"

	"golang.org/x/mod/modfile"
)

// Requires returns the require entries in the go.mod of the package's module.
func (p *Package) Requires() ([]*modfile.Require, error) {
	if p.meta.Module == nil || p.meta.Module.GoMod == "" {
		return nil, nil
	}
	text, err := os.ReadFile(p.meta.Module.GoMod)
	if err != nil {
		return nil, err
	}
	file, err := modfile.ParseLax(p.meta.Module.GoMod, text, nil)
	if err != nil {
		return nil, err
	}
	return file.Require, nil
}
