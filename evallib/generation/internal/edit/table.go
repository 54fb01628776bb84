package edit

// The table of edit distances, computed 64 cells at a time by the bit-vector method of Myers (1999) and
// Hyyrö (2003), within Ukkonen's band. Cell (i, j) is the distance from the first i tokens of the reference
// to the first j of the output. Neighbours differ by at most 1, so only the differences are kept.

import "slices"

const (
	stripSize   = 64
	unreachable = 1 << 29
)

// A band holds the cells with low ≤ j-i ≤ high. Paths that leave it are not tried.
type band struct{ low, high int }

// bandFor holds every path of at most so many edits.
func bandFor(rows, columns, edits int) band {
	extra := columns - rows
	slack := (edits-max(extra, -extra))/2 + 1
	return band{min(0, extra) - slack, max(0, extra) + slack}
}

// span gives the tokens of the output that the strip below row top needs.
func (b band) span(top, columns int) (from, to int) {
	return min(columns, max(0, top+b.low)), min(columns, top+stripSize+b.high)
}

// A column of a strip has a bit for each cell that is one more, and one less, than the cell above it.
type column struct{ more, less uint64 }

func (c column) step(row int) int { return int(c.more>>row&1) - int(c.less>>row&1) }

type table struct {
	places  []uint64 // for each token, where the strip has it; all 0 between strips
	across  []int8   // along the bottom of the last strip, each cell less the one to its left
	columns []column
	strips  []stripStart
}

// A stripStart says where a strip's first column lies in the output, and in columns.
type stripStart struct{ from, offset int }

func (t *table) start(columns int) {
	t.across = slices.Grow(t.across[:0], columns)[:columns]
	for j := range t.across {
		t.across[j] = 1
	}
	t.columns, t.strips = t.columns[:0], t.strips[:0]
}

// sweep moves across down by one strip of the reference, and gives the last column.
// It stores every column in kept, unless that is nil.
func (t *table) sweep(strip, output []int32, across []int8, kept []column) column {
	places := t.places
	for i, token := range strip {
		places[token] |= 1 << i
	}
	c := column{more: ^uint64(0)}
	across = across[:len(output)]
	for j, token := range output {
		lessIn := uint64(across[j]) >> 63
		moreIn := uint64(across[j])&1 ^ lessIn
		matches := places[token] | lessIn
		sameAsDiagonal := ((matches&c.more + c.more) ^ c.more) | matches | c.less
		moreThanLeft := c.less | ^(sameAsDiagonal | c.more)
		lessThanLeft := sameAsDiagonal & c.more
		across[j] = int8(moreThanLeft>>63) - int8(lessThanLeft>>63)
		moreThanLeft = moreThanLeft<<1 | moreIn
		lessThanLeft = lessThanLeft<<1 | lessIn
		c = column{more: lessThanLeft | ^(sameAsDiagonal | moreThanLeft), less: moreThanLeft & sameAsDiagonal}
		if kept != nil {
			kept[j] = c
		}
	}
	for _, token := range strip {
		places[token] = 0
	}
	return c
}

// fill computes the band and keeps it for step.
func (t *table) fill(reference, output []int32, within band) {
	t.start(len(output))
	for top := 0; top < len(reference); top += stripSize {
		from, to := within.span(top, len(output))
		offset := len(t.columns)
		t.strips = append(t.strips, stripStart{from, offset})
		t.columns = slices.Grow(t.columns, to-from)[:offset+to-from]
		strip := reference[top:min(top+stripSize, len(reference))]
		t.sweep(strip, output[from:to], t.across[from:to], t.columns[offset:])
	}
}

// step is cell (i, j) less the cell above it.
func (t *table) step(i, j int) int {
	strip := t.strips[(i-1)/stripSize]
	if j <= strip.from {
		return 1
	}
	return t.columns[strip.offset+j-1-strip.from].step((i - 1) % stripSize)
}

// lastColumn gives the distance from each start of the reference to the whole output.
// One whose best path leaves the band comes out too high.
func (t *table) lastColumn(reference, output []int32, within band) []int {
	t.start(len(output))
	distances := slices.Repeat([]int{unreachable}, len(reference)+1)
	distances[0] = len(output)
	corner, cornerAt := 0, 0 // the cell at the top left of the strip, and its column
	for top := 0; top < len(reference) && top+within.low <= len(output); top += stripSize {
		from, to := within.span(top, len(output))
		corner += sum(t.across[cornerAt:from])
		cornerAt = from
		distance := unreachable
		if to == len(output) {
			distance = corner + sum(t.across[from:to])
		}
		strip := reference[top:min(top+stripSize, len(reference))]
		last := t.sweep(strip, output[from:to], t.across[from:to], nil)
		for row := range strip {
			distance += last.step(row)
			distances[top+row+1] = distance
		}
		corner += stripSize
	}
	return distances
}

func sum(steps []int8) (total int) {
	for _, step := range steps {
		total += int(step)
	}
	return total
}
