package ner

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

const (
	outside = 0              // the position of O in every tagSet
	padded  = math.MaxUint32 // stands for a position, where the tag is padding
)

// A tagReader adds tagged tokens to a corpus, whatever the shape of the file.
type tagReader struct {
	*corpus
	table             *tabular.Table
	renames, composes bool
	known             map[string]uint32
	mayBeBare         bool     // types may lack a prefix, as PER does
	bare              []uint32 // the positions of those that do
	pads              []string
}

// newTagReader also reads the other side's layer of a joint file, which shows a damaged row or a wrong choice.
func (c *corpus) newTagReader(t *tabular.Table, own, beside *layer) *tagReader {
	c.tagSet, c.joint = []tag{outside: {prefix: 'O'}}, beside != nil
	if c.column = own.Name(); !t.IsStated("Tag") {
		c.heading = own.Heading
	}
	r := &tagReader{corpus: c, table: t, known: map[string]uint32{}, mayBeBare: own.prefixed == 0}
	r.renames, r.composes = t.File().Layout.Rename != nil, t.File().Verbatim
	call := t.File().Call
	isStated := t.IsStated("Tag") || t.IsStated("GoldTag")
	if beside != nil && (call.Method == loadJoint || beside.holdsTags() && !isStated) {
		c.otherSide = &layerTags{column: beside.Name()}
		r.mayBeBare = r.mayBeBare && beside.prefixed == 0
	}
	return r
}

// renamed applies what the user stated. A missing tag is O.
func renamed(field string, layout textfile.Layout) string {
	if layout.Missing != nil && layout.IsMissing(field) {
		return "O"
	}
	return layout.Renamed(field)
}

// isPadding knows the marks with which a batch is filled to one length, such as <PAD>, [CLS] and -100.
func isPadding(field string) bool {
	name := strings.Trim(field, "<>[]_-/")
	if name == field {
		return field == "PAD" || field == "PADDING"
	}
	marks := []string{"pad", "padding", "cls", "sep", "s", "bos", "eos", "start", "stop", "end"}
	return field == "-100" || slices.Contains(marks, strings.ToLower(name))
}

// add tags the next token in one layer.
func (r *tagReader) add(to *layerTags, field string, line int) (err error) {
	position := uint32(outside)
	if field != "O" || r.renames {
		if position, err = r.position(field, line); err != nil {
			return err
		}
	}
	if token := len(to.tags); position == padded {
		if n := len(to.padding); n > 0 && to.padding[n-1].end == token {
			to.padding[n-1].end++
		} else {
			to.padding = append(to.padding, extent{token, token + 1})
		}
		position = outside
	}
	to.tags = append(to.tags, position)
	return nil
}

func (r *tagReader) position(field string, line int) (uint32, error) {
	if position, ok := r.known[field]; ok {
		return position, nil
	}
	field = strings.Clone(field)
	text := renamed(textfile.Composed(field), r.table.File().Layout)
	position := uint32(len(r.tagSet))
	switch t, isTag := parseTag(text); {
	case t.prefix == 'O':
		position = outside
	case isTag:
		r.tagSet = append(r.tagSet, t)
		r.mayBeBare = r.mayBeBare && r.bare != nil
	case isPadding(text):
		position, r.pads = padded, append(r.pads, text)
	case r.mayBeBare && text != "o" && strings.ContainsFunc(text, unicode.IsLetter):
		r.tagSet, r.bare = append(r.tagSet, tag{'I', text}), append(r.bare, position)
	default:
		return 0, r.table.File().Errorf(line,
			"%s is not a tag; write the letter O, or a prefix and a type as in B-PER; %s",
			textfile.Excerpt(field), namingCure(r.table, text))
	}
	r.known[field] = position
	return position, nil
}

// finish says what was made of padding and of types without a prefix.
func (r *tagReader) finish() {
	f := r.table.File()
	if r.pads != nil {
		f.Report(0, diag.Warnf(diag.OddContent, "the tag %s was taken for padding, and not for a type of entity; "+
			"tokens that the gold tags so are not scored", names.List(r.pads, 5)))
	}
	if r.bare == nil {
		return
	}
	types := make([]string, len(r.bare))
	for i, position := range r.bare {
		types[i] = r.tagSet[position].label
	}
	switch marked := withPositionMarks(types); len(marked) {
	case len(types):
		for i, position := range r.bare {
			r.tagSet[position] = marked[types[i]]
		}
	case 0:
		f.Warnf(0, "the tags have no B- or I-, so neighbouring tokens of one type count as one entity")
	default:
		renaming := map[string]string{}
		for written, t := range marked {
			renaming[written] = string(t.prefix) + "-" + t.label
		}
		f.Doubtf(0,
			"each tag was read as a type, which splits an entity where its tags differ; if some mark a position, use %s",
			r.table.With("Layout.Rename", renaming))
	}
}

// withPositionMarks reads the types that have a position before or after them, as PER_B, Begin.PER and BPER do.
// Since TYPE_B may be a type, it gives none unless an entity both begins and goes on, or several types all begin.
func withPositionMarks(types []string) map[string]tag {
	prefixes := map[string]byte{"b": 'B', "beg": 'B', "begin": 'B', "start": 'B', "i": 'I', "in": 'I', "inside": 'I',
		"m": 'I', "mid": 'I', "middle": 'I', "e": 'E', "end": 'E', "l": 'E', "last": 'E', "s": 'S', "single": 'S',
		"u": 'S', "unit": 'S'}
	const joiners = "_-.:/+|= "
	cuts := []func(text string) (mark, label string){
		func(text string) (string, string) {
			at := strings.LastIndexAny(text, joiners)
			return text[at+1:], text[:max(at, 0)]
		},
		func(text string) (string, string) {
			at := strings.IndexAny(text, joiners)
			return text[:max(at, 0)], text[at+1:]
		},
		func(text string) (string, string) { return text[:1], text[1:] },
		func(text string) (string, string) { return text[len(text)-1:], text[:len(text)-1] },
	}
	for i, cut := range cuts {
		marked, seen, openers := map[string]tag{}, map[tag]bool{}, 0
		for _, text := range types {
			if mark, label := cut(text); prefixes[strings.ToLower(mark)] != 0 && label != "" {
				t := tag{prefixes[strings.ToLower(mark)], label}
				marked[text], seen[t] = t, true
				openers += int(one(t.prefix == 'B'))
			}
		}
		hasJoiner := i < 2
		isSure := hasJoiner && openers == len(types) && openers > 1
		for t := range seen {
			isSure = isSure || t.prefix == 'B' && (seen[tag{'I', t.label}] || seen[tag{'E', t.label}])
		}
		if isSure {
			return marked
		}
	}
	return nil
}

// sparesOf leaves out the columns without a heading, and those of lists. Only a gold has any.
func sparesOf(t *tabular.Table, more ...tabular.Column) task.Spares {
	return task.SparesOf(slices.DeleteFunc(append(more, t.Spare()...), func(c tabular.Column) bool {
		_, isList := tabular.List(c.Text(t.Rows[0]))
		return c.Heading == "" || isList || t.File().Call.Author != textfile.Annotators
	}))
}

func (r *tagReader) addToken(token string) {
	if r.composes {
		token = textfile.Composed(strings.TrimSpace(token))
	}
	r.text.Bytes = append(r.text.Bytes, token...)
	r.text.Ends = append(r.text.Ends, len(r.text.Bytes))
}
