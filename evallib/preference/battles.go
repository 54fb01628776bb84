// Package preference ranks systems by pairwise votes: which of two answers did a person or a judge prefer?
//
//	battles := preference.LoadBattles("votes.csv")
//	ratings := preference.BradleyTerry(battles) // a leaderboard on the Elo scale
//	plots.Leaderboard(ratings)
//	preference.PositionBias(battles)
//	res := preference.Evaluate(battles, "gpt-4") // win rates against one baseline, for tests and slices
//
// Throughout, a tie is half a win for each side.
package preference

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/groups"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// Battles are votes, each between the answers of two systems.
type Battles struct {
	votes   []vote
	systems []string // those in the votes, in order of appearance
	prompts []string // some may be in no vote; "" is that of a vote without one
	spare   []column

	sources       []textfile.Source
	said          []diag.Diagnostic // beyond what the sources say
	promptHeading string
	lacksOrder    bool // a file gave only the winner and the loser
	clusteredBy   string
}

// A vote refers to the systems, prompts and sources of its Battles by position.
type vote struct {
	a, b, prompt, source int32
	score                float64 // a's share of the win
}

// The scores of a vote that isn't graded.
const (
	bWins = 0.0
	tie   = 0.5
	aWins = 1.0
)

// A column has a value for each vote.
type column struct {
	name   string
	values []string
}

const promptAttribute = "prompt"

var errNoBattles = errors.New("there are no battles; load them first")

func (b *Battles) check() error {
	if b == nil || len(b.votes) == 0 {
		return errNoBattles
	}
	return nil
}

// Len is the number of battles.
func (b *Battles) Len() int { return len(b.votes) }

// Systems names the systems, in order of appearance.
func (b *Battles) Systems() []string { return slices.Clone(b.systems) }

// Attributes names what is known of each battle, for [Battles.Where] and [Battles.Clustered]:
// its "prompt", and the columns that have no role.
func (b *Battles) Attributes() (attributes []string) {
	if b.hasPrompts() {
		attributes = append(attributes, promptAttribute)
	}
	for _, c := range b.spare {
		attributes = append(attributes, c.name)
	}
	return attributes
}

func (b *Battles) hasPrompts() bool { return len(b.prompts) > 1 }

func (b *Battles) isPrompt(attribute string) bool {
	return b.hasPrompts() && (attribute == promptAttribute || attribute == b.promptHeading)
}

// attribute gives each vote's value. An unknown name panics.
func (b *Battles) attribute(name string) []string {
	if b.isPrompt(name) {
		values := make([]string, len(b.votes))
		for i, v := range b.votes {
			values[i] = b.prompts[v.prompt]
		}
		return values
	}
	at := slices.IndexFunc(b.spare, func(c column) bool { return c.name == name })
	if at < 0 {
		panic(names.Unknown("attribute", name, b.Attributes()))
	}
	return b.spare[at].values
}

// Where keeps the battles whose attribute has one of these values.
//
//	battles.Where("language", "German")
//	battles.Where("turn", ">= 2") // numbers also take "10 to 20"
//
// An unknown attribute, or a value that no battle has, panics with those that exist.
func (b *Battles) Where(attribute string, values ...string) *Battles {
	all := b.attribute(attribute)
	if len(values) == 0 {
		panic(fmt.Errorf("name the values of %s to keep", attribute))
	}
	rows, err := groups.Matching(all, values)
	if err != nil {
		panic(fmt.Errorf("no battle has that %s: %w", attribute, err))
	}
	return b.slice(rows, fmt.Sprintf("whose %s is %s", attribute, names.List(values, 10)))
}

// Select keeps the battles among these systems.
func (b *Battles) Select(systems ...string) *Battles {
	isNamed := b.marked(systems)
	return b.keep(func(v vote) bool { return isNamed[v.a] && isNamed[v.b] }, "among "+names.List(systems, 10))
}

