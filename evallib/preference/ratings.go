package preference

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/significance"
	"evalnb/internal/wording"
)

// The Elo scale: 400 points are odds of ten to one.
const (
	meanRating     = 1000
	pointsPerLogit = 400 / math.Ln10
)

// Ratings are the systems' strengths on the Elo scale. They show as a leaderboard.
type Ratings struct {
	summary    string // of the battles
	systems    []string
	ranking    []int // places in systems, best first
	records    []record
	strengths  []float64 // in log-odds
	covariance mat.Matrix
	uncertainty
	said []diag.Diagnostic
}

// BradleyTerry gives each system the rating that makes the votes most likely, if a system that is
// d points ahead wins with the chance 1 / (1 + 10^(−d/400)). The mean rating is 1000.
//
// A system that wins 3 of 4 battles with another is 400·log10(3) = 191 points ahead: 1095 to 905.
// Unlike a win rate, a rating allows for the strength of the opponents. Unlike the running Elo rating
// of chess, it doesn't depend on the order of the battles.
//
// It is an error if a system is unbeaten or never wins, or if some systems never meet the others.
func BradleyTerry(battles *Battles) (*Ratings, error) { return Rater{}.BradleyTerry(battles) }

// BradleyTerry is the function [BradleyTerry] with these settings.
func (r Rater) BradleyTerry(battles *Battles) (*Ratings, error) {
	m, err := newModel(battles)
	if err != nil {
		return nil, err
	}
	ratings := &Ratings{summary: battles.String(), systems: battles.systems, records: battles.records(), strengths: m.parameters}
	if ratings.uncertainty, err = r.uncertainty(m); err != nil {
		return nil, err
	}
	if ratings.covariance, err = m.fit(r.ModelBased); err != nil {
		return nil, err
	}
	ratings.ranking = task.Positions(m.systems)
	slices.SortFunc(ratings.ranking, func(a, b int) int {
		return cmp.Or(cmp.Compare(ratings.level(b), ratings.level(a)), cmp.Compare(ratings.systems[a], ratings.systems[b]))
	})
	ratings.said = slices.Concat(battles.diagnostics(), m.doubtsOfIndependence(), m.doubtsOfRareSystems())
	if slices.ContainsFunc(ratings.ranking, func(i int) bool { return ratings.standardError(i) < noSpread }) {
		ratings.said = append(ratings.said, diag.Warnf(diag.Undefined, "%s", warningOfNoSpread))
	}
	return ratings, nil
}

// A standard error below noSpread points is 0 but for rounding.
const (
	noSpread          = 1e-4
	warningOfNoSpread = "the votes don't vary, as when all are ties, so an interval has no width and means nothing; use Rater{ModelBased: true}"
)

func (r *Ratings) index(system string) int {
	return names.Index("system", textfile.Composed(system), r.systems)
}

func (r *Ratings) rating(i int) float64 { return meanRating + pointsPerLogit*r.strengths[i] }

// level is equal for ratings that differ only by rounding.
func (r *Ratings) level(i int) float64 { return math.Round(r.rating(i) * 1e6) }

func (r *Ratings) standardError(i int) float64 { return inPoints(r.covariance.At(i, i)) }

// inPoints turns a variance in log-odds into a standard error on the Elo scale.
func inPoints(variance float64) float64 { return pointsPerLogit * math.Sqrt(max(0, variance)) }

// Systems names the systems, best first.
func (r *Ratings) Systems() []string { return task.Pick(r.systems, r.ranking) }

// Rating gives a system's rating. An unknown name panics with those that exist.
func (r *Ratings) Rating(system string) float64 { return r.rating(r.index(system)) }

// StandardError is that of a system's distance from the mean rating.
func (r *Ratings) StandardError(system string) float64 { return r.standardError(r.index(system)) }

