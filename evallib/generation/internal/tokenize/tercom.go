package tokenize

import "strings"

// Tercom is the tokeniser of TER. Its zero value lower-cases and splits at spaces.
type Tercom struct {
	CaseSensitive bool
	Normalized    bool // part punctuation and 's from words
	NoPunctuation bool
	Asian         bool // make Normalized and NoPunctuation cover Chinese characters and punctuation
}

var (
	asianCharacters = ranges{
		{0x2e80, 0x2eff}, {0x31c0, 0x31ef}, {0x3200, 0x4dbf}, {0x4e00, 0x9fff}, {0xf900, 0xfaff}, {0xfe30, 0xfe4f},
	}
	asianPunctuation = ranges{
		{0x3001, 0x3002}, {0x3008, 0x3011}, {0x3014, 0x301f}, {0x30fb, 0x30fb}, {0xff01, 0xff02}, {0xff08, 0xff09},
		{0xff0c, 0xff0c}, {0xff0e, 0xff0e}, {0xff1a, 0xff1b}, {0xff1f, 0xff1f}, {0xff61, 0xff65},
	}
	tercomWestern = newScheme(true, tercomClass)
	tercomAsian   = newScheme(true, func(r rune) class {
		if asianCharacters.has(r) || asianPunctuation.has(r) {
			return alone
		}
		return tercomClass(r)
	})
)

func tercomClass(r rune) class {
	if r == '\'' {
		return apostrophe
	}
	return westernClass(r)
}

// isPossessive reports whether text begins with an 's that Tercom parts from its word.
// It does so before a plain space or a symbol, but not before a full stop.
func isPossessive(text string) bool {
	rest, found := strings.CutPrefix(text, "'s")
	return found && (rest == "" || strings.IndexByte(" \n"+asciiSymbols, rest[0]) >= 0)
}

// Output appends the tokens of a system's output.
func (t Tercom) Output(tokens []string, text string) []string {
	if !t.CaseSensitive {
		text = Lower(text)
	}
	before := len(tokens)
	if t.Normalized {
		rules := tercomWestern
		if t.Asian {
			rules = tercomAsian
		}
		tokens = rules.split(tokens, unescape(strings.ReplaceAll(trimEnd(text), "\n-", "")))
	} else {
		tokens = Fields(tokens, text)
	}
	if !t.NoPunctuation {
		return tokens
	}
	kept := tokens[:before]
	for _, token := range tokens[before:] {
		if token = strings.Map(t.dropPunctuation, token); token != "" {
			kept = append(kept, token)
		}
	}
	return kept
}

// Reference appends the tokens of a reference. sacreBLEU tokenises a reference twice, and the second
// time can split more: "John's." ends as john 's . in a reference, and as john's . in an output.
func (t Tercom) Reference(tokens []string, text string) []string {
	if t.Normalized {
		text = strings.Join(t.Output(nil, text), " ")
	}
	return t.Output(tokens, text)
}

func (t Tercom) dropPunctuation(r rune) rune {
	if strings.ContainsRune(`.,?:;!"()`, r) || t.Asian && asianPunctuation.has(r) {
		return -1
	}
	return r
}
