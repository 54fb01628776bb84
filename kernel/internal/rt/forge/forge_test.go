package forge

import (
	"fmt"
	"log"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unsafe"
)

func TestMain(m *testing.M) {
	if err := Check(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func TestFailedCheckGivesTheCure(t *testing.T) {
	var missing *bool
	for _, holds := range []func() bool{func() bool { return false }, func() bool { return *missing }} {
		message := fmt.Sprint(verify([]assumption{{"maps", mapsWork}, {"teapots", holds}}))
		for _, want := range []string{runtime.Version(), "layout of teapots", "GOTOOLCHAIN=go1.27.3 go build"} {
			if !strings.Contains(message, want) {
				t.Errorf("%q lacks %q", message, want)
			}
		}
	}
}

// Package reflect finds a type's package through its method table, wherever this release puts that.
func TestEachKindHasItsMethodTable(t *testing.T) {
	for _, sample := range samples {
		draft := Declare(Declaration{Text: "main.T", PkgPath: "some/path", Layout: sample.Type})
		if got := draft.Type().PkgPath(); got != "some/path" {
			t.Errorf("a declared %s is in package %q", sample.Kind(), got)
		}
	}
}

func stubFor(t *testing.T, function any) Stub {
	t.Helper()
	forward := ForwardTo((*Interface)(unsafe.Pointer(&function)).Data)
	stub, err := NewStub(unsafe.Pointer(&forward))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stub.Free)
	return stub
}

// node has the layout of the type that TestRecursiveTypeWithMethod makes.
type node struct {
	Weight float64
	Next   *node
}

type scaler interface {
	Scale(by float64, label string) (float64, string)
}

func TestRecursiveTypeWithMethod(t *testing.T) {
	draft := Declare(Declaration{Text: "main.Node", PkgPath: "main", Layout: reflect.TypeFor[node](), PointerMethods: 1})
	draft.Define(StructOf([]reflect.StructField{
		{Name: "Weight", Type: reflect.TypeFor[float64]()},
		{Name: "Next", Type: reflect.PointerTo(draft.Type())},
	}))
	stub := stubFor(t, func(n *node, by float64, label string) (float64, string) { return n.Next.Weight * by, label + "!" })
	scale := reflect.TypeFor[scaler]().Method(0)
	draft.SetMethods(nil, []Method{{Name: scale.Name, Signature: scale.Type, Direct: stub, ViaInterface: stub}})

	v := reflect.NewAt(draft.Type(), unsafe.Pointer(&node{Next: &node{Weight: 1.5}}))
	runtime.GC()
	if got, want := fmt.Sprintf("%#v", v.Elem().Field(1)), "&main.Node{Weight:1.5, Next:(*main.Node)(nil)}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if weight, label := v.Interface().(scaler).Scale(2, "x"); weight != 3 || label != "x!" {
		t.Errorf("got %v, %q, want 3, \"x!\"", weight, label)
	}
	if _, ok := v.Elem().Interface().(scaler); ok {
		t.Error("the value has the pointer's method")
	}
}

func TestGoroutine(t *testing.T) {
	other := make(chan uintptr)
	go func() { other <- Goroutine() }()
	before := Goroutine()
	if <-other == before || Goroutine() != before {
		t.Error("Goroutine does not identify a goroutine")
	}
	if used := StackInUse(); used == 0 || used > 1<<20 {
		t.Errorf("a shallow stack uses %d bytes", used)
	}
}
