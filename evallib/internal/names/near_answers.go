package names

import "fmt"

// NearAnswers counts a system's answers in free text that are wrong, but have the [AlikeKey] of a right one.
type NearAnswers struct {
	count        int
	gold, system string // the first
}

// Add counts one more.
func (n *NearAnswers) Add(gold, system string) {
	if n.count++; n.count == 1 {
		n.gold, n.system = gold, system
	}
}

// Warnings is nil if there are none. setting names the way to accept them.
func (n *NearAnswers) Warnings(system, noun, setting string) []string {
	if n.count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s has %s scored as wrong only for punctuation, markup or the way a number is written, such as %.60q for %.60q; %s can accept them",
		system, Count(n.count, noun), n.system, n.gold, setting)}
}
