package formula

// Spearman's ρ and Kendall's τ-b of weighted rows. Each variable is sorted once, into levels;
// a resample then only counts the weight at each level.

import (
	"cmp"
	"slices"
)

func init() {
	define(Spearman, Formula{Fits: takes(0, 2), Undefined: bothMustVary,
		OfRows: spearman, WithoutEach: spearmanWithoutEach, Standardize: rankScores})
	define(Kendall, Formula{Fits: takes(0, 2), Undefined: bothMustVary,
		OfRows: kendall, WithoutEach: kendallWithoutEach, Standardize: rankScores})
}

// levels number a variable's different values from 0, in ascending order.
type levels struct {
	of    []int32 // by row
	order []int32 // the rows, by level
	count int
}

func levelsOf(values []float64) levels {
	type entry struct {
		value float64
		row   int32
	}
	sorted := make([]entry, len(values))
	for i, v := range values {
		sorted[i] = entry{v, int32(i)}
	}
	slices.SortFunc(sorted, func(a, b entry) int { return cmp.Compare(a.value, b.value) })
	l := levels{of: make([]int32, len(values)), order: make([]int32, len(values))}
	for i, e := range sorted {
		if i == 0 || e.value != sorted[i-1].value {
			l.count++
		}
		l.of[e.row], l.order[i] = int32(l.count-1), e.row
	}
	return l
}

// totals sums a number for each row by level.
func (l levels) totals(values []float64) []float64 {
	totals := make([]float64, l.count)
	for row, level := range l.of {
		totals[level] += values[row]
	}
	return totals
}

// balances gives for each level the sum of the values below it, minus the sum of those above.
// Of the weights, that is twice the level's mean rank, measured from the middle rank.
func (l levels) balances(values []float64) []float64 {
	balances := l.totals(values)
	below, above := 0.0, 0.0
	for _, own := range balances {
		above += own
	}
	for level, own := range balances {
		above -= own
		balances[level] = below - above
		below += own
	}
	return balances
}

// centredRanks gives each row twice its rank, measured from the middle rank.
func (l levels) centredRanks() []float64 {
	balances, ranks := l.balances(unitWeights(len(l.of))), make([]float64, len(l.of))
	for row, level := range l.of {
		ranks[row] = balances[level]
	}
	return ranks
}

// untiedPairs counts the pairs of rows that lie at different levels.
func (l levels) untiedPairs(weights []float64) (pairs float64) {
	below := 0.0
	for _, own := range l.totals(weights) {
		pairs += own * below
		below += own
	}
	return pairs
}

// rankScores puts ranks in place of the system's values.
func rankScores(_ []float64, columns [][]float64) [][]float64 {
	return [][]float64{columns[0], levelsOf(columns[1]).centredRanks()}
}

func spearman(_ []float64, columns [][]float64) Weighted {
	x, y := levelsOf(columns[0]), levelsOf(columns[1])
	return func(weights []float64) float64 {
		if weights == nil {
			weights = unitWeights(len(x.of))
		}
		ranksX, ranksY := x.balances(weights), y.balances(weights)
		var xx, yy, xy float64
		for row, w := range weights {
			a, b := ranksX[x.of[row]], ranksY[y.of[row]]
			xx, yy, xy = xx+w*a*a, yy+w*b*b, xy+w*a*b
		}
		return correlation(xy, xx, yy)
	}
}

// A levelTree is a Fenwick tree: it adds weight to a level, or sums that of the levels below one, in logarithmic time.
type levelTree []float64

func (t levelTree) add(level int32, weight float64) {
	for i := int(level) + 1; i < len(t); i += i & -i {
		t[i] += weight
	}
}

func (t levelTree) below(level int32) (sum float64) {
	for i := int(level); i > 0; i &= i - 1 {
		sum += t[i]
	}
	return sum
}

