package significance

import (
	"cmp"

	"evalnb/internal/lent"
)

func init() {
	lent.PlainMethod = func(result any) string {
		if c, ok := result.(*Comparison); ok {
			return c.plainMethod
		}
		i := result.(*Interval)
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
