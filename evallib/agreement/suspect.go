package agreement

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// nameDoubts warns of coders and items that were probably meant to be the same.
func (r *Ratings) nameDoubts() []diag.Diagnostic {
	warnings := slices.Concat(r.warnings(diag.LookAlike, names.LookAlikes("coder", r.coders)...),
		r.unnamed("coder", r.coders), r.unnamed("item", r.items))
	if hint := r.nearMissHint(); hint != "" {
		return append(warnings, r.warningf(diag.LookAlike,
			"some items have one rating, which adds nothing to agreement%s", hint)...)
	}
	// An item whose id is written in two ways lacks ratings under both.
	most := 0
	for item := range r.items {
		most = max(most, len(r.of(item)))
	}
	var lacking []string
	for item, id := range r.items {
		if len(r.of(item)) < most {
			lacking = append(lacking, id)
		}
	}
	return append(warnings, r.warnings(diag.LookAlike, names.LookAlikes("item", lacking)...)...)
}

// unnamed finds what R and pandas write for a name that is missing.
func (o *origin) unnamed(kind string, all []string) []diag.Diagnostic {
	i := slices.IndexFunc(all, func(name string) bool { return textfile.IsMissing(name) && name != "Nan" && name != "Na" })
	if i < 0 {
		return nil
	}
	return o.warningf(diag.OddContent,
		"all rows whose %s is %q count as one %[1]s; if that means unknown, mend or remove them", kind, all[i])
}

// labelDoubts warns of mistaken labels that would still give a plausible coefficient.
func (r *Ratings) labelDoubts() []diag.Diagnostic {
	odd := r.oddColumns()
	if diag.Has(odd, diag.LayoutDoubt) {
		return odd // a column of text would raise all the other doubts too
	}
	marks := keep(r.labels, r.mayMeanMissing)
	others := slices.DeleteFunc(r.Labels(), r.mayMeanMissing)
	doubts := slices.Concat(r.warnings(diag.LookAlike, names.LookAlikes("label", others)...), odd)
	if len(marks) > 0 {
		doubts = append(doubts, r.warningf(diag.LayoutDoubt, "%q counts as a label; if it means no rating, %s",
			marks[0], r.cure("Missing", slices.Concat(r.missing, marks), `write "" in its place`))...)
	}
	if mark, one, other := reordered(r.labels); mark != "" {
		return append(doubts, r.warningf(diag.Setting,
			"labels such as %q and %q count as different; if they are one set, %s",
			one, other, r.cure("Layout.ListSeparator", mark, "write its members in one order, joined by |"))...)
	}
	return append(doubts, r.strayWords()...)
}

// mayMeanMissing finds the usual marks for no rating, and those that the stated ones have replaced or nearly match.
func (r *Ratings) mayMeanMissing(label string) bool {
	const manyLabels = 100 // among so many, -99 is a number like any other
	switch label {
	case "-", "–", "—":
		return !slices.Contains(r.labels, "+")
	case "--", "?", ".", "-99", "-999":
		return len(r.labels) < manyLabels
	}
	isAlike := func(mark string) bool { return strings.EqualFold(mark, label) }
	return len(r.missing) > 0 && (textfile.IsMissing(label) || slices.ContainsFunc(r.missing, isAlike))
}

// strayWords finds the odd label that is no number, such as a spreadsheet's #DIV/0!, among many that are.
// One that is a number but for a letter O or l stands out among fewer.
func (r *Ratings) strayWords() []diag.Diagnostic {
	if r.numbers != nil {
		return nil
	}
	uses, numbers, strays := make([]int, len(r.labels)), 0, 0
	for _, x := range r.ratings {
		uses[x.label]++
	}
	var words []string
	for l, label := range r.labels {
		if _, ok := number(label); ok {
			numbers += uses[l]
		} else if !strings.ContainsAny(label, "|{") && !r.mayMeanMissing(label) {
			words, strays = append(words, label), strays+uses[l]
		}
	}
	digits := strings.NewReplacer("O", "0", "o", "0", "l", "1")
	mistyped := slices.ContainsFunc(words, func(word string) bool { _, ok := number(digits.Replace(word)); return ok })
	if strays == 0 || numbers < 2*strays || (numbers < 9*strays && !mistyped) {
		return nil
	}
	return r.warningf(diag.OddContent,
		"nearly all ratings are numbers, but these count as labels too: %s; if they mean no rating, %s",
		names.List(words, 5), r.cure("Missing", slices.Concat(r.missing, words[:min(len(words), 20)]),
			`write "" in their place`))
}

// nearMissHint looks among the items with one rating for ids that two coders spelt differently.
func (r *Ratings) nearMissHint() string {
	const codersTried = 5
	for coder := range int32(min(len(r.coders), codersTried)) {
		var own, others []string
		for item, id := range r.items {
			switch ratings := r.of(item); {
			case len(ratings) == 1 && ratings[0].coder == coder:
				own = append(own, id)
			case !slices.ContainsFunc(ratings, func(x rating) bool { return x.coder == coder }):
				others = append(others, id)
			}
		}
		if own == nil {
			continue
		}
		if hint := names.NearMissBetween("the id", own, "the id", others); hint != "" {
			return ": " + hint
		}
	}
	return ""
}

// oddColumns finds a "coder" whose labels nobody else uses: a column of text or ids, or another label set.
func (r *Ratings) oddColumns() (warnings []diag.Diagnostic) {
	if r.anonymous {
		return nil
	}
	const nobody, several, fewRatings = -1, -2, 4
	user := slices.Repeat([]int32{nobody}, len(r.labels))
	for _, x := range r.ratings {
		if user[x.label] == nobody {
			user[x.label] = x.coder
		} else if user[x.label] != x.coder {
			user[x.label] = several
		}
	}
	given, private := make([]int, len(r.coders)), make([]int, len(r.coders))
	for _, x := range r.ratings {
		if given[x.coder]++; user[x.label] != several {
			private[x.coder]++
		}
	}
	var odd, empty []string
	ordinary := 0
	for c := range r.coders {
		if given[c] > 0 && 10*private[c] < given[c] {
			ordinary++
		}
	}
	for c, coder := range r.coders {
		switch {
		case given[c] == 0:
			empty = append(empty, coder)
		case len(r.coders) == 1 || given[c] < fewRatings:
		case (2*private[c] > given[c] && ordinary >= 2) || (private[c] == given[c] && r.numbers == nil):
			odd = append(odd, coder)
		}
	}
	const problem = "no other coder uses most labels of %s, so they count as disagreements; "
	isOdd := positions(odd)
	real := keep(r.coders, func(coder string) bool { _, odd := isOdd[coder]; return !odd })
	switch {
	case odd == nil:
	case r.codersAreHeadings && len(real) > 1:
		warnings = r.warningf(diag.LayoutDoubt, problem+"if that is no coder, %s",
			names.List(odd, 5), r.cure("Coders", real, ""))
	default:
		warnings = r.warningf(diag.OddContent, problem+"rename them with Recode, or leave that coder out with Select",
			names.List(odd, 5))
	}
	if empty != nil {
		warnings = append(warnings, r.warningf(diag.MissingItems, "there are no ratings by %s", names.List(empty, 5))...)
	}
	return warnings
}