// WinProbability is the chance that a beats b, with a tie as half a win.
func (r *Ratings) WinProbability(a, b string) float64 {
	return logistic(r.strengths[r.index(a)] - r.strengths[r.index(b)])
}

// Interval gives a system's rating with its interval. To compare two systems, use [Ratings.Difference].
func (r *Ratings) Interval(system string) *significance.Interval {
	i := r.index(system)
	return r.interval(r.systems[i], r.rating(i), r.standardError(i))
}

// Intervals gives each system's [Ratings.Interval], best first.
func (r *Ratings) Intervals() (intervals []*significance.Interval) {
	for _, i := range r.ranking {
		intervals = append(intervals, r.interval(r.systems[i], r.rating(i), r.standardError(i)))
	}
	return intervals
}

// Difference gives a's rating minus b's, with its interval. They differ significantly if that leaves
// out 0, even where their own intervals overlap. It is not corrected for looking at many pairs.
func (r *Ratings) Difference(a, b string) *significance.Interval {
	i, j := r.index(a), r.index(b)
	variance := r.covariance.At(i, i) + r.covariance.At(j, j) - 2*r.covariance.At(i, j)
	return r.interval("rating of "+a+" − "+b, r.rating(i)-r.rating(j), inPoints(variance))
}

const ratingsMethod = "Bradley-Terry ratings on the Elo scale, with mean 1000 and a tie as half a win"

func (r *Ratings) interval(name string, value, standardError float64) *significance.Interval {
	margin := r.margin(standardError)
	interval := &significance.Interval{
		Name: name, Value: value, Low: value - margin, High: value + margin, Confidence: r.confidence,
		Method: ratingsMethod + ". " + r.method, Warnings: r.Warnings(),
	}
	for _, d := range r.said {
		if d.Kind == diag.Slice {
			interval.Method += ". " + strings.TrimSuffix(d.Text, ".")
		}
		interval.Diagnostics = append(interval.Diagnostics, evallib.Diagnostic(d))
	}
	if diag.Has(r.said, diag.Simulated) {
		interval.Method += wording.SimulatedMethod
	}
	return interval
}

// Warnings lists what to know before trusting the ratings.
func (r *Ratings) Warnings() []string { return diag.Render(r.said, diag.Warning) }

// Table is the leaderboard: each system's rank, rating, interval and record, best first.
func (r *Ratings) Table() *evallib.Table {
	table := evallib.NewTable("Leaderboard of "+r.summary,
		"system", "rank", "best_rank", "rating", "low", "high", "battles", "wins", "ties", "losses", "win_rate")
	points := func(value float64) evallib.Cell { return evallib.Cell{Value: value, Format: "%.1f"} }
	margins, lows := make([]float64, len(r.systems)), make([]float64, len(r.systems))
	for i := range r.systems {
		margins[i] = r.margin(r.standardError(i))
		lows[i] = r.rating(i) - margins[i]
	}
	rank := 1
	for place, i := range r.ranking {
		if r.level(i) < r.level(r.ranking[rank-1]) {
			rank = place + 1
		}
		high, bestRank := r.rating(i)+margins[i], 1
		for _, other := range r.ranking[:rank-1] {
			if lows[other] > high {
				bestRank++
			}
		}
		record := r.records[i]
		table.Add(r.systems[i], rank, bestRank, points(r.rating(i)), points(lows[i]), points(high),
			record.battles(), record.wins, record.ties, record.losses, record.winRate())
	}
	table.Note(ratingsMethod+". "+r.method+".", "best_rank is 1 plus the number of systems whose interval lies wholly above this one's.")
	table.Note(diag.Render(r.said, diag.Note)...)
	table.Warn(r.Warnings()...)
	return table
}

// String gives the leaderboard as text.
func (r *Ratings) String() string { return r.Table().String() }

// MIMEBundle shows the leaderboard in a notebook.
func (r *Ratings) MIMEBundle() (map[string][]byte, error) { return r.Table().MIMEBundle() }
