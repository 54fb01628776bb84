package display

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/kernel/internal/output"
)

// Browse pages through the items of any results, with the Explain of each.
// For one system the worst item comes first, as in Worst. With a second system
// beside it the widest gap does, as in Disagreements, and both are explained.
//
//	display.Browse(res)
//	display.Browse(res.Select("bm25", "lm"))
func Browse(res *evallib.Results) error {
	if res == nil || len(res.Items()) == 0 || len(res.Systems()) == 0 || len(res.Measures()) == 0 {
		return errors.New("display.Browse: the results are empty")
	}
	systems, measures := res.Systems(), browsedMeasures(res)
	place := Slider("place", 1, float64(min(len(res.Items()), mostSteps)), 1)
	place.spec.Ranked = true
	inputs := []Control{
		Choice("system", systems...),
		Choice("beside", slices.Concat([]string{"(no other)"}, systems)...),
		Choice("measure", measures...),
		place,
	}
	if len(systems) == 1 {
		inputs = slices.Delete(inputs, 1, 2)
	}
	b := &browser{res: res}
	return explore(inputs, func(setting []int) (any, error) {
		if len(systems) == 1 {
			setting = slices.Insert(slices.Clone(setting), 1, 0)
		}
		order := itemOrder{system: systems[setting[0]], measure: measures[setting[2]]}
		order.other = order.system
		if setting[1] > 0 {
			order.other = systems[setting[1]-1]
		}
		return b.page(order, setting[3])
	})
}

// browsedMeasures puts last the measures under which no item is worse than another, such as counts.
func browsedMeasures(res *evallib.Results) []string {
	var judging, descriptive []string
	for _, name := range res.Measures() {
		if res.Scores(res.Systems()[0], name).Measure().Descriptive {
			descriptive = append(descriptive, name)
		} else {
			judging = append(judging, name)
		}
	}
	return append(judging, descriptive...)
}

// An itemOrder is by one system's worst items if other is the same system, and else by their gap.
type itemOrder struct{ system, other, measure string }

// A browser keeps the latest list of items, so that turning a page doesn't sort them again.
type browser struct {
	res   *evallib.Results
	order itemOrder
	items *evallib.Table
}

func (b *browser) list(order itemOrder) *evallib.Table {
	if b.items != nil && b.order == order {
		return b.items
	}
	if order.other == order.system {
		b.items = b.res.Worst(order.system, order.measure, 0)
	} else {
		b.items = b.res.Disagreements(order.system, order.other, order.measure, 0)
	}
	b.order = order
	return b.items
}

func (b *browser) page(order itemOrder, row int) (any, error) {
	items := b.list(order)
	if row >= items.Len() {
		return fmt.Sprintf("%s: the list has %d, so there is none at place %d.", items.Caption(), items.Len(), row+1), nil
	}
	heading, err := output.Of(rowOf(items, row))
	if err != nil {
		return nil, err
	}
	item := items.Cell(row, items.Columns()[0]).Text
	texts := []string{heading.Data["text/plain"]}
	var columns strings.Builder
	for _, system := range slices.Compact([]string{order.system, order.other}) {
		explained, err := output.Of(b.res.Explain(system, item))
		if err != nil {
			return nil, err
		}
		text, column := explained.Data["text/plain"], explained.HTML()
		if namesSystem := strings.HasPrefix(text, system); !namesSystem {
			text, column = system+"\n"+text, "<div><b>"+output.EscapeHTML(system)+"</b></div>"+column
		}
		texts = append(texts, text)
		columns.WriteString(`<div style="flex:1 1 0;min-width:0;overflow-x:auto">` + column + "</div>")
	}
	return browsedPage{
		html: heading.HTML() + `<div class="side-by-side" style="display:flex;gap:1.5em">` + columns.String() + "</div>",
		text: strings.Join(texts, "\n\n"),
	}, nil
}

// rowOf is one row of a table, with the table's notes and warnings.
func rowOf(t *evallib.Table, row int) *evallib.Table {
	one := evallib.NewTable(fmt.Sprintf("%s: %d of %d", t.Caption(), row+1, t.Len()), t.Columns()...)
	var cells []any
	for _, column := range t.Columns() {
		cells = append(cells, t.Cell(row, column))
	}
	one.Add(cells...)
	one.Note(t.Notes()...)
	one.Warn(t.Warnings()...)
	return one
}

type browsedPage struct{ html, text string }

func (p browsedPage) MIMEBundle() (map[string][]byte, error) {
	return map[string][]byte{"text/html": []byte(p.html), "text/plain": []byte(p.text)}, nil
}
