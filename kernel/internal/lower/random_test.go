package lower_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

var (
	firstSeed = flag.Uint64("random.seed", 1, "the seed of the first random program")
	programs  = flag.Uint64("random.programs", 2, "how many random programs to compare with the compiler")
)

// TestRandomPrograms compares seeded random programs with the compiler.
func TestRandomPrograms(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			source := randomProgram(seed)
			compare(t, testenv.WriteFile(t, "random.go", source))
			if t.Failed() {
				path := t.ArtifactDir() + "/random.go"
				t.Log("the program, which -artifacts keeps:", path, os.WriteFile(path, []byte(source), 0o600))
			}
		})
	}
}

const randomPrelude = `package main

import (
	"fmt"
	"math"
	"slices"
)

type Score float64

func (s Score) String() string { return fmt.Sprintf("<%g>", float64(s)) }

type Inner struct {
	N int16
	S string
}

func (in Inner) Size() int  { return int(in.N) + len(in.S) }
func (in *Inner) Add(n int) { in.N += int16(n) }

type Record struct {
	Inner
	U uint8
	F Score
	A [3]int
}

type Sizer interface{ Size() int }

var ticks int

var shelf = make([]Record, 2)

func mixed(a, b Record) Record {
	a.A[0], b.U = b.A[1]+1, a.U+1
	if a.A[0]&1 == 0 {
		return a
	}
	return b
}

func tick() int { ticks++; return ticks % 5 }

func id[T any](v T) T { return v }

func short(s string) string { return s[:min(len(s), 12)] }

func bounded(x float64) int {
	if math.Abs(x) < 1e9 {
		return int(x)
	}
	return 0
}

func upTo(n int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); i++ {
		}
	}
}

var _ = slices.Sort[[]int]
`

const functionsPerProgram = 40

func randomProgram(seed uint64) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	var functions, calls strings.Builder
	for i := range functionsPerProgram {
		functions.WriteString(g.function(i))
		fmt.Fprintf(&calls, "fmt.Println(\"== f%d\")\nfor n := range 3 { fmt.Println(f%[1]d(n*%d-1)) }\n", i, 1+g.IntN(9))
	}
	return randomPrelude + functions.String() + "func main() {\n" + calls.String() + "}\n"
}

// A generator writes functions that always end, and that panic only in a statement with nothing else to do.
type generator struct {
	*rand.Rand
	variables map[string][]string // by type
	labels    []string            // of the loops around this point
	names     int
}

var scalarTypes = append([]string{"bool", "int", "int"}, orderedTypes...)

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) fresh(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) function(number int) string {
	g.variables = map[string][]string{"int": {"arg", "result"}, "string": {"text"}}
	var b strings.Builder
	fmt.Fprintf(&b, "func f%d(arg int) (result int, text string) {\n", number)
	b.WriteString("defer func() { if r := recover(); r != nil { fmt.Println(r) } }()\n")
	// What a closure captures lives in memory and the rest in registers; both kinds are wanted.
	b.WriteString("xs, m, r := []int{3, arg, 1}, map[string]int{\"a\": 1}, Record{Inner{2, \"in\"}, 3, 0.5, [3]int{arg}}\n")
	b.WriteString("p, sizer, later := &Record{}, Sizer(r), []func() int{}\n")
	all := []string{"xs", "m", "r", "*p", "sizer.Size()", "ticks"}
	for _, t := range scalarTypes {
		name := g.fresh("v")
		fmt.Fprintf(&b, "var %s %s = %s\n", name, t, g.literal(t))
		g.variables[t] = append(g.variables[t], name)
		all = append(all, name)
	}
	for range 12 {
		b.WriteString(g.statement(3) + "\n")
	}
	fmt.Fprintf(&b, "for _, f := range later { fmt.Println(f()) }\nfmt.Println(%s)\n", strings.Join(all, ", "))
	fmt.Fprintf(&b, "return %s, %s\n}\n", g.expression("int", 2), g.expression("string", 2))
	return b.String()
}

func (g *generator) block(depth int) string {
	lines := make([]string, 1+g.IntN(3))
	for i := range lines {
		lines[i] = g.statement(depth - 1)
	}
	return "{\n" + strings.Join(lines, "\n") + "\n}"
}

// scoped writes a block in which there is one more variable.
func (g *generator) scoped(name, t string, depth int) string {
	g.variables[t] = append(g.variables[t], name)
	defer func() { g.variables[t] = g.variables[t][:len(g.variables[t])-1] }()
	return "{\n_ = " + name + "\n" + g.block(depth) + "\n}"
}

// closure writes the body of a function literal, from which no jump leads out.
func (g *generator) closure(depth int) string {
	labels := g.labels
	defer func() { g.labels = labels }()
	g.labels = nil
	return g.block(depth)
}

func (g *generator) loop(depth int) string {
	label, name := g.fresh("loop"), g.fresh("i")
	head, t := pick(g, "%s := range 3", "%s := range upTo(3)", "_, %s := range xs", "%s := range r.A", "_, %s := range r.A"), "int"
	switch g.IntN(5) {
	case 0:
		head, t = "_, %s := range short(text + \"é\\xff\")", "int32"
	case 1:
		head = "%[1]s, fuel := 0, 4; %[1]s < 5 && fuel > 0; %[1]s, fuel = %[1]s+1, fuel-1"
	}
	g.labels = append(g.labels, label)
	defer func() { g.labels = g.labels[:len(g.labels)-1] }()
	return fmt.Sprintf("%s:\nfor %s {\nif %s { continue %[1]s }\n%[4]s\n}", label, fmt.Sprintf(head, name), g.expression("bool", 1), g.scoped(name, t, depth))
}

