package retrieval

// This file finds the tables of scores that have several rows for a topic, which package scores reads.

import (
	"maps"
	"slices"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/measure"
	"evalnb/evallib/scores"
)

// longLoader gives the Loader that reads one measure from such a table, or nil if this is a matrix.
func (m *matrix) longLoader(l Loader) *scores.Loader {
	if l.Systems != nil || l.Layout.Transposed {
		return nil
	}
	t, wanted := m.table, m.Measures[0].Name
	long := &scores.Loader{Item: l.Topic, Measures: []string{wanted}, Layout: l.Layout}
	if l.LowerIsBetter {
		long.LowerIsBetter = long.Measures
	}
	if measures := m.measureColumn(); measures.Found() {
		if own := spellingOf(wanted, append(measures.Texts(), measures.Heading)); own != wanted {
			long.Layout.Rename = map[string]string{own: wanted}
			maps.Copy(long.Layout.Rename, l.Layout.Rename)
		}
		return long
	}
	system, topic := t.Find(append(systemHeadings(), "name")...), t.Column("Topic")
	if !system.Found() || !topic.Found() || topic.IsDistinct() || system.Share(textfile.IsNumber) > 0 {
		return nil
	}
	long.System = system.Name()
	if value := t.Find(spellingOf(wanted, t.Header.Fields), "value", "score"); value.Found() {
		long.Value = value.Name()
	}
	return long
}

// measureColumn is headed so or, in what trec_eval and ir_measures print, is one of the two before the score.
func (m *matrix) measureColumn() tabular.Column {
	t := m.table
	if c := t.Find("measure", "metric"); c.Found() && t.Find("value", "score").Found() && c.Share(textfile.IsNumber) == 0 {
		return c
	}
	isMeasure := func(name string) bool { return name == "runid" || trecName(name) != "" || name == m.Measures[0].Name }
	for at := 0; at < 2 && t.Width == 3; at++ {
		c, first := t.At(at), t.Rows[0].Fields
		if t.HasHeader() {
			first = t.Header.Fields
		}
		beginsWithRow := textfile.IsNumber(first[2]) || first[1] == "all"
		if beginsWithRow && slices.ContainsFunc(t.Sample(), func(row tabular.Row) bool { return isMeasure(c.Text(row)) }) {
			return c
		}
	}
	return t.At(-1)
}

// spellingOf finds how a file spells a measure, as AP for map.
func spellingOf(wanted string, spellings []string) string {
	spellings = slices.Compact(slices.Sorted(slices.Values(spellings)))
	if slices.Contains(spellings, wanted) {
		return wanted
	}
	for _, own := range spellings {
		if names.MeasureKey(own) == names.MeasureKey(wanted) || trecName(own) != "" && trecName(own) == trecName(wanted) {
			return own
		}
	}
	return wanted
}

// trecName is "" unless the name is that of one retrieval measure.
func trecName(name string) string {
	if found, err := measure.Parse(name); err == nil && len(found) == 1 {
		return found[0].Name
	}
	return ""
}
