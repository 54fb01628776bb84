package plots

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"evalnb/evallib"
	"evalnb/evallib/progress"
	"evalnb/evallib/significance"
	"evalnb/plots/internal/layer"
	"evalnb/plots/internal/ticks"
)

// RankScatter sets each item's rank under a against its rank under b, with Kendall's τ-b and
// Spearman's ρ. Rank 1 is the best, and ties share their mean rank. Items on the diagonal are
// ranked alike; those farthest from it are named, and all if there are 20 or fewer.
//
//	plots.RankScatter(res.Scores("bm25", "map"), res.Scores("bm25", "P_10")) // topics
//	plots.RankScatter(res.BySystem("map"), res.BySystem("P_10"))             // systems
func RankScatter(a, b evallib.Scores) *Figure {
	pairs, undefined, err := pairsOf(a, b)
	if err == nil && len(pairs) < 2 {
		err = fmt.Errorf("ranks need 2 %s or more", plural(2, a.ItemName()))
	}
	if err != nil {
		return failed("RankScatter", err)
	}
	work := progress.Start("ranking", 0)
	defer work.Finish()
	bestFirst := hasDirection(a.Measure()) && hasDirection(b.Measure()) // as in significance.Kendall
	x := ranksOf(pairs, func(p pair) float64 { return p.a }, bestFirst && a.Measure().LowerIsBetter)
	if err := work.Add(1); err != nil {
		return failed("RankScatter", err)
	}
	y := ranksOf(pairs, func(p pair) float64 { return p.b }, bestFirst && b.Measure().LowerIsBetter)
	if err := work.Add(1); err != nil {
		return failed("RankScatter", err)
	}
	tau, err := significance.Kendall(inOrder(x, y))
	if err != nil {
		return failed("RankScatter", err)
	}

	first, second, shared := shortNames(a, b)
	f := newFigure("Ranking scatter", "rank by "+first, "rank by "+second)
	f.aspect, f.width, f.height = 1, 4.6*vg.Inch, 4.8*vg.Inch
	n := float64(len(pairs))
	for _, axis := range []*plot.Axis{&f.plot.X, &f.plot.Y} {
		axis.Min, axis.Max, axis.Tick.Marker = 1, n, ticks.Round{Ranks: true}
		axis.Padding = 8
	}
	f.leastX, f.leastY = 1, 1
	points := layer.Points{X: x, Y: y, Look: pointLook()}
	f.plot.Add(layer.Line{X: []float64{1, n}, Y: []float64{1, n}, Look: layer.Look{Color: layer.Grey, Width: 0.8}}, points, rankLabels(pairs, x, y))

	f.headline = fmt.Sprintf("Kendall’s τ-b = %s,  Spearman’s ρ = %s", coefficient(tau.Observed), coefficient(stat.Correlation(x, y, nil)))
	what, top := count(len(pairs), a.ItemName()), "best"
	if shared != "" {
		what += " (" + shared + ")"
	}
	if !bestFirst {
		top = "highest"
	}
	f.note = sentences(what, "Rank 1 is the "+top+"; ties share their mean rank", pointsNote(points))
	f.warnUndefined(undefined, a.ItemName())
	if math.IsNaN(tau.Observed) {
		f.warnings = append(f.warnings, "τ-b and ρ are undefined: one side has the same score throughout")
	}
	f.numbers = func(*Figure) *evallib.Table {
		t := evallib.NewTable(f.kind, a.ItemName(), first, second, "rank by "+first, "rank by "+second)
		for i, p := range pairs {
			t.Add(p.item, p.a, p.b, exact(x[i]), exact(y[i]))
		}
		return t
	}
	return f.ofScores(a, b)
}

// hasDirection reports whether a measure says which of two scores is better. Plain numbers don't.
func hasDirection(m evallib.Measure) bool { return m.LowerIsBetter || (m.Name != "" && !m.Descriptive) }

// inOrder sorts ranks by x, which makes Kendall's τ of a million of them much quicker.
func inOrder(x, y []float64) (a, b evallib.Scores) {
	sortedX, sortedY := make([]float64, len(x)), make([]float64, len(y))
	for i, p := range ascending(len(x), func(i int) float64 { return x[i] }) {
		sortedX[i], sortedY[i] = p.value, y[p.index]
	}
	return evallib.NewScores("a", sortedX), evallib.NewScores("b", sortedY)
}

func coefficient(value float64) string {
	if math.IsNaN(value) {
		return "undefined"
	}
	return ticks.Fixed(value, 3)
}

// ranksOf ranks from the best down. Ties share their mean rank.
func ranksOf(pairs []pair, value func(pair) float64, lowestFirst bool) []float64 {
	order := ascending(len(pairs), func(i int) float64 {
		if lowestFirst {
			return value(pairs[i])
		}
		return -value(pairs[i])
	})
	ranks := make([]float64, len(pairs))
	for start, end := 0, 0; start < len(order); start = end {
		for end < len(order) && (pair{a: order[end].value, b: order[start].value}).difference() == 0 {
			end++
		}
		for _, p := range order[start:end] {
			ranks[p.index] = float64(start+1+end) / 2
		}
	}
	return ranks
}

// rankLabels names the largest disagreements, and then the other points if they are few.
// Items at one point share its label.
func rankLabels(pairs []pair, x, y []float64) layer.Labels {
	const mostLabels, allLabelled, mostPerLabel = 6, 20, 3
	chosen := largest(len(x), mostLabels, func(i int) float64 { return math.Abs(x[i] - y[i]) })
	if len(x) <= allLabelled {
		chosen = largest(len(x), allLabelled, func(i int) float64 { return 1 + math.Abs(x[i]-y[i]) })
	}
	labels := layer.Labels{X: x, Y: y, Diagonal: true}
	for _, i := range chosen {
		var names []string
		for j, p := range pairs {
			if x[j] == x[i] && y[j] == y[i] {
				names = append(names, p.item)
			}
		}
		label := layer.Label{X: x[i], Y: y[i], Text: strings.Join(names[:min(len(names), mostPerLabel)], ", ")}
		if len(names) > mostPerLabel {
			label.Text = fmt.Sprintf("%s and %s more", names[0], ticks.Grouped(len(names)-1))
		}
		if !slices.Contains(labels.Labels, label) {
			labels.Labels = append(labels.Labels, label)
		}
	}
	return labels
}
