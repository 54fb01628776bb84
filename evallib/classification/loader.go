package classification

import (
	"cmp"
	"errors"
	"io"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
)

// A Loader says which columns to read, for a file whose headings don't speak for themselves.
// A column is a heading, a dotted path into JSON, or a number from 1.
//
//	classification.Loader{Item: "doc_id", Label: "response.answer"}.LoadSystems("out/*.jsonl")
type Loader struct {
	// Item is the column of ids. With "none", items pair by position.
	Item string

	// Label is the column of labels. A field that is a list, or is joined by
	// Layout.ListSeparator, gives its item several labels.
	Label string

	// Labels, in place of Label, are columns of 0 and 1, each headed by a label. "is_*" stands for all that begin so.
	Labels []string

	// Score is a system's column of scores for the positive label. It may also stand for a score for each class:
	// a list, a JSON object, or a pattern such as "p_*". Unless it is set, numbers are read as scores only
	// when a measure such as auc asks for some. A gold has no use for it, or for the next four.
	Score string

	// Scores, in place of Score, lists a column for each class.
	Scores []string

	// Classes names the class of each column of scores, or of each place in a list, if no heading does.
	Classes []string

	// Confidence, in place of Score, is the probability that a system gives to its own label.
	Confidence string

	// Systems are columns that each hold the labels or the scores of one system, which is named after its column.
	Systems []string

	Layout evallib.Layout
}

// LoadGold reads a table with a row for each item: an id and a label, or a label alone.
// A table with more columns needs a header that names them, such as id and label, or a [Loader].
// Its other columns become the items' attributes.
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match, and names it after the file.
// The format is that of [LoadGold]; an empty label or NA is an abstention.
// A file may hold scores in place of labels, or beside them: one column, or one for each class.
func LoadSystems(patterns ...string) ([]*System, error) { return Loader{}.LoadSystems(patterns...) }

// ReadSystem reads one system from a reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return Loader{}.ReadSystem(name, r) }

// LoadGold is the function [LoadGold] with these settings. It leaves out the items whose label is in Layout.Missing.
func (l Loader) LoadGold(path string) (*Gold, error) { return format.With(l).LoadGold(path) }

// ReadGold is the function [ReadGold] with these settings.
func (l Loader) ReadGold(r io.Reader) (*Gold, error) { return format.With(l).ReadGold(r) }

// LoadSystems is the function [LoadSystems] with these settings.
func (l Loader) LoadSystems(patterns ...string) ([]*System, error) {
	if len(l.Systems) == 0 {
		return format.With(l).LoadSystems(patterns)
	}
	if l.Score != "" || l.Confidence != "" || len(l.Scores) > 0 {
		return nil, errors.New("the Loader's Systems names each system's one column, " +
			"so Score, Scores and Confidence can't be set")
	}
	var all []*System
	for _, column := range l.Systems {
		one := l
		one.Label, one.Labels, one.Systems = column, nil, nil
		systems, err := one.LoadSystems(patterns...)
		if err != nil {
			return nil, err
		}
		for _, system := range systems {
			name := cmp.Or(system.heading, column)
			if len(systems) > 1 {
				name = system.name + " " + name
			}
			system.name, system.isOneOfSeveral = name, true
			system.unsay(diag.Columns) // its name says which
		}
		all = append(all, systems...)
	}
	return all, nil
}

// ReadSystem is the function [ReadSystem] with these settings.
func (l Loader) ReadSystem(name string, r io.Reader) (*System, error) {
	if len(l.Systems) > 0 {
		return nil, errors.New("ReadSystem reads one system; name its column in the Loader's Label or Score, not in Systems")
	}
	return format.With(l).ReadSystem(name, r)
}

var format = task.Format[Gold, System]{
	Gold: func(open task.Opener) (_ *Gold, err error) {
		gold := new(Gold)
		gold.source, err = open(gold.parse)
		return gold, err
	},
	System: func(name string, open task.Opener) (_ *System, err error) {
		system := &System{name: name}
		system.source, err = open(system.parse)
		return system, err
	},
}
