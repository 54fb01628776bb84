package cell

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"evalnb/kernel/internal/cell/hint"
	"evalnb/kernel/internal/cell/primer"
	"evalnb/kernel/internal/symbols"
)

// Help answers "?query" with all that the query may mean: a name in a cell or a package,
// a word of Go, a measure. If it is none of these, the answer suggests what is near.
func (s *Session) Help(query string) string {
	name := strings.Trim(query, "\"'`")
	if slices.Contains([]string{"licences", "licence", "licenses", "license"}, name) {
		return symbols.Notices()
	}
	measures := cmp.Or(describeMeasure(name, ""), describeQualifiedMeasure(name))
	if measures != "" && (name != query || !isDotted(name)) {
		return measures
	}
	if text := primer.Explain(name); text != "" && !isDotted(name) {
		return entries(text, measures)
	}

	// "?math.Pow()" and "?Scorer{}.Depth" ask for the names in them.
	name = strings.NewReplacer("()", "", "{}", "").Replace(name)
	if !isDotted(name) {
		// An expression, such as rows[0].Score; other words with spaces are a phrase to look for.
		if text, found := s.Inspect(name, len(name)); found && strings.ContainsAny(name, "([{*&") {
			return text
		}
		return s.suggest(name)
	}
	if text := s.describeName(name, measures); text != "" {
		return text
	}
	return s.suggest(name)
}

// describeName gives all the meanings of a name such as "max", "Ranking" or "Scorer.Depth", or "".
func (s *Session) describeName(name, measures string) string {
	declared, word := s.describeLast(name), primer.Explain(name)
	if declared == word {
		declared = ""
	}
	if declared != "" && strings.Contains(name, ".") {
		return declared
	}
	var ownMembers []string
	for _, own := range s.Names() {
		if own.Kind == string(kindType) && declared == "" {
			ownMembers = append(ownMembers, s.describeLast(own.Name+"."+name))
		}
	}
	known := entries(declared, entries(ownMembers...), word, measures)
	if advice := hint.InPlaceOf(name); known == "" && advice != "" {
		known = "Go has no " + name + ": " + advice + "."
	}
	var related []string
	if measures != "" && declared+word == "" {
		related = exportsAbout(name)
	}
	return entries(known, describeExports(name, known != "", related))
}

// describeLast describes the name that code ends with.
func (s *Session) describeLast(code string) string {
	return s.workspace.Load().describeWord(code, len(code))
}

// isDotted reports whether text is a word, or words with dots between them.
func isDotted(text string) bool {
	for word := range strings.SplitSeq(text, ".") {
		if !token.IsIdentifier(word) && !token.IsKeyword(word) {
			return false
		}
	}
	return true
}

// entries joins the texts that aren't empty, with a rule between them.
func entries(texts ...string) string {
	return strings.Join(nonEmpty(texts), "\n\n"+strings.Repeat("─", 40)+"\n\n")
}

// suggest answers for a name that nothing has.
func (s *Session) suggest(name string) string {
	const most = 8
	var near []string
	if qualifier := strings.TrimSuffix(name, lastWord(name)); qualifier != "" && isDotted(name) {
		var members []string
		for _, match := range s.Complete(qualifier, len(qualifier)).Matches {
			members = append(members, qualifier+match.Text)
		}
		near = slices.Concat(nearMembers(name, members), nearExports(name), exportsNamed(lastWord(name)))
	} else {
		words := slices.Concat(s.visibleNames(), primer.Words(), measureNames())
		near = slices.Concat(hint.Near(name, words), exportsAbout(name), measuresAbout(name),
			nearExports(name), exportsContaining(name))
	}
	text := "Nothing is known about " + name + "."
	if near = firstOfEach(near); near != nil {
		text += " Did you mean one of these?\n\n    ?" + strings.Join(near[:min(most, len(near))], "\n    ?")
	}
	return paragraphs(text, "%help lists the packages, and ?retrieval lists what is in one.")
}

// visibleNames lists the live top-level names and the preloaded packages.
func (s *Session) visibleNames() []string {
	w := s.workspace.Load()
	w.mu.Lock()
	defer w.mu.Unlock()
	names := w.scope.ownNames()
	for _, p := range symbols.Packages() {
		names = append(names, p.Name)
	}
	return names
}

// nearMembers returns the dotted names whose last word is near that of name.
func nearMembers(name string, dotted []string) (near []string) {
	byWord := map[string][]string{}
	for _, candidate := range dotted {
		byWord[lastWord(candidate)] = append(byWord[lastWord(candidate)], candidate)
	}
	for _, word := range hint.Near(lastWord(name), sortedKeys(byWord)) {
		near = append(near, byWord[word]...)
	}
	return near
}

func lastWord(dotted string) string { return dotted[strings.LastIndex(dotted, ".")+1:] }

// firstOfEach drops repeats, and keeps the order.
func firstOfEach(texts []string) (kept []string) {
	seen := map[string]bool{}
	for _, text := range texts {
		if !seen[text] {
			kept = append(kept, text)
		}
		seen[text] = true
	}
	return kept
}

// holdsPhrase reports whether a word of the text starts the phrase, whatever the case and the hyphens.
func holdsPhrase(text, phrase string) bool {
	spacing := strings.NewReplacer("_", " ", "-", " ", "\n", " ")
	return strings.Contains(" "+spacing.Replace(strings.ToLower(text)), " "+spacing.Replace(strings.ToLower(phrase)))
}
