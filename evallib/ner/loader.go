package ner

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader says how files are laid out. Name a column by its heading, a dotted JSON path or its number
// from 1. What you leave unset is worked out from the file.
//
//	ner.Loader{Tag: "2"}.LoadGold("layers.tsv")
//	ner.Loader{Text: "body", Entities: "output.spans"}.LoadSystems("out/*.jsonl")
type Loader struct {
	// Item holds the sentences' ids. Where a row is a token, a new id begins a new sentence.
	Item string

	// Token and Tag hold a token and its tag or, where a row is a sentence, a list of each.
	// If the tags are numbers, Layout.Rename names them: {"0": "O", "1": "B-PER"}.
	Token, Tag string

	// GoldTag holds the gold's tags, in a file whose Tag is a system's.
	GoldTag string

	// Key is the name before the tag in CoNLL-U's last column, such as NER in NER=B-PER.
	Key string

	// Text and Entities hold a text and its entities by character offsets, such as [[0, 9, "PER"]].
	Text, Entities string

	Layout evallib.Layout
}

// LoadGold is the package's [LoadGold] for a file with this layout.
func (l Loader) LoadGold(path string) (*Gold, error) { return format.With(l).LoadGold(path) }

// ReadGold is the package's [ReadGold] with this layout.
func (l Loader) ReadGold(r io.Reader) (*Gold, error) { return format.With(l).ReadGold(r) }

// LoadSystems is the package's [LoadSystems] for files with this layout.
func (l Loader) LoadSystems(patterns ...string) ([]*System, error) {
	return format.With(l).LoadSystems(patterns)
}

// ReadSystem is the package's [ReadSystem] with this layout.
func (l Loader) ReadSystem(name string, r io.Reader) (*System, error) {
	return format.With(l).ReadSystem(name, r)
}

const loadJoint = "LoadJoint"

// LoadJoint is the package's [LoadJoint] for a file with this layout.
func (l Loader) LoadJoint(path string) (*Gold, []*System, error) {
	c, err := read(task.FileFor(textfile.Call{Loader: l, Method: loadJoint, Author: textfile.System}, path))
	if err != nil {
		return nil, nil, err
	}
	if c.otherSide == nil {
		return nil, nil, fmt.Errorf("%s: a joint file ends each line with two tags, the gold's and the system's; "+
			"this one doesn't", path)
	}
	gold := &Gold{*c}
	gold.layerTags, gold.otherSide, gold.joint, gold.hasScores = *c.otherSide, nil, true, false
	gold.decode()
	c.source.Layout, c.source.Diagnostics = "the Tag of the gold's file", nil
	system, err := asSystem(textfile.SystemName(path), c, nil)
	return gold, []*System{system}, err
}

var format = task.Format[Gold, System]{
	Gold: func(open task.Opener) (*Gold, error) { return asGold(read(open)) },
	System: func(name string, open task.Opener) (*System, error) {
		c, err := read(open)
		return asSystem(name, c, err)
	},
}

func read(open task.Opener) (c *corpus, err error) {
	c = &corpus{}
	c.source, err = open(c.parse)
	return c, err
}

func roles() []tabular.Role {
	return []tabular.Role{
		{Name: "Item", Optional: true, Headings: []string{"sentence id", "sentence no", "sentence number",
			"sentence idx", "sentence index", "sent id", "sent no", "sent", "sentence"}},
		{Name: "Token", Optional: true, Headings: []string{"token", "tokens", "word", "words", "form", "text"}},
		{Name: "Text", Optional: true},
		{Name: "Tag", Optional: true, Headings: []string{"ner tags", "ner tag", "ner", "ne", "tag", "tags",
			"label", "labels", "entity", "chunk"}},
		{Name: "GoldTag", Optional: true},
		{Name: "Entities", Optional: true, Several: true, Headings: []string{"entities", "spans", "ents",
			"annotations.0.result", "predictions.0.result", "value.1.entities"}}, // Label Studio's and spaCy's
	}
}

