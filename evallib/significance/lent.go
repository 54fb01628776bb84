package significance

import (
	"cmp"

	"evalnb/internal/lent"
)

func init() {
	lent.PlainMethod = func(interval any) string {
		i := interval.(*Interval)
		return cmp.Or(i.plainMethod, i.Method)
	}
	lent.DrawName = func(test any) string {
		t := test.(*Test)
		if t.Exact {
			return "arrangement"
		}
		return cmp.Or(t.drawName, "shuffle")
	}
}
