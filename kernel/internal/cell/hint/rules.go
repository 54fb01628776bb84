package hint

const (
	quotes    = `text goes in double quotes, as in "map"; single quotes hold one character`
	power     = "Go has no power operator: write math.Pow(x, y), or x*x"
	assign    = "declare a variable with x := value, and change it with x = value"
	lists     = `a list names its type: []float64{0.5, 0.25} or []string{"a", "b"}`
	loops     = "a loop is for i, x := range xs { … }, or for i := range 10 { … }"
	functions = "a function is func name(x float64) float64 { return … }"
	logic     = "write && for and, || for or, and ! for not"
	noImport  = "the library needs no import: call retrieval.Evaluate or math.Log directly; %help lists the packages"
	contains  = "test membership with slices.Contains(xs, x), or with _, ok := m[key] for a map"
	format    = `format text with fmt.Sprintf("%s: %.3f", name, value)`
	negative  = "indices run from 0 to len(xs)-1; the last element is xs[len(xs)-1]"
	adding    = "add up a []float64 with floats.Sum(xs), and other lists in a loop"
	counting  = "true and false are not numbers: test with if hit { … }, and count with if hit { n++ }"
	forHelp   = "for help, run ?name in a cell of its own, or press Shift-Tab on a name; %help lists the packages"
	typeLast  = "a parameter's type follows its name, and the result's type comes last: func f(k int) float64 { … }"

	showType = `show a value's type with fmt.Printf("%T", x), or all with %who`
	counted  = "a loop that counts is for i := 0; i < n; i++ { … }"
	settings = "settings go in braces, each with a colon and no quotes on its name: retrieval.Scorer{Depth: 10}"
	braces   = "a block goes in braces, not after a colon: if x > 0 { … }"

	noConditional = "Go has no conditional expression: assign in if … { } else { }"
)

// syntaxMessages go by the parser's message.
var syntaxMessages = []rule{
	{`illegal rune literal|rune literal not terminated`, quotes},
	{`illegal character U\+0023`, "a comment starts with //"},
	{`illegal character U\+0024`, "select a field with a dot: x.Name"},
	{`curly quotation mark|illegal character U\+201[89CD]`, `use straight quotes, as in "map"; a word processor may have curled them`},
	{`illegal character U\+00A0`, "this is a no-break space; type an ordinary one"},
	{`illegal character U\+00B[23]`, power},
	{`illegal character U\+(00D7|00B7|00F7|2212|2013|226[045])`, "type the operators as * / - <= >= and !="},
	{`unknown escape sequence`, "put a pattern or a Windows path in back quotes, as in `\\d+`, or double each backslash"},
	{`comment not terminated`, "close the comment with */"},
	{`string literal not terminated`, "close the quotes on the same line; text of several lines goes in back quotes"},
}

