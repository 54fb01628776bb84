package significance

// A unit is what is taken to be independent, and so is swapped, dealt and drawn whole:
// a cluster if the results were Clustered, and else an item.

import (
	"fmt"
	"math"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/internal/names"
)

// A clustering parts the items of a sample. It is nil where each item is a unit.
type clustering struct {
	names   []string
	of      []int     // each item's cluster
	members [][]int32 // each cluster's items
}

func newClustering(labels []string) *clustering {
	if labels == nil {
		return nil
	}
	c, number := &clustering{of: make([]int, len(labels))}, map[string]int{}
	for item, label := range labels {
		g, seen := number[label]
		if !seen {
			g = len(c.names)
			number[label], c.names, c.members = g, append(c.names, label), append(c.members, nil)
		}
		c.of[item], c.members[g] = g, append(c.members[g], int32(item))
	}
	return c
}

func (c *clustering) unitOf(item int) int {
	if c == nil {
		return item
	}
	return c.of[item]
}

// sum totals a number for each item by unit.
func (c *clustering) sum(values []float64) []float64 {
	if c == nil {
		return values
	}
	sums := make([]float64, len(c.members))
	for item, v := range values {
		sums[c.of[item]] += v
	}
	return sums
}

// itemsOf lists the items of some units.
func (c *clustering) itemsOf(units []int32) []int32 {
	if c == nil {
		return units
	}
	return slices.Concat(pick(c.members, units)...)
}

// effective is the number of equally large clusters that would be as informative.
func (c *clustering) effective() float64 {
	squares := 0.0
	for _, members := range c.members {
		squares += float64(len(members)) * float64(len(members))
	}
	return float64(len(c.of)) * float64(len(c.of)) / squares
}

// few words the number of clusters if, allowing for their sizes, it is below least. Otherwise it gives "".
func (c *clustering) few(least int) string {
	switch {
	case c == nil || c.effective() >= float64(least):
		return ""
	case len(c.members) < least:
		return counted(len(c.members), "cluster")
	}
	return fmt.Sprintf("%s, so unequal that they count as %.0f,", counted(len(c.members), "cluster"), math.Floor(c.effective()))
}

// cluster sets the sample's units.
func (s *sample) cluster(c *clustering) {
	s.clusters, s.units = c, make([][]float64, len(s.columns))
	for i, column := range s.columns {
		s.units[i] = c.sum(column)
	}
}

func (s *sample) unitCount() int { return len(s.units[0]) }

func (s *sample) unitName() string {
	if s.clusters != nil {
		return "cluster"
	}
	return s.ItemName()
}

// unitSizes gives each unit's number of items.
func (s *sample) unitSizes() []float64 { return s.clusters.sum(slices.Repeat([]float64{1}, s.Len())) }

// shareClusters gives two samples of the same items the clusters that either has.
func (p pairing) shareClusters() error {
	switch a, b := p.a.clusters, p.b.clusters; {
	case a == nil && b != nil:
		p.a.cluster(b)
	case a != nil && b == nil:
		p.b.cluster(a)
	case a != nil && !slices.Equal(a.of, b.of):
		return fmt.Errorf("%s and %s are clustered differently; take both from the same Clustered results", p.a.Name(), p.b.Name())
	}
	return nil
}

// checkSeparateClusters is for two groups of different items, which a shared cluster would tie together.
func (p pairing) checkSeparateClusters() error {
	if p.a.clusters == nil || p.b.clusters == nil {
		return nil
	}
	if shared, found := names.Duplicate(slices.Concat(p.a.clusters.names, p.b.clusters.names)); found {
		return fmt.Errorf("the cluster %q has %s in both %s and %s, so the two groups are not independent; "+
			"compare groups of whole clusters, or pair the items", shared, names.Plural(p.a.ItemName()), p.a.Name(), p.b.Name())
	}
	return nil
}

// refuseClusters is for a test that has no form for clusters.
func refuseClusters(test, instead string, scores ...evallib.Scores) error {
	for _, s := range scores {
		if s.Clusters() != nil {
			return fmt.Errorf("%s takes the %s to be independent, but those of %s are Clustered; %s",
				test, names.Plural(s.ItemName()), s.Name(), instead)
		}
	}
	return nil
}

const (
	usePaired      = "use Randomization{}.Paired or PairedT, which move whole clusters"
	useUnclustered = "take the scores from the results before Clustered, and expect too small a p"
)

// estimate gives the mean of a number for each item. With G clusters its standard error is the
// cluster-robust one, √(G/(G−1) · Σ (a cluster's sum of residuals)²) / n, with G−1 degrees of freedom.
func (s *sample) estimate(values []float64, noise float64) estimate {
	e := estimateMean(values, noise)
	if s.clusters == nil {
		return e
	}
	sums, groups := s.clusters.sum(values), float64(s.unitCount())
	if !s.pooling.IsSum() { // a total also varies with the clusters' sizes
		for g, members := range s.clusters.members {
			sums[g] -= e.value * float64(len(members))
		}
	}
	e.standardError = settle(deviation(sums)*math.Sqrt(groups)/float64(len(values)), noise)
	e.degrees = groups - 1
	return e
}

// robust words the kind of t.
func (s *sample) robust() string {
	if s.clusters != nil {
		return "cluster-robust "
	}
	return ""
}

// fewClustersForT warns where the cluster-robust t doesn't keep its level.
func (s *sample) fewClustersForT() []string {
	if few := s.clusters.few(fewForRobustT); few != "" {
		return []string{"with only " + few + " intervals tend to be too narrow, and t tests to reject too often"}
	}
	return nil
}

const fewForRobustT = 20

// fewClustersToDeal is [sample.fewClustersToSwap] for two groups of different items.
func (p pairing) fewClustersToDeal() []string {
	const few = 5
	if (p.a.clusters == nil && p.b.clusters == nil) || min(p.a.unitCount(), p.b.unitCount()) >= few {
		return nil
	}
	return []string{fmt.Sprintf("with only %d and %d clusters there are few ways to deal them, so p can't be small",
		p.a.unitCount(), p.b.unitCount())}
}

// unitsApart gives the unit of each item of two groups. Both are numbered from a's first to b's last.
func (p pairing) unitsApart() (unitOf []int) {
	for item := range p.a.Len() {
		unitOf = append(unitOf, p.a.clusters.unitOf(item))
	}
	for item := range p.b.Len() {
		unitOf = append(unitOf, p.a.unitCount()+p.b.clusters.unitOf(item))
	}
	return unitOf
}

// fewClustersToSwap warns where a paired randomization test, which keeps its level, can show little.
func (s *sample) fewClustersToSwap() []string {
	const few = 10
	if s.clusters == nil || s.unitCount() >= few {
		return nil
	}
	return []string{fmt.Sprintf("with only %s a two-sided p can't be below %.3g, however many %s they hold",
		counted(s.unitCount(), "cluster"), math.Exp2(float64(1-s.unitCount())), names.Plural(s.ItemName()))}
}
