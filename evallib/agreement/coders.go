package agreement

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// LoadCoders reads one coder's labels from each file that the patterns match, and names the coder after the file.
// A row is an item and its label, or a label alone. Relevance judgments in TREC's format are read too:
// an item is then a topic and a document, and has the attribute topic.
//
//	agreement.LoadCoders("human.qrels", "judges/*.qrels")
func LoadCoders(patterns ...string) (*Ratings, error) { return Loader{}.LoadCoders(patterns...) }

// LoadCoders is the function [LoadCoders] with these settings.
func (l Loader) LoadCoders(patterns ...string) (*Ratings, error) {
	call := l.call("LoadCoders")
	var arguments []string
	for _, pattern := range patterns {
		arguments = append(arguments, strconv.Quote(pattern))
	}
	call.Arguments = strings.Join(arguments, ", ")
	if err := checkRoles(call, "a file of one coder's labels", "Item", "Group", "Label"); err != nil {
		return nil, err
	}
	files, err := textfile.SystemFiles(patterns...)
	if err != nil {
		return nil, err
	}
	all := coderFiles{builder: newBuilder(nil, l.missing())}
	var said []diag.Diagnostic
	for i, coder := range coderNames(files) {
		source, err := task.FileFor(call, files[i].Path)(func(f *textfile.File) error { return all.read(f, coder) })
		if err != nil {
			return nil, err
		}
		said = append(said, source.Diagnostics...)
	}
	all.call = call
	r, err := all.finish()
	if err != nil {
		return nil, err
	}
	r.said = slices.Concat(said, r.said)
	r.said = append(r.said, diag.Notef(diag.Columns, "The coders are the files %s.", names.List(r.coders, 12)))
	return r, nil
}

// coderNames drops the extension of relevance judgments, unless it tells two files apart.
func coderNames(files []textfile.SystemFile) []string {
	var whole, short []string
	for _, file := range files {
		whole = append(whole, file.Name)
		short = append(short, strings.TrimSuffix(strings.TrimSuffix(file.Name, ".qrels"), ".qrel"))
	}
	if _, clash := names.Duplicate(short); clash || slices.Contains(short, "") {
		return whole
	}
	return short
}

// coderFiles gathers ratings from a file for each coder.
type coderFiles struct {
	*builder
	firstRows  []textfile.Row
	firstFile  string
	positional int // the number of rows of the first file, if it has no ids
}

const documentWords = "doc document passage"

func coderSpec() tabular.Spec {
	areJudgments := func(rows []tabular.Row) bool {
		return rows[0].Fields[1] == "Q0" || textfile.IsNumber(rows[0].Fields[1])
	}
	return tabular.Spec{
		Roles: []tabular.Role{
			{Name: "Item", Headings: append(headings(itemWords+" passage"), "docno"), ID: true, Optional: true},
			{Name: "Group", Headings: []string{"qid", "query id", "topic id", "topic", "query"}, Optional: true},
			{Name: "Label", Headings: headings(labelWords + " relevance rel prediction"), Answer: true, Classes: true},
		},
		Orders: []tabular.Order{
			tabular.In("Label"), tabular.In("Item", "Label"),
			{Roles: []string{"Group", tabular.Unused, "Item", "Label"}, When: areJudgments},
		},
	}
}

func (all *coderFiles) read(f *textfile.File, name string) error {
	table, err := tabular.Read(f, coderSpec())
	if err != nil {
		return err
	}
	t := &reading{Table: table, builder: all.builder, firstRows: all.firstRows, file: f}
	item, group := t.Column("Item"), t.Column("Group")
	isDocument := item.Heading == "" && !item.IsIndex() || strings.HasPrefix(strings.ToLower(item.Heading), "doc") ||
		textfile.WordsOf(item.Heading).Has(documentWords)
	if group.Found() && !t.IsStated("Group") && (!item.Found() || !isDocument) {
		if t.Assign("Group"); !item.Found() && !t.IsStated("Item") && group.IsDistinct() {
			t.Assign("Item", group)
		}
		item, group = t.Column("Item"), t.Column("Group")
	}
	if err := all.checkPairing(t); err != nil {
		return err
	}
	coder, label, lines := all.coders.index(name), t.Column("Label"), map[int32]int{}
	known := len(t.firstRows)
	for i, row := range t.Rows {
		index, err := t.itemOf(i, item, group)
		if err != nil {
			return err
		}
		if first, seen := lines[index]; seen {
			return f.Errorf(row.Line, "item %s appears twice (first on line %d); remove one, or set the Loader's Group",
				t.items.names[index], first)
		}
		lines[index] = row.Line
		t.rate(index, coder, &label, row)
	}
	all.describe(t, known)
	all.firstRows = t.firstRows
	return nil
}

// checkPairing refuses files without ids that can't be paired line by line.
func (all *coderFiles) checkPairing(t *reading) error {
	rows := 0
	if !t.Column("Item").Found() {
		rows = len(t.Rows)
	}
	switch {
	case all.firstFile == "":
		all.firstFile, all.positional = t.file.Name, rows
	case rows > 0 && all.positional > 0 && rows != all.positional:
		return t.file.Errorf(0, "the file has %s and %s has %d, but without ids they pair by position",
			names.Count(rows, "label"), all.firstFile, all.positional)
	case rows != all.positional:
		return fmt.Errorf("only one of %s and %s has ids; to pair them by position, use %s",
			all.firstFile, t.file.Name, t.With("Item", textfile.None))
	}
	return nil
}

// describe takes the attributes of the items after the known ones from this file, which is the first to have them.
func (all *coderFiles) describe(t *reading, known int) {
	columns, group := t.Spare(), t.Column("Group")
	if group.Found() {
		columns = append([]tabular.Column{group}, columns...)
	}
	for i := range all.attributes {
		all.attributes[i].values = append(all.attributes[i].values, make([]string, len(t.firstRows)-known)...)
	}
	for _, column := range columns {
		name := column.Title()
		if column.At == group.At && column.Heading == "" {
			name = "topic"
		}
		at := slices.IndexFunc(all.attributes, func(a attribute) bool { return a.name == name })
		if at < 0 && known > 0 {
			continue
		} else if at < 0 {
			at = len(all.attributes)
			all.attributes = append(all.attributes, attribute{name, make([]string, len(t.firstRows))})
		}
		for item := known; item < len(t.firstRows); item++ {
			all.attributes[at].values[item] = strings.Clone(column.Text(t.firstRows[item]))
		}
	}
}
