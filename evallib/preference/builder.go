package preference

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// A Battle is one vote, for [NewBattles].
type Battle struct {
	A, B   string // the systems; A's answer was shown first
	Winner string // one of their names, or "a", "b" or "tie"
	Prompt string // what both answered, or its id; it may be empty
}

// NewBattles makes battles from values.
//
//	preference.NewBattles(preference.Battle{A: "large", B: "small", Winner: "large"}, …)
func NewBattles(battles ...Battle) (*Battles, error) {
	build := newBuilder()
	var verdicts verdicts
	for i, battle := range battles {
		a, b := tidy(battle.A), tidy(battle.B)
		if a == "" || b == "" {
			return nil, fmt.Errorf("battle %d lacks a system's name", i+1)
		}
		if a == b {
			return nil, fmt.Errorf("in battle %d, %s meets itself", i+1, textfile.Excerpt(a))
		}
		score, isKnown := verdicts.score(i, a, b, tidy(battle.Winner))
		if !isKnown {
			return nil, fmt.Errorf("battle %d: %s", i+1, unknownWinner(a, b, battle.Winner))
		}
		build.add(a, b, tidy(battle.Prompt), score)
	}
	if len(battles) == 0 {
		return nil, errors.New("there is no battle")
	}
	if doubt := verdicts.settle(build.votes); doubt != "" {
		build.said = append(build.said, diag.Warnf(diag.LayoutDoubt, "%s; for a position, write \"left\" or \"right\"", doubt))
	}
	build.sources = []textfile.Source{{}}
	return build.finish(), nil
}

func tidy(text string) string { return textfile.Composed(strings.TrimSpace(text)) }

// A builder collects the votes of one source after another.
type builder struct {
	Battles
	systemNumbers, promptNumbers numbering
}

func newBuilder() *builder {
	build := &builder{}
	build.promptNumbers.of("")
	return build
}

func (build *builder) add(a, b, prompt string, score float64) {
	build.votes = append(build.votes, vote{
		a: build.systemNumbers.of(a), b: build.systemNumbers.of(b), prompt: build.promptNumbers.of(prompt),
		source: int32(len(build.sources)), score: score,
	})
}

// pad gives an empty value to the votes of files that lack a column.
func (build *builder) pad() {
	for i, c := range build.spare {
		build.spare[i].values = append(c.values, make([]string, len(build.votes)-len(c.values))...)
	}
}

func (build *builder) finish() *Battles {
	battles := build.Battles
	battles.systems, battles.prompts = build.systemNumbers.names, build.promptNumbers.names
	battles.said = append(battles.said, diag.Warnings(diag.LookAlike, names.LookAlikes("system", battles.systems)...)...)
	return &battles
}

// scoreOfWord knows the words for a position and for a tie, whatever their case, spaces and underscores.
func scoreOfWord(word string) (score float64, isKnown bool) {
	switch textfile.FoldHeading(word) {
	case "a", "modela", "systema", "model1", "left", "first":
		return aWins, true
	case "b", "modelb", "systemb", "model2", "right", "second":
		return bWins, true
	case "tie", "draw", "equal", "tie(bothbad)", "bothbad", "bothgood", "tie(inconsistent)":
		return tie, true
	}
	return 0, false
}

func unknownWinner(a, b, winner string) string {
	return fmt.Sprintf(`the winner %s is unknown: it is neither %s nor %s, nor a word such as "a", "b" or "tie"`,
		textfile.Excerpt(winner), textfile.Excerpt(a), textfile.Excerpt(b))
}

// verdicts reads the winners of one source. A winner is a system's name or a word for a position.
// Where a system is called "A" it can be both, and the source's other winners say which is meant.
type verdicts struct {
	words              map[string]float64 // the words met so far, as they are spelt
	hasNames, hasWords bool               // some winner can only be that
	twoWays            []nameReading
}

// A nameReading is a vote's score if its winner is a name, where that differs from its score as a word.
type nameReading struct {
	vote   int
	winner string
	score  float64
}

func (v *verdicts) score(vote int, a, b, winner string) (score float64, isKnown bool) {
	asWord, isWord := v.words[winner]
	if !isWord {
		if asWord, isWord = scoreOfWord(winner); isWord {
			if v.words == nil {
				v.words = map[string]float64{}
			}
			v.words[winner] = asWord
		}
	}
	asName, isName := bWins, winner == a || winner == b
	if winner == a {
		asName = aWins
	}
	switch {
	case isName && !isWord:
		v.hasNames = true
		return asName, true
	case isWord && !isName:
		v.hasWords = v.hasWords || asWord != tie
	case isName && asName != asWord:
		v.twoWays = append(v.twoWays, nameReading{vote, winner, asName})
	}
	return asWord, isWord
}

// settle takes the winners that read two ways as names, unless all others are positions. It words any doubt.
func (v *verdicts) settle(votes []vote) (doubt string) {
	if v.twoWays == nil || v.hasWords && !v.hasNames {
		return ""
	}
	winner := ""
	for _, reading := range v.twoWays {
		votes[reading.vote].score, winner = reading.score, cmp.Or(winner, reading.winner)
	}
	if v.hasNames && !v.hasWords {
		return ""
	}
	return fmt.Sprintf("the winner %s was read as the system of that name, and not as a position", textfile.Excerpt(winner))
}
