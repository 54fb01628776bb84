package lower

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"strings"
	"sync"

	"evalnb/kernel/internal/lower/generic"
	"evalnb/kernel/internal/symbols"
)

// supplyGenerics points each use of a generic standard function, which has no
// compiled code, at the function of package generic that stands in for it.
func (c *compiler) supplyGenerics() {
	for name := range c.unit.Info.Instances {
		function, ok := c.unit.Info.Uses[name].(*types.Func)
		if !ok || function.Pkg() == c.unit.Package {
			continue
		}
		c.position = c.unit.Fset.Position(name.Pos())
		bodies, err := genericBodies()
		if err != nil {
			panic(err)
		}
		pkg := function.Pkg().Name()
		standIn := bodies.Package.Scope().Lookup(strings.ToUpper(pkg[:1]) + pkg[1:] + function.Name())
		if standIn == nil {
			c.refuse("the generic function %s.%s is not available in a cell", pkg, function.Name())
		}
		c.unit.Info.Uses[name] = standIn
		if c.ssa.Package(bodies.Package) == nil {
			c.ssa.CreatePackage(bodies.Package, bodies.Files, bodies.Info, false)
			c.createUsedPackages(bodies.Info)
		}
	}
	c.position = token.Position{}
}

var genericBodies = sync.OnceValues(func() (Unit, error) {
	unit := Unit{Fset: fileSetFrom(genericBase), Info: NewInfo()}
	names, err := fs.Glob(generic.Source, "*.go")
	if err != nil {
		return unit, err
	}
	for _, name := range names {
		var file *ast.File
		text, err := generic.Source.ReadFile(name)
		if err == nil {
			file, err = parser.ParseFile(unit.Fset, name, text, parser.SkipObjectResolution)
		}
		if err != nil {
			return unit, err
		}
		unit.Files = append(unit.Files, file)
	}
	config := types.Config{Importer: symbols.Importer{}}
	unit.Package, err = config.Check("generic", unit.Fset, unit.Files, unit.Info)
	return unit, err
})

// Package go/ssa judges by position alone whether a type is declared inside a
// generic function. So the positions of imported packages, which start at 1,
// of package generic and of cells must not overlap.
const (
	genericBase = 1 << 29
	cellBase    = 1 << 30
)

// NewFileSet returns the file set in which to parse a Unit.
func NewFileSet() *token.FileSet { return fileSetFrom(cellBase) }

func fileSetFrom(base int) *token.FileSet {
	fset := token.NewFileSet()
	fset.AddFile("", base, 0)
	return fset
}