// syntaxLines go by the line that doesn't parse.
var syntaxLines = []rule{
	{`^def\s`, functions},
	{`\bfunction\s*\(`, functions},
	{`\blambda\b`, "a function value is func(x float64) float64 { return … }"},
	{`^class\s`, "declare a type with type Name struct { … }, and its methods with func (n Name) Method() { … }"},
	{`^(from\s+\S+\s+import\b|import\s+[\w.]+(\s+as\s+\w+)?$)`, noImport},
	{`^(!|pip\s|conda\s)`, "a cell holds Go, not shell commands"},
	{`^\?|\?$`, forHelp},
	{`\[.*\bfor\b.*\bin\b.*\]`, "Go has no comprehensions: loop with for _, x := range xs { ys = append(ys, …) }"},
	{`^for\b.*\bin\b`, loops},
	{`^for\b.*\brange\s*(\([^()]*,|\w+\s*(:|\.\.))`, "count from 1 to n with for i := 1; i <= n; i++ { … }"},
	{`^for\s*\(.*;`, "a loop's header has no brackets: for i := 0; i < n; i++ { … }"},
	{`^for\b[^;{]*,[^;{]*\+\+\s*\{`, counted},
	{`^for\s+\w+(,\s*\w+)?\s*:=\s*[\w.()]+\s*\{|^for\s+[\w, ]+\srange\b`, loops},
	{`^func\b[^{]*(->|\(\[\]\w+\s+\w|\w\s*:\s*[\w\[])`, typeLast},
	{`^func\s+\w+\([^)]*=`, "a parameter has no default: give every argument in each call"},
	{`\w::\w`, "a dot follows a package's name: retrieval.Evaluate"},
	{`\p{Lu}\w*\{[^}]*\b\p{Lu}\w*\s*=[^=]`, settings},
	{`[(,]\s*map\s*[,)]`, `a measure's name goes in quotes: "map"`},
	{`\[\]\s*\{|\[\]\w+\[`, lists},
	{`=\s*\w+:\w+$`, "Go has no a:b; list the numbers, as in []int{1, 2, 3}, or count with for i := 1; i <= n; i++ { … }"},
	{`%/%`, "/ on two ints drops the remainder"},
	{`\d\s*%\s*($|[,)])`, "write a percentage as a fraction: 0.75"},
	{`^while\b`, "a while loop is for condition { … }"},
	{`\belif\b`, "write } else if condition {"},
	{`^(try|except|finally)\b`, "a function that can fail returns an error: write v, err := f(), then test err != nil"},
	{`^raise\b`, `stop with panic("message"), or return an error`},
	{`^with\b.*\bas\b`, "open a file with f := os.Open(path), or read it whole with os.ReadFile(path)"},
	{`^else\b`, "else goes on the line of the closing brace: } else {"},
	{`^(if|for|switch|func)\b.*:$|\bif\s[^{}\[\]]*:[^=]`, braces},
	{`^if\b.*\bthen\b`, "a block goes in braces, with no then: if x > 0 { … }"},
	{`^if\b.*(<>|=>|=<)`, "the comparisons are == != < <= > and >="},
	{`=>`, "a function value is func(x float64) float64 { return … }"},
	{`^(\+\+|--)\w`, "write x++, as a statement of its own"},
	{`\[[^\]]*::`, "a slice has no step: reverse one in place with slices.Reverse(xs), or loop"},
	{`^type\s*\(\w+\)$`, showType},
	{`\.map\b`, `look a value up with res.Value("system", "map")`},
	{`\.\p{Lu}\w*\(\s*\p{Lu}\w*\s*:`, settings},
	{`%in%|[\w"]\s+(not\s+)?in\s`, contains},
	{`%>%|\|>`, "Go has no pipe: nest the calls, or keep each result in a variable"},
	{`%%`, "the remainder is x % y"},
	{`\s(and|or)\s|\bnot\s`, logic},
	{`\bis\s+(not\s+)?None`, "compare with == nil or != nil"},
	{`\bf""`, format},
	{`""""`, "text of several lines goes in back quotes"},
	{`\?.*:|\S\s+if\s.*\selse\s`, noConditional},
	{`(=|\(|,|^)\s*\[[^\]]*,|=\s*\[[^\]]*\]$|[(,]\s*\[\w+\]\s*[,)]|=\s*\{[^:}]+\}`, lists},
	{`=\s*\{`, `a map names its types: map[string]float64{"a": 0.5}`},
	{`\w\s*\(.*\b\w+\s*=[^=]`, "arguments have no names: pass them in order, and settings in a struct, as in retrieval.Scorer{RelevanceLevel: 2}"},
	{`^print\s+[^(]`, "print with fmt.Println(x)"},
	{`^(let|const|int|float|double|string)\s+\w+\s*=`, assign},
	{`\b(type|func|range|map|var|default|select|go|case|package|interface)\s*(:=|=[^=]|,.*:=)`, "$1 is a keyword, so it can't be a name"},
	{`[=(].*\w(\+\+|--)`, "x++ is a statement of its own, and has no value"},
	{`^(if|for|switch|func)\b[^{]*$`, "$1 needs braces even around one statement, with the { on the same line as $1"},
	{`[=(+*/-]\s*\d+(\.\d+)?\s*[a-df-zA-DF-Z]\w*\s*([-+*/)]|$)`, "write every multiplication with *, as in 2 * p * r"},
	{`^[.+*/&|]`, "to go on in the next line, end this one with the dot or the operator"},
}

