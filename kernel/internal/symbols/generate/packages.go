package main

import (
	"errors"
	"fmt"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// library matches our own packages; those that are internal are left out.
var library = []string{"evalnb/evallib/...", "evalnb/plots/...", "evalnb/kernel/display/..."}

// foreign lists the other preloaded packages, each with a line for %help.
var foreign = map[string]string{
	"bufio":          "reading line by line; buffered writing",
	"bytes":          "byte slices and buffers",
	"cmp":            "comparing ordered values",
	"compress/gzip":  "gzip streams",
	"container/heap": "priority queues",
	"container/list": "doubly linked lists",
	"container/ring": "circular lists",
	"context":        "deadlines and cancellation",
	"encoding/csv":   "CSV and TSV files",
	"encoding/json":  "JSON",
	"encoding/xml":   "XML",
	"errors":         "making and examining errors",
	"fmt":            "printing and formatting",
	"image/color":    "colours, for figures",
	"io":             "readers and writers",
	"io/fs":          "file modes and directory entries",
	"iter":           "the types of iterators",
	"log":            "messages with a time stamp",
	"maps":           "keys, values and copies of maps",
	"math":           "logarithms, roots, rounding and the like",
	"math/big":       "numbers of any size",
	"math/rand/v2":   "random numbers",
	"os":             "files, folders and the environment",
	"path/filepath":  "joining, splitting and matching file names",
	"reflect":        "examining values at run time",
	"regexp":         "regular expressions",
	"slices":         "sorting, searching and copying slices",
	"sort":           "sorting by a comparison",
	"strconv":        "numbers to and from text",
	"strings":        "splitting, joining and searching text",
	"sync":           "locks and wait groups",
	"sync/atomic":    "counters shared between goroutines",
	"text/tabwriter": "text in aligned columns",
	"time":           "dates, durations and clocks",
	"unicode":        "classes of characters",
	"unicode/utf8":   "characters in UTF-8 text",

	"gonum.org/v1/gonum/floats":      "arithmetic on slices of float64",
	"gonum.org/v1/gonum/mat":         "matrices and linear algebra",
	"gonum.org/v1/gonum/optimize":    "finding the minimum of a function",
	"gonum.org/v1/gonum/stat":        "means, variances, correlations and regression",
	"gonum.org/v1/gonum/stat/distuv": "probability distributions",
	"gonum.org/v1/plot":              "figures of your own",
	"gonum.org/v1/plot/plotter":      "lines, points and bars for a plot",
	"gonum.org/v1/plot/vg":           "lengths and canvases for a plot",
	"gonum.org/v1/plot/vg/draw":      "line, glyph and text styles for a plot",
}

// platformConstant reports whether a constant's value may depend on the platform.
func platformConstant(c *types.Const) bool {
	if _, basic := c.Type().(*types.Basic); !basic {
		return false
	}
	path := c.Pkg().Path()
	return path == "os" || path == "path/filepath"
}

// loadPackages returns the preloaded packages, sorted by path. It sees them as
// they are on Linux, so that the output is the same on any machine.
func loadPackages() ([]*packages.Package, error) {
	config := &packages.Config{
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedTypes | packages.NeedModule,
		Env:  append(os.Environ(), "GOOS=linux", "GOARCH=amd64"),
	}
	loaded, err := packages.Load(config, append(slices.Sorted(maps.Keys(foreign)), library...)...)
	if err != nil {
		return nil, err
	}
	var public []*packages.Package
	var problems []error
	paths := map[string]string{}
	for _, p := range loaded {
		if p.Name == "main" || strings.Contains(p.PkgPath+"/", "/internal/") || len(p.GoFiles)+len(p.Errors) == 0 {
			continue
		}
		for _, problem := range p.Errors {
			problems = append(problems, problem)
		}
		if other, taken := paths[p.Name]; taken {
			problems = append(problems, fmt.Errorf("%s and %s have the same name; a cell could reach only one", other, p.PkgPath))
		}
		paths[p.Name] = p.PkgPath
		public = append(public, p)
	}
	slices.SortFunc(public, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	return public, errors.Join(problems...)
}
