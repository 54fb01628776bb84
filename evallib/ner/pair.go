package ner

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sort"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A placement is a system's output on the gold's tokens.
type placement struct {
	spans         []span
	tags          []uint32 // nil unless both have tags
	tagSet        []tag
	writtenScheme Scheme
}

// A pairing makes a placement.
type pairing struct {
	placement
	gold, system *corpus
	report       *task.Report
}

func place(gold *corpus, system *System, report *task.Report) (placement, error) {
	p := pairing{placement{tagSet: system.tagSet, writtenScheme: system.scheme}, gold, &system.corpus, report}
	var err error
	switch {
	case system.unplaced != nil:
		err = p.withGoldTexts()
	case !gold.running && !system.running && gold.ids != nil && system.ids != nil:
		err = p.inGoldOrder()
	}
	if err != nil {
		return placement{}, err
	}
	if gold.running || system.running {
		err = p.byCharacters()
	} else {
		err = p.byPosition()
	}
	p.endAtPadding()
	return p.placement, err
}

// positions gives the place of each of the gold's items among the system's, or -1.
func (p *pairing) positions(items int) ([]int, error) {
	gold := p.gold
	if gold.ids != nil && p.system.ids != nil {
		return p.report.PairIDs(gold.itemName(), gold.ids, p.system.ids, "costs recall")
	}
	if items != len(gold.sentences) {
		return nil, fmt.Errorf("%s has %s and the gold has %d, and without ids on both sides they can't be paired",
			p.system.origin, names.Count(items, "row"), len(gold.sentences))
	}
	return task.Positions(items), nil
}

// inGoldOrder pairs tagged sentences by their ids. One that the system lacks gets the gold's tokens, and no entity.
func (p *pairing) inGoldOrder() error {
	gold, system := p.gold, p.system
	positions, err := p.positions(len(system.sentences))
	if err != nil {
		return err
	}
	isPadded := gold.padding != nil || system.padding != nil
	for i, at := range positions {
		if g := gold.sentences[i]; at >= 0 && !isPadded && g.length() != system.sentences[at].length() {
			return fmt.Errorf("%s: sentence %s has %s and the gold's has %d, so their tags can't be paired; "+
				"to pair the rows in their order, use %s", system.place(system.sentences[at].start), gold.ids[i],
				names.Count(system.sentences[at].length(), "token"), g.length(),
				system.source.Call.With(textfile.Settings{"Item": textfile.None}))
		}
	}
	if slices.Equal(gold.ids, system.ids) {
		return nil
	}
	ordered := &corpus{origin: system.origin, source: system.source, tagSet: system.tagSet, lineEach: system.lineEach}
	for i, at := range positions {
		from, in := gold, gold.sentences[i]
		if at >= 0 {
			from, in = system, system.sentences[at]
			ordered.tags = append(ordered.tags, system.tags[in.start:in.end]...)
		} else {
			ordered.tags = append(ordered.tags, make([]uint32, in.length())...)
		}
		for token := in.start; token < in.end; token++ {
			ordered.text.Add(from.text.Token(token))
		}
		ordered.endSentence(in.line)
	}
	ordered.decode()
	p.system = ordered
	return nil
}

// endAtPadding stops an entity that a system lets run on into the gold's padding.
func (p *pairing) endAtPadding() {
	padding := p.gold.padding
	if padding == nil {
		return
	}
	p.spans = slices.Clone(p.spans)
	for i, s := range p.spans {
		if next := sort.Search(len(padding),
			func(i int) bool { return padding[i].start > s.start }); next < len(padding) {
			p.spans[i].end = min(s.end, padding[next].start)
		}
	}
}

// ordinaryTokens gives the positions of the tokens other than -DOCSTART- and those left out.
func (c *corpus) ordinaryTokens(leftOut []extent) []int {
	positions := make([]int, 0, c.text.Len())
	for i := range c.text.Len() {
		if len(leftOut) > 0 && leftOut[0].end <= i {
			leftOut = leftOut[1:]
		}
		if string(c.text.Token(i)) != documentStart && (len(leftOut) == 0 || leftOut[0].start > i) {
			positions = append(positions, i)
		}
	}
	return positions
}

