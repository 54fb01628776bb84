package ner

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/wording"
)

// A layer is a column of tags or entities, and what its first values show.
// A file may have several: the gold's beside a system's, chunks, or nested entities.
type layer struct {
	tabular.Column
	values   []string
	types    map[string]bool
	marked   int // the values that aren't O
	prefixed int // those of them that are written as B-PER is
	outside  int
	offsets  bool
}

// mostBareTypes spares the work of listing a column of words.
const mostBareTypes = 100

func newLayer(column tabular.Column, values []string, layout textfile.Layout) *layer {
	l := &layer{Column: column, values: values, types: map[string]bool{}}
	statesValues := layout.Missing != nil || layout.Rename != nil
	for _, value := range values {
		if statesValues {
			value = renamed(value, layout)
		}
		switch t, isTag := parseTag(value); {
		case isTag && t.prefix == 'O':
			l.outside++
		case isTag:
			l.marked, l.prefixed, l.types[t.label] = l.marked+1, l.prefixed+1, true
		case len(l.types) > mostBareTypes:
			l.marked++
		case !isPadding(value):
			l.marked, l.types[value] = l.marked+1, true
		}
	}
	return l
}

// holdsTags allows for some mistakes, so that each is reported on its line. Bare types need many an O.
func (l *layer) holdsTags() bool {
	all := l.marked + l.outside
	return all > 0 && (2*(l.prefixed+l.outside) >= all || l.prefixed == 0 && 5*l.outside >= all)
}

func (l *layer) author() textfile.Author { return textfile.AuthorOf(l.Heading) }

func (l *layer) is(c tabular.Column) bool { return l.At == c.At && l.Heading == c.Heading }

func (l *layer) holdsChunks() bool { return l.types["NP"] || l.types["VP"] || l.types["NC"] }

// sharesTypes is also true of a system that found nothing.
func (l *layer) sharesTypes(other *layer) bool {
	for label := range l.types {
		if other.types[label] {
			return true
		}
	}
	return len(l.types) == 0 || len(other.types) == 0
}

func (l *layer) label() string {
	if l.Heading == "" {
		return l.String()
	}
	return textfile.Excerpt(l.Heading)
}

func lastOf(layers []*layer, test func(*layer) bool) *layer {
	for _, l := range slices.Backward(layers) {
		if test(l) {
			return l
		}
	}
	return nil
}

// withoutChunks passes over CoNLL-2003's column of phrases.
func withoutChunks(layers []*layer) []*layer {
	last := layers[len(layers)-1]
	hasEntities := slices.ContainsFunc(layers, func(l *layer) bool { return !l.holdsChunks() && l.marked > 0 })
	if last.holdsChunks() && (last.Heading == "" || !hasEntities) {
		return layers
	}
	isPassedOver := func(l *layer) bool { return l.holdsChunks() && l.author() == textfile.Anyone }
	return slices.DeleteFunc(slices.Clone(layers), isPassedOver)
}

// usualSides gives the gold's layer and the system's, which are the same unless the file is a joint one.
// It goes by the headings and then by conlleval's order, where the gold is the last but one.
func usualSides(layers []*layer, headed tabular.Column) (gold, system *layer) {
	partner := func(of *layer) *layer {
		isPartner := func(l *layer) bool {
			return l != of && l.sharesTypes(of) && (l.author() != of.author() || l.author() == textfile.Anyone)
		}
		if l := lastOf(layers, isPartner); l != nil {
			return l
		}
		return of
	}
	gold = lastOf(layers, func(l *layer) bool { return l.author() == textfile.Annotators })
	system = lastOf(layers, func(l *layer) bool { return l.author() == textfile.System })
	last, named := layers[len(layers)-1], lastOf(layers, func(l *layer) bool { return l.is(headed) })
	fullest := slices.MaxFunc(layers, func(a, b *layer) int { return a.marked - b.marked })
	isFull := func(l *layer) bool { return 2*l.marked >= fullest.marked }
	switch {
	case gold != nil && system != nil:
		return gold, system
	case gold != nil:
		return gold, partner(gold)
	case system != nil:
		return partner(system), system
	case named != nil && !named.sharesTypes(last):
		return named, named
	case len(layers) > 2 && !isFull(last): // nested entities, after the outer ones
		outer := layers[slices.IndexFunc(layers, isFull)]
		return outer, outer
	case partner(last).marked == 0 && last.marked > 0:
		return last, last
	}
	return partner(last), last
}

