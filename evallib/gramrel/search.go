package gramrel

import (
	"slices"
	"strings"

	"evalnb/evallib/internal/tree"
	"evalnb/evallib/progress"
)

// A search matches patterns in one tree.
type search struct {
	nodes                []tree.Node
	headChild, headWord  []int
	startingAt, endingAt [][]int // by word
	captured             []capture
	fitting              map[*nodePattern]*fitting
	antecedents          map[string]int // by index, built on first use
	wordOfTrace          map[int]int
	work                 *progress.Task
	err                  error
}

type capture struct {
	name string
	node int
}

func newSearch(nodes []tree.Node, heads tree.Heads, work *progress.Task) *search {
	s := &search{nodes: nodes, work: work, fitting: map[*nodePattern]*fitting{}, startingAt: make([][]int, nodes[0].End+1), endingAt: make([][]int, nodes[0].End+1)}
	s.headChild, s.headWord = heads.Find(nodes)
	for i := 1; i < len(nodes); i++ {
		s.startingAt[nodes[i].Start], s.endingAt[nodes[i].End] = append(s.startingAt[nodes[i].Start], i), append(s.endingAt[nodes[i].End], i)
	}
	return s
}

func (s *search) capturedAs(name string) int {
	return s.captured[slices.IndexFunc(s.captured, func(c capture) bool { return c.name == name })].node
}

// matchNode calls then for each way that a node fits, until it returns true.
func (s *search) matchNode(p *nodePattern, at int, then func() bool) bool {
	if s.err = s.work.Add(0); s.err != nil {
		return true
	}
	if at <= 0 || p.same != "" && s.capturedAs(p.same) != at || p.same == "" && !p.hasLabelOf(&s.nodes[at]) {
		return false
	}
	if p.capture != "" {
		s.captured = append(s.captured, capture{p.capture, at})
		defer func() { s.captured = s.captured[:len(s.captured)-1] }()
	}
	if p.links == nil {
		return then()
	}
	return s.matchLink(p.links, at, then)
}

func found() bool { return true }

func (s *search) matchLink(p *linkPattern, at int, then func() bool) bool {
	switch p.kind {
	case isNot:
		return !s.matchLink(p.parts[0], at, found) && then()
	case isAny:
		return slices.ContainsFunc(p.parts, func(part *linkPattern) bool { return s.matchLink(part, at, then) })
	case isAll:
		return s.matchAll(p.parts, at, then)
	}
	return s.follow(p, at, func(other int) bool { return s.matchNode(p.target, other, then) })
}

func (s *search) matchAll(parts []*linkPattern, at int, then func() bool) bool {
	if len(parts) == 0 {
		return then()
	}
	return s.matchLink(parts[0], at, func() bool { return s.matchAll(parts[1:], at, then) })
}

// follow tries the nodes that a link leads to, until try returns true.
func (s *search) follow(p *linkPattern, at int, try func(int) bool) bool {
	n := &s.nodes[at]
	sisters := s.nodes[n.Parent].Children
	anyOf := func(nodes []int) bool { return slices.ContainsFunc(nodes, try) }
	switch p.operator {
	case "<":
		return anyOf(s.childrenFor(p.target, at))
	case "<<":
		return anyOf(between(s.nodesFor(p.target), at+1, n.After))
	case ">>":
		return s.anyAncestorFor(p.target, at, try)
	case "<+":
		return slices.ContainsFunc(n.Children, func(c int) bool { return try(c) || s.matchNode(p.through, c, found) && s.follow(p, c, try) })
	case ">+":
		return n.Parent > 0 && (try(n.Parent) || s.matchNode(p.through, n.Parent, found) && s.follow(p, n.Parent, try))
	case "$":
		return anyOf(between(s.childrenFor(p.target, n.Parent), 0, at)) || anyOf(between(s.childrenFor(p.target, n.Parent), at+1, len(s.nodes)))
	case "$..":
		return anyOf(between(s.childrenFor(p.target, n.Parent), at+1, len(s.nodes)))
	case "$,,":
		return anyOf(between(s.childrenFor(p.target, n.Parent), 0, at))
	case "$.":
		return n.Place+1 < len(sisters) && try(sisters[n.Place+1])
	case "$,":
		return n.Place > 0 && try(sisters[n.Place-1])
	case ".":
		return anyOf(s.startingAt[n.End])
	case ",":
		return anyOf(s.endingAt[n.Start])
	case "..":
		return anyOf(between(s.nodesFor(p.target), n.After, len(s.nodes)))
	case ",,":
		return slices.ContainsFunc(between(s.nodesFor(p.target), 0, at), func(other int) bool { return s.nodes[other].End <= n.Start && try(other) })
	}
	return s.followEdge(p.operator, at, try)
}

// followEdge goes up or down, once or repeatedly, by a first, last, only or head child, or once to the parent.
func (s *search) followEdge(operator string, at int, try func(int) bool) bool {
	which := strings.TrimLeft(operator, "<>")
	childOf := func(parent int) int {
		switch children := s.nodes[parent].Children; {
		case which == "#":
			return s.headChild[parent]
		case len(children) == 0 || which == ":" && len(children) > 1:
			return tree.None
		case which == "-":
			return children[len(children)-1]
		default:
			return children[0]
		}
	}
	for repeats := len(operator)-len(which) == 2; ; {
		if parent := s.nodes[at].Parent; operator[0] == '<' {
			at = childOf(at)
		} else if which == "" || childOf(parent) == at {
			at = parent
		} else {
			return false
		}
		if at <= 0 {
			return false
		} else if try(at) {
			return true
		} else if !repeats {
			return false
		}
	}
}

// wordOf is the node of a node's head word, if it has one. A trace such as *T*-1 has that of the phrase with the index -1.
func (s *search) wordOf(at int) int {
	if s.headWord[at] != tree.None {
		return s.headWord[at]
	}
	if s.antecedents == nil {
		s.findAntecedents()
	}
	var chain []int
	word := tree.None
	for followed := true; followed && word == tree.None; {
		known, seen := s.wordOfTrace[at]
		if seen {
			word = known
			break
		}
		s.wordOfTrace[at], chain = tree.None, append(chain, at) // which also ends a circle
		if at, followed = s.antecedents[indexOf(s.nodes[s.nodes[at].After-1].Label)]; followed {
			word = s.headWord[at]
		}
	}
	for _, trace := range chain {
		s.wordOfTrace[trace] = word
	}
	return word
}

func (s *search) findAntecedents() {
	s.antecedents, s.wordOfTrace = map[string]int{}, map[int]int{}
	for i, n := range slices.Backward(s.nodes) {
		if number := indexOf(n.Label); number != "" && n.Kind == tree.PhraseNode {
			s.antecedents[number] = i
		}
	}
}

// indexOf is 1 for *T*-1, NP-SBJ-1 and NP-1=2, and "" for a label without an index.
func indexOf(label string) string {
	dash := strings.LastIndex(label, "-")
	if number, _, _ := strings.Cut(label[dash+1:], "="); dash >= 0 && isNumber(number) {
		return number
	}
	return ""
}
