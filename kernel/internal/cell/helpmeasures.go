package cell

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/internal/glossary"
	"evalnb/kernel/internal/symbols"
)

// describeMeasure explains a measure in the task of that package, or else in each task that has it.
func describeMeasure(name, pkg string) string {
	const longest = 200
	if name = strings.TrimSpace(name); name == "" || len(name) > longest {
		return ""
	}
	var all, ofPackage []string
	for _, section := range glossary.Sections() {
		for _, term := range section.Find(name) {
			all = append(all, termText(section, term))
			if section.Package == pkg {
				ofPackage = append(ofPackage, all[len(all)-1])
			}
		}
	}
	if ofPackage != nil {
		return paragraphs(ofPackage...)
	}
	return paragraphs(all...)
}

// describeQualifiedMeasure explains "ner.f1".
func describeQualifiedMeasure(name string) string {
	pkg, measure, _ := strings.Cut(name, ".")
	for _, section := range glossary.Sections() {
		if section.Package == pkg && measure != "" && section.Find(measure) != nil {
			return describeMeasure(measure, pkg)
		}
	}
	return ""
}

func termText(section glossary.Section, term glossary.Term) string {
	title := fmt.Sprintf("%q, a measure of %s", term.Name, section.Package)
	if term.Better != "" {
		title += "; " + term.Better + " is better"
	}
	lines := []string{fill(term.Meaning), fill(term.Details)}
	if len(term.Aliases) > 0 {
		lines = append(lines, fill("Also written "+strings.Join(firstOfEach(term.Aliases), ", ")+"."))
	}
	more := section.Package + "." + section.Function
	if isListing(section) {
		lines = append(lines, more+"() lists the others, with notes.")
	} else {
		lines = append(lines, "See ?"+more)
	}
	return title + "\n" + indented(strings.Join(nonEmpty(lines), "\n"))
}

// isListing reports whether a section's function just gives a table.
func isListing(section glossary.Section) bool {
	p, _ := symbols.Named(section.Package)
	function, found := symbols.Value(p.Path, section.Function)
	return found && function.Type() == reflect.TypeFor[func() *evallib.Table]()
}

// describeString explains the measure that a string names, unless it is there for another purpose.
// The string is code[start:end], with its quotes.
func (w *workspace) describeString(code string, start, end int) string {
	name, pkg, isMeasure := strings.Trim(code[start:end], "\"`"), "", true
	if describeMeasure(name, "") == "" {
		return ""
	}
	w.probe(code[:start]+placeholder+code[end:], start, start+len(placeholder), func(u *unit, path []ast.Node) {
		pkg, isMeasure = u.taskAt(path)
	})
	if !isMeasure {
		return ""
	}
	return describeMeasure(name, pkg)
}

// taskAt returns the package whose measure an argument names, if that can be told.
// An argument of a package's function is a measure only if its parameter is called so.
func (u *unit) taskAt(path []ast.Node) (pkg string, isMeasure bool) {
	call, ok := path[1].(*ast.CallExpr)
	if !ok {
		return "", true
	}
	callee, ok := u.info.Uses[calleeName(call)].(*types.Func)
	if !ok || declaredInCell(callee) {
		return "", true
	}
	parameter := parameterAt(callee, call, path[0])
	if !strings.Contains(parameter, "measure") && !strings.Contains(parameter, "association") {
		return "", false
	}
	if results := u.liveResults(call); results != nil {
		provenance := results.Provenance()
		for row := range provenance.Len() {
			if provenance.Cell(row, "what").Text == "task" {
				return provenance.Cell(row, "value").Text, true
			}
		}
	}
	return callee.Pkg().Name(), true
}

// measureNames lists the names and aliases of all measures.
func measureNames() (names []string) {
	for _, section := range glossary.Sections() {
		for _, term := range section.Terms() {
			names = append(append(names, term.Name), term.Aliases...)
		}
	}
	return firstOfEach(names)
}

// measuresAbout lists the measures whose name or meaning holds a phrase, such as "reciprocal rank".
func measuresAbout(phrase string) []string {
	const shortest = 4
	if len(phrase) < shortest {
		return nil
	}
	var byName, byMeaning []string
	for _, section := range glossary.Sections() {
		for _, term := range section.Terms() {
			if holdsPhrase(term.Name, phrase) {
				byName = append(byName, term.Name)
			} else if holdsPhrase(term.Meaning, phrase) {
				byMeaning = append(byMeaning, term.Name)
			}
		}
	}
	return slices.Concat(byName, byMeaning)
}