// parse tells the notations apart: markup, a sentence in each row, or a token in each row.
func (c *corpus) parse(f *textfile.File) error {
	c.origin = f.Name
	f.Verbatim = f.StartsAsJSON() || f.BinaryFormat() == textfile.Parquet || f.Call.Stated("Entities") != nil
	start := f.Peek().Data
	statesColumns := f.Layout.Separator != "" || f.Call.Stated("Tag") != nil || f.Verbatim
	if !statesColumns && tabular.FormatOf(f) == textfile.Text && isMarkup(start) {
		text, err := f.ReadAll()
		if err != nil {
			return err
		}
		return c.parseMarkup(f, text)
	}
	sample := string(start[:min(len(start), 16<<10)])
	if err := checkForJoinedTags(f, sample); err != nil {
		return err
	}
	spec := tabular.Spec{Roles: roles(), IsRow: sureRows(f.Layout, sample), Tokens: true}
	holds := func(opening string) bool { return strings.Contains(sample, opening) }
	// A data frame's lists may span lines, as no token does.
	if slices.ContainsFunc([]string{`"['`, `"[[`, `"[{`}, holds) && holds(`]"`) {
		spec.Tokens, spec.Ragged = false, true
	}
	table, err := tabular.Open(f, spec)
	if err != nil {
		return err
	}
	if layers := listLayers(table); layers != nil {
		err = c.readRecords(table, layers)
	} else {
		err = c.readColumns(table)
	}
	if err == nil && c.isEmpty() {
		return f.Errorf(0, "there are no tokens")
	}
	if err != nil && mayBeRowsOfFields(table) {
		return fmt.Errorf(`%w; or, if each list is a row of a table, as pandas' orient="values" writes it, use %s`,
			err, table.With("Layout.NoHeader", true))
	}
	return err
}

// mayBeRowsOfFields is true of JSON's bare lists if they are all as long. Each was read as a sentence.
func mayBeRowsOfFields(t *tabular.Table) bool {
	first, _ := tabular.List(t.At(0).Text(t.Rows[0]))
	isAsLong := func(field string) bool {
		list, _ := tabular.List(field)
		return len(list) == len(first)
	}
	return t.Format == textfile.JSON && t.Width == 1 && len(first) > 1 && t.At(0).Share(isAsLong) == 1
}

// sureRows knows a row by a tag or a list in it, or by being CoNLL-U.
// Where types have no prefix and there is no header, nothing tells a row from a title, so all are rows.
func sureRows(layout textfile.Layout, sample string) func(fields []string) bool {
	isBare := hasBareTags(sample)
	isSure := func(field string) bool {
		if layout.ListSeparator != "" {
			field, _, _ = strings.Cut(field, layout.ListSeparator)
		}
		field = renamed(field, layout)
		_, isList := tabular.List(field)
		_, more, hasSpace := strings.Cut(field, " ")
		isOneTag := isPrefixed(field) && (!hasSpace || !slices.ContainsFunc(strings.Fields(more), isTag))
		return field == "O" || isOneTag || isList
	}
	return func(fields []string) bool {
		return fields[len(fields)-1] == "O" || slices.ContainsFunc(fields, isSure) || isCoNLLU(fields) || isBare &&
			len(fields) > 1
	}
}

// hasBareTags is false under a header.
func hasBareTags(sample string) (hasOutside bool) {
	top := textfile.WordsOf(sample[:min(len(sample), 200)])
	if top.Has("token tokens word words form text") && top.Has("tag tags label labels ner entity gold pred") {
		return false
	}
	for word := range strings.FieldsFuncSeq(sample, func(r rune) bool { return strings.ContainsRune(" \t\n,;\"", r) }) {
		if isPrefixed(word) && word[0] < 'a' {
			return false
		}
		hasOutside = hasOutside || word == "O"
	}
	return hasOutside
}
