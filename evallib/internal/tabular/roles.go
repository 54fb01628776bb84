package tabular

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// Column gives a role's column, or its first one.
func (t *Table) Column(role string) Column {
	if columns := t.roles[role]; len(columns) > 0 {
		return columns[0]
	}
	return t.At(-1)
}

// Several gives the columns of a role that may have many.
func (t *Table) Several(role string) []Column { return t.roles[role] }

// IsStated reports whether the user named the role's column, or said that it has none.
func (t *Table) IsStated(role string) bool { return t.file.Call.Stated(role) != nil }

// Assign gives a role the columns that only the task can find, such as a wide table's coders, or takes them away.
// Notes, provenance and the preview follow it.
func (t *Table) Assign(role string, columns ...Column) {
	t.roles[role] = columns
	t.describe()
}

// Spare gives the columns without a role, which stay with the items. A data frame's index is not among them.
func (t *Table) Spare() []Column { return slices.DeleteFunc(t.free(), Column.IsIndex) }

// IsSpare reports whether the file has the column, and it has no role.
func (c Column) IsSpare() bool {
	return slices.ContainsFunc(c.table.Spare(), func(spare Column) bool { return spare.At == c.At })
}

func (t *Table) free() []Column {
	isTaken := make([]bool, t.Width)
	for _, at := range t.unused {
		isTaken[at] = true
	}
	for _, columns := range t.roles {
		for _, c := range columns {
			if c.Found() && c.At < t.Width {
				isTaken[c.At] = true
			}
		}
	}
	return slices.DeleteFunc(t.Columns(), func(c Column) bool { return isTaken[c.At] })
}

// freeHeader is the header with the headings of the columns that have a role rubbed out.
func (t *Table) freeHeader() Row {
	header := Row{Fields: make([]string, t.Width)}
	for _, c := range t.free() {
		header.Fields[c.At] = c.Heading
	}
	return header
}

func (t *Table) isSettled(role string) bool {
	_, settled := t.roles[role]
	return settled
}

// settleRoles goes by what was stated, then by the headings, then by the usual orders.
func (t *Table) settleRoles() error {
	for _, role := range t.spec.Roles {
		if err := t.obey(role); err != nil {
			return err
		}
	}
	if t.HasHeader() {
		t.fillNumberedRoles()
		t.fillRoles(t.byHeading)
		t.fillRoles(t.byKindOfHeading)
	}
	t.followOrder()
	t.fillRoles(t.byElimination)
	for _, role := range t.spec.Roles {
		switch {
		case !t.Column(role.Name).Found() && !role.Optional:
			return t.Lacks(role.Name)
		case t.Column(role.Name).Found() && role.Answer && !t.IsStated(role.Name):
			t.doubtRivals(role)
		}
	}
	return nil
}

func (t *Table) fillRoles(find func(Role) Column) {
	for _, role := range t.spec.Roles {
		if t.isSettled(role.Name) {
			continue
		}
		if c := find(role); c.Found() {
			t.roles[role.Name] = []Column{c}
		}
	}
}

func (t *Table) obey(role Role) error {
	var columns []Column
	for _, name := range t.file.Call.Stated(role.Name) {
		found := t.Lookup(name)
		switch {
		case len(found) > 1 && !role.Several:
			return t.file.Errorf(t.Header.Line, "%s is %q, which stands for %d columns; name one, as in %s",
				role.Name, name, len(found), t.With(role.Name, found[0].Name()))
		case len(found) == 0 && (name != textfile.None || !role.Optional):
			return t.unknownColumn(role, name)
		}
		columns = append(columns, found...)
		t.roles[role.Name] = columns
	}
	for other, taken := range t.roles {
		for _, c := range columns {
			isSame := func(d Column) bool { return d.At == c.At && slices.Equal(d.path, c.path) }
			if other != role.Name && slices.ContainsFunc(taken, isSame) {
				return t.file.Errorf(t.Header.Line, "the column %q can't play two roles", c.Name())
			}
		}
	}
	return nil
}

func (t *Table) unknownColumn(role Role, name string) error {
	if !t.HasHeader() || isPosition(name) {
		return t.file.Errorf(0, "%s is %q, but the file has no such heading, and %s",
			role.Name, name, names.Count(t.Width, "column"))
	}
	return t.file.Errorf(t.Header.Line, "%w", names.Unknown("column", name, NamesOf(t.Columns())))
}

// NamesOf gives each column's [Column.Name].
func NamesOf(columns []Column) []string {
	all := make([]string, len(columns))
	for i, c := range columns {
		all[i] = c.Name()
	}
	return all
}

// ownHeadings are those that a word for a side may go with. "" is that word alone.
func (r Role) ownHeadings() []string {
	if r.Answer {
		return slices.Concat(r.Headings, r.Vague, []string{""})
	}
	return r.Headings
}

