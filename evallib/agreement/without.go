package agreement

import "math"

// fleissSums lets Fleiss' kappa be had without some ratings in time that depends on those alone.
// Its chance term needs the squared length of shares, from which each item takes a multiple of its counts.
type fleissSums struct {
	profiles                         []profile
	agreeingPairs                    []float64 // by item
	shares                           []float64 // each label's, summed over the items
	sumOfSquares, agreeing, pairable float64

	// The counts of an item with more than fewLabels are not gone through each time.
	// Its products with shares (-1) and with other such items are kept instead.
	fewLabels int
	products  map[[2]int]float64

	changes []float64 // working space, by label; 0 between calls
	changed []int32
}

func newFleissSums(r *Ratings, fewLabels int) *fleissSums {
	f := &fleissSums{profiles: make([]profile, len(r.items)), agreeingPairs: make([]float64, len(r.items)), shares: r.shares(),
		fewLabels: fewLabels, products: map[[2]int]float64{}, changes: make([]float64, len(r.labels))}
	for l := range f.shares {
		f.shares[l] *= float64(len(r.items))
	}
	f.sumOfSquares = dot(f.shares, f.shares)
	for item := range f.profiles {
		p := &f.profiles[item]
		if p.read(r.of(item)); p.size > 1 {
			f.agreeingPairs[item] = p.agreeing()
			f.agreeing, f.pairable = f.agreeing+p.agreeing()/p.pairs(), f.pairable+1
		}
	}
	return f
}

// A multiple is so many times an item's counts.
type multiple struct {
	item  int
	times float64
}

func (f *fleissSums) without(places []place) float64 {
	items, agreeing, pairable := float64(len(f.profiles)), f.agreeing, f.pairable
	var large []multiple
	for _, gone := range places {
		p := &f.profiles[gone.item]
		if p.size > 1 {
			agreeing, pairable = agreeing-f.agreeingPairs[gone.item]/p.pairs(), pairable-1
		}
		times, rest := -1/p.size, p.size-1
		if gone.label < 0 || rest == 0 {
			items--
		} else {
			times = 1 / p.pairs() // the others' shares grow
			if f.change(gone.label, -1/rest); rest > 1 {
				agreeing, pairable = agreeing+(f.agreeingPairs[gone.item]-2*(p.count(gone.label)-1))/(rest*(rest-1)), pairable+1
			}
		}
		if len(p.labels) > f.fewLabels {
			large = append(large, multiple{gone.item, times})
			continue
		}
		for i, label := range p.labels {
			f.change(label, times*p.counts[i])
		}
	}
	sumOfSquares := f.squaresAfter(large)
	if pairable == 0 || items*items-sumOfSquares < 1e-11*f.sumOfSquares {
		return math.NaN()
	}
	expected := sumOfSquares / (items * items)
	return (agreeing/pairable - expected) / (1 - expected)
}

func (f *fleissSums) change(label int32, by float64) {
	if f.changes[label] == 0 {
		f.changed = append(f.changed, label)
	}
	f.changes[label] += by
}

// squaresAfter is the sum of squares once the changes, which it clears, and the multiples are added to the shares.
func (f *fleissSums) squaresAfter(large []multiple) float64 {
	sum := f.sumOfSquares
	for _, label := range f.changed {
		others := f.shares[label]
		for _, m := range large {
			others += m.times * f.profiles[m.item].count(label)
		}
		sum += f.changes[label] * (2*others + f.changes[label])
		f.changes[label] = 0
	}
	f.changed = f.changed[:0]
	for _, m := range large {
		sum += 2 * m.times * f.product(m.item, -1)
		for _, other := range large {
			sum += m.times * other.times * f.product(max(m.item, other.item), min(m.item, other.item))
		}
	}
	return sum
}

func (f *fleissSums) product(item, other int) float64 {
	product, known := f.products[[2]int{item, other}]
	switch p := &f.profiles[item]; {
	case known:
		return product
	case other < 0:
		product = p.sum(f.shares)
	default:
		for i, label := range p.labels {
			product += p.counts[i] * f.profiles[other].count(label)
		}
	}
	f.products[[2]int{item, other}] = product
	return product
}
