package ner

import (
	"errors"
	"fmt"
	"iter"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
)

// An output is a system in some results, and where their items are in its trial.
type output struct {
	*trial
	name      string
	positions []int
}

func outputsOf(res *evallib.Results) (outputs []output, err error) {
	if res == nil {
		return nil, errors.New("the results are nil; make them with ner.Evaluate")
	}
	for _, system := range res.Systems() {
		t, positions, ok := task.TrialOf[*trial](res, system)
		if !ok {
			return nil, fmt.Errorf("the results hold no entities of %s; they must come from ner.Evaluate, "+
				"since saved results keep no text", system)
		}
		outputs = append(outputs, output{t, system, positions})
	}
	return outputs, nil
}

// verdictsOn gives each verdict on these items, with its item.
func (t *trial) verdictsOn(items []int) iter.Seq2[int, verdict] {
	return func(yield func(int, verdict) bool) {
		var m matching
		for _, item := range items {
			t.match(&m, item)
			for _, v := range m.verdicts() {
				if !yield(item, v) {
					return
				}
			}
		}
	}
}

// idOf names an entity by its item, its tokens and its type, as in 12:0-2:PER.
func (t *trial) idOf(item int, entity *span) string {
	start := entity.start - t.sentences[item].start
	label := entity.label
	if entity.classes != nil { // a vague one is labelled as each system has it
		label = entity.classes[0][0]
	}
	return fmt.Sprintf("%s:%d-%d:%s", t.ids[item], start, start+entity.length(), label)
}

func withCaveats(table *evallib.Table, res *evallib.Results) *evallib.Table {
	table.Note(res.Notes()...)
	table.Warn(res.Warnings()...)
	return table
}

// Errors has a row for each system and gold entity, the correct ones included, and for each spurious entity.
//
// The verdict is correct, wrong type, wrong extent, wrong type and extent, missed or spurious. The columns
// type, text, start and length describe the gold's entity, or the system's if it is spurious; start counts
// the item's tokens from 0. The column entity names it alike for all systems, and correct is 1 or 0.
//
//	ner.Errors(res.Where("length", ">= 30")).Save("errors.csv")
func Errors(res *evallib.Results) (*evallib.Table, error) {
	outputs, err := outputsOf(res)
	if err != nil {
		return nil, err
	}
	table := evallib.NewTable("Entities and what became of them", "system", "entity", outputs[0].gold.itemName(),
		"verdict", "type", "text", "system type", "system text", "start", "length", "correct")
	for _, o := range outputs {
		words := func(s *span) string { return o.gold.text.Brief(s.start, s.end) }
		for item, v := range o.verdictsOn(o.positions) {
			entity, givenType, givenText := v.entity(), "", ""
			if v.system != nil {
				givenType, givenText = v.system.label, words(v.system)
			}
			start, length := entity.start-o.sentences[item].start, entity.end-entity.start
			table.Add(o.name, o.idOf(item, entity), o.ids[item], evallib.Cell{Text: v.name, Tone: v.tone},
				entity.label, words(entity),
				givenType, givenText, start, length, int(one(v.isCorrect())))
		}
	}
	return withCaveats(table, res), nil
}
