package temporal

import (
	"cmp"
	"fmt"

	"evalnb/evallib/progress"
	"evalnb/internal/limit"
)

// A closure has a relation for each pair of connected intervals, so it grows with their square.
var intervalLimit = limit.Limit{Variable: "EVALNB_MAX_INTERVALS", Default: 2000}

// A constraint relates two intervals of a network, by their positions.
type constraint struct {
	i, j     int
	relation relation
	failures int
}

// A network is a set of intervals that statements connect. Different networks say nothing about each other.
type network struct {
	intervals   []string
	constraints []constraint
}

// networks divides the annotation, in an order that depends only on what it states.
func (a *Annotation) networks() ([]*network, error) {
	neighbours := map[string][]string{}
	pairs := a.informativePairs()
	for _, p := range pairs {
		neighbours[p.first], neighbours[p.second] = append(neighbours[p.first], p.second), append(neighbours[p.second], p.first)
	}
	var all []*network
	most := intervalLimit.Value()
	home, position := map[string]*network{}, map[string]int{}
	for _, p := range pairs {
		if home[p.first] == nil {
			n := &network{intervals: []string{p.first}}
			all, home[p.first] = append(all, n), n
			for i := 0; i < len(n.intervals); i++ {
				for _, next := range neighbours[n.intervals[i]] {
					if home[next] == nil {
						home[next], position[next], n.intervals = n, len(n.intervals), append(n.intervals, next)
					}
				}
			}
			if size := len(n.intervals); int64(size) > most {
				return nil, fmt.Errorf("%d intervals are connected, which is more than %v", size, intervalLimit)
			}
		}
		n := home[p.first]
		n.constraints = append(n.constraints, constraint{i: position[p.first], j: position[p.second], relation: a.stated[p]})
	}
	return all, nil
}

// A block is a part of a network that stays connected without any one of its intervals.
//
// Two blocks share at most one interval, and the time line can be stretched at will around it. So any models
// of them fit together, and each can be searched alone: a chain of disjunctions needs no search at all.
type block struct {
	members     []int        // positions in the network
	constraints []constraint // by positions in members
	minimal     [][]relation // see search.minimal
}

// blocks finds the biconnected components, by Hopcroft and Tarjan's depth-first walk.
func (n *network) blocks() (all []*block) {
	touching := make([][]int, len(n.intervals))
	for k, c := range n.constraints {
		touching[c.i], touching[c.j] = append(touching[c.i], k), append(touching[c.j], k)
	}
	depths := make([]int, len(n.intervals))
	var unplaced []constraint
	var walk func(at, depth int) (highest int)
	walk = func(at, depth int) (highest int) {
		depths[at], highest = depth, depth
		for _, k := range touching[at] {
			c := n.constraints[k]
			switch next := c.i + c.j - at; {
			case depths[next] == 0:
				mark := len(unplaced)
				unplaced = append(unplaced, c)
				reached := walk(next, depth+1)
				if highest = min(highest, reached); reached >= depth {
					all, unplaced = append(all, newBlock(unplaced[mark:])), unplaced[:mark]
				}
			case depths[next] < depth-1:
				unplaced, highest = append(unplaced, c), min(highest, depths[next])
			}
		}
		return highest
	}
	walk(0, 1)
	return all
}

func newBlock(constraints []constraint) *block {
	b, positions := &block{}, map[int]int{}
	position := func(interval int) int {
		if _, ok := positions[interval]; !ok {
			positions[interval], b.members = len(b.members), append(b.members, interval)
		}
		return positions[interval]
	}
	for _, c := range constraints {
		b.constraints = append(b.constraints, constraint{i: position(c.i), j: position(c.j), relation: c.relation})
	}
	return b
}

// solve fills in b.minimal.
func (b *block) solve(task *progress.Task) (err error) {
	if c := b.constraints[0]; len(b.constraints) == 1 && c.relation != 0 {
		b.minimal = [][]relation{nil, {c.relation}}
		return nil
	}
	s, err := b.start(task)
	if s == nil {
		return cmp.Or(err, errInconsistent)
	}
	b.minimal, err = s.minimal()
	return err
}

func (b *block) between(i, j int) relation {
	if i < j {
		return b.minimal[j][i]
	}
	return b.minimal[i][j].inverse()
}

// close states in closure all that follows within the network. Between blocks, that is
// the composition of the relations along the shared intervals.
func (n *network) close(task *progress.Task, closure *Annotation) error {
	type membership struct {
		block    *block
		position int
	}
	memberships := make([][]membership, len(n.intervals))
	for _, b := range n.blocks() {
		if err := b.solve(task); err != nil {
			return err
		}
		for position, interval := range b.members {
			memberships[interval] = append(memberships[interval], membership{b, position})
		}
	}
	var spread func(from, via int, r relation, left *block)
	spread = func(from, via int, r relation, left *block) {
		for _, m := range memberships[via] {
			if m.block == left {
				continue
			}
			for position, to := range m.block.members {
				if to == via {
					continue
				}
				// Nothing follows beyond an interval that may lie anywhere.
				if further := r.then(m.block.between(m.position, position)); further != anyRelation {
					if from < to {
						closure.restrict(n.intervals[from], n.intervals[to], further)
					}
					spread(from, to, further, m.block)
				}
			}
		}
	}
	for from := range n.intervals {
		if err := task.Add(1); err != nil {
			return err
		}
		spread(from, from, equals, nil)
	}
	return nil
}
