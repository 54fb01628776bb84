package constituency

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// Parameters are the contents of an EVALB parameter file.
type Parameters struct {
	IgnoreLabels bool // LABELED 0
	CutOff       int  // CUTOFF_LEN: the longest sentence in short_f1 and its kin

	Delete          []string    // DELETE_LABEL: words with these tags and brackets with these labels
	DeleteForLength []string    // DELETE_LABEL_FOR_LENGTH: tags that don't add to a sentence's length
	Quotes          []string    // QUOTE_LABEL: tags under which a deleted ' " or / may be put back
	EqualLabels     [][2]string // EQ_LABEL
	EqualWords      [][2]string // EQ_WORD

	// DeleteUnlabelledRoot deletes the outer bracket of ( (S …)). EVALB can't, and counts it as a match.
	DeleteUnlabelledRoot bool

	source textfile.Source
}

const usualCutOff = 40

// DefaultParameters are those of EVALB's COLLINS.prm, but they also delete a root that is called
// ROOT or has no label, which would otherwise be a free match. You may change your copy.
func DefaultParameters() *Parameters {
	return &Parameters{
		CutOff:               usualCutOff,
		Delete:               []string{"TOP", "ROOT", "-NONE-", ",", ":", "``", "''", "."},
		DeleteForLength:      []string{"-NONE-"},
		EqualLabels:          [][2]string{{"ADVP", "PRT"}},
		DeleteUnlabelledRoot: true,
	}
}

// LoadParameters reads an EVALB parameter file, such as COLLINS.prm. DEBUG and MAX_ERROR have no effect.
func LoadParameters(path string) (*Parameters, error) {
	p := &Parameters{CutOff: usualCutOff}
	source, err := textfile.Load(path, p.read)
	if err != nil {
		return nil, err
	}
	p.source = source
	return p, nil
}

func (p *Parameters) read(f *textfile.File) error {
	for begun := false; f.Scan(); {
		fields := strings.Fields(f.Text())
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		if !begun && isTitle(f.Text()) && f.SkipsAsTitle(f.Line(), f.Text()) {
			continue
		}
		begun = true
		if err := p.set(strings.ToUpper(fields[0]), fields[1:]); err != nil {
			return f.Errorf(f.Line(), "%w", err)
		}
	}
	return nil
}

// isTitle tells words from a misspelt parameter, which is short or shows the parts of a key.
func isTitle(line string) bool {
	words := strings.Fields(strings.ToLower(line))
	return len(words) > 3 && textfile.IsTitle(line) && !strings.ContainsAny(line, "#_") &&
		!slices.Contains([]string{"debug", "max", "cutoff", "labeled", "delete", "quote", "eq"}, words[0])
}

func (p *Parameters) set(key string, values []string) error {
	keys := []string{"DEBUG", "MAX_ERROR", "CUTOFF_LEN", "LABELED", "DELETE_LABEL", "DELETE_LABEL_FOR_LENGTH", "QUOTE_LABEL", "EQ_LABEL", "EQ_WORD"}
	if !slices.Contains(keys, key) {
		return names.Unknown("parameter", key, keys)
	}
	wanted := 1
	if strings.HasPrefix(key, "EQ_") {
		wanted = 2
	}
	if len(values) < wanted || len(values) > wanted && !strings.HasPrefix(values[wanted], "#") {
		return fmt.Errorf("%s takes %s, not %d", key, names.Count(wanted, "value"), len(values))
	}
	switch key {
	case "DELETE_LABEL":
		p.Delete = append(p.Delete, values[0])
	case "DELETE_LABEL_FOR_LENGTH":
		p.DeleteForLength = append(p.DeleteForLength, values[0])
	case "QUOTE_LABEL":
		p.Quotes = append(p.Quotes, values[0])
	case "EQ_LABEL":
		p.EqualLabels = append(p.EqualLabels, [2]string(values))
	case "EQ_WORD":
		p.EqualWords = append(p.EqualWords, [2]string(values))
	case "CUTOFF_LEN", "LABELED":
		n, err := strconv.Atoi(values[0])
		if err != nil || n < 0 {
			return fmt.Errorf("%s takes a whole number, not %s", key, textfile.Excerpt(values[0]))
		}
		if key == "LABELED" {
			p.IgnoreLabels = n == 0
		} else {
			p.CutOff = n
		}
	}
	return nil
}

// String gives the parameters on one line.
func (p *Parameters) String() string {
	var parts []string
	list := func(what string, values []string) {
		if len(values) > 0 {
			parts = append(parts, what+" "+strings.Join(values, " "))
		}
	}
	list("deleted:", p.Delete)
	if p.DeleteUnlabelledRoot {
		parts = append(parts, "a root without a label is deleted")
	}
	list("not counted in the length:", p.DeleteForLength)
	list("quotes:", p.Quotes)
	for _, pair := range slices.Concat(p.EqualLabels, p.EqualWords) {
		parts = append(parts, pair[0]+" = "+pair[1])
	}
	if p.IgnoreLabels {
		parts = append(parts, "labels are ignored")
	}
	return strings.Join(append(parts, fmt.Sprint("cut-off ", p.CutOff)), "; ")
}

func (p *Parameters) clone() *Parameters {
	q := *p
	q.Delete, q.DeleteForLength, q.Quotes = slices.Clone(p.Delete), slices.Clone(p.DeleteForLength), slices.Clone(p.Quotes)
	q.EqualLabels, q.EqualWords = slices.Clone(p.EqualLabels), slices.Clone(p.EqualWords)
	return &q
}

// equal is EVALB's equality, which is not transitive.
func equal(pairs [][2]string, a, b string) bool {
	return a == b || slices.Contains(pairs, [2]string{a, b}) || slices.Contains(pairs, [2]string{b, a})
}
