package resample

import "slices"

const wordItems = 64

// SwapBatch is a batch size for [Swap] that pays for its tables and fits in the cache.
func SwapBatch(columns int) int { return min(max((1<<19)/max(columns, 1), 256), 4096) }

// Swap tosses a coin for each item in each of the job's shuffles. For each batch it passes use,
// by column and shuffle, the sum over the items that came up heads. use may overwrite those.
func Swap(job Job, columns [][]float64, seed uint64, use func(batch Batch, sums [][]float64) error) error {
	return job.RunWith(func() func(Batch) error {
		sums := Grid(len(columns), min(job.Batch, job.Steps))
		return func(batch Batch) error {
			for c := range sums {
				sums[c] = sums[c][:batch.Len()]
				clear(sums[c])
			}
			if err := addHeads(sums, columns, seed, batch); err != nil {
				return err
			}
			return use(batch, sums)
		}
	})
}

// Toss gives the coins of one of [Swap]'s shuffles, a bit for each item.
func Toss(seed uint64, shuffle int, words []uint64) {
	for i := range words {
		words[i] = NewStream(seed, i).at(shuffle)
	}
}

// addHeads tosses 64 items with one random word, each of whose bytes looks up the sum of eight.
func addHeads(sums, columns [][]float64, seed uint64, batch Batch) error {
	tosses := make([]uint64, batch.Len())
	var tables subsetTables
	for first, items := 0, len(columns[0]); first < items; first += wordItems {
		stream := NewStream(seed, first/wordItems)
		for i := range tosses {
			tosses[i] = stream.at(batch.From + i)
		}
		for c, column := range columns {
			values := column[first:min(first+wordItems, items)]
			if slices.ContainsFunc(values, func(v float64) bool { return v != 0 }) {
				tables.fill(values)
				tables.addTo(sums[c], tosses)
			}
		}
		if err := batch.Interrupted(); err != nil {
			return err
		}
	}
	return nil
}

// subsetTables hold the sum of every subset of each eight items.
type subsetTables [8][256]float64

func (t *subsetTables) fill(values []float64) {
	var padded [wordItems]float64
	copy(padded[:], values)
	for i, value := range padded {
		size := 1 << (i % 8)
		without, with := t[i/8][:size], t[i/8][size:2*size]
		for j, sum := range without {
			with[j] = sum + value
		}
	}
}

func (t *subsetTables) addTo(sums []float64, tosses []uint64) {
	sums = sums[:len(tosses)]
	for i, w := range tosses {
		low, high := uint32(w), uint32(w>>32)
		sums[i] += ((t[0][uint8(low)] + t[1][uint8(low>>8)]) + (t[2][uint8(low>>16)] + t[3][low>>24])) +
			((t[4][uint8(high)] + t[5][uint8(high>>8)]) + (t[6][uint8(high>>16)] + t[7][high>>24]))
	}
}
