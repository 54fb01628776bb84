package tabular

import "slices"

// followOrder places the roles that are left by the first usual order that agrees with those that are settled.
// Under a header that names some roles, it does so only for a table of two columns.
func (t *Table) followOrder() {
	const narrow = 2
	start := 0
	if t.HasHeader() && t.Width > narrow && t.named(t.Header) > 0 {
		return
	} else if t.At(0).IsIndex() && t.Width > narrow && len(t.free()) == t.Width {
		start = 1
	}
	var chosen []string
	for _, order := range t.spec.Orders {
		roles, ok := t.agreeing(order, start)
		if ok && t.fits(roles, start) {
			chosen = roles
			break
		} else if ok && chosen == nil {
			chosen = roles
		}
	}
	for i, role := range chosen {
		if role == Unused {
			t.unused = append(t.unused, start+i)
		} else if role != Spare && !t.isSettled(role) {
			t.roles[role] = []Column{t.At(start + i)}
		}
	}
}

// agreeing gives an order's roles, if it is as wide as the table and gives no column a second role.
func (t *Table) agreeing(order Order, start int) (roles []string, ok bool) {
	roles, width := order.Roles, t.Width-start
	if last := len(roles) - 1; roles[last] == More && last <= width {
		roles, width = roles[:last], last
	}
	if len(roles) != width {
		return nil, false
	}
	free := t.free()
	for i, role := range roles {
		isFree := slices.ContainsFunc(free, func(c Column) bool { return c.At == start+i })
		isOfASide := t.HasHeader() && t.named(t.Header) > 0 && t.isHeading(t.heading(start+i))
		if role != Spare && role != Unused && !t.isSettled(role) && (!isFree || isOfASide) {
			return nil, false
		}
	}
	if order.When == nil {
		return roles, true
	}
	rows := slices.Clone(t.Rows[:min(len(t.Rows), sampleRows)])
	rows = slices.DeleteFunc(rows, func(row Row) bool { return len(row.Fields) < start+width })
	for i := range rows {
		rows[i].Fields = rows[i].Fields[start:]
	}
	return roles, len(rows) > 0 && order.When(rows)
}

func (t *Table) fits(roles []string, start int) bool {
	for _, role := range t.spec.Roles {
		if at := slices.Index(roles, role.Name); at >= 0 && role.Fits != nil && 2*t.At(start+at).Share(role.Fits) <= 1 {
			return false
		}
	}
	return true
}
