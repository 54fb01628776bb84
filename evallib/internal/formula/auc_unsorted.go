package formula

// AUC is the share of the pairs of a positive and a negative that the scores order rightly, and these can be counted
// without a full sort. As in a radix sort, the scores are dealt into buckets by their leading bits. The buckets'
// sizes settle all pairs that lie in different ones, so only a bucket that holds both classes is dealt again.

import (
	"math"
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	leadingBits = 16  // of the first deal: a score's sign, its exponent and four more
	fewPairs    = 200 // are compared one by one
)

// keyOf gives a whole number that is ordered as the scores are.
func keyOf(score float64) uint64 {
	raw := math.Float64bits(score + 0) // adding 0 turns −0 into 0
	return raw ^ (uint64(int64(raw)>>63) | 1<<63)
}

// A bucket holds the keys of some negatives, and then those of some positives.
type bucket struct {
	keys      []uint64
	negatives int
}

// unsortedAUC counts in halves of a pair, so that ties keep the count whole and the result is exact.
func unsortedAUC(gold, scores []float64) (value, positives float64) {
	const manyRows = 1 << leadingBits
	var halves uint64
	if len(scores) < manyRows {
		var whole bucket
		for _, class := range []bool{false, true} {
			whole.negatives = len(whole.keys)
			for row, score := range scores {
				if (gold[row] == 1) == class {
					whole.keys = append(whole.keys, keyOf(score))
				}
			}
		}
		halves, positives = new(dealer).count(whole, 0), float64(len(scores)-whole.negatives)
	} else {
		halves, positives = countOnAllCores(gold, scores)
	}
	return float64(halves) / (2 * positives * (float64(len(scores)) - positives)), positives
}

// countOnAllCores makes the first deal straight from the rows, of which each core takes a stretch.
func countOnAllCores(gold, scores []float64) (halves uint64, positives float64) {
	cores := min(runtime.GOMAXPROCS(0), 8)
	onAllCores := func(work func(core int, gold, scores []float64)) {
		var workers sync.WaitGroup
		for core := range cores {
			from, to := core*len(scores)/cores, (core+1)*len(scores)/cores
			workers.Go(func() { work(core, gold[from:to], scores[from:to]) })
		}
		workers.Wait()
	}
	// Each bucket has two slots: one for its negatives, and one for its positives.
	const slots = 2 << leadingBits
	slotOf := func(key uint64, gold float64) uint64 { return key>>(64-leadingBits)<<1 | uint64(int64(gold))&1 }
	places := make([][slots]int, cores)
	onAllCores(func(core int, gold, scores []float64) {
		for row, score := range scores {
			places[core][slotOf(keyOf(score), gold[row])]++
		}
	})
	ends, end := make([]int, slots), 0
	for slot := range ends {
		for core := range places {
			places[core][slot], end = end, end+places[core][slot]
		}
		ends[slot] = end
	}
	keys := make([]uint64, len(scores))
	onAllCores(func(core int, gold, scores []float64) {
		for row, score := range scores {
			key := keyOf(score)
			place := &places[core][slotOf(key, gold[row])]
			keys[*place] = key
			*place++
		}
	})
	var mixed []bucket
	halves, negatives := eachMixedBucket(keys, ends, func(b bucket) { mixed = append(mixed, b) })
	var next, within atomic.Uint64
	onAllCores(func(int, []float64, []float64) {
		var d dealer
		for at := next.Add(1) - 1; at < uint64(len(mixed)); at = next.Add(1) - 1 {
			within.Add(d.count(mixed[at], 0))
		}
	})
	return halves + within.Load(), float64(len(scores) - negatives)
}

// eachMixedBucket visits the buckets that hold both classes, and counts the pairs that lie in different buckets.
// ends has the end of each slot among the keys.
func eachMixedBucket(keys []uint64, ends []int, visit func(bucket)) (halves uint64, negativesBelow int) {
	start := 0
	for slot := 0; slot < len(ends); slot += 2 {
		middle, end := ends[slot], ends[slot+1]
		halves += 2 * uint64(negativesBelow) * uint64(end-middle)
		if start < middle && middle < end {
			visit(bucket{keys[start:end], middle - start})
		}
		negativesBelow, start = negativesBelow+middle-start, end
	}
	return halves, negativesBelow
}

// A dealer keeps its room from one bucket to the next. Each deal takes 4 bits or more, which bounds the depth.
type dealer [64/4 + 1]struct {
	keys   []uint64
	places []int
}

// count gives the halves of pairs within a bucket.
func (d *dealer) count(b bucket, depth int) (halves uint64) {
	negatives, positives := b.keys[:b.negatives], b.keys[b.negatives:]
	if len(negatives)*len(positives) <= fewPairs {
		return compareAll(negatives, positives)
	}
	lowest, highest := b.keys[0], b.keys[0]
	for _, key := range b.keys {
		lowest, highest = min(lowest, key), max(highest, key)
	}
	if lowest == highest {
		return uint64(len(negatives)) * uint64(len(positives))
	}
	width := min(max(bits.Len(uint(len(b.keys)))-3, 4), leadingBits) // for a few keys in each bucket
	shift := max(bits.Len64(highest-lowest)-width, 0) & 63
	room := &d[depth]
	room.keys, room.places = resized(room.keys, len(b.keys)), resized(room.places, 2*int((highest-lowest)>>shift+1))
	keys, places := room.keys, room.places
	clear(places)
	for class, own := range [2][]uint64{negatives, positives} {
		for _, key := range own {
			places[2*int((key-lowest)>>shift)+class]++
		}
	}
	start := 0
	for slot, size := range places {
		places[slot], start = start, start+size
	}
	for class, own := range [2][]uint64{negatives, positives} {
		for _, key := range own {
			place := &places[2*int((key-lowest)>>shift)+class]
			keys[*place] = key
			*place++
		}
	}
	across, _ := eachMixedBucket(keys, places, func(part bucket) { halves += d.count(part, depth+1) })
	return halves + across
}

func resized[T any](room []T, size int) []T {
	if cap(room) < size {
		return make([]T, size, size+size/4)
	}
	return room[:size]
}

// compareAll takes a subtraction's borrow for a comparison, since a processor can't predict a branch on scores.
func compareAll(negatives, positives []uint64) (halves uint64) {
	for _, positive := range positives {
		for _, negative := range negatives {
			_, isAbove := bits.Sub64(negative, positive, 0)
			_, isBelow := bits.Sub64(positive, negative, 0)
			halves += 1 + isAbove - isBelow
		}
	}
	return halves
}
