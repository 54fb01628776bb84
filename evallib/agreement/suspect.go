package agreement

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// placed begins each of the warnings with the ratings' file.
func (r *Ratings) placed(warnings []string) []string {
	for i := range warnings {
		warnings[i] = r.place + warnings[i]
	}
	return warnings
}

// nameDoubts warns of coders and items that were probably meant to be the same.
func (r *Ratings) nameDoubts() []string {
	warnings := slices.Concat(names.LookAlikes("coder", r.coders), unnamed("coder", r.coders), unnamed("item", r.items))
	if hint := r.nearMissHint(); hint != "" {
		return append(warnings, "some items have one rating, which adds nothing to agreement"+hint)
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
	return append(warnings, names.LookAlikes("item", lacking)...)
}

// unnamed finds what R and pandas write for a name that is missing.
func unnamed(kind string, all []string) []string {
	if i := slices.IndexFunc(all, func(name string) bool { return textfile.IsMissing(name) && name != "Nan" && name != "Na" }); i >= 0 {
		return []string{fmt.Sprintf("all rows whose %s is %q count as one %[1]s; if that means unknown, mend or remove them", kind, all[i])}
	}
	return nil
}

// labelDoubts warns of mistaken labels that would still give a plausible coefficient.
func (r *Ratings) labelDoubts() []string {
	warnings := slices.Concat(names.LookAlikes("label", r.labels), r.strayWords(), r.oddColumns(), r.reorderedSets())
	for _, label := range r.labels {
		if slices.Contains([]string{"-", "--", "–", "—", "?", ".", "-99", "-999"}, label) && len(r.labels) < 100 {
			warnings = append(warnings, fmt.Sprintf("%q counts as a label; if it means no rating, list it in Loader.Missing", label))
		}
	}
	return warnings
}

// strayWords finds the odd label that is no number, such as a spreadsheet's #DIV/0!, among many that are.
// One that is a number but for a letter O or l stands out among fewer.
func (r *Ratings) strayWords() []string {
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
		} else if !strings.ContainsAny(label, "|{") {
			words, strays = append(words, label), strays+uses[l]
		}
	}
	digits := strings.NewReplacer("O", "0", "o", "0", "l", "1")
	mistyped := slices.ContainsFunc(words, func(word string) bool { _, ok := number(digits.Replace(word)); return ok })
	if strays == 0 || numbers < 2*strays || (numbers < 9*strays && !mistyped) {
		return nil
	}
	return []string{"nearly all ratings are numbers, but these count as labels too: " + names.List(words, 5)}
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
		if hint := names.NearMiss(own, others); hint != "" {
			return ": " + strings.NewReplacer(`the gold's "`, `the ids "`, `the system's "`, `"`).Replace(hint)
		}
	}
	return ""
}

// oddColumns finds a "coder" whose labels nobody else uses: a column of text or ids, or another label set.
func (r *Ratings) oddColumns() (warnings []string) {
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
	if odd != nil {
		warnings = append(warnings, fmt.Sprintf("no other coder uses most labels of %s, so they count as disagreements; if that is no coder, name the real ones with Select", names.List(odd, 5)))
	}
	if empty != nil {
		warnings = append(warnings, "there are no ratings by "+names.List(empty, 5))
	}
	return warnings
}

func (r *Ratings) reorderedSets() []string {
	first := map[string]string{}
	for _, label := range r.labels {
		if !strings.Contains(label, "|") {
			continue
		}
		key := strings.Join(members(label), "|")
		if other, seen := first[key]; seen {
			return []string{fmt.Sprintf("labels such as %q and %q are one set to MASI and Jaccard, but count as different elsewhere", other, label)}
		}
		first[key] = label
	}
	return nil
}

// looksLikeCounts reports whether every item's numbers are whole and have one sum, as
// they would in a table of how many coders chose each category.
func (r *Ratings) looksLikeCounts() bool {
	const fewItems = 4
	if r.numbers == nil || r.numbers[0] < 0 || len(r.labels) < 2 || len(r.items) < fewItems || !allWhole(r.numbers) {
		return false
	}
	total := 0.0
	for item, p := range r.profiles {
		if item > 0 && p.sum(r.numbers) != total {
			return false
		}
		total = p.sum(r.numbers)
	}
	return true
}

func allWhole(numbers []float64) bool {
	return !slices.ContainsFunc(numbers, func(v float64) bool { return v != float64(int64(v)) })
}
