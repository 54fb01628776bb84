package measure

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/textfile"
)

// A variant is a family's formula with its parameters filled in.
type variant struct {
	suffix string  // what the parameters add to the name, if anything
	order  float64 // its place among its family, in trec_eval's output
	score  func(*Topic) float64
}

// A binder reads the text of a family's parameters, which may be empty.
type binder func(parameters string) ([]variant, error)

var errNoParameter = errors.New("it takes no parameter")

func plain(score func(*Topic) float64) binder {
	return func(parameters string) ([]variant, error) {
		if parameters != "" {
			return nil, errNoParameter
		}
		return []variant{{score: score}}, nil
	}
}

func count(of func(*Topic) int) binder {
	return plain(func(t *Topic) float64 { return float64(of(t)) })
}

// parseNumbers reads a list with commas, in which each must lie between low and high.
func parseNumbers(parameters, what string, low, high float64) ([]float64, error) {
	var numbers []float64
	for field := range strings.SplitSeq(parameters, ",") {
		n, ok := textfile.ParseNumber(strings.TrimSpace(field))
		if !ok || n < low || n > high {
			return nil, fmt.Errorf("%q is not %s", field, what)
		}
		numbers = append(numbers, n)
	}
	return numbers, nil
}

// atCutoffs gives a measure for each cutoff. With no usual ones, the bare name means the whole list.
func atCutoffs(score func(*Topic, int) float64, usual string) binder {
	return func(parameters string) (variants []variant, err error) {
		if parameters == "" && usual == "" {
			return []variant{{score: func(t *Topic) float64 { return score(t, whole) }}}, nil
		} else if parameters == "" {
			parameters = usual
		}
		cutoffs, err := parseNumbers(parameters, "a cutoff of 1 or more", 1, whole)
		for _, cutoff := range cutoffs {
			k := int(cutoff) // trec_eval drops a fraction too, and the name shows it
			variants = append(variants, variant{strconv.Itoa(k), cutoff, func(t *Topic) float64 { return score(t, k) }})
		}
		return variants, err
	}
}

func atFractions(score func(*Topic, float64) float64, usual, what string, low, high float64) binder {
	return func(parameters string) (variants []variant, err error) {
		if parameters == "" {
			parameters = usual
		}
		fractions, err := parseNumbers(parameters, what, low, high)
		for _, x := range fractions {
			suffix := strconv.FormatFloat(x, 'f', 2, 64)
			if exact := strconv.FormatFloat(x, 'f', -1, 64); len(exact) > len(suffix) {
				suffix = exact
			}
			variants = append(variants, variant{suffix, x, func(t *Topic) float64 { return score(t, x) }})
		}
		return variants, err
	}
}

// withNumbers gives one measure, of a list of numbers; length 0 allows any number of them.
func withNumbers(score func(*Topic, []float64) float64, usual string, length int, what string, low, high float64) binder {
	return func(parameters string) ([]variant, error) {
		text := parameters
		if text == "" {
			text = usual
		}
		numbers, err := parseNumbers(text, what, low, high)
		if err == nil && length > 0 && len(numbers) != length {
			err = fmt.Errorf("its parameters are like %s", usual)
		}
		return []variant{{suffix: parameters, score: func(t *Topic) float64 { return score(t, numbers) }}}, err
	}
}

// withPersistence reads trec_eval's "p=0.8", or just "0.8".
func withPersistence(score func(*Topic, float64) float64) binder {
	return func(parameters string) ([]variant, error) {
		p, suffix := 0.9, ""
		if parameters != "" {
			text, ok := strings.TrimPrefix(parameters, "p="), false
			if p, ok = textfile.ParseNumber(text); !ok || p <= 0 || p >= 1 {
				return nil, fmt.Errorf("%q is not a persistence between 0 and 1, such as p=0.8", parameters)
			}
			suffix = "p=" + text
		}
		return []variant{{suffix: suffix, score: func(t *Topic) float64 { return score(t, p) }}}, nil
	}
}

// withGains reads pairs such as "1=3,2=9". Other grades are worth themselves.
func withGains(score func(gains, *Topic) float64) binder {
	return func(parameters string) ([]variant, error) {
		chosen, err := parseGains(parameters)
		g := gains{chosen: chosen}
		return []variant{{suffix: parameters, score: func(t *Topic) float64 { return score(g, t) }}}, err
	}
}

func parseGains(pairs string) (chosen map[float64]float64, err error) {
	if pairs == "" {
		return chosen, nil
	}
	chosen = map[float64]float64{}
	for pair := range strings.SplitSeq(pairs, ",") {
		left, right, _ := strings.Cut(pair, "=")
		grade, isGrade := textfile.ParseNumber(strings.TrimSpace(left))
		gain, isGain := textfile.ParseNumber(strings.TrimSpace(right))
		if _, repeated := chosen[grade]; !isGrade || !isGain || grade < 0 || repeated {
			return nil, fmt.Errorf("its parameters give each grade's gain once, as in 1=1,2=3; %q does not", pair)
		}
		chosen[grade] = gain
	}
	return chosen, nil
}

func sortedCopy(numbers []float64) []float64 { return slices.Sorted(slices.Values(numbers)) }
