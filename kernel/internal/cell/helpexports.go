package cell

import (
	"cmp"
	"fmt"
	"go/doc"
	"go/types"
	"slices"
	"strings"
	"sync"

	"evalnb/kernel/internal/cell/hint"
	"evalnb/kernel/internal/symbols"
)

// An export is a name that a preloaded package declares, or a field or method of one of its types.
type export struct {
	name   string // as in "retrieval.Scorer.Depth"
	object types.Object
	owner  *types.Named // of a field or method
	rank   int
}

// The ranks of exports: the lower, the likelier it is to be what a name alone means.
const (
	libraryName = iota
	libraryMember
	otherName
	otherMember
)

// exports lists them all, by rank and name. It loads every package's types, so only help asks for it.
var exports = sync.OnceValue(func() (all []export) {
	for _, p := range symbols.Packages() {
		pkg, err := symbols.Import(p.Path)
		if err != nil {
			continue
		}
		rank, memberRank := libraryName, libraryMember
		if !p.Library() {
			rank, memberRank = otherName, otherMember
		}
		for _, object := range exported(pkg) {
			name := p.Name + "." + object.Name()
			all = append(all, export{name, object, nil, rank})
			if named, ok := object.Type().(*types.Named); ok && named.Obj() == object {
				for _, member := range declaredMembers(named) {
					all = append(all, export{name + "." + member.Name(), member, named, memberRank})
				}
			}
		}
	}
	slices.SortFunc(all, func(a, b export) int { return cmp.Or(a.rank-b.rank, cmp.Compare(a.name, b.name)) })
	return all
})

func declaredMembers(t *types.Named) (members []types.Object) {
	for method := range t.Methods() {
		members = append(members, method)
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			members = append(members, field)
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			members = append(members, method)
		}
	}
	return slices.DeleteFunc(members, func(member types.Object) bool { return !member.Exported() })
}

// exportsEnding returns those that end in the words of name: as it is written, and in another case.
func exportsEnding(name string) (exact, folded []export) {
	suffix := "." + name
	for _, e := range exports() {
		whole := "." + e.name
		switch end := whole[max(len(whole)-len(suffix), 0):]; {
		case end == suffix:
			exact = append(exact, e)
		case strings.EqualFold(end, suffix):
			folded = append(folded, e)
		}
	}
	return exact, folded
}

// describeExports describes the likeliest exports that end in name, and lists the others with the related.
// If the name has a meaning already, those in another case are only listed.
func describeExports(name string, hasMeaning bool, related []string) string {
	const mostInFull, mostListed = 3, 30
	exact, folded := exportsEnding(name)
	all := slices.Concat(exact, folded)
	likeliest := exact
	if exact == nil && !hasMeaning {
		likeliest = folded
	}
	likeliest = slices.DeleteFunc(slices.Clone(likeliest), func(e export) bool { return e.rank > all[0].rank })

	var texts []string
	for _, e := range likeliest {
		if len(likeliest) <= mostInFull {
			texts = append(texts, describeObject(e.object, e.owner, ""))
		} else {
			texts = append(texts, "?"+e.name+"\n"+indented(e.synopsis()))
		}
	}
	text := entries(texts...)
	if len(likeliest) > mostInFull {
		text = paragraphs(fmt.Sprintf("%d things are named %s:", len(likeliest), name), strings.Join(texts, "\n"))
	}
	rest := all[len(likeliest):]
	if len(all) > 0 && (hasMeaning || all[0].rank != otherMember) {
		rest = slices.DeleteFunc(rest, func(e export) bool { return e.rank == otherMember })
	}
	others := firstOfEach(append(namesOf(rest), related...))
	if len(others) > mostListed {
		others = append(others[:mostListed], fmt.Sprintf("and %d more", len(others)-mostListed))
	}
	if others == nil {
		return text
	}
	return paragraphs(text, "See also:\n"+indented(wrap(others)))
}

// synopsis is the first sentence of one of our doc comments. Another's needs its credit, so it has the type.
func (e export) synopsis() string {
	path := e.object.Pkg().Path()
	comment := symbols.Doc(path, docName(e.object, e.owner))
	if comment == "" || symbols.Credit(path) != "" {
		return declarationText(e.object, e.owner)
	}
	return fill(new(doc.Package).Synopsis(comment))
}

func namesOf(list []export) (names []string) {
	for _, e := range list {
		names = append(names, e.name)
	}
	return names
}

func exportsNamed(name string) []string { return namesOf(slices.Concat(exportsEnding(name))) }

// nearExports returns the exports that name may be a slip for. A single word is not
// compared with the members of other packages' types, which are too many.
func nearExports(name string) (near []string) {
	words := strings.Count(name, ".") + 1
	byEnding := map[string][]string{}
	var endings []string
	for _, e := range exports() {
		if parts := strings.Split(e.name, "."); len(parts) >= words && (e.rank != otherMember || words > 1) {
			ending := strings.Join(parts[len(parts)-words:], ".")
			byEnding[ending] = append(byEnding[ending], e.name)
			endings = append(endings, ending)
		}
	}
	for _, ending := range hint.Near(name, firstOfEach(endings)) {
		if same := byEnding[ending]; len(same) == 1 {
			ending = same[0]
		}
		near = append(near, ending)
	}
	return near
}

// exportsContaining returns the library's names that hold a word, as Bootstrap does "boot".
func exportsContaining(word string) (names []string) {
	const shortest = 4
	word = strings.ToLower(strings.NewReplacer("_", "", " ", "", "-", "").Replace(word))
	for _, e := range exports() {
		if e.rank < otherName && len(word) >= shortest && strings.Contains(strings.ToLower(e.object.Name()), word) {
			names = append(names, e.name)
		}
	}
	return names
}

// exportsAbout returns the library's functions and types whose doc comment starts with
// a sentence that holds the phrase, as that of agreement.Fleiss does "kappa".
func exportsAbout(phrase string) (names []string) {
	const shortest = 4
	for _, e := range exports() {
		if e.rank != libraryName || len(phrase) < shortest {
			break
		}
		if holdsPhrase(new(doc.Package).Synopsis(symbols.Doc(e.object.Pkg().Path(), e.object.Name())), phrase) {
			names = append(names, e.name)
		}
	}
	return names
}
