package alignment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/textfile"
)

type notation int

const (
	unknown notation = iota
	pharaoh
	naacl
	beads
)

type reader struct {
	*corpus
	notation  notation
	fields    []string
	positions map[int]int // of each NAACL sentence in pairs
	seen      map[string]bool
	key       []byte

	// The lines in NAACL's notation that lack S, P and a confidence.
	bareLines, lastBareLine int
}

func (c *corpus) parse(f *textfile.File) error {
	c.origin = f.Name
	r := reader{corpus: c}
	read := r.readLines
	if isTableOfLinks(f) {
		read = r.readTable
	}
	if err := read(f); err != nil {
		return err
	}
	r.finish()
	if c.documents != nil {
		c.documents[0].file = f.Name
	}
	c.mayLackLinks = c.numbered || f.EndsUnended()
	return nil
}

func (r *reader) readLines(f *textfile.File) error {
	for f.Scan() {
		line := f.Text()
		isStatedComment := f.Layout.Comment != "" && f.Layout.IsComment(line)
		if isStatedComment || r.notation == unknown && f.SkipsAsTitle(f.Line(), line) {
			continue
		}
		if err := r.readLine(line, f.Line()); err != nil {
			return f.Errorf(f.Line(), "%w", err)
		}
	}
	if r.documents != nil {
		beads := r.documents[0].beads
		f.DescribeNotation("beads", []string{"source", "target"}, len(beads), func(i int) []string {
			return []string{fmt.Sprint(beads[i][sourceSide]), fmt.Sprint(beads[i][targetSide])}
		})
		return nil
	}
	f.DescribeNotation("Pharaoh", []string{"sentence", "links", "sure"}, len(r.pairs), func(i int) []string {
		return []string{strconv.Itoa(r.pairs[i].number), fmt.Sprint(r.pairs[i].all), strconv.Itoa(len(r.pairs[i].sure))}
	})
	return nil
}

func (r *reader) readLine(line string, number int) error {
	text := strings.TrimSpace(line)
	if strings.HasPrefix(text, "#") && !strings.Contains(text, "|||") && !strings.Contains(text, "\t") {
		return nil
	}
	if r.notation == unknown && text != "" {
		if strings.Trim(text, ",;") == "" || strings.HasPrefix(text, "sep=") { // as a spreadsheet writes
			return nil
		}
		if r.notation = notationOf(text); r.notation != pharaoh {
			r.pairs = nil
		}
	}
	switch {
	case r.notation == unknown || r.notation == pharaoh:
		return r.readLinks(line, number)
	case strings.Trim(text, ",;") == "":
		return nil
	case r.notation == naacl:
		return r.readNumberedLink(naaclFields(text), number)
	}
	return r.readBead(text)
}

func naaclFields(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t,;\"", r) })
}

// notationOf tells the notation from the first line that has content.
func notationOf(line string) notation {
	fields := naaclFields(line)
	isIndex := func(text string) bool { _, ok := parseIndex(text); return ok }
	switch {
	case strings.HasPrefix(line, "[") && strings.Contains(strings.ReplaceAll(line, " ", ""), "]:["):
		return beads
	case strings.Contains(line, "|||") || len(fields) < 3:
		return pharaoh
	case len(fields) <= 6 && isIndex(fields[0]) && isIndex(fields[1]) && isIndex(fields[2]):
		return naacl
	}
	return pharaoh
}

func parseIndex(text string) (n int, ok bool) {
	const longest = 9
	for _, c := range []byte(text) {
		if c < '0' || c > '9' {
			return 0, false
		}
		n = 10*n + int(c-'0')
	}
	return n, text != "" && len(text) <= longest
}

// parseLink reads 3-4, and the possible links 3p4, 3?4 and 3-4-P.
func parseLink(text string) (link Link, sure, ok bool) {
	at := strings.IndexAny(text, "-pP?")
	if at < 0 {
		return Link{}, false, false
	}
	target, sure := text[at+1:], text[at] == '-'
	if n := len(target); n > 2 && target[n-2] == '-' && strings.Contains("sSpP", target[n-1:]) {
		target, sure = target[:n-2], sure && strings.EqualFold(target[n-1:], "s")
	}
	i, sourceOK := parseIndex(text[:at])
	j, targetOK := parseIndex(target)
	return Link{i, j}, sure, sourceOK && targetOK
}

func (p *pair) add(link Link, sure bool) {
	if p.all = append(p.all, link); sure {
		p.sure = append(p.sure, link)
	}
}

