// Package ter counts the edits of the translation edit rate (Snover et al. 2006): substitutions,
// deletions, insertions, and shifts of a run of words to another place.
//
// Finding the fewest is NP-hard, so TER is defined by a greedy search, and its limits are part of the measure.
// These are sacreBLEU's. Each round makes the shift that lowers the edit distance most, until none does.
package ter

import (
	"cmp"
	"slices"

	"evalnb/evallib/generation/internal/edit"
)

const (
	longestShift  = 10   // words
	farthestShift = 50   // between a run's places in the output and in the reference
	mostTried     = 1000 // shifts, over all rounds
)

// A Shift moves Length words from position From to stand before the word that is now at position To.
type Shift struct{ From, Length, To int }

// span gives the positions whose words change.
func (s Shift) span() (start, end int) { return min(s.From, s.To), max(s.From+s.Length, s.To) }

// appendMoved appends the words of the span, as they stand after the shift.
func appendMoved[T any](moved, words []T, s Shift) []T {
	run := words[s.From : s.From+s.Length]
	if s.To < s.From {
		return append(append(moved, run...), words[s.To:s.From]...)
	}
	return append(append(moved, words[s.From+s.Length:s.To]...), run...)
}

// Apply makes the shift in words.
func Apply[T any](s Shift, words []T) {
	start, _ := s.span()
	copy(words[start:], appendMoved(nil, words, s))
}

// A Result is the edits that turn an output into its reference. It is valid until the next search.
type Result struct {
	Edits  int
	Shifts []Shift   // in the order in which they are made
	Ops    []edit.Op // the alignment after the shifts
}

// A Searcher holds the memory that the search needs. Its zero value is ready to use.
type Searcher struct {
	beam
	output, moved []int32
	shifts        []Shift
	ops           []edit.Op
	tried         int

	partner []int // for each word of the reference, the last word of the output at or before its place
	// How many words before each position are not hits.
	wrongInOutput, wrongInReference []int
}

// Search finds the edits.
func (s *Searcher) Search(reference, output []int32) Result {
	s.output = append(s.output[:0], output...)
	s.shifts, s.tried = s.shifts[:0], 0
	s.layOut(reference, len(output))
	for changedFrom, changedTo := 0, len(output); ; {
		distance := s.fill(s.output, changedFrom, changedTo)
		s.ops = s.trace(s.ops[:0], s.output)
		s.noteErrors()
		best := s.bestShift(distance)
		// The round that reaches the limit is thrown away, whatever it found.
		if best.gain <= 0 || s.tried >= mostTried {
			return Result{len(s.shifts) + distance, s.shifts, s.ops}
		}
		Apply(best.Shift, s.output)
		s.shifts = append(s.shifts, best.Shift)
		changedFrom, changedTo = best.span()
	}
}

func (s *Searcher) noteErrors() {
	s.partner = s.partner[:0]
	s.wrongInOutput = append(s.wrongInOutput[:0], 0)
	s.wrongInReference = append(s.wrongInReference[:0], 0)
	for _, op := range s.ops {
		wrong := 1
		if op == edit.Hit {
			wrong = 0
		}
		if op != edit.Deletion {
			s.wrongInOutput = append(s.wrongInOutput, s.wrongInOutput[len(s.wrongInOutput)-1]+wrong)
		}
		if op != edit.Insertion {
			s.wrongInReference = append(s.wrongInReference, s.wrongInReference[len(s.wrongInReference)-1]+wrong)
			s.partner = append(s.partner, len(s.wrongInOutput)-2)
		}
	}
}

type candidate struct {
	Shift
	target int // the place that was asked for, which settles ties
	gain   int
}

func (c candidate) beats(other candidate) bool {
	return cmp.Or(c.gain-other.gain, c.Length-other.Length, other.From-c.From, other.target-c.target) > 0
}

// bestShift tries each run of words that the reference has too, if both places hold an error.
func (s *Searcher) bestShift(distance int) (best candidate) {
	for from, word := range s.output {
		for at := max(0, from-farthestShift); at <= min(len(s.reference)-1, from+farthestShift); at++ {
			if s.reference[at] != word {
				continue
			}
			longest := min(longestShift, len(s.output)-from, len(s.reference)-at)
			for length := 1; length <= longest && s.output[from+length-1] == s.reference[at+length-1]; length++ {
				bothWrong := s.wrongInOutput[from+length] > s.wrongInOutput[from] &&
					s.wrongInReference[at+length] > s.wrongInReference[at]
				alreadyThere := from <= s.partner[at] && s.partner[at] < from+length
				if !bothWrong || alreadyThere {
					continue
				}
				best = s.tryTargets(best, distance, from, at, length)
				if s.tried >= mostTried {
					return best
				}
			}
		}
	}
	return best
}

// tryTargets tries the run after the partner of each word of its match, and of the word before that.
func (s *Searcher) tryTargets(best candidate, distance, from, at, length int) candidate {
	previous := -1
	for word := at - 1; word < at+length; word++ {
		target := 0
		if word >= 0 {
			target = s.partner[word] + 1
		}
		if target == previous {
			continue
		}
		previous = target
		s.tried++
		c := candidate{Shift: Shift{from, length, target}, target: target}
		if from <= target && target <= from+length {
			// sacreBLEU counts a target within the run as if the run were already taken out.
			c.To = min(target+length, len(s.output))
		}
		start, _ := c.span()
		s.moved = appendMoved(s.moved[:0], s.output, c.Shift)
		c.gain = distance - s.distanceWith(s.moved, start)
		if c.beats(best) {
			best = c
		}
	}
	return best
}

func resized[T any](s []T, size int) []T { return slices.Grow(s[:0], size)[:size] }