func (p *pairing) byPosition() error {
	gold, system := p.gold, p.system
	p.spans, p.tags = system.spans, system.tags
	sameTokens := bytes.Equal(gold.text.Bytes, system.text.Bytes) && slices.Equal(gold.text.Ends, system.text.Ends)
	if !sameTokens {
		if err := p.pairTokens(); err != nil {
			return err
		}
	}
	sameTag := func(g, s uint32) bool { return gold.tagSet[g] == system.tagSet[s] }
	if system.otherReading != "" && slices.EqualFunc(gold.tags, p.tags, sameTag) {
		p.report.Warnf(diag.LayoutDoubt, "has the gold's very tags in the column that was read; %s",
			system.otherReading)
	}
	if gold.text.Len() != system.text.Len() {
		return nil
	}
	if !slices.EqualFunc(gold.sentences, system.sentences, func(g, s sentence) bool { return g.extent == s.extent }) {
		p.report.Warnf(diag.OddContent, "breaks its sentences elsewhere than the gold (%d for %d); "+
			"its entities count in the gold sentence where they begin", len(system.sentences), len(gold.sentences))
	}
	if other := system.otherSide; other != nil && !slices.EqualFunc(gold.tags, other.tags, sameTag) {
		p.report.Warnf(diag.LayoutDoubt, "has two columns of entity tags, and the one that was not scored is not this "+
			"gold's; to score it, use %s", system.source.Call.With(textfile.Settings{"Tag": other.column}))
	}
	return nil
}

// pairTokens pairs tokens in order, whatever their spelling, and whichever side has -DOCSTART- lines.
func (p *pairing) pairTokens() error {
	gold, system := p.gold, p.system
	g, s := gold.ordinaryTokens(nil), system.ordinaryTokens(nil)
	if len(g) != len(s) && len(gold.padding)+len(system.padding) > 0 {
		g, s = gold.ordinaryTokens(gold.padding), system.ordinaryTokens(system.padding)
	}
	if len(system.text.Bytes) == 0 && len(s) == gold.text.Len() {
		return nil
	}
	differing, first := 0, -1
	for i := range min(len(g), len(s)) {
		if a, b := gold.text.Token(g[i]), system.text.Token(s[i]); len(a) > 0 && len(b) > 0 && !bytes.Equal(a, b) {
			if differing++; first < 0 {
				first = i
			}
		}
	}
	example := ""
	if first >= 0 {
		example = fmt.Sprintf("%s has %s where %s has %s", system.place(s[first]), textfile.Excerpt(system.text.Token(s[first])),
			gold.place(g[first]), textfile.Excerpt(gold.text.Token(g[first])))
	}
	switch {
	case len(g) != len(s):
		return fmt.Errorf("%s has %s and the gold has %d, so their tags can't be paired: %s",
			system.origin, names.Count(len(s), "token"), len(g), cmp.Or(firstUnequalSentence(gold, system), "is a file cut off?"))
	case differing > 0 && 2*differing > len(g) && firstUnequalSentence(gold, system) != "":
		return fmt.Errorf("%s is not the gold's text, or not in its order: %d of %d tokens differ; %s", system.origin, differing, len(g), example)
	case differing > 0:
		p.report.Warnf(diag.OddContent, "spells %s of %d differently, and tags were paired by position (%s)",
			names.Count(differing, "token"), len(g), example)
	}
	if slices.Equal(g, s) && gold.text.Len() == system.text.Len() {
		return nil
	}
	onGold := make([]int, system.text.Len())
	p.tags, p.spans = make([]uint32, gold.text.Len()), slices.Clone(system.spans)
	for i := range g {
		onGold[s[i]], p.tags[g[i]] = g[i], system.tags[s[i]]
	}
	for i, moved := range p.spans {
		p.spans[i].extent = extent{onGold[moved.start], onGold[moved.end-1] + 1}
	}
	return nil
}

