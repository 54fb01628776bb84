// Package assign pairs the things on two sides one to one, for the greatest total weight.
package assign

import (
	"container/heap"
	"math"

	"evalnb/evallib/progress"
)

// An Edge allows a row to be paired with a column. Both count from 0.
type Edge struct {
	Row, Column int
	Weight      float64
}

// Best chooses edges that share no row and no column and whose weights have the greatest sum,
// and returns them by row. An edge whose weight is not a finite number above 0 is never chosen.
//
// It is the Hungarian method on a sparse graph: each row is added along a shortest augmenting
// path, so the work for a row depends on its rivals and not on the size of the whole problem.
func Best(edges []Edge) []Edge {
	chosen, _ := Search(edges, new(progress.Task))
	return chosen
}

// Search is [Best] for a problem that may be large. It stops if the task is interrupted.
func Search(edges []Edge, task *progress.Task) ([]Edge, error) {
	s := newSolver(edges)
	for row := range s.arcs {
		if row%64 == 0 {
			if err := task.Add(0); err != nil {
				return nil, err
			}
		}
		s.add(row)
	}
	chosen := make([]Edge, 0, len(s.taken))
	for row, a := range s.taken {
		if a.cost < 0 {
			chosen = append(chosen, Edge{row, a.column, -a.cost})
		}
	}
	return chosen, nil
}

type arc struct {
	row, column int
	cost        float64
}

type column struct {
	owner    int // a row, or -1
	price    float64
	distance float64
	via      arc
	// The row, plus one, whose search last reached or settled this column.
	reached, settled int
}

type solver struct {
	arcs    [][]arc // by row
	taken   []arc   // by row
	columns []column
	queue   queue
	settled []int
}

func newSolver(edges []Edge) *solver {
	rows, columns := 0, 0
	for _, e := range edges {
		rows, columns = max(rows, e.Row+1), max(columns, e.Column+1)
	}
	s := &solver{arcs: make([][]arc, rows), taken: make([]arc, rows), columns: make([]column, columns+rows)}
	degrees, room := make([]int, rows), make([]arc, len(edges)+rows)
	for _, e := range edges {
		degrees[e.Row]++
	}
	for row, n := range degrees {
		s.arcs[row], room = room[:0:n+1], room[n+1:]
	}
	for _, e := range edges {
		if e.Weight > 0 && !math.IsInf(e.Weight, 1) {
			s.arcs[e.Row] = append(s.arcs[e.Row], arc{e.Row, e.Column, -e.Weight})
		}
	}
	// A column of its own, at no cost, stands for leaving a row unpaired.
	for row := range rows {
		s.arcs[row] = append(s.arcs[row], arc{row, columns + row, 0})
	}
	for i := range s.columns {
		s.columns[i].owner = -1
	}
	return s
}

func (s *solver) add(row int) {
	end := s.search(row)
	for _, i := range s.settled {
		s.columns[i].price += s.columns[i].distance - s.columns[end].distance
	}
	for {
		a := s.columns[end].via
		released := s.taken[a.row].column
		s.columns[end].owner, s.taken[a.row] = a.row, a
		if a.row == row {
			return
		}
		end = released
	}
}

// search finds the nearest free column, by Dijkstra's method on costs less prices.
func (s *solver) search(row int) int {
	stamp := row + 1
	s.queue, s.settled = s.queue[:0], s.settled[:0]
	s.relax(row, 0, stamp)
	for {
		next := s.queue.take()
		c := &s.columns[next.column]
		if c.settled == stamp {
			continue
		}
		if c.owner < 0 {
			return next.column
		}
		c.settled = stamp
		s.settled = append(s.settled, next.column)
		s.relax(c.owner, c.distance-(s.taken[c.owner].cost-c.price), stamp)
	}
}

func (s *solver) relax(row int, base float64, stamp int) {
	for _, a := range s.arcs[row] {
		c := &s.columns[a.column]
		if distance := base + a.cost - c.price; c.settled != stamp && (c.reached != stamp || distance < c.distance) {
			c.reached, c.distance, c.via = stamp, distance, a
			s.queue.put(candidate{distance, a.column, c.owner < 0})
		}
	}
}

type candidate struct {
	distance float64
	column   int
	free     bool
}

type queue []candidate

// Less puts a free column first among equals, which ends a search early when weights tie.
func (q queue) Less(i, j int) bool {
	if q[i].distance != q[j].distance {
		return q[i].distance < q[j].distance
	}
	return q[i].free && !q[j].free
}

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(c any)   { *q = append(*q, c.(candidate)) }

// Pop returns nothing, and put goes round Push, so that no candidate is boxed.
func (q *queue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

func (q *queue) put(c candidate) {
	*q = append(*q, c)
	heap.Fix(q, len(*q)-1)
}

func (q *queue) take() candidate {
	nearest := (*q)[0]
	heap.Pop(q)
	return nearest
}
