package preference

import (
	"cmp"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
)

// A record sums one side's battles. A graded vote is a win for the side that it leans to, and scores its share.
type record struct {
	wins, ties, losses int
	score              float64
}

func (r *record) add(score float64) {
	r.score += score
	switch {
	case score > tie:
		r.wins++
	case score < tie:
		r.losses++
	default:
		r.ties++
	}
}

func (r record) battles() int { return r.wins + r.ties + r.losses }

func (r record) winRate() float64 { return r.score / float64(r.battles()) }

func (b *Battles) records() []record {
	records := make([]record, len(b.systems))
	for _, v := range b.votes {
		records[v.a].add(v.score)
		records[v.b].add(1 - v.score)
	}
	return records
}

// WinRates gives each system's record against all its opponents, best first. Its win_rate is
// (wins + ties/2) / battles, and its average_win_rate the mean of that against each opponent.
//
// A system that met weak opponents looks strong by both. [BradleyTerry] allows for that,
// and [Evaluate] gives win rates against one baseline, with tests and intervals.
func WinRates(battles *Battles) (*evallib.Table, error) {
	if err := battles.check(); err != nil {
		return nil, err
	}
	records := battles.records()
	opponents, sums := battles.againstEachOpponent()
	ranking := task.Positions(len(records))
	slices.SortStableFunc(ranking, func(a, b int) int { return cmp.Compare(records[b].winRate(), records[a].winRate()) })
	table := evallib.NewTable("Win rates in "+battles.String(),
		"system", "win_rate", "average_win_rate", "battles", "wins", "ties", "losses", "opponents")
	for _, i := range ranking {
		r := records[i]
		table.Add(battles.systems[i], r.winRate(), sums[i]/float64(opponents[i]), r.battles(), r.wins, r.ties, r.losses, opponents[i])
	}
	table.Note("A tie is half a win. average_win_rate weighs each opponent alike. Neither rate allows for the opponents' strength.")
	table.Note(diag.Render(battles.diagnostics(), diag.Note)...)
	table.Warn(battles.Warnings()...)
	return table, nil
}

// againstEachOpponent gives each system's number of opponents, and the sum of its win rates against them.
func (b *Battles) againstEachOpponent() (opponents []int, sums []float64) {
	var pairs [][2]int32 // in order of appearance, so that the sums round alike each time
	recordOf := map[[2]int32]record{}
	for _, v := range b.votes {
		pair, score := [2]int32{v.a, v.b}, v.score
		if v.b < v.a {
			pair, score = [2]int32{v.b, v.a}, 1-v.score
		}
		r, isKnown := recordOf[pair]
		if !isKnown {
			pairs = append(pairs, pair)
		}
		r.add(score)
		recordOf[pair] = r
	}
	opponents, sums = make([]int, len(b.systems)), make([]float64, len(b.systems))
	for _, pair := range pairs {
		rate := recordOf[pair].winRate()
		opponents[pair[0]]++
		opponents[pair[1]]++
		sums[pair[0]] += rate
		sums[pair[1]] += 1 - rate
	}
	return opponents, sums
}
