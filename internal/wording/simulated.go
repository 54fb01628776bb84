package wording

import "strings"

// Simulated is the note under results, tables and figures of made-up data.
const Simulated = "The data is simulated."

// SimulatedMethod ends the method of a test or interval on such data.
const SimulatedMethod = "; simulated data"

// SaysSimulated knows the first release's notes on made-up data. It is only for notes that come
// as plain text, from a file of that release or a user's own Evaluation; the rest are diagnostics.
func SaysSimulated(note string) bool {
	return note == Simulated || note == "The gold standard is simulated." || strings.HasPrefix(note, "Simulated systems: ")
}
