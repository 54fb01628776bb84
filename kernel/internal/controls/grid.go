package controls

import "slices"

// A slider is thinned to this many positions before any choice loses an option.
const coarseSlider = 10

// A Grid holds, for each control, the positions that an exported page offers, in order.
type Grid [][]int

// Thin gives a grid of at most so many settings, which always has the start.
func (p Panel) Thin(most int) Grid {
	most = max(most, 1)
	counts := make([]int, len(p.Controls))
	for i, c := range p.Controls {
		counts[i] = min(c.Positions, most)
	}
	for product(counts) > float64(most) {
		i := p.nextToThin(counts)
		counts[i] -= max(1, counts[i]/100)
	}
	grid := make(Grid, len(counts))
	for i, c := range p.Controls {
		// The last cut may have left room for more positions of another control.
		others := product(counts) / float64(counts[i])
		counts[i] = min(c.Positions, int(float64(most)/others))
		grid[i] = c.keep(counts[i])
	}
	return grid
}

func product(counts []int) float64 {
	total := 1.0
	for _, n := range counts {
		total *= float64(n)
	}
	return total
}

// nextToThin is the finest slider or, once all are coarse, the longest control that is no slider.
func (p Panel) nextToThin(counts []int) int {
	urgency := func(i int) int {
		isSlider := p.Controls[i].Kind == Slider
		switch {
		case isSlider && counts[i] > coarseSlider:
			return 2
		case !isSlider && counts[i] > 2:
			return 1
		}
		return 0
	}
	next := 0
	for i := range counts {
		if urgency(i) > urgency(next) || (urgency(i) == urgency(next) && counts[i] >= counts[next]) {
			next = i
		}
	}
	return next
}

// keep picks n positions: a slider's evenly from end to end, and otherwise the first.
// The start takes the place of the one nearest to it, but spares a slider's ends if it can.
func (c Control) keep(n int) []int {
	kept := make([]int, n)
	nearest := 0
	distance := func(position int) int { return max(position-c.Start, c.Start-position) }
	isSpread := c.Kind == Slider && !c.Ranked && n > 1
	for i := range kept {
		kept[i] = i
		if isSpread {
			kept[i] = i * (c.Positions - 1) / (n - 1)
		}
		if distance(kept[i]) < distance(kept[nearest]) {
			nearest = i
		}
	}
	if isSpread && n > 2 && kept[nearest] != c.Start {
		nearest = min(max(nearest, 1), n-2)
	}
	kept[nearest] = c.Start
	return kept
}

// Settings lists the grid's settings, with the last control changing fastest.
func (g Grid) Settings() [][]int {
	settings := [][]int{nil}
	for _, positions := range g {
		var longer [][]int
		for _, setting := range settings {
			for _, position := range positions {
				longer = append(longer, append(slices.Clone(setting), position))
			}
		}
		settings = longer
	}
	return settings
}