func (g *generator) statement(depth int) string {
	if depth == 0 {
		return g.simple()
	}
	switch g.IntN(14) {
	case 0, 1:
		return fmt.Sprintf("if %s %s else %s", g.expression("bool", 2), g.block(depth), g.block(depth))
	case 2, 3, 4:
		return g.loop(depth)
	case 5:
		return fmt.Sprintf("switch %s & 3 {\ncase 0, 2: %s\n%s\ndefault: %s\ncase 1: %s\n}",
			g.expression("int", 1), g.block(depth), pick(g, "fallthrough", ""), g.block(depth), g.block(depth))
	case 6:
		name, t := g.fresh("w"), pick(g, scalarTypes...)
		return fmt.Sprintf("if %s := %s; true %s", name, g.expression(t, 2), g.scoped(name, t, depth))
	case 7:
		return fmt.Sprintf("%sfunc() { defer func() { fmt.Println(recover()) }(); %s }()", pick(g, "", "", "defer "), g.closure(depth))
	case 8:
		return fmt.Sprintf("if len(later) < 6 { later = append(later, func() int { %s; return %s }) }", g.assignment(), g.expression("int", 1))
	case 9:
		return fmt.Sprintf("switch s := sizer.(type) {\ncase Record: r = s\ncase *Record: p = s\ndefault: %s\n}", g.block(depth))
	}
	return g.simple()
}

func (g *generator) assignment() string {
	t := pick(g, scalarTypes...)
	return g.place(t) + " = " + g.expression(t, 3)
}

// structs copies and changes structs whose address is never taken, and those in a slice.
func (g *generator) structs() string {
	record := func() string { return pick(g, "a", "b", "a", "b", "rs[0]", "rs[k&1]", "shelf[k&1]", "*p") }
	number := func() string { return pick(g, "k", "("+record()+").A[1]", "("+record()+").A[k&1]", "m[text]") }
	lines := []string{"{ a, k := *p, " + g.variable("int") + "; var b Record; rs := []Record{a, {U: 1}}"}
	for range 6 {
		x, y := record(), record()
		line := pick(g, x+" = "+y, x+", "+y+" = "+y+", "+x, x+" = mixed("+y+", "+record()+")",
			x+" = Record{Inner: ("+y+").Inner, A: [3]int{1, "+number()+"}}", "rs = append(rs[1:], "+x+")",
			number()+" += "+number()+" * 3", number()+" = "+number()+" - k", "k++", "b = Record{}", "shelf = rs")
		lines = append(lines, pick(g, line, line, "for range 2 { "+line+" }", "if k&2 == 0 { "+line+" }"))
	}
	return strings.Join(lines, "\n") + "\nfmt.Println(a, b, k, rs, shelf) }"
}

func (g *generator) simple() string {
	t, integer := pick(g, scalarTypes...), pick(g, integerTypes...)
	switch g.IntN(18) {
	case 10, 11:
		return g.structs()
	case 0:
		a, b := g.variable(t), g.variable(t)
		return fmt.Sprintf("%s, %s = %s, %s", a, b, pick(g, b, g.expression(t, 1)), a)
	case 1, 2:
		return g.place(integer) + pick(g, " += ", " -= ", " *= ", " ^= ", " &^= ") + g.expression(integer, 2)
	case 3:
		return g.place(integer) + pick(g, "++", "--")
	case 4:
		return fmt.Sprintf("fmt.Println(%s, %s(ticks), %s, tick())", g.expression(t, 3), pick(g, numberTypes...), g.expression(integer, 2))
	case 5:
		return pick(g, "if len(xs) < 8 { xs = append(xs, "+g.expression("int", 1)+") }", "if len(xs) > 3 { xs = xs[1:] }",
			"copy(xs[1:], xs)", "slices.Sort(xs)", "xs[0], xs[2] = xs[2], xs[0]", "delete(m, "+g.expression("string", 1)+")")
	case 6:
		return pick(g, "*p = r", "r = *p", "p = &r", "p = new(r)", "r.Inner, p.Inner = p.Inner, r.Inner", "p.A = r.A",
			fmt.Sprintf("r = Record{Inner: Inner{N: %s, S: p.S}, A: [3]int{%s, r.A[0], %s}}", g.expression("int16", 1), g.expression("int", 1), g.expression("int", 2)),
			fmt.Sprintf("p = &Record{U: %s, A: [3]int{ticks, 2: %s}}", g.expression("uint8", 1), g.expression("int", 2)),
			fmt.Sprintf("xs = []int{xs[1], ticks, %s, tick()}", g.expression("int", 1)),
			"sizer = r", "sizer = p", "sizer = r.Inner", "p.Add("+g.expression("int", 1)+")", "r.F += Score(arg) / 4")
	case 7:
		return fmt.Sprintf("if n, ok := m[%s]; ok { result += n } else { result -= n + 1 }", g.expression("string", 1))
	case 8:
		if len(g.labels) > 0 {
			return fmt.Sprintf("if %s { %s %s }", g.expression("bool", 1), pick(g, "break", "continue"), pick(g, g.labels...))
		}
	case 9:
		if g.IntN(4) == 0 {
			v := g.variable("int")
			return pick(g, "result = xs["+v+"&7]", "result %= "+v+"&3", "result <<= "+v+"%9", "r = sizer.(Record)", "text = text[:"+v+"&1]")
		}
	}
	return g.assignment()
}
