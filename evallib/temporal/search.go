package temporal

import "evalnb/evallib/progress"

// A search looks for models. The order takes convex relations whole, so it branches only on the others.
type search struct {
	*order
	choices []constraint
	task    *progress.Task
	err     error // an interruption
}

// start gives a search if the block has a model, and nil if it has none.
func (b *block) start(task *progress.Task) (*search, error) {
	s := &search{order: newOrder(len(b.members)), task: task}
	for _, c := range b.constraints {
		if err := task.Add(1); err != nil || !s.assume(c.i, c.j, c.relation) {
			return nil, err
		}
		if c.relation != c.relation.hull() {
			s.choices = append(s.choices, c)
		}
	}
	if s.undoable = true; !s.solve() {
		return nil, s.err
	}
	return s, nil
}

// solve narrows the order until all its models satisfy the block. If it can't, it leaves the order as it was.
func (s *search) solve() bool {
	if s.err == nil {
		s.err = s.task.Add(1)
	}
	if s.err != nil {
		return false
	}
	next, parts := s.mostConstrained()
	if next == nil {
		return true
	}
	mark := len(s.trail)
	for _, part := range parts {
		if s.assume(next.i, next.j, part) && s.solve() {
			return true
		}
		s.undo(mark)
	}
	next.failures++
	return false
}

// mostConstrained picks an open choice with few alternatives and many past failures,
// so that a contradiction isn't found again under every unrelated choice.
func (s *search) mostConstrained() (best *constraint, bestParts []relation) {
	for k := range s.choices {
		c := &s.choices[k]
		possible := s.possible(c.i, c.j)
		if possible&^c.relation == 0 {
			continue
		}
		parts := (possible & c.relation).convexParts()
		if len(parts) <= 1 {
			return c, parts
		}
		if best == nil || len(parts)*(1+best.failures) < len(bestParts)*(1+c.failures) {
			best, bestParts = c, parts
		}
	}
	return best, bestParts
}

// minimal gives, at [j][i] for i < j, the basic relations of i to j that hold in some model. The search must
// be solved. Each solution vouches for many relations at once; each that is left gets a search of its own.
func (s *search) minimal() ([][]relation, error) {
	seen := make([][]relation, s.points/2)
	for j := range seen {
		seen[j] = make([]relation, j)
	}
	record := func() {
		for j := range seen {
			for i := range j {
				if seen[j][i] != anyRelation {
					seen[j][i] |= s.possible(i, j)
				}
			}
		}
	}
	record()
	s.undo(0)
	for j := range seen {
		for i := range j {
			for left := s.possible(i, j) &^ seen[j][i]; left != 0; left &^= seen[j][i] {
				one := left & -left
				if s.assume(i, j, one) && s.solve() {
					record()
				}
				if s.undo(0); s.err != nil {
					return nil, s.err
				}
				left &^= one
			}
		}
	}
	return seen, nil
}