func (r Role) headingsOf(author textfile.Author) []string {
	switch author {
	case textfile.Annotators:
		return r.Gold
	case textfile.System:
		return r.System
	}
	return nil
}

func otherSide(author textfile.Author) textfile.Author {
	switch author {
	case textfile.Annotators:
		return textfile.System
	case textfile.System:
		return textfile.Annotators
	}
	return textfile.Anyone
}

// findFree is [Table.Find] among the columns that have no role yet. Several roles may share a nested column.
func (t *Table) findFree(headings []string) Column {
	if len(headings) == 0 {
		return t.At(-1)
	}
	folded := t.freeHeader().Fields
	for i, heading := range folded {
		folded[i] = textfile.FoldHeading(heading)
	}
	for _, heading := range headings {
		if at := slices.Index(folded, textfile.FoldHeading(heading)); at >= 0 {
			return t.At(at)
		}
		if nested := t.nested(heading); nested.Found() {
			return nested
		}
	}
	return t.At(-1)
}

// byHeading prefers the author's own column to a plain one, which may be the gold's, carried along.
func (t *Table) byHeading(role Role) Column {
	plain := t.findFree(slices.Concat(role.Headings, role.Vague))
	if own := t.columnOf(t.file.Call.Author, role, plain); own.Found() {
		return own
	}
	return plain
}

// columnOf finds one side's column for a role. Of classes, it must hold those of the plain column, if there is one.
func (t *Table) columnOf(author textfile.Author, role Role, plain Column) Column {
	if c := t.findFree(role.headingsOf(author)); c.Found() || author == textfile.Anyone || role.ID {
		return c
	}
	headed := t.At(t.freeHeader().FindBy(author, role.ownHeadings()...))
	if !role.Classes {
		return headed
	}
	holdsClasses := func(c Column) bool { return !plain.Found() || 2*t.shared(c, plain, asIs) > 1 }
	isOutput := strings.EqualFold(headed.Heading, "output")
	isSure := headed.Found() && !isOutput && (!plain.Found() || t.shared(headed, plain, asIs) > 0)
	for _, c := range t.free() {
		if c.At == headed.At && isSure || c.At != headed.At && authorOf(c) == author && holdsClasses(c) {
			return c
		}
	}
	if headed.Found() && holdsClasses(headed) {
		return headed
	}
	return t.At(-1)
}

// authorOf leaves out the headings of columns that name a model or a key.
func authorOf(c Column) textfile.Author {
	if words := textfile.WordsOf(c.Heading); len(words) == 1 && words.Has("model key") {
		return textfile.Anyone
	}
	return textfile.AuthorOf(c.Heading)
}

// byKindOfHeading finds ids under a heading such as tweet_id, and classes beside the other side's.
func (t *Table) byKindOfHeading(role Role) Column {
	switch {
	case role.ID:
		for _, c := range t.free() {
			if words := textfile.WordsOf(c.Heading); len(words) > 1 && words.EndIn("id") && c.IsDistinct() {
				return c
			}
		}
		if c := t.findFree([]string{"index", "idx"}); c.Found() {
			return c
		}
		free := t.free()
		if at := slices.IndexFunc(free, Column.IsIndex); at >= 0 {
			return free[at]
		}
	case role.Classes:
		return t.besideOtherSide(role)
	}
	return t.At(-1)
}

// besideOtherSide finds a column, such as "sentiment" or "bert", that holds the same classes as the other side's.
// Failing that, it takes the other side's, with a warning.
func (t *Table) besideOtherSide(role Role) Column {
	side := otherSide(t.file.Call.Author)
	other := t.columnOf(side, role, t.At(-1))
	if !other.Found() {
		return other
	}
	for _, c := range t.candidates() {
		if c.At != other.At && authorOf(c) != side && !c.IsDistinct() && 2*t.shared(c, other, asIs) > 1 {
			return c
		}
	}
	t.file.Report(t.Header.Line, diag.Warnf(diag.Swapped,
		"the %s are headed %s; check that the gold and the system are not swapped, and if not, use %s",
		plural(role.Name), textfile.Excerpt(other.Heading), t.With(role.Name, other.Name())))
	return other
}

func plural(role string) string { return names.Plural(strings.ToLower(role)) }

// byElimination gives the answer the only column that is left for it. Classes recur, as the items' texts don't.
func (t *Table) byElimination(role Role) Column {
	if !role.Answer || !role.Classes && role.Fits == nil {
		return t.At(-1)
	}
	left := t.Fitting(role.Name)
	if role.Classes && t.HasHeader() && len(left) > 1 && len(left) <= mostCandidates {
		left = slices.DeleteFunc(left, Column.IsDistinct)
	}
	if len(left) != 1 || authorOf(left[0]) != textfile.Anyone && authorOf(left[0]) == otherSide(t.file.Call.Author) {
		return t.At(-1)
	}
	return left[0]
}

