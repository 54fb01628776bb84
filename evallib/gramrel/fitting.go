package gramrel

import (
	"slices"

	"evalnb/evallib/internal/tree"
)

// fitting lists the nodes of a tree that have a pattern's label, so that a link in a huge tree needn't try all the others.
type fitting struct {
	nodes    []int
	byParent map[int][]int
	above    []int // by node: its nearest fitting ancestor, or 0
}

func (p *nodePattern) hasLabelOf(n *tree.Node) bool {
	return slices.ContainsFunc(p.labels, func(fits func(*tree.Node) bool) bool { return fits(n) }) != p.negated
}

func (s *search) fittingFor(p *nodePattern) *fitting {
	f := s.fitting[p]
	if f != nil {
		return f
	}
	f = &fitting{byParent: map[int][]int{}, above: make([]int, len(s.nodes))}
	fits := make([]bool, len(s.nodes))
	for i := 1; i < len(s.nodes); i++ {
		parent := s.nodes[i].Parent
		if f.above[i] = f.above[parent]; fits[parent] {
			f.above[i] = parent
		}
		if fits[i] = p.hasLabelOf(&s.nodes[i]); fits[i] {
			f.nodes, f.byParent[parent] = append(f.nodes, i), append(f.byParent[parent], i)
		}
	}
	s.fitting[p] = f
	return f
}

// nodesFor gives, in order, the nodes that may fit a pattern.
func (s *search) nodesFor(p *nodePattern) []int {
	if p.same != "" {
		return []int{s.capturedAs(p.same)}
	}
	return s.fittingFor(p).nodes
}

// childrenFor is nodesFor among a node's children.
func (s *search) childrenFor(p *nodePattern, parent int) []int {
	const quicklyTried = 16
	children := s.nodes[parent].Children
	if len(children) <= quicklyTried {
		return children
	} else if p.same != "" {
		captured := s.capturedAs(p.same)
		return between(children, captured, captured+1)
	}
	return s.fittingFor(p).byParent[parent]
}

func (s *search) anyAncestorFor(p *nodePattern, at int, try func(int) bool) bool {
	if p.same != "" {
		captured := s.capturedAs(p.same)
		return captured < at && at < s.nodes[captured].After && try(captured)
	}
	above := s.fittingFor(p).above
	for at = above[at]; at > 0; at = above[at] {
		if try(at) {
			return true
		}
	}
	return false
}

// between keeps those of some ordered nodes that are from one node up to another.
func between(nodes []int, from, to int) []int {
	start, _ := slices.BinarySearch(nodes, from)
	end, _ := slices.BinarySearch(nodes, to)
	return nodes[start:end]
}