// Without leaves out the battles of these systems.
func (b *Battles) Without(systems ...string) *Battles {
	isNamed := b.marked(systems)
	return b.keep(func(v vote) bool { return !isNamed[v.a] && !isNamed[v.b] }, "without "+names.List(systems, 10))
}

// WithoutTies leaves out the ties, which otherwise count as half a win for each side.
func (b *Battles) WithoutTies() *Battles {
	return b.keep(func(v vote) bool { return v.score != tie }, "that are not ties")
}

// Clustered makes intervals treat the battles with the same value of an attribute as one unit.
// Use it where votes are not independent, as those on one prompt or by one voter are.
// Ratings and win rates stay as they are.
func (b *Battles) Clustered(attribute string) *Battles {
	if i := slices.Index(b.attribute(attribute), ""); i >= 0 {
		panic(fmt.Errorf("battle %d has no %s, so its cluster is unknown; fill it in, or leave it out with Where",
			i+1, attribute))
	}
	clustered := *b
	clustered.clusteredBy = attribute
	return &clustered
}

func (b *Battles) marked(systems []string) []bool {
	isNamed := make([]bool, len(b.systems))
	for _, system := range systems {
		isNamed[names.Index("system", textfile.Composed(system), b.systems)] = true
	}
	return isNamed
}

func (b *Battles) keep(isKept func(vote) bool, which string) *Battles {
	var rows []int
	for i, v := range b.votes {
		if isKept(v) {
			rows = append(rows, i)
		}
	}
	if rows == nil {
		panic(fmt.Errorf("there are no battles %s", which))
	}
	return b.slice(rows, which)
}

// slice keeps some rows, and the systems that are in them.
func (b *Battles) slice(rows []int, which string) *Battles {
	part := *b
	part.votes, part.spare = task.Pick(b.votes, rows), nil
	var systems numbering
	for i := range part.votes {
		v := &part.votes[i]
		v.a, v.b = systems.of(b.systems[v.a]), systems.of(b.systems[v.b])
	}
	part.systems = systems.names
	for _, c := range b.spare {
		part.spare = append(part.spare, column{c.name, task.Pick(c.values, rows)})
	}
	note := diag.Notef(diag.Slice, "A slice: %d of %s, those %s.", len(rows), names.Count(len(b.votes), "battle"), which)
	part.said = append(slices.Clone(b.said), note)
	return &part
}

// A numbering gives each name a number, in order of appearance.
type numbering struct {
	names   []string
	numbers map[string]int32
}

func (n *numbering) of(name string) int32 {
	number, isKnown := n.numbers[name]
	if isKnown {
		return number
	}
	if n.numbers == nil {
		n.numbers = map[string]int32{}
	}
	name, number = strings.Clone(name), int32(len(n.names)) // a field would hold on to its whole block of the file
	n.names, n.numbers[name] = append(n.names, name), number
	return number
}

func (b *Battles) diagnostics() (all []diag.Diagnostic) {
	for _, source := range b.sources {
		all = append(all, source.Diagnostics...)
	}
	return append(all, b.said...)
}

// Warnings lists what to know before trusting a number from these battles. Every result repeats them.
func (b *Battles) Warnings() []string { return diag.Render(b.diagnostics(), diag.Warning) }

// String gives the numbers of battles, systems and ties.
func (b *Battles) String() string {
	ties := 0
	for _, v := range b.votes {
		if v.score == tie {
			ties++
		}
	}
	return fmt.Sprintf("%s among %s, with %s",
		names.Count(len(b.votes), "battle"), names.Count(len(b.systems), "system"), names.Count(ties, "tie"))
}

// MIMEBundle shows the first rows of the first file under their roles.
func (b *Battles) MIMEBundle() (map[string][]byte, error) {
	if err := b.check(); err != nil {
		return nil, err
	}
	source := b.sources[0]
	source.Diagnostics = b.diagnostics()
	return task.Preview(b.String(), source)
}
