package scores

import (
	"cmp"
	"slices"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// attributes gives the task, a table's spare columns, and the fields of a log's documents.
func (j *join) attributes() []task.Attribute {
	tasks, abouts := make([]string, len(j.items.keys)), make([]string, len(j.items.keys))
	for _, entries := range slices.Backward(j.entries) {
		for _, e := range entries {
			tasks[e.at], abouts[e.at] = cmp.Or(e.task, tasks[e.at]), cmp.Or(e.about, abouts[e.at])
		}
	}
	var attributes []task.Attribute
	taskName := ""
	if slices.ContainsFunc(j.sheets, func(s *sheet) bool { return s.isLog }) && slices.Max(tasks) != "" {
		taskName = "task"
		attributes = append(attributes, task.Column(taskName, tasks))
	}
	var columns, fields index[string]
	for _, s := range j.sheets {
		for _, c := range s.spare {
			columns.add(c.Name())
		}
		for _, name := range s.aboutNames {
			fields.add(name)
		}
	}
	for _, name := range columns.keys {
		if values, ok := j.valuesOf(name); ok {
			attributes = append(attributes, task.Column(name, values))
		}
	}
	for _, key := range fields.keys {
		name := key
		if name == taskName {
			name = "sample task"
		}
		attributes = append(attributes, task.Attribute{Name: name, IsGiven: true, Value: func(item int) string {
			return textfile.Composed(textOf(memberAt(abouts[item], key)))
		}})
	}
	return attributes
}

// valuesOf gives a spare column's value for each item. It fails if an item has two, as under a system's answer.
func (j *join) valuesOf(name string) (values []string, ok bool) {
	columnIn := map[*sheet]tabular.Column{}
	for _, s := range j.sheets {
		if at := slices.IndexFunc(s.spare, func(c tabular.Column) bool { return c.Name() == name }); at >= 0 {
			columnIn[s] = s.spare[at]
		}
	}
	values = make([]string, len(j.items.keys))
	for _, entries := range j.entries {
		for _, e := range entries {
			c, has := columnIn[e.sheet]
			if !has {
				continue
			}
			value := c.Value(e.sheet.table.Rows[e.inTable])
			if e.sheet.table.File().Layout.IsMissing(value) {
				continue
			}
			if values[e.at] != "" && values[e.at] != value {
				return nil, false
			}
			values[e.at] = value
		}
	}
	return values, true
}