func (r *reader) readLinks(line string, number int) error {
	p := pair{number: len(r.pairs) + 1, line: number}
	parts := strings.Split(line, "|||")
	if len(parts) == 1 {
		parts = strings.Split(line, "\t")
	}
	first, _, _ := strings.Cut(strings.TrimSpace(parts[0]), " ")
	_, _, isLink := parseLink(first)
	_, isNumber := parseIndex(strings.TrimSpace(parts[0]))
	switch {
	case len(parts) == 3 && (strings.Contains(line, "|||") || !isLink && first != ""):
		p.words, line = [2][]string{strings.Fields(parts[0]), strings.Fields(parts[1])}, parts[2]
	case len(parts) == 2 && isNumber:
		line = parts[1]
	}
	r.fields = textfile.Fields(r.fields[:0], line)
	p.all = make([]Link, 0, len(r.fields))
	for _, field := range r.fields {
		link, sure, ok := parseLink(strings.TrimRight(field, ",;"))
		if !ok {
			return fmt.Errorf("%s is not a link; write 3-4 for a sure link and 3p4 for a possible one, or a bead as [3]:[4, 5]", textfile.Excerpt(field))
		}
		p.add(link, sure)
	}
	r.pairs = append(r.pairs, p)
	return nil
}

func (r *reader) readNumberedLink(fields []string, number int) error {
	var indexes [3]int
	for i := range indexes {
		ok := i < len(fields)
		if ok {
			indexes[i], ok = parseIndex(fields[i])
		}
		if !ok {
			return fmt.Errorf("%s doesn't begin with three whole numbers: sentence, source word and target word", textfile.Excerpt(strings.Join(fields, " ")))
		}
	}
	if len(fields) == len(indexes) {
		r.bareLines, r.lastBareLine = r.bareLines+1, number
	}
	sure := true
	for _, field := range fields[3:] {
		if _, isConfidence := textfile.ParseNumber(field); strings.EqualFold(field, "P") {
			sure = false
		} else if isConfidence {
			r.hasScores = r.hasScores || strings.Trim(field, "0.") != "1" // a gold may give 1 throughout
		} else if !strings.EqualFold(field, "S") {
			return fmt.Errorf("%s is not S, P or a confidence", textfile.Excerpt(field))
		}
	}
	if r.positions == nil {
		r.positions, r.numbered = map[int]int{}, true
	}
	at, ok := r.positions[indexes[0]]
	if !ok {
		at = len(r.pairs)
		r.positions[indexes[0]], r.pairs = at, append(r.pairs, pair{number: indexes[0], line: number})
	}
	r.pairs[at].add(Link{indexes[1], indexes[2]}, sure)
	return nil
}

func (r *reader) readBead(line string) error {
	malformed := func() error { return fmt.Errorf("%s is not a bead; write one as [3]:[4, 5]", textfile.Excerpt(line)) }
	parts := strings.Split(line, ":")
	if len(parts) < 2 || len(parts) > 3 { // a third part is the aligner's score
		return malformed()
	}
	r.hasScores = r.hasScores || len(parts) == 3
	var b bead
	for side := range b {
		list, opened := strings.CutPrefix(strings.TrimSpace(parts[side]), "[")
		list, closed := strings.CutSuffix(list, "]")
		if !opened || !closed {
			return malformed()
		}
		for _, field := range naaclFields(list) {
			sentence, ok := parseIndex(field)
			if !ok {
				return malformed()
			}
			b[side] = append(b[side], sentence)
		}
		slices.Sort(b[side])
		b[side] = slices.Compact(b[side])
	}
	if r.documents == nil {
		r.documents, r.seen = []document{{name: "1"}}, map[string]bool{}
	}
	d := &r.documents[0]
	const farIn = 5
	if n := len(d.beads); n > 0 && b.first() == 0 && d.beads[n-1].first() >= farIn && d.beads[0].first() == 0 {
		return errors.New("the numbers start again from 0; give each document a file, and use LoadGoldDocuments and LoadSystemDocuments")
	}
	if r.key = appendKey(r.key[:0], b[:]...); !r.seen[string(r.key)] && len(b[sourceSide])+len(b[targetSide]) > 0 {
		r.seen[string(r.key)], d.beads = true, append(d.beads, b)
	}
	return nil
}

func compareLinks(a, b Link) int { return cmp.Or(a.Source-b.Source, a.Target-b.Target) }

func (r *reader) finish() {
	slices.SortFunc(r.pairs, func(a, b pair) int { return a.number - b.number })
	for i := range r.pairs {
		p := &r.pairs[i]
		slices.SortFunc(p.all, compareLinks)
		slices.SortFunc(p.sure, compareLinks)
		p.all, p.sure = slices.Compact(p.all), slices.Compact(p.sure)
	}
}