var lastResorts = []rule{
	{`expected 1 expression`, "show several values with fmt.Println(a, b)"},
	{`missing ',' before newline`, "in a list of several lines, the last one ends with a comma too"},
	{`found assignment`, "compare with ==; a single = assigns"},
	{`expected '\(', found`, "inside a function or a block, declare a function as name := func(x int) int { … }"},
}

// checkLines go by the type checker's message, a newline, and the line.
var checkLines = []rule{
	{`Save undefined \(type evallib\.View\b`, `save an explanation with evallib.Save(res.Explain(system, item), "item.html")`},
	{`^(undefined|invalid operation: cannot send).*\n[\w.]+\s*<-`, assign},
	{`^(undefined: .*|.* is not a type)\n.*\bfunc\s*\w*\(\w+(,\s*\w+)*\)`, "each parameter needs a type: func mean(xs []float64) float64 { … }"},
	{`^undefined: .*\nfor\s+[\w, ]+=\s*range\b`, loops},
	{`^undefined: .*\nfor\s+\w+\s*=[^=].*;`, counted},
	{`^undefined: [TF]\n.*\bbool\b`, "write true and false"},
	{`is not a generic type\)\n.*\[\]\w+\[`, lists},
	{`^(undefined: .*|.* is not a type)\nfunc\s+\w+\((.*,\s*)?(int|float64|float|bool|string)\s+\w`, typeLast},
	{`^assignment mismatch: 1 variable but 2 values\n.*\d,\d`, "a number has a decimal point, not a comma: 0.5"},
	{`^invalid operation: .* [<>=!]=? .*mismatched types (.*\bstring and .*\b(int|float)|.*\b(int|float)\w* and .*\bstring)`,
		"one side is text and the other a number: read the text with strconv.Atoi or strconv.ParseFloat, or drop the quotes"},
	{`^not enough arguments in call to (\w+\.\p{Lu}\w*)\.(\w+)`, "settings need braces, even if they are empty: $1{}.$2(…)"},
	{`cannot indirect.*\n.*\*\*`, power},
	{`^undefined: c\n.*\bc\(`, lists},
}

// unknownLines go by the line in which a name is undefined.
func unknownLines(name string) []rule {
	const word = `[\pL\d_]+`
	whole := `(^|[^\pL\d_.])` + name
	return []rule{
		{whole + `\s*(\+\+|--|[-+*/]=|:?=.*[^\pL\d_.]` + name + `\b)`,
			"a variable needs a first value before it can change: write " + name + " := 0.0 before the loop, and no := inside"},
		{`^(` + word + `, *)*` + name + `(, *` + word + `)* *=[^=]`, assign},
	}
}

