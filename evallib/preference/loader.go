package preference

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader states which columns to read. Each role takes a heading, a dotted JSON path, or a column's
// number from 1. The zero Loader goes by the headings.
//
//	preference.Loader{A: "old", B: "new", Winner: "vote"}.LoadBattles("votes.csv")
type Loader struct {
	A, B string // the systems; A's answer was shown first

	// Winner holds a system's name, or a word such as "a", "b" or "tie". A pattern such as
	// "winner_*" stands for a column of 0 and 1 for each of those words.
	Winner string
	// Preference, in place of Winner, runs from 1 (A wins) through 1.5 (a tie) to 2 (B wins), as in AlpacaEval.
	Preference string
	// Loser, with Winner, takes the place of A and B.
	Loser string

	Prompt string // what both answered, or its id; "none" if there is no such column
	Layout evallib.Layout
}

// LoadBattles reads a table with a row for each vote. Several paths, or a pattern, give the battles of all
// those files. It knows the headings of Chatbot Arena, LLMFAO and AlpacaEval; a [Loader] names others.
//
//	model_a,model_b,winner
//	large,small,model_a
//	small,large,tie
//
// A winner that it doesn't know is an error, and a row without one is left out, with a warning.
func LoadBattles(paths ...string) (*Battles, error) { return Loader{}.LoadBattles(paths...) }

// ReadBattles is [LoadBattles] for a reader.
func ReadBattles(r io.Reader) (*Battles, error) { return Loader{}.ReadBattles(r) }

// LoadBattles is the function [LoadBattles] with these settings.
func (l Loader) LoadBattles(paths ...string) (*Battles, error) {
	call := textfile.Call{Loader: l, Method: "LoadBattles"}
	if len(paths) == 1 {
		call.Arguments = fmt.Sprintf("%q", paths[0])
	}
	var files []task.Opener
	for _, pattern := range paths {
		matches, err := textfile.Expand(pattern)
		if err != nil {
			return nil, err
		}
		for _, path := range matches {
			files = append(files, task.FileFor(call, path))
		}
	}
	if files == nil {
		return nil, errors.New("name a file of battles")
	}
	return read(files...)
}

// ReadBattles is the function [ReadBattles] with these settings.
func (l Loader) ReadBattles(r io.Reader) (*Battles, error) {
	return read(task.ReaderFor(textfile.Call{Loader: l, Method: "ReadBattles"}, "battles", r))
}

func read(files ...task.Opener) (*Battles, error) {
	build := newBuilder()
	err := task.Serial("loading battles", len(files), func(i int) error {
		source, err := files[i](build.parse)
		if err != nil {
			return err
		}
		if twin := slices.IndexFunc(build.sources, source.SameBytes); twin >= 0 {
			return fmt.Errorf("%s is the same as %s, so its battles would count twice; leave one out",
				source.Name(), build.sources[twin].Name())
		}
		build.sources = append(build.sources, source)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(build.votes) == 0 {
		return nil, fmt.Errorf("%s has no battle with a verdict between two different systems", build.sources[0].Name())
	}
	return build.finish(), nil
}

var spec = tabular.Spec{
	Roles: []tabular.Role{
		{Name: "A", Headings: []string{"model_a", "left", "generator_1", "system_a", "model_1", "system_1", "a"}, Optional: true},
		{Name: "B", Headings: []string{"model_b", "right", "generator_2", "system_b", "model_2", "system_2", "b"}, Optional: true},
		{Name: "Winner", Headings: []string{"winner"}, Optional: true, Several: true},
		{Name: "Preference", Headings: []string{"preference"}, Optional: true},
		{Name: "Loser", Headings: []string{"loser"}, Optional: true},
		{Name: "Prompt", Headings: []string{"question_id", "prompt_id", "prompt", "instruction", "question"}, Optional: true},
	},
	Orders: []tabular.Order{tabular.In("A", "B", "Winner")},
	IsRow:  isRow,
}

// isRow tells the row "x,y,model_b" from the header "winner,model_a,model_b".
func isRow(fields []string) bool {
	isWord := func(field string) bool { _, isKnown := scoreOfWord(field); return isKnown }
	isHeading := func(field string) bool { return isWord(field) || textfile.FoldHeading(field) == "winner" }
	return len(fields) == 3 && isWord(fields[2]) && !slices.ContainsFunc(fields[:2], isHeading)
}

// chooseRoles leaves one way of naming the systems, and one of giving the verdict.
func chooseRoles(t *tabular.Table) error {
	has := func(role string) bool { return t.Column(role).Found() }
	states := func(role string) bool { return has(role) && t.IsStated(role) }
	switch {
	case states("Winner") && states("Preference"):
		return t.File().Errorf(0, "state Winner or Preference, not both")
	case states("Loser") && (states("A") || states("B") || states("Preference")):
		return t.File().Errorf(0, "Loser goes with Winner alone, in place of A and B")
	case states("Preference"):
		t.Assign("Winner")
	case has("Winner"):
		t.Assign("Preference")
	case !has("Preference") && !t.IsStated("Winner") && t.Find("winner_model_a").Found():
		t.Assign("Winner", t.Lookup("winner_*")...)
	}
	needed := []string{"A", "B", "Winner"}
	switch {
	case states("Loser") || has("Loser") && !has("A") && !has("B"):
		t.Assign("A")
		t.Assign("B")
		needed = []string{"Winner"}
	case has("Preference"):
		needed = []string{"A", "B"}
		fallthrough
	default:
		t.Assign("Loser")
	}
	for _, role := range needed {
		if !has(role) {
			return t.Lacks(role)
		}
	}
	return nil
}
