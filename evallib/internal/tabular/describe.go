package tabular

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// describe tells the file what was chosen, for provenance, notes and the preview.
func (t *Table) describe() {
	const mostNamed, rowsShown, columnsShown = 12, 5, 12
	var choices []string
	var shown []Column
	var preview textfile.Preview
	for _, role := range t.roleNames() {
		columns := t.roles[role]
		if len(columns) == 0 {
			continue
		}
		choices = append(choices, role+" from "+listOf(columns, mostNamed))
		for _, c := range columns[:min(len(columns), columnsShown)] {
			shown = append(shown, c)
			preview.Headings = append(preview.Headings, fmt.Sprintf("%s (%s)", role, c.label()))
		}
	}
	for _, row := range t.Rows[:min(len(t.Rows), rowsShown)] {
		fields := make([]string, len(shown))
		for i, c := range shown {
			fields[i] = textfile.Shortened(c.Text(row))
		}
		preview.Rows = append(preview.Rows, fields)
	}
	header := "no header"
	if t.HasHeader() {
		header = "a header"
	}
	layout := append([]string{t.origin + ", " + header}, choices...)
	reading := textfile.Reading{Preview: preview, Layout: strings.Join(layout, "; ")}
	reading.Answers = t.answers()
	spare := t.Spare()
	isWide := slices.ContainsFunc(t.roleNames(), func(role string) bool { return len(t.roles[role]) > 1 })
	switch {
	case choices != nil && len(spare) > 0:
		reading.Choice = fmt.Sprintf("Read %s; not %s.", strings.Join(choices, "; "), listOf(spare, mostNamed/2))
	case isWide:
		reading.Choice = fmt.Sprintf("Read %s.", strings.Join(choices, "; "))
	}
	t.file.Describe(reading)
}

// answers sums up the scored column. Tasks with classes or numbers compare those with the gold's by value.
func (t *Table) answers() textfile.Answers {
	at := slices.IndexFunc(t.spec.Roles, func(role Role) bool { return role.Answer && !role.Classes })
	if at < 0 || !t.Column(t.spec.Roles[at].Name).Found() {
		return textfile.Answers{}
	}
	role := t.spec.Roles[at]
	column, spare := t.Column(role.Name), t.Fitting(role.Name)
	answers := textfile.Answers{
		Role: role.Name, Column: column.String(), IsSure: t.IsStated(role.Name) || authorOf(column) == textfile.System,
	}
	for _, c := range spare[:min(len(spare), mostCandidates)] {
		if role.Fits != nil || c.At != t.Confidences().At {
			answers.Spare = append(answers.Spare, strings.Clone(c.Name()))
		}
	}
	for i := 0; role.Fits == nil && i < len(t.Rows); i++ {
		answers.Hash += xxh3.HashString(column.Text(t.Rows[i]))
	}
	return answers
}

// roleNames gives the Spec's roles in order, and then any that the task has added.
func (t *Table) roleNames() (roles []string) {
	for _, role := range t.spec.Roles {
		roles = append(roles, role.Name)
	}
	for _, role := range slices.Sorted(maps.Keys(t.roles)) {
		if !slices.Contains(roles, role) {
			roles = append(roles, role)
		}
	}
	return roles
}

func (c Column) label() string {
	if c.Heading == "" {
		return c.String()
	}
	return textfile.Shortened(c.Heading)
}

func listOf(columns []Column, most int) string {
	labels := make([]string, len(columns))
	for i, c := range columns[:min(len(columns), most)] {
		if labels[i] = c.String(); c.Heading != "" {
			labels[i] = textfile.Excerpt(c.Heading)
		}
	}
	return names.List(labels, most)
}