// checkMessages go by the type checker's message.
var checkMessages = []rule{
	{`operator \^ not defined`, power},
	{`mismatched types (int\w*|float64) and (int\w*|float64)`, "Go never converts a number by itself: write float64(n)"},
	{`mismatched types (int\w*|float64) \(previous argument\) and (int\w*|float64)`, "Go never converts a number by itself: write float64(n)"},
	{`^cannot convert .*string.* to type (int|float)`, "read a number from text with strconv.Atoi(s) or strconv.ParseFloat(s, 64)"},
	{`^too many arguments in call to math.Round`, `math.Round gives a whole number; print decimals with fmt.Printf("%.2f", x)`},
	{`^not enough arguments in call to stat\.\w+\n\s*have \(\[\]float64\)`, "the second argument is the weights: give nil for none"},
	{`^invalid field name "|(missing argument in|too many arguments in) conversion to \w+\.\p{Lu}`, settings},
	{`^cannot use (\S+) \(variable of type \*\w+\.System\) as string`, "results know a system by its name: $1.Name()"},
	{`^range over .* permits only one iteration variable`, "range over the list itself, not its length: for i, x := range xs"},
	{`^cannot use nil as float64`, "a number can't be nil: a missing one is math.NaN()"},
	{`^non-name \w+\.\w+ on left side`, "a name has no dots, and a field is set with =, not :="},
	{`^invalid argument: .*type map\[.* cannot be ordered`, "for a map's values, write slices.Max(slices.Collect(maps.Values(m)))"},
	{`^non-boolean condition|operator ! not defined`, "a condition must be true or false: write n != 0, or len(xs) > 0"},
	{`operator [&|] not defined on .*bool`, logic},
	{`mismatched types .*\bbool\b.*\b(int|float)|mismatched types .*\b(int|float).*\bbool\b|type bool\) to type (int|float)`, counting},
	{`untyped int constant\) as bool value`, "write true and false, not 1 and 0"},
	{`^invalid argument: .*\[\].* cannot be ordered`, "for a list, write slices.Max(xs) or slices.Min(xs)"},
	{`index .*float.* must be integer|^cannot range over .*float`, "a position or a count is an int: write int(x)"},
	{`^(\[\]|map\[)\S+ \(type\) is not an expression`, "a type needs braces to be a value, even an empty one: []int{} or map[string]int{}"},
	{`^too many arguments in conversion to \[\]`, lists},
	{`cannot index .*\*evallib\.Results`, `look a value up with res.Value("system", "measure"); ?Results lists more`},
	{`cannot index .*\*evallib\.Table`, `take a column with table.Column("name"); ?evallib.Table lists more`},
	{`cannot (?:index|slice|range over) (\S+) \(value of type func\(\) `, "call it first: $1()"},
	{`cannot call .*(int|float)\w* is not a function`, "write every multiplication with *, as in 2 * (p + r)"},
	{`untyped rune.*\bstring\b|mismatched types string and untyped rune`, quotes},
	{`mismatched types.*\bstring\b`, format},
	{`^cannot use (.{1,40}) \((variable|value) of type int\w*\) as float64`, "Go never converts a number by itself: write float64(n), and convert before you divide"},
	{`of type float64\) as int value in return`, "the function's first line says that it gives an int: make that float64 to keep the fraction"},
	{`of type float64\) as int\b`, "Go never converts a number by itself: write int(x), which drops the fraction, or int(math.Round(x))"},
	{`untyped float constant\) (truncated to|as) int`, "the other value is an integer: convert it with float64(n), or declare it as 0.0"},
	{`of type \[\]int\) as \[\]float64`, "declare the list as []float64{…}; a slice can't be converted as a whole"},
	{`^no new variables on left side`, "the name is already declared in this cell or block: change it with =, or declare it again in a later cell"},
	{`^append\(.* is not used`, "append returns the longer slice: write xs = append(xs, x)"},
	{` is not used$`, "only a cell's last expression, and figures, tables and results, are shown; print others with fmt.Println"},
	{`must not be negative`, negative},
	{`^assignment mismatch: \d+ variables? but \S+ returns \d+ values|^multiple-value .*error\)\)`, "take every result, as in v, err := f(); a final error can be left out only outside functions"},
	{`slice can only be compared to nil`, "compare slices with slices.Equal(a, b)"},
	{`operator \S+ not defined on .*type \[\]|mismatched types \[\]`, "operators don't apply to whole slices: use a loop, or the package floats"},
	{`^cannot assign to struct field .* in map`, "copy the struct out of the map, change it, and store it again; or keep pointers in the map"},
	{`^use of package (\w+)`, "$1 is a package, which ?$1 explains; if you mean a variable of a cell above, run that cell first"},
	{`^missing return`, "every path through the function must end with return"},
	{`^too many return values\n\s*have .*\n\s*want \(\)`, "name the result's type after the parameters: func f(x float64) float64 { … }"},
}

var panics = []rule{
	{`index out of range`, negative},
	{`slice bounds out of range`, "unlike in Python, xs[:k] needs k elements: write xs[:min(k, len(xs))]"},
	{`assignment to entry in nil map`, "make the map first: m := map[string]int{}"},
	{`integer divide by zero`, "test the divisor first; float64 division gives NaN or Inf instead"},
}
