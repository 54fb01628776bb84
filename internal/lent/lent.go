// Package lent gives other packages what the library knows of a result but doesn't export, so that they need not
// read the words of a note or a method. The packages that set these import this one, hence the parameters of type any.
package lent

// Notes gives the notes among some []evallib.Diagnostic, as Results.Notes does. Package evallib sets it.
var Notes func(diagnostics any) []string

// DistinctNames gives names that tell two evallib.Scores apart. Package evallib sets it.
var DistinctNames func(a, b any) (first, second string)

// PlainMethod gives the Method of a *significance.Interval or *significance.Comparison as it was before
// it said that the data is simulated. Package significance sets it.
var PlainMethod func(result any) string

// DrawName gives the word of a *significance.Test for one draw from its null distribution, such as "replicate".
// Package significance sets it.
var DrawName func(test any) string
