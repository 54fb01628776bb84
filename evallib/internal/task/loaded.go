package task

import (
	"evalnb/evallib"
	"evalnb/evallib/internal/private"
	"evalnb/evallib/internal/textfile"
)

// Loaded makes results of scores that were computed elsewhere, and read from these inputs.
func Loaded(e evallib.Evaluation, attributes []Attribute, inputs ...Input) (*evallib.Results, error) {
	x := extras{Attributes: firstOfEachName(attributes)}
	if e.Settings == nil {
		e.Settings = map[string]string{}
	}
	for s := range e.Systems {
		var d detail
		if explain := e.Explain; explain != nil {
			d.Explain = func(_ string, item int) private.View { return explain(s, item) }
		}
		x.Details = append(x.Details, d)
	}
	for _, input := range inputs {
		input.record(&e, &x)
		x.Diagnostics = append(x.Diagnostics, input.Source.Diagnostics...)
	}
	return core.NewResults(e, x)
}

// IsLowerBetter knows, by a word of its name, the library's measures of error and their usual kin.
func IsLowerBetter(measure string) bool {
	words := textfile.WordsOf(measure)
	return !words.Has("no non zero free reduction neg negative") && words.Has("wer cer mer wil ter aer ser esl rmse mse mae brier ece loss perplexity "+
		"error errors crossing overgeneration undergeneration substitution fallout")
}
