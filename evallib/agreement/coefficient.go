package agreement

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/view"
)

// A Coefficient is a measure of agreement. A number that is undefined is NaN, and Warnings says why.
type Coefficient struct {
	Name  string
	Value float64

	// Observed is the agreement that was found, and Expected what chance would give. With a
	// distance, 1 is none and 0 the largest between two labels. Value is
	// (Observed − Expected) / (1 − Expected), or for a percentage just Observed.
	Observed, Expected float64

	// These are the same in the distance's own units: Krippendorff's Do and De.
	ObservedDisagreement, ExpectedDisagreement float64

	// The interval takes the items as a random sample, and the coders as given.
	// Confidence is 0.95, unless [Coefficient.WithConfidence] gave another.
	Low, High, Confidence float64
	StandardError         float64 // NaN where the interval doesn't rest on one

	// NullStandardError is for testing that the true value is 0: z = Value / NullStandardError.
	// Only Cohen's kappas have one, and Scott's and Fleiss' when all items have equally many ratings.
	NullStandardError float64

	Items, Coders int // the items that could be compared

	Method   string // for a caption
	Warnings []string

	// Diagnostics are the warnings as data, and the notes on which columns were read and which items kept.
	Diagnostics []evallib.Diagnostic

	bounds   func(confidence float64) (low, high float64) // nil if there is no interval
	sample   sample
	distance string
}

// WithConfidence gives the same coefficient with another interval than the 95% one.
//
//	agreement.Fleiss(ratings).WithConfidence(0.99)
func (c *Coefficient) WithConfidence(confidence float64) (*Coefficient, error) {
	if !(confidence > 0 && confidence < 1) {
		return nil, fmt.Errorf("the confidence is %v; it must lie between 0 and 1, as 0.95 does", confidence)
	}
	other := *c
	other.Diagnostics = slices.Clone(c.Diagnostics)
	if other.Confidence, other.Warnings = confidence, slices.Clone(c.Warnings); c.bounds != nil {
		other.setBounds(c.bounds)
	}
	return &other, nil
}

func (c *Coefficient) setBounds(bounds func(confidence float64) (low, high float64)) {
	c.bounds = bounds
	c.Low, c.High = bounds(c.Confidence)
}

func newCoefficient(name string, items, coders int, said []diag.Diagnostic) *Coefficient {
	nan := math.NaN()
	return &Coefficient{Name: name, Low: nan, High: nan, Confidence: 0.95, StandardError: nan, NullStandardError: nan,
		Items: items, Coders: coders, Warnings: diag.Render(said, diag.Warning), Diagnostics: published(said)}
}

func (r *Ratings) start(name string) *Coefficient {
	items := r.sampleOf(r.pairable())
	pairable := items.size
	c := newCoefficient(name, pairable, len(r.coders), r.diagnostics())
	c.sample = items
	c.Method = fmt.Sprintf("%s, %s", names.Count(pairable, "item"), names.Count(len(r.coders), "coder"))
	if once := len(r.items) - pairable; once > 0 {
		c.Method += fmt.Sprintf(" (and %s with one rating)", names.Count(once, "item"))
	}
	return c
}

func (c *Coefficient) note(text string) { c.Method += "; " + text }

func (c *Coefficient) say(said ...diag.Diagnostic) {
	c.Warnings = append(c.Warnings, diag.Render(said, diag.Warning)...)
	c.Diagnostics = append(c.Diagnostics, published(said)...)
}

func (c *Coefficient) warn(kind, format string, args ...any) {
	c.say(diag.Warnf(kind, format, args...))
}

// correct sets Value from the disagreements, and reports whether it is defined.
func (c *Coefficient) correct(observed, expected float64, agreement func(float64) float64) bool {
	c.ObservedDisagreement, c.ExpectedDisagreement = observed, expected
	c.Observed, c.Expected = agreement(observed), agreement(expected)
	if !(expected > 0) {
		c.Value = math.NaN()
		c.warn(diag.Undefined, "%s is undefined: the ratings don't vary, so chance alone gives full agreement, and the formula 0/0", c.Name)
		return false
	}
	if c.Value = 1 - observed/expected; math.Abs(c.Value) < 1e-14 {
		c.Value = 0
	}
	if c.Expected > 0.9 && c.Observed > 0.8 && c.Value < 0.2 {
		c.note("most ratings are alike, so chance explains nearly all of the agreement")
	} else if c.Observed > 0.8 && c.Value <= 0 {
		c.note("chance alone would agree as often")
	}
	return true
}

func complement(share float64) float64 { return 1 - share }

func decimal(v float64) evallib.Cell { return evallib.Cell{Value: v, Format: "%.4f"} }

func (c *Coefficient) page() *view.Page {
	headline := fmt.Sprintf("%s = %v", c.Name, decimal(c.Value))
	if !math.IsNaN(c.Low) {
		headline += fmt.Sprintf(", %.6g%% interval %v to %v", 100*c.Confidence, decimal(c.Low), decimal(c.High))
	}
	parts := fmt.Sprintf("Observed agreement %v, expected by chance %v", decimal(c.Observed), decimal(c.Expected))
	if math.Abs(1-c.Expected-c.ExpectedDisagreement) > 1e-12 {
		parts += fmt.Sprintf("; as disagreements, %.5g and %.5g", c.ObservedDisagreement, c.ExpectedDisagreement)
	}
	notes := append([]string{parts + ".", c.Method + "."}, diag.Render(unpublished(c.Diagnostics), diag.Note)...)
	return view.Summary(headline, notes, c.Warnings)
}

// String gives the value, its interval, the method and any warnings.
func (c *Coefficient) String() string { return c.page().String() }

// MIMEBundle shows the coefficient in a notebook.
func (c *Coefficient) MIMEBundle() (map[string][]byte, error) { return c.page().MIMEBundle() }