// Fitting gives the spare columns of which most fields fit a role.
func (t *Table) Fitting(role string) []Column {
	fits := t.role(role).Fits
	return slices.DeleteFunc(t.Spare(), func(c Column) bool { return fits != nil && 2*c.Share(fits) <= 1 })
}

func (t *Table) role(name string) Role {
	if at := slices.IndexFunc(t.spec.Roles, func(role Role) bool { return role.Name == name }); at >= 0 {
		return t.spec.Roles[at]
	}
	return Role{Name: name}
}

// Lacks is the error for a role without a column. It gives the call for each column that could play it.
func (t *Table) Lacks(role string) error {
	wanted := strings.ToLower(role)
	if headings := t.role(role).Headings; len(headings) > 0 {
		wanted = headings[0]
	}
	named := slices.DeleteFunc(t.Columns(), Column.IsIndex)
	problem := fmt.Sprintf("no column is headed %q; the header has %s", wanted, names.List(NamesOf(named), 12))
	switch {
	case !t.HasHeader():
		problem = fmt.Sprintf("the file has %s, and no header that names the %s", names.Count(t.Width, "column"), wanted)
	case t.Header.IsNameless(t.Rows[0]):
		problem += " (pandas and R give these to columns without names; name the roles, as in " + t.InOrder(true) + ")"
	case t.mayLackHeader():
		problem += " (the first row must name the columns; if it is data, number them, as in " + t.InOrder(false) + ")"
		if t.headerIsLikeRows() { // a call with its fields for headings would lose a row
			return t.file.Errorf(t.firstLine(), "%s", problem)
		}
	}
	candidates := t.Fitting(role)
	if len(candidates) == 0 {
		return t.file.Errorf(t.firstLine(), "%s", problem)
	}
	return t.file.Errorf(t.firstLine(), "%s; say which column it is: %s", problem, t.Cures(role, candidates...))
}

// mayLackHeader is true where the first row is a header only because the task needs one.
func (t *Table) mayLackHeader() bool {
	if t.headings != headerUnknown || t.layout.Header || t.At(0).IsIndex() {
		return false
	}
	return t.named(t.Header) == 0 || t.headerIsLikeRows() && !t.isPlainlyHeader(t.Header)
}

func (t *Table) headerIsLikeRows() bool { return hasNumber(t.Header) || t.recurs(t.Header) }

// InOrder gives the call under which the columns after any index play the roles in their order:
// all of them if there is a column for each, and else those that are needed.
func (t *Table) InOrder(hasHeader bool) string {
	columns, roles := slices.DeleteFunc(t.Columns(), Column.IsIndex), t.spec.Roles
	if len(columns) == len(roles)+1 && columns[0].Share(textfile.IsNumber) == 1 && columns[0].IsDistinct() {
		columns = columns[1:]
	}
	needed := slices.DeleteFunc(slices.Clone(roles), func(role Role) bool { return role.Optional })
	if len(columns) != len(roles) && len(needed) > 0 {
		roles = needed
	}
	settings := textfile.Settings{"Layout.Header": hasHeader, "Layout.NoHeader": !hasHeader}
	for i, role := range roles[:min(len(roles), len(columns))] {
		if settings[role.Name] = strconv.Itoa(columns[i].Number()); hasHeader {
			settings[role.Name] = columns[i].Name()
		}
	}
	return t.file.Call.With(settings)
}

// mostCures is the number of calls that one message offers.
const mostCures = 6

// Cures gives the call that takes each of these columns for a role. Of many, or for classes,
// it prefers those whose values recur.
func (t *Table) Cures(role string, columns ...Column) string {
	if len(columns) > mostCures || t.role(role).Classes {
		columns = slices.Clone(columns[:min(len(columns), mostCandidates)])
		if few := slices.DeleteFunc(slices.Clone(columns), Column.IsDistinct); len(few) > 0 {
			columns = few
		}
	}
	var calls []string
	for _, c := range columns[:min(len(columns), mostCures)] {
		calls = append(calls, t.With(role, c.Name()))
	}
	return strings.Join(calls, " or ")
}

func (t *Table) fillNumberedRoles() {
	for _, role := range t.spec.Roles {
		if role.Numbered == nil || t.isSettled(role.Name) {
			continue
		}
		isOther := func(c Column) bool { return !role.isNumbered(c.Heading) }
		if columns := slices.DeleteFunc(t.free(), isOther); len(columns) > 1 {
			t.roles[role.Name] = columns
		}
	}
}

func (r Role) isNumbered(heading string) bool {
	return slices.Contains(r.Numbered, strings.TrimRight(textfile.FoldHeading(heading), "0123456789"))
}
