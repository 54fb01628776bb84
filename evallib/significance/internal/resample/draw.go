package resample

import "math/bits"

// A Sampler draws bootstrap samples of items, and totals columns of counts over them.
type Sampler struct {
	items   int
	columns []sparseColumn
}

// A sparseColumn keeps only the items that aren't 0, if those are few, as a label's counts are.
type sparseColumn struct {
	values []float64
	items  []int32 // nil if values has every item
}

// NewSampler prepares columns of equal length.
func NewSampler(columns [][]float64) *Sampler {
	s := &Sampler{items: len(columns[0])}
	for _, column := range columns {
		sparse := sparseColumn{items: []int32{}}
		for i, v := range column {
			if v != 0 {
				sparse.values, sparse.items = append(sparse.values, v), append(sparse.items, int32(i))
			}
		}
		if len(columns) == 1 || 2*len(sparse.items) > s.items {
			sparse = sparseColumn{values: column}
		}
		s.columns = append(s.columns, sparse)
	}
	return s
}

// Cost is about how many operations a sample takes.
func (s *Sampler) Cost() int {
	cost := s.items
	for _, column := range s.columns {
		cost += len(column.values) + 1
	}
	return cost
}

// Run passes visit the columns' totals over each of the job's samples.
func (s *Sampler) Run(job Job, seed uint64, visit func(sample int, totals []float64)) error {
	return job.RunWith(func() func(Batch) error {
		totals, sum := make([]float64, len(s.columns)), s.summer(seed)
		return func(batch Batch) error {
			for sample := batch.From; sample < batch.To; sample++ {
				sum(sample, totals)
				visit(sample, totals)
			}
			return nil
		}
	})
}

func (s *Sampler) summer(seed uint64) func(sample int, totals []float64) {
	if len(s.columns) == 1 {
		return func(sample int, totals []float64) { totals[0] = drawSum(NewStream(seed, sample), s.columns[0].values) }
	}
	drawn, times := make([]int32, s.items), make([]float64, s.items)
	return func(sample int, totals []float64) {
		Draw(seed, sample, drawn)
		clear(times)
		for _, item := range drawn {
			times[item]++
		}
		for c, column := range s.columns {
			totals[c] = column.dot(times)
		}
	}
}

// inFours says how many of n draws are made four to a random word: the first four base-n
// digits of a random fraction. Rejecting the words that leave a remainder below rejected
// makes them exactly uniform.
func inFours(n uint64) (fours, rejected uint64) {
	if n == 0 || n > 1<<15 {
		return 0, 0
	}
	span := n * n * n * n
	return n / 4, -span % span
}

// Draw fills drawn with a numbered sample, with replacement, of as many items.
func Draw(seed uint64, sample int, drawn []int32) {
	state, n := uint64(NewStream(seed, sample)), uint64(len(drawn))
	for fours, rejected := inFours(n); fours > 0; {
		state += stride
		a, rest := bits.Mul64(scramble(state), n)
		b, rest := bits.Mul64(rest, n)
		c, rest := bits.Mul64(rest, n)
		d, rest := bits.Mul64(rest, n)
		if rest >= rejected {
			drawn[3], drawn[2], drawn[1], drawn[0] = int32(d), int32(c), int32(b), int32(a)
			drawn, fours = drawn[4:], fours-1
		}
	}
	stream := Stream(state)
	for i := range drawn {
		drawn[i] = int32(stream.Below(int(n)))
	}
}

// drawSum sums the values that [Draw] would pick, without storing the picks.
func drawSum(stream Stream, values []float64) (sum float64) {
	state, n := uint64(stream), uint64(len(values))
	fours, rejected := inFours(n)
	for left := fours; left > 0; {
		state += stride
		a, rest := bits.Mul64(scramble(state), n)
		b, rest := bits.Mul64(rest, n)
		c, rest := bits.Mul64(rest, n)
		d, rest := bits.Mul64(rest, n)
		if rest >= rejected {
			sum += (values[a] + values[b]) + (values[c] + values[d])
			left--
		}
	}
	last := Stream(state)
	for range n - 4*fours {
		sum += values[last.Below(len(values))]
	}
	return sum
}

func (s sparseColumn) dot(times []float64) float64 {
	var a, b, c, d float64
	if s.items != nil {
		for i, item := range s.items {
			a += s.values[i] * times[item]
		}
		return a
	}
	v := s.values
	for ; len(v) >= 4 && len(times) >= 4; v, times = v[4:], times[4:] {
		a, b, c, d = a+v[0]*times[0], b+v[1]*times[1], c+v[2]*times[2], d+v[3]*times[3]
	}
	for i := range v {
		a += v[i] * times[i]
	}
	return (a + b) + (c + d)
}
