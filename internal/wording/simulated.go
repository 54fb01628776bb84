package wording

import "strings"

// Simulated is the note under results, tables and figures of made-up data.
const Simulated = "The data is simulated."

// SimulatedMethod ends the method of a test or interval on such data.
const SimulatedMethod = "; simulated data"

// SaysSimulated reports whether a note is one that marks all or part of the data as made up.
func SaysSimulated(note string) bool {
	return note == Simulated || note == "The gold standard is simulated." || strings.HasPrefix(note, "Simulated systems: ")
}
