package formula

import (
	"math"
	"slices"
)

// CalibrationError is the ECE: the mean, over the items, of the gap in the item's bin between the mean probability
// and the share of outcomes that are 1. Its parameter is the number of bins. Its counts are an outcome and
// its probability or, for a mean over several labels, these two for each.
const CalibrationError = "calibration_error"

// MostBins bounds the parameter of [CalibrationError].
const MostBins = 10_000

func init() {
	fits := func(parameters []float64, counts int) bool {
		return len(parameters) == 1 && parameters[0] >= 1 && parameters[0] <= MostBins && counts%2 == 0
	}
	define(CalibrationError, Formula{Fits: fits, Undefined: "there are no items",
		OfRows: calibrationError, WithoutEach: calibrationErrorWithoutEach})
}

// Clipped puts a probability that rounding has pushed beyond 0 or 1 back there.
func Clipped(probability float64) float64 { return max(0, min(probability, 1)) }

// Bin finds a probability among bins of equal width, each closed on the right: of 10, the first is 0 to 0.1.
func Bin(probability float64, bins int) int {
	n := float64(bins)
	bin := max(0, min(int(Clipped(probability)*n), bins-1))
	if bin > 0 && probability <= float64(bin)/n {
		return bin - 1
	}
	if bin < bins-1 && probability > float64(bin+1)/n { // the product was rounded down
		return bin + 1
	}
	return bin
}

// binned has each row's bin, and its outcome minus its probability.
type binned struct {
	bin []int32
	gap []float64
}

func binnedClasses(bins int, columns [][]float64) (classes []binned) {
	for class := range slices.Chunk(columns, 2) {
		b := binned{make([]int32, len(class[0])), make([]float64, len(class[0]))}
		for row, probability := range class[1] {
			b.bin[row], b.gap[row] = int32(Bin(probability, bins)), class[0][row]-Clipped(probability)
		}
		classes = append(classes, b)
	}
	return classes
}

// sum fills in each bin's total gap, and gives the sum of their sizes.
func (b binned) sum(weights, gaps []float64) (sum float64) {
	clear(gaps)
	for row, weight := range weights {
		gaps[b.bin[row]] += weight * b.gap[row]
	}
	for _, gap := range gaps {
		sum += math.Abs(gap)
	}
	return sum
}

func calibrationError(parameters []float64, columns [][]float64) Weighted {
	bins := int(parameters[0])
	classes := binnedClasses(bins, columns)
	return func(weights []float64) float64 {
		if weights == nil {
			weights = unitWeights(len(columns[0]))
		}
		gaps, sum := make([]float64, bins), 0.0
		for _, class := range classes {
			sum += class.sum(weights, gaps)
		}
		return sum / (total(weights) * float64(len(classes)))
	}
}

func calibrationErrorWithoutEach(parameters []float64, columns [][]float64) []float64 {
	bins, rows := int(parameters[0]), len(columns[0])
	classes, gaps, values := binnedClasses(bins, columns), make([]float64, bins), make([]float64, rows)
	for _, class := range classes {
		sum := class.sum(unitWeights(rows), gaps)
		for row, own := range class.gap {
			gap := gaps[class.bin[row]]
			values[row] += (sum - math.Abs(gap) + math.Abs(gap-own)) / float64((rows-1)*len(classes))
		}
	}
	return values
}
