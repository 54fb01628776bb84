package generation

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/generation/internal/tokenize"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Scorer holds the settings of an evaluation. The zero Scorer has the defaults of sacreBLEU, rouge_score and jiwer.
type Scorer struct {
	// Tokenizer cuts text into the tokens of BLEU and ROUGE:
	//
	//	"13a"      the default. BLEU parts ASCII punctuation from words; ROUGE keeps only a to z and 0 to 9
	//	"intl"     parts the punctuation of every script from words
	//	"zh"       for Chinese: each Chinese character is a token
	//	"char"     each character is a token
	//	"none"     splits at spaces, for text that you have tokenised
	//	"unicode"  for ROUGE in any script: the words, or the letters of a script without spaces
	//
	// ROUGE leaves out tokens that are only punctuation.
	Tokenizer string

	// Lowercase makes BLEU, chrF and the measures of speech ignore case. ROUGE always does, and TER by default.
	Lowercase bool

	// NoPunctuation removes punctuation for TER and the measures of speech.
	NoPunctuation bool

	// SkipEmptyReferences takes an empty reference for none, where some segments have fewer references than others.
	// That is sacreBLEU's None. Unless it is set, an empty reference is a text of no words, as sacreBLEU's "" is.
	SkipEmptyReferences bool

	// Smoothing is what BLEU does about an order of n-grams without a match: "exp" (the default), "floor", "add-k"
	// or "none". SmoothingValue is the floor, 0.1 unless set, or k, 1 unless set.
	Smoothing      string
	SmoothingValue float64

	// ChrFWhitespace counts spaces as characters. ChrFEpsilon averages each order's F, as the original script does.
	ChrFWhitespace bool
	ChrFEpsilon    bool

	// TERNormalized parts punctuation from words. With TERAsian it also parts Chinese characters.
	TERCaseSensitive bool
	TERNormalized    bool
	TERAsian         bool

	// Stem makes ROUGE compare the Porter stems of English words, so that "runs" matches "running".
	Stem bool

	// SentenceBreaks are marks, such as "<n>", that ROUGE reads as line breaks. rougeLsum ends a sentence at each.
	SentenceBreaks []string

	// Custom adds measures by name. Each scores one segment, and the scores are averaged.
	Custom map[string]func(references []string, output string) float64

	// CustomMeasures says that a function of Custom is lower-is-better, or pools several as counts:
	//
	//	{Name: "error_rate", Pooling: evallib.Ratio("errors", "words"), LowerIsBetter: true}
	CustomMeasures []evallib.Measure
}

// Evaluate scores each system against the references, by the named [Measures] or else by BLEU, chrF and TER.
//
// BLEU, chrF, TER and the error rates add up counts over all segments before they divide, so they are not
// means of the segments' scores. ROUGE is such a mean.
func Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return Scorer{}.Evaluate(gold, systems, measures...)
}

// Evaluate is the package's [Evaluate] with these settings.
func (s Scorer) Evaluate(gold *Gold, systems []*System, measures ...string) (*evallib.Results, error) {
	return task.Evaluate(gold, systems, measures, func(*task.Report) (task.Plan[System, *trial], error) {
		settled, err := s.settled()
		gold := gold
		if s.SkipEmptyReferences {
			gold = gold.withoutEmptyReferences()
		}
		e := &evaluation{Scorer: settled, gold: gold, settings: map[string]string{}}
		plan := task.Plan[System, *trial]{
			Task: "generation", ItemName: "segment", Items: gold.ids, Gold: gold.source, Settings: e.settings,
			Attributes: append(slices.Clone(gold.attributes), task.Number("length", gold.length)),
			Identify:   func(system *System) (string, textfile.Source) { return system.name, system.source },
			Pair:       e.pair,
			Menu:       func([]*trial) task.Menu { return e.catalog() },
			Review:     e.review,
			Count:      (*trial).count,
			Custom:     task.PerItem(s.Custom, s.CustomMeasures, callCustom),
			Explain:    (*trial).explain,
			// The explanation gives BLEU as a sentence's, which differs for a short one.
			PooledOnly: func(measure string) bool { return measure == "bleu" },
		}
		for i, source := range gold.further {
			plan.OtherInputs = append(plan.OtherInputs, task.Input{Role: referenceRole(i + 1), Source: source})
		}
		return plan, err
	})
}

var (
	tokenizerNames = []string{"13a", "intl", "zh", "char", "none", "unicode"}
	tokenizers     = map[string]tokenize.Func{
		"13a": tokenize.V13a, "intl": tokenize.International, "zh": tokenize.Chinese,
		"char": tokenize.Characters, "none": tokenize.Fields, "unicode": tokenize.Unicode,
	}
)

// settled checks the settings and fills in the defaults.
func (s Scorer) settled() (Scorer, error) {
	if s.Tokenizer == "" {
		s.Tokenizer = "13a"
	}
	if s.Smoothing == "" {
		s.Smoothing = "exp"
	}
	s.SentenceBreaks = slices.Clone(s.SentenceBreaks)
	method, isKnown := smoothings[s.Smoothing]
	switch {
	case tokenizers[s.Tokenizer] == nil:
		return s, names.Unknown("tokenizer", s.Tokenizer, tokenizerNames)
	case !isKnown:
		return s, names.Unknown("smoothing", s.Smoothing, []string{"exp", "floor", "add-k", "none"})
	case !(s.SmoothingValue >= 0) || math.IsInf(s.SmoothingValue, 0):
		return s, fmt.Errorf("the SmoothingValue is %v; give a number above 0", s.SmoothingValue)
	case s.SmoothingValue > 0 && method.usualValue == 0:
		return s, fmt.Errorf(`the smoothing %q takes no SmoothingValue; "floor" and "add-k" do`, s.Smoothing)
	case slices.Contains(s.SentenceBreaks, ""):
		return s, errors.New("one of the SentenceBreaks is empty")
	}
	if s.SmoothingValue == 0 {
		s.SmoothingValue = method.usualValue
	}
	return s, nil
}

func (s Scorer) cased(text string) string {
	if s.Lowercase {
		return tokenize.Lower(text)
	}
	return text
}

// length counts the words of a segment's first reference or, in a script without spaces, its letters.
func (g *Gold) length(segment int) int {
	split := tokenize.Fields
	if g.traits.isUnspaced() {
		split = tokenize.Unicode
	}
	return len(split(nil, g.references[segment][0]))
}

func callCustom(measure func(references []string, output string) float64, t *trial, segment int) float64 {
	return measure(slices.Clone(t.gold.references[segment]), t.outputs[segment])
}