func firstUnequalSentence(gold, system *corpus) string {
	ordinary := func(c *corpus) []sentence {
		return slices.DeleteFunc(slices.Clone(c.sentences), func(s sentence) bool { return string(c.text.Token(s.start)) == documentStart })
	}
	g, s := ordinary(gold), ordinary(system)
	for i := range min(len(g), len(s)) {
		if want, got := g[i].end-g[i].start, s[i].end-s[i].start; got != want {
			text := fmt.Sprintf("the sentence at %s has %s, and the one at %s has %d", system.place(s[i].start), names.Count(got, "token"), gold.place(g[i].start), want)
			if i == len(s)-1 && got < want || i == len(g)-1 && got > want {
				text += "; is the file cut off?"
			}
			return text
		}
	}
	return ""
}

// covering gives the tokens that hold the bytes from one offset up to another, and whether they hold more.
func (c *corpus) covering(from, to int) (e extent, ragged bool) {
	e = extent{sort.SearchInts(c.text.Ends, from+1), sort.SearchInts(c.text.Ends, to) + 1}
	return e, c.text.Offset(e.start) != from || c.text.Offset(e.end) != to
}

// byCharacters pairs texts that are the same but for spaces: item by item if both have ids.
func (p *pairing) byCharacters() error {
	gold, system := p.gold, p.system
	if len(system.choices) > 0 {
		p.report.Warnf(diag.OddContent, "offers alternatives in %s; the first of each was scored",
			names.Count(len(system.choices), "place"))
	}
	defer func() { sortSpans(p.spans) }()
	if gold.ids == nil || system.ids == nil {
		return p.placeText(extent{0, gold.text.Len()}, extent{0, system.text.Len()})
	}
	positions, err := p.positions(len(system.sentences))
	for i, at := range positions {
		if at >= 0 && err == nil {
			err = p.placeText(gold.sentences[i].extent, system.sentences[at].extent)
		}
	}
	return err
}

func (p *pairing) placeText(g, s extent) error {
	gold, system := p.gold, p.system
	goldAt, systemAt, systemEnd := gold.text.Offset(g.start), system.text.Offset(s.start), system.text.Offset(s.end)
	// From each of starts on, the system's offsets are the gold's less the shift.
	starts, shifts := []int{systemAt}, []int{goldAt - systemAt}
	differ := func() error {
		a, b := sort.SearchInts(gold.text.Ends, goldAt+1), sort.SearchInts(system.text.Ends, systemAt+1)
		return fmt.Errorf("%s: the text is not the gold's: it has %s where %s has %s", system.place(min(b, s.end-1)),
			wordsAt(system, b, s.end), gold.place(min(a, g.end-1)), wordsAt(gold, a, g.end))
	}
	reach := func(token int) bool {
		for end := gold.text.Offset(token); goldAt < end; goldAt, systemAt = goldAt+1, systemAt+1 {
			if systemAt == systemEnd || gold.text.Bytes[goldAt] != system.text.Bytes[systemAt] {
				return false
			}
		}
		return true
	}
	for _, o := range gold.omitted[sort.Search(len(gold.omitted), func(i int) bool { return gold.omitted[i].start >= g.start }):] {
		if o.start >= g.end {
			break
		}
		if !reach(o.start) {
			return differ()
		}
		// A system may lack text that isn't scored.
		if end := gold.text.Offset(o.end); !bytes.HasPrefix(system.text.Bytes[systemAt:systemEnd], gold.text.Bytes[goldAt:end]) {
			goldAt = end
			starts, shifts = append(starts, systemAt), append(shifts, goldAt-systemAt)
		}
	}
	if !reach(g.end) || systemAt != systemEnd {
		return differ()
	}
	onGold := func(offset int) int { return offset + shifts[sort.SearchInts(starts, offset+1)-1] }
	for _, moved := range startingIn(system.spans, s) {
		from, to := system.text.Offset(moved.start), system.text.Offset(moved.end)
		if from == to {
			return fmt.Errorf("%s: an entity has no words, so it can't be found in the gold's text", system.place(moved.start))
		}
		moved.extent, moved.ragged = gold.covering(onGold(from), onGold(to-1)+1)
		p.spans = append(p.spans, moved)
	}
	return nil
}

func wordsAt(c *corpus, token, end int) string {
	if token >= end {
		return "no more words (is it cut off?)"
	}
	return textfile.Excerpt(c.text.Words(token, min(token+5, end)))
}