// chooseLayer gives the layer to score and, in a system's file, the gold's if that stands beside it.
// stated makes a layer of a column that the user named.
func chooseLayer(t *tabular.Table, role string, all []*layer, stated func(tabular.Column) *layer) (own, beside *layer) {
	isOfGold := t.File().Call.Author == textfile.Annotators
	var layers []*layer
	var gold, system *layer
	if len(all) > 0 {
		layers = withoutChunks(all)
		gold, system = usualSides(layers, t.Column(role))
	}
	if t.IsStated(role) && t.Column(role).Found() {
		system = stated(t.Column(role))
		if isOfGold || gold == nil {
			gold = system
		}
	}
	if t.Column("GoldTag").Found() {
		gold = stated(t.Column("GoldTag"))
	}
	if system == nil {
		system = gold
	}
	if system == nil { // the user said "none" of the only column
		return nil, nil
	}
	if t.File().Call.Method == loadJoint && gold.is(system.Column) {
		gold = lastOf(all, func(l *layer) bool { return !l.is(system.Column) })
	}
	own, beside = system, gold
	if isOfGold {
		own, beside = gold, system
	}
	if beside != nil && beside.is(own.Column) {
		beside = nil
	}
	t.Assign("GoldTag")
	if t.Assign(role, own.Column); beside != nil && t.File().Call.Method == loadJoint {
		t.Assign("GoldTag", beside.Column)
	}
	if isStated := t.IsStated(role) || isOfGold && t.IsStated("GoldTag"); !isStated {
		doubtLayers(t, role, layers, own, beside)
	}
	return own, beside
}

// doubtLayers names the other layers that may have been meant.
func doubtLayers(t *tabular.Table, role string, layers []*layer, own, beside *layer) {
	side := t.File().Call.Author
	isConllevals := len(layers) == 2 && !t.HasHeader()
	var labels []string
	var rivals []tabular.Column
	for _, l := range layers {
		isOtherSides := l.author() != side && (l.author() != textfile.Anyone || own.author() == side)
		isSurelyBeside := beside != nil && l.is(beside.Column) && (isConllevals || l.author() != own.author())
		if l != own && l.marked > 0 && !isOtherSides && !isSurelyBeside {
			labels, rivals = append(labels, l.label()), append(rivals, l.Column)
		}
	}
	if rivals != nil {
		t.File().Doubtf(t.Header.Line,
			"the tags were read from %s, and not from %s; to be sure of it use %s, or else %s",
			own.label(), names.List(labels, 6), t.Cures(role, own.Column), t.Cures(role, rivals...))
	}
}

// disguisedTags finds, among other columns, one whose values go with a layer's tags, as a tagger's class numbers do.
// It words the reading that scores them, with each value named after the tag that stands beside it most often.
func disguisedTags(t *tabular.Table, own *layer, others []*layer) (found *layer, reading string) {
	best := own.marked / 2
	for _, other := range others {
		if len(other.values) != len(own.values) || len(other.types) > min(mostBareTypes, len(own.values)*3/4) {
			continue
		}
		together, tagOf := map[[2]string]int{}, map[string]string{}
		for i, value := range other.values {
			pair := [2]string{value, own.values[i]}
			if together[pair]++; together[pair] > together[[2]string{value, tagOf[value]}] {
				tagOf[value] = own.values[i]
			}
		}
		agreeing := 0
		for value, tag := range tagOf {
			if tag != "O" {
				agreeing += together[[2]string{value, tag}]
			}
		}
		if agreeing > best {
			found, best = other, agreeing
			reading = "if " + other.label() + " holds the system's tags, check these names for them and use " +
				t.File().Call.With(textfile.Settings{"Tag": other.Name(), "Layout.Rename": tagOf})
		}
	}
	return found, reading
}

// doubtDisguised warns at once if the heading is a system's. Otherwise it takes a perfect score to raise the doubt.
func (c *corpus) doubtDisguised(t *tabular.Table, own *layer, others []*layer) {
	if t.File().Call.Author != textfile.System || t.IsStated("Tag") || own.author() == textfile.System {
		return
	}
	found, reading := disguisedTags(t, own, others)
	if c.otherReading = reading; found != nil && found.author() == textfile.System {
		c.otherReading = ""
		t.File().Doubtf(t.Header.Line, "the tags were read from %s; %s", own.label(), reading)
	}
}

// namingCure says how to read a field that is no tag.
func namingCure(t *tabular.Table, field string) string {
	if first, _, isJoined := strings.Cut(field, " "); isJoined && (isTag(first) || textfile.IsNumber(first)) {
		return "if spaces join a sentence's tags, use " + t.With("Layout.ListSeparator", " ")
	}
	if textfile.IsNumber(field) {
		return "if the tags are numbered, give each its name, as in " +
			t.With("Layout.Rename", map[string]string{"0": "O", "1": "B-PER", "2": "I-PER"})
	}
	if field == "" {
		return "if an empty field means O, use " + t.With("Layout.Missing", []string{""})
	}
	if strings.EqualFold(field, "o") || len(textfile.WordsOf(field)) == 0 {
		return "if it means O, use " + t.With("Layout.Rename", map[string]string{field: "O"})
	}
	return wording.Cure("Layout.Rename", "--read rename=OLD=NEW") + " can give it another name"
}
