// Package generated holds what "go generate ./kernel/internal/symbols" writes:
// for each preloaded package a Go file with its values, and its export data
// under types/. Our library's doc comments are in the Go files. Those of the other
// packages are under docs/, with their authors' licences. Only this file is written by hand.
package generated

import (
	"embed"
	"reflect"
)

// A Package describes one preloaded package. Its contents are behind
// functions, so that a package costs nothing until a cell uses it.
type Package struct {
	Name, Path, Synopsis string
	File                 string // of the export data, in ExportData

	Values func() map[string]reflect.Value // functions, and addressable variables
	Types  func() map[string]reflect.Type
	Docs   func() map[string]string // by "Name" or "Type.Member"; nil outside our library

	// Constants gives this platform's values of constants that differ between
	// platforms; the export data holds those of Linux. It may be nil.
	Constants func() map[string]Constant
}

// A Constant is a value with the name of its basic type, such as "untyped rune".
type Constant struct {
	Type  string
	Value reflect.Value
}

// ExportData holds each package's types, as gcexportdata writes them.
//
//go:embed types
var ExportData embed.FS

// ForeignDocs holds NOTICES.txt and, for each package that is not ours, a JSON file named like its export data.
//
//go:embed docs
var ForeignDocs embed.FS

// Packages has an entry for each generated file, by import path.
var Packages = map[string]*Package{}

func register(p *Package) { Packages[p.Path] = p }
