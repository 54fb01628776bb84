package view

import (
	"strings"
	"sync"
	"unicode"
)

var latexSpellings = sync.OnceValue(func() map[rune]string {
	spellings := map[rune]string{
		'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`,
		'<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`, '`': `\textasciigrave{}`,
		'"': `\texttt{\char34}`, '\'': `\textquotesingle{}`,
		// After \\ these would be read as its options.
		'[': `{[}`, ']': `{]}`, '*': `{*}`,
		'–': `--`, '—': `---`, '…': `\dots{}`, '†': `\dag{}`, '‡': `\ddag{}`,
		'‘': "`{}", '’': `'{}`, '“': "``", '”': `''`, '\uFFFD': `?`,
	}
	for _, r := range "&%$#_{}" {
		spellings[r] = `\` + string(r)
	}
	const math = `α\alpha β\beta γ\gamma δ\delta ε\varepsilon θ\theta κ\kappa λ\lambda μ\mu π\pi ρ\rho σ\sigma τ\tau φ\phi χ\chi ω\omega ` +
		`Δ\Delta Σ\Sigma ≤\leq ≥\geq ≠\neq ≈\approx ±\pm ×\times ·\cdot −- ∞\infty →\rightarrow ←\leftarrow ↑\uparrow ↓\downarrow ` +
		`∩\cap ∪\cup ⊂\subset √\surd ✓\surd ✗\times ²^2 ³^3 △\bigtriangleup ▽\bigtriangledown`
	for pair := range strings.FieldsSeq(math) {
		runes := []rune(pair)
		spellings[runes[0]] = `\ensuremath{` + string(runes[1:]) + `}`
	}
	return spellings
})

// LaTeX escapes text for LaTeX's text mode.
func LaTeX(text string) string {
	var b strings.Builder
	previous := ' '
	for _, r := range Clean(text) {
		if r == previous && (r == '-' || r == ',') {
			b.WriteString("{}") // no ligature
		}
		previous = r
		if spelling, ok := latexSpellings()[r]; ok {
			b.WriteString(spelling)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// BreakableLaTeX is [LaTeX] for a name that may wrap: after a separator, or else within a long run of letters.
// It adds no hyphen, which would read as part of the name.
func BreakableLaTeX(text string) string {
	const widestPiece = 54 // in small type, this fits the narrowest column of names
	var b strings.Builder
	runes, start, width := []rune(Clean(text)), 0, 0
	endPiece := func(end int, chance string) {
		b.WriteString(LaTeX(string(runes[start:end])) + chance)
		start, width = end, 0
	}
	for i, r := range runes {
		width += LaTeXWidth(string(r))
		switch {
		case r == ' ':
			endPiece(i+1, "")
		case i+1 < len(runes) && strings.ContainsRune("_-/:+", r):
			endPiece(i+1, `\allowbreak{}`)
		case width > widestPiece && !unicode.IsMark(r):
			endPiece(i, `\penalty500{}`)
			width = LaTeXWidth(string(r))
		}
	}
	endPiece(len(runes), "")
	return b.String()
}

// LaTeXComment is one whole line of comment. A very long one is cut, since TeX stops at a line that fills its buffer.
func LaTeXComment(text string) string {
	const longest = 2000
	if text = Clean(text); len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return "% " + text + "\n"
}

// LaTeXWidth is about the most points that text takes in Computer Modern at 11 pt.
func LaTeXWidth(text string) (points int) {
	for _, r := range text {
		switch {
		case r > unicode.MaxASCII || strings.ContainsRune("mMW", r):
			points += 12
		case unicode.IsLower(r) && r != 'w', unicode.IsDigit(r), r == '.', r == ' ':
			points += 6
		default:
			points += 9
		}
	}
	return points
}

// NeedsUnicodeEngine reports whether escaped LaTeX has letters beyond pdfLaTeX's Latin ones.
func NeedsUnicodeEngine(latex string) bool {
	return strings.ContainsFunc(latex, func(r rune) bool { return r > 0x17F && !unicode.IsSpace(r) })
}
