package plots

// This file gives curves their looks. A curve starts with the look of its position. Many curves must share
// colours and dashes, so these are then dealt out as in colouring a map: each curve in turn takes the pair
// that is least like those of the curves near it, until none gains by a change. Markers never change.

import (
	"image/color"
	"math"
	"slices"

	"evalnb/plots/internal/layer"
)

// chooseLooks gives the looks of the named curves.
func (c *curveSet) chooseLooks() []layer.Look {
	shown := pick(c.all, c.named)
	if len(shown) <= fewCurves || len(shown) > mostNamed {
		return looksOf(shown)
	}
	// The curves go in the order given, which unlike that of the legend is the same in related figures.
	given := slices.Sorted(slices.Values(c.named))
	shown = pick(c.all, given)
	views := [][]series{shown}
	if c.related != nil {
		views = nil
		for _, view := range c.related {
			views = append(views, pick(view, given))
		}
	}
	strokes := make([]stroke, len(shown))
	for i, s := range shown {
		strokes[i] = stroke{s.position % layer.Colors, s.position % layer.DashPatterns}
	}
	clashes := newClashes(len(shown))
	for _, view := range views {
		clashes.addNeighbours(highestFirst(view), neighbourCost)
		clashes.addNearness(view)
	}
	clashes.lessen(strokes, changeCost)
	// This figure departs from the related ones only where its own neighbours would look alike.
	clashes.addNeighbours(highestFirst(shown), 1000*neighbourCost)
	clashes.lessen(strokes, 500*neighbourCost)

	looks := make([]layer.Look, len(shown))
	for i, s := range shown {
		look := layer.LookOf(s.position)
		look.Color, look.Dashes = layer.LookOf(strokes[i].color).Color, layer.LookOf(strokes[i].dashes).Dashes
		looks[slices.Index(c.named, given[i])] = look
	}
	return looks
}

func pick(all []series, chosen []int) []series {
	picked := make([]series, len(chosen))
	for place, i := range chosen {
		picked[place] = all[i]
	}
	return picked
}

// looksOf gives each series the look of its position. But while there are colours enough, two
// never share one: the later position takes a free colour, and keeps its dashes and marker.
func looksOf(all []series) []layer.Look {
	looks := make([]layer.Look, len(all))
	owners := map[color.NRGBA]int{}
	for i, s := range all {
		looks[i] = layer.LookOf(s.position)
		if s.smooth && len(all) <= layer.DashPatterns {
			looks[i].Marker = layer.NoMarker
		}
		if owner, taken := owners[looks[i].Color]; !taken || s.position < owner {
			owners[looks[i].Color] = s.position
		}
	}
	for i, s := range all {
		for next := 1; len(all) <= layer.Colors && owners[looks[i].Color] != s.position; next++ {
			candidate := layer.LookOf(next).Color
			if _, taken := owners[candidate]; !taken {
				looks[i].Color, owners[candidate] = candidate, s.position
			}
		}
	}
	return looks
}

// avoidBlack gives a black curve a free colour, if there is one: its band would be grey, and seem the grey curves'.
func avoidBlack(looks []layer.Look) {
	indexOf := func(c color.NRGBA) int {
		return slices.IndexFunc(looks, func(look layer.Look) bool { return look.Color == c })
	}
	black := indexOf(layer.Black)
	if black < 0 {
		return
	}
	for position := range layer.Colors {
		if candidate := layer.LookOf(position).Color; indexOf(candidate) < 0 {
			looks[black].Color = candidate
			return
		}
	}
}

// A stroke is a colour and a pattern of dashes, by their places in the cycles of [layer.LookOf].
type stroke struct{ color, dashes int }

// What it costs for two curves to look alike, where 1 is the cost of one colour for two that run together all the way.
const (
	changeCost    = 0.15 // a smaller gain isn't worth giving up a look
	dashesCost    = 0.1  // the same dashes, on curves that run together
	neighbourCost = 10   // the same colour or dashes, on curves that are next in height
	twinCost      = 1000 // the same colour and dashes, on any two
)

// clashes holds, for each pair of curves, the cost of giving both one colour, and one pattern of dashes.
type clashes [][]struct{ color, dashes float64 }

func newClashes(curves int) clashes {
	c := make(clashes, curves)
	for i := range c {
		c[i] = make([]struct{ color, dashes float64 }, curves)
	}
	return c
}

func (c clashes) add(i, j int, color, dashes float64) {
	c[i][j].color += color
	c[i][j].dashes += dashes
	c[j][i] = c[i][j]
}

func (c clashes) addNeighbours(order []int, cost float64) {
	for place := 1; place < len(order); place++ {
		c.add(order[place-1], order[place], cost, cost)
		if place > 1 { // next but one
			c.add(order[place-2], order[place], cost/10, 0)
		}
	}
}

// addNearness charges each pair for how much of the way its curves run close together.
func (c clashes) addNearness(view []series) {
	const near = 0.06 // of the height that the curves span
	heights := profiles(view)
	span := extentOf(heights...)
	for i := range view {
		for j := range i {
			nearness := 0.0
			for at := range profilePoints {
				gap := (heights[i][at] - heights[j][at]) / (near * (span.high - span.low))
				if !math.IsNaN(gap) {
					nearness += 1 / (1 + gap*gap) / profilePoints
				}
			}
			c.add(i, j, nearness, dashesCost*nearness)
		}
	}
}

// cost is that of giving curve i a stroke, while the others keep theirs.
func (c clashes) cost(strokes []stroke, i int, s stroke) (total float64) {
	for j, other := range strokes {
		if j == i {
			continue
		}
		if other.color == s.color {
			total += c[i][j].color
		}
		if other.dashes == s.dashes {
			total += c[i][j].dashes
		}
		if other == s {
			total += twinCost
		}
	}
	return total
}

// lessen changes strokes while a change gains more than leastGain. Each lowers the total cost, so it ends.
func (c clashes) lessen(strokes []stroke, leastGain float64) {
	for changed := true; changed; {
		changed = false
		for i := range strokes {
			least := c.cost(strokes, i, strokes[i]) - leastGain
			for n := range layer.Colors * layer.DashPatterns {
				candidate := stroke{n % layer.Colors, n / layer.Colors}
				if cost := c.cost(strokes, i, candidate); cost < least {
					strokes[i], least, changed = candidate, cost, true
				}
			}
		}
	}
}

const profilePoints = 50

// profiles gives each curve's height at the same evenly spaced values of x; NaN where it has none.
func profiles(all []series) [][]float64 {
	across := extentOf()
	for _, s := range all {
		across.add(s.X...)
	}
	// place counts the spaces up to x. The heights are taken in the middle of each.
	place := func(x float64) float64 { return (x-across.low)/(across.high-across.low)*profilePoints - 0.5 }
	heights := make([][]float64, len(all))
	for i, s := range all {
		if !slices.ContainsFunc(s.X, func(x float64) bool { return x != s.X[0] }) {
			heights[i] = slices.Repeat([]float64{meanLevel(s.Y)}, profilePoints)
			continue
		}
		heights[i] = slices.Repeat([]float64{math.NaN()}, profilePoints)
		for end := 1; end < len(s.X); end++ {
			from, to := place(s.X[end-1]), place(s.X[end])
			for at := math.Ceil(min(from, to)); at < max(from, to); at++ {
				heights[i][int(at)] = s.Y[end-1] + (s.Y[end]-s.Y[end-1])*((at-from)/(to-from))
			}
		}
	}
	return heights
}