// sweep takes rows in the order given, which is that of x or its reverse. It passes visit each row, with
// the weight of the rows at earlier levels of x that are below it in y, minus the weight of those above it.
func sweep(order []int32, x, y levels, weights []float64, visit func(row int32, balance float64)) {
	tree, atLevel, seen := make(levelTree, y.count+1), make([]float64, y.count), 0.0
	for from, to := 0, 0; from < len(order); from = to {
		for ; to < len(order) && x.of[order[to]] == x.of[order[from]]; to++ {
			if row := order[to]; weights[row] > 0 {
				visit(row, 2*tree.below(y.of[row])+atLevel[y.of[row]]-seen)
			}
		}
		for _, row := range order[from:to] {
			if w := weights[row]; w > 0 {
				tree.add(y.of[row], w)
				atLevel[y.of[row]] += w
				seen += w
			}
		}
	}
}

func kendall(_ []float64, columns [][]float64) Weighted {
	x, y := levelsOf(columns[0]), levelsOf(columns[1])
	return func(weights []float64) float64 {
		if weights == nil {
			weights = unitWeights(len(x.of))
		}
		concordance := 0.0
		sweep(x.order, x, y, weights, func(row int32, balance float64) { concordance += weights[row] * balance })
		return correlation(concordance, x.untiedPairs(weights), y.untiedPairs(weights))
	}
}

// concordances gives for each row the number of rows that x and y order alike with it, minus those they order oppositely.
func concordances(x, y levels) []float64 {
	each, weights := make([]float64, len(x.of)), unitWeights(len(x.of))
	sweep(x.order, x, y, weights, func(row int32, balance float64) { each[row] += balance })
	descending := slices.Clone(x.order)
	slices.Reverse(descending)
	sweep(descending, x, y, weights, func(row int32, balance float64) { each[row] -= balance })
	return each
}

// untiedWithEach gives for each row the number of rows at other levels.
func (l levels) untiedWithEach() []float64 {
	sizes, untied := l.totals(unitWeights(len(l.of))), make([]float64, len(l.of))
	for row, level := range l.of {
		untied[row] = float64(len(l.of)) - sizes[level]
	}
	return untied
}

// pairsWithoutEach turns each row's sum over its pairs into the sum over all the pairs without it.
func pairsWithoutEach(each []float64) []float64 {
	twice := 0.0
	for _, own := range each {
		twice += own
	}
	for row, own := range each {
		each[row] = twice/2 - own
	}
	return each
}

func kendallWithoutEach(_ []float64, columns [][]float64) []float64 {
	x, y := levelsOf(columns[0]), levelsOf(columns[1])
	return correlations(pairsWithoutEach(concordances(x, y)), pairsWithoutEach(x.untiedWithEach()), pairsWithoutEach(y.untiedWithEach()))
}

func spearmanWithoutEach(_ []float64, columns [][]float64) []float64 {
	x, y := levelsOf(columns[0]), levelsOf(columns[1])
	return correlations(rankProductsWithoutEach(x, y, concordances(x, y)),
		rankProductsWithoutEach(x, x, x.untiedWithEach()), rankProductsWithoutEach(y, y, y.untiedWithEach()))
}

// rankProductsWithoutEach gives the sum of the products of centred ranks, with each row left out in turn.
// Without a row, the ranks above it fall by 1 and those below it rise by 1; multiplying out gives these terms.
func rankProductsWithoutEach(x, y levels, concordances []float64) []float64 {
	a, b := x.centredRanks(), y.centredRanks()
	all := 0.0
	for row := range a {
		all += a[row] * b[row]
	}
	shiftOfB, shiftOfA := x.balances(b), y.balances(a)
	products := make([]float64, len(a))
	for row := range products {
		products[row] = all - a[row]*b[row] + shiftOfB[x.of[row]] + shiftOfA[y.of[row]] + concordances[row]
	}
	return products
}

func correlations(xy, xx, yy []float64) []float64 {
	for i := range xy {
		xy[i] = correlation(xy[i], xx[i], yy[i])
	}
	return xy
}
