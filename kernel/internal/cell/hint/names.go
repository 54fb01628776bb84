package hint

import (
	"slices"
	"strings"
)

// foreignWords says what Go has in place of a name from Python or R. A key lists several.
var foreignWords = []rule{
	{"None NULL null", "write nil; a number can't be nil, so a missing one is math.NaN()"},
	{"next", "go on to the loop's next round with continue"},
	{"NA NaN nan", "write math.NaN(), and test with math.IsNaN(x)"},
	{"Inf inf", "write math.Inf(1)"},
	{"pi", "write math.Pi"},
	{"float double numeric", "the type of fractions is float64"},
	{"integer", "the type of whole numbers is int"},
	{"str", "the type of text is string; fmt.Sprint(x) makes text of any value"},
	{"boolean logical", "the type is bool"},
	{"as", "convert with float64(n), int(x) or fmt.Sprint(x), and read a number from text with strconv.ParseFloat(s, 64)"},
	{"is", "test for a missing number with math.IsNaN(x)"},
	{"np pd plt numpy pandas", noImport},
	{"help", forHelp},
	{"self this", "a method names its receiver: func (r Row) Score() float64 { return r.Hits }"},
	{"pass", "a block may be empty: { }"},
	{"unsafe", "unsafe is not available in a cell"},
}

// foreignFunctions does the same for a name that is called. Uncalled, sum or mean is more likely a variable.
var foreignFunctions = []rule{
	{"length nrow nchar", "write len(xs)"},
	{"sum", adding},
	{"mean", "write stat.Mean(xs, nil)"},
	{"sd std", "write stat.StdDev(xs, nil)"},
	{"abs", "write math.Abs(x)"},
	{"sqrt", "write math.Sqrt(x)"},
	{"exp", "write math.Exp(x)"},
	{"log", "write math.Log(x); log is the package for messages"},
	{"log2", "write math.Log2(x)"},
	{"pow", power},
	{"round", `write math.Round(x), or print with fmt.Printf("%.3f", x)`},
	{"sorted sort", "sort a slice in place with slices.Sort(xs)"},
	{"enumerate zip seq seq_along", loops},
	{"list tuple", lists},
	{"dict", `a map names its types: map[string]float64{"a": 0.5}`},
	{"set", "use a map as a set: map[string]bool{}"},
	{"cat printf", "print with fmt.Println or fmt.Printf"},
	{"paste paste0 sprintf format", format},
	{"open", "open a file with os.Open(path), or read it whole with os.ReadFile(path)"},
	{"library require", noImport},
	{"class typeof", showType},
	{"summary", "a value shows itself as a cell's last line; ?name lists what else it can do"},
	{"ifelse", noConditional},
	{"rep", "write slices.Repeat(xs, n), or make([]float64, n) for zeros"},
	{"rev reversed", "reverse a slice in place with slices.Reverse(xs)"},
	{"head", "the first n elements are xs[:n]"},
	{"which", "find a position with slices.Index(xs, x)"},
	{"Counter table", "count in a map: counts := map[string]int{}, then counts[word]++ in a loop"},
	{"cumsum", "write floats.CumSum(make([]float64, len(xs)), xs)"},
	{"sapply lapply filter", "loop with for _, x := range xs { ys = append(ys, …) }"},
	{"floor", "write math.Floor(x)"},
	{"ceil ceiling", "write math.Ceil(x)"},
	{"plot", "draw with plots.Line(xs, ys); ?plots lists the other figures"},
}

// foreignMembers does the same for what follows a dot.
var foreignMembers = []rule{
	{"append push extend", "write xs = append(xs, x)"},
	{"len length size shape", "write len(xs)"},
	{"keys", "write slices.Sorted(maps.Keys(m)), or loop with for key := range m"},
	{"items values", "loop with for key, value := range m"},
	{"get", "write m[key]; a missing key gives zero"},
	{"sort", "write slices.Sort(xs)"},
	{"split", `write strings.Fields(s) or strings.Split(s, ",")`},
	{"join", `write strings.Join(xs, ", ")`},
	{"strip", "write strings.TrimSpace(s)"},
	{"lower", "write strings.ToLower(s)"},
	{"upper", "write strings.ToUpper(s)"},
	{"replace", "write strings.ReplaceAll(s, old, new)"},
	{"startswith", "write strings.HasPrefix(s, prefix)"},
	{"endswith", "write strings.HasSuffix(s, suffix)"},
	{"format", format},
	{"mean", "write stat.Mean(xs, nil)"},
	{"sum", adding},
	{"count", "count in a loop: for _, x := range xs { if x == wanted { n++ } }"},
	{"index", "write slices.Index(xs, x), which is -1 if there is none"},
	{"copy", "write slices.Clone(xs) or maps.Clone(m)"},
}

// InPlaceOf says what Go has in place of a name from Python or R, or "".
func InPlaceOf(name string) string {
	return lookUp(slices.Concat(foreignWords, foreignFunctions), name)
}

func lookUp(habits []rule, name string) string {
	for _, r := range habits {
		if slices.Contains(strings.Fields(r.pattern), name) {
			return r.advice
		}
	}
	return ""
}

// unknownMember advises on a field or method that isn't there.
func unknownMember(name string, candidates []string) string {
	best, distance := nearest(name, candidates)
	if advice := lookUp(foreignMembers, name); advice != "" && (best == "" || distance > 0) {
		return advice
	}
	if best != "" {
		return "did you mean " + best + "?"
	}
	return ""
}

// nearest returns the candidate that name is most likely a slip for, or "".
func nearest(name string, candidates []string) (best string, distance int) {
	near := Near(name, candidates)
	if near == nil {
		return "", 0
	}
	return near[0], edits(fold(name), fold(near[0]))
}

// Near returns the candidates that name may be a slip for, the likeliest first.
func Near(name string, candidates []string) (near []string) {
	typed := fold(name)
	most := min(len(typed)/3, 3)
	distances := map[string]int{}
	for _, candidate := range candidates {
		meant := fold(candidate)
		if candidate == name || max(len(typed)-len(meant), len(meant)-len(typed)) > most {
			continue
		}
		if distances[candidate] = edits(typed, meant); distances[candidate] <= most {
			near = append(near, candidate)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return distances[a] - distances[b] })
	return near
}

// fold drops what counts for nothing in a slip: case and underscores.
func fold(name string) []rune { return []rune(strings.ToLower(strings.ReplaceAll(name, "_", ""))) }

// edits counts the insertions, deletions, replacements and swaps of neighbours from a to b.
func edits(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
