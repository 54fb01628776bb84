package lower_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"evalnb/kernel/internal/lower"
	"evalnb/kernel/internal/rt"
)

// TestPrograms shows that these sorts give Go's result. This shows that they take the ways which they are there to try.
func TestOrdersAreFound(t *testing.T) {
	source, err := os.ReadFile("testdata/orders.go")
	if err != nil {
		t.Fatal(err)
	}
	unit, err := check("orders.go", string(source))
	if err != nil {
		t.Fatal(err)
	}
	runtime := rt.New()
	t.Cleanup(runtime.Close)
	program, err := lower.Compile(runtime, unit)
	if err != nil {
		t.Fatal(err)
	}
	var methods, formulas []string
	for _, fn := range program.Definitions {
		if strings.HasPrefix(fn.Name, "by") && fn.Order == nil || strings.HasPrefix(fn.Name, "call") && fn.Order != nil {
			t.Errorf("%s has the order %v", fn.Name, fn.Order)
		}
		if fn.Formula != nil && strings.HasPrefix(fn.Name, "doc.") {
			formulas = append(formulas, fn.Name)
		}
		if fn.SliceMethod != nil {
			methods = append(methods, fn.Name)
		}
	}
	slices.Sort(formulas)
	if got, want := strings.Join(formulas, " "), "doc.apart doc.gain doc.length doc.sum"; got != want {
		t.Errorf("the formulas are %s, want %s", got, want)
	}
	slices.Sort(methods)
	const want = "named.Less parallel.Less ranked.Len ranked.Less ranked.Swap wrapped.Len wrapped.Less wrapped.Swap"
	if got := strings.Join(methods, " "); got != want {
		t.Errorf("the usual methods are %s, want %s", got, want)
	}
}
