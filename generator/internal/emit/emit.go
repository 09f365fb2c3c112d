// Package emit writes the model as Go files, in memory. It only renders the
// output of the model and schema stages.
package emit

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/mod/modfile"
	"golang.org/x/sync/errgroup"

	"github.com/toolgen/toolgen/catalog"
	"github.com/toolgen/toolgen/generator/internal/model"
	"github.com/toolgen/toolgen/generator/internal/schema"
	"github.com/toolgen/toolgen/internal/diag"
	"github.com/toolgen/toolgen/internal/output"
)

// The packages that generated code imports.
const (
	toolPath    = "github.com/toolgen/toolgen/tool"
	adapterPath = toolPath + "/adapter"
	decodePath  = toolPath + "/decode"
	encodePath  = toolPath + "/encode"
)

// A Package is the input for one package's generated files.
type Package struct {
	*model.Package
	Name    string
	Catalog []catalog.Tool   // an entry for each of Tools
	Derived []schema.Derived // an entry for each of Tools
	Source  Source

	SDKs     []string           // the SDKs to generate glue for
	Requires []*modfile.Require // the module's requirements, which select the SDKs' major versions
	Prefix   string             // of exported names
	// Flags are those that the files must record, as their names do not show them.
	Flags []string
	// Declared has the package's own names, in its tests and under any build tags.
	Declared map[string]token.Position
}

// A generator writes one package.
type generator struct {
	*Package
	*names
	diags    *diag.List
	decoders *functions
	encoders *functions
	unnamed  map[string][]*model.Type // unnamed types that have an encoder, by its base name
	files    []pendingFile

	tupleNames map[*types.Struct]string // of the structs that hold parameters or results
}

// A pendingFile is rendered after all names are allocated.
type pendingFile struct {
	name   string
	render func() ([]byte, error)
}

// Files returns a package's generated files. They are unusable if it has added
// an error to diags: a name clashes, or a type cannot be named.
func Files(pkg *Package, diags *diag.List) ([]output.File, error) {
	g := &generator{Package: pkg, names: newNames(pkg, diags), diags: diags, unnamed: map[string][]*model.Type{}}
	g.tupleNames = map[*types.Struct]string{}
	g.decoders, g.encoders = g.newFunctions("decode", g.declareDecoder), g.newFunctions("encode", g.declareEncoder)
	if len(pkg.Tools) > 0 {
		canonical, derived, schemas := g.declareSchemas()
		g.addGo(output.MainFile, g.deprecatedNote(), g.declareTools(schemas))
		g.addGo("tools_schema_gen.go", "", canonical)
		g.addGo("tools_dialects_gen.go", dialectsNote, derived)
		g.addGo("tools_decode_gen.go", decodeNote+g.deprecatedNote(), g.decoders.sortDeclarations())
		g.addGo("tools_encode_gen.go", encodeNote+g.deprecatedNote(), g.encoders.sortDeclarations())
		g.addGo("tools_gen_test.go", "", g.declareContractTest())
		g.addFile(output.CatalogFile, func() ([]byte, error) { return catalog.Marshal(pkg.Catalog), nil })
	}
	for _, name := range pkg.SDKs {
		if err := g.addGlue(name); err != nil {
			return nil, err
		}
	}
	if diags.Failed() {
		return nil, nil
	}
	return g.renderFiles()
}

func (g *generator) addFile(name string, render func() ([]byte, error)) {
	g.files = append(g.files, pendingFile{name, render})
}

// renderFiles formats the files concurrently, which is most of a run's work.
func (g *generator) renderFiles() ([]output.File, error) {
	files := make([]output.File, len(g.files))
	var group errgroup.Group
	for i, file := range g.files {
		group.Go(func() error {
			content, err := file.render()
			files[i] = (output.File{Name: file.name, Content: content})
			if err != nil {
				return fmt.Errorf("generating %s, which is a fault in toolgen: %w", file.name, err)
			}
			return nil
		})
	}
	return files, group.Wait()
}
