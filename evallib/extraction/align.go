package extraction

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
)

// A decision is the verdict on a gold fill, a system's fill, or a pair of them.
type decision struct {
	verdict      Verdict
	gold, system *fill
}

func (d decision) slot() string { return cmp.Or(d.gold, d.system).slot }

// A pairing is a gold template and the system's that is aligned with it. Either may be nil.
type pairing struct {
	gold, system *template
	decisions    []decision
}

// fullCredit is a multiple of 10,000 and of 1 to 16, so that the usual shares of it are exact.
const fullCredit = 720_720_000

// worthOf follows the aims of an alignment: the most credit, then the most matches, then the most fills paired.
func (s Scorer) worthOf(found match) worth {
	switch share := int64(math.Round(s.credit() * fullCredit)); {
	case found.correct:
		return worth{credit: fullCredit, matches: 1}
	case share == fullCredit:
		return worth{credit: fullCredit} // a correct fill still goes first
	default:
		return worth{credit: share, matches: 1}
	}
}

// align pairs the templates of one message, and the fills within them, for the most credit.
//
// Pairs of templates that share a rare value are weighed one by one. A common value, such as a status, would
// make that quadratic, so templates that differ only in their rare values are weighed once more, as a group.
func (m *matcher) align(gold, system []template) (pairings []pairing, err error) {
	m.sides, m.pairs = [2]side{newSide(gold), newSide(system)}, 0
	if err := m.matchValues(); err != nil {
		return nil, err
	}
	templates := market{copies: func(_, _ int) int { return 1 }}
	if err := cmp.Or(m.addOptions(&templates, false), m.addGroups(&templates)); err != nil {
		return nil, err
	}
	for i := range templates.options {
		if err := m.weigh(&templates.options[i]); err != nil {
			return nil, err
		}
	}
	pairs, err := templates.choose(m.work)
	if err != nil {
		return nil, err
	}
	// Without names, the message is the template, however wrong its fills are.
	if len(gold) == 1 && len(system) == 1 && gold[0].name == "" && system[0].name == "" {
		pairs = []option{{}}
	}
	slices.SortFunc(pairs, func(a, b option) int { return a.ends[ofGold] - b.ends[ofGold] })
	goldUsed, systemUsed := make([]bool, len(gold)), make([]bool, len(system))
	for _, pair := range pairs {
		matched, err := m.bestFills(pair.ends, false)
		if err != nil {
			return nil, err
		}
		goldUsed[pair.ends[ofGold]], systemUsed[pair.ends[ofSystem]] = true, true
		pairings = append(pairings, m.decide(pair.ends, matched))
	}
	for i, used := range goldUsed {
		if !used {
			pairings = append(pairings, pairing{gold: &gold[i]}.withTheRest())
		}
	}
	for i, used := range systemUsed {
		if !used {
			pairings = append(pairings, pairing{system: &system[i]}.withTheRest())
		}
	}
	return pairings, nil
}

func (m *matcher) isCommon(side, value int) bool {
	return len(m.sides[side].values[value].holders) > m.commonAbove
}

// isShared reports whether either value of a match is common.
func (m *matcher) isShared(side, value int, found match) bool {
	return m.isCommon(side, value) || m.isCommon(1-side, found.other)
}

// addOptions adds each pair of templates with a match of rare values or, for alike, each pair of groups with a shared match.
func (m *matcher) addOptions(to *market, alike bool) error {
	gold := m.sides[ofGold]
	weighedWith := make([]int, len(m.sides[ofSystem].templates))
	for g, held := range gold.holdings {
		if alike && to.groups[ofGold][g] == nil {
			continue
		}
		for s := range m.partners(to, held, alike) {
			if weighedWith[s] != g+1 {
				weighedWith[s], m.pairs, to.options = g+1, m.pairs+1, append(to.options, option{ends: [2]int{g, s}, alike: alike})
			}
		}
		if err := m.check(); err != nil {
			return err
		}
	}
	return nil
}

// partners gives, with repeats, the system's templates that [matcher.addOptions] pairs with a gold one.
func (m *matcher) partners(of *market, held []holding, alike bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, h := range held {
			for _, found := range m.sides[ofGold].values[h.value].matches {
				if m.isShared(ofGold, h.value, found) != alike {
					continue
				}
				for _, s := range m.leaders(of, found.other, alike) {
					if !yield(s) {
						return
					}
				}
			}
		}
	}
}

// leaders gives the system's templates that hold a value or, for alike, those of them that lead a group.
func (m *matcher) leaders(of *market, value int, alike bool) []int {
	v := &m.sides[ofSystem].values[value]
	if !alike {
		return v.holders
	}
	if v.leaders == nil {
		v.leaders = slices.DeleteFunc(slices.Clone(v.holders), func(t int) bool { return of.groups[ofSystem][t] == nil })
	}
	return v.leaders
}

func (m *matcher) weigh(o *option) error {
	matched, err := m.bestFills(o.ends, o.alike)
	o.worth.paired = int64(pairable(m.sides[ofGold].templates[o.ends[ofGold]].sizes, m.sides[ofSystem].templates[o.ends[ofSystem]].sizes))
	for _, pair := range matched {
		o.worth = o.worth.plus(pair.worth)
	}
	return cmp.Or(err, m.work.Add(0))
}

// addGroups groups the templates that have the same shared matches and the same number of fills in each slot.
func (m *matcher) addGroups(to *market) error {
	if max(len(m.sides[ofGold].templates), len(m.sides[ofSystem].templates)) <= m.commonAbove {
		return nil
	}
	for side, s := range m.sides {
		traits := m.traits(side)
		leaders := map[string]int{}
		to.groups[side] = map[int][]int{}
		for t, held := range s.holdings {
			parts := make([]string, len(held))
			for i, h := range held {
				parts[i] = fmt.Sprintf("%q %d %s", s.values[h.value].slot, h.copies, traits[h.value])
			}
			slices.Sort(parts)
			key := strings.Join(parts, ";")
			if _, known := leaders[key]; !known {
				leaders[key] = t
			}
			to.groups[side][leaders[key]] = append(to.groups[side][leaders[key]], t)
		}
	}
	return m.addOptions(to, true)
}

// traits describes each value of a side by all that its shared matches depend on.
func (m *matcher) traits(side int) []string {
	traits := make([]string, len(m.sides[side].values))
	for at, v := range m.sides[side].values {
		if m.isCommon(side, at) && len(v.matches) > 0 {
			traits[at] = fmt.Sprint("=", at)
			continue
		}
		var shared []byte
		for _, found := range v.matches {
			if m.isShared(side, at, found) {
				shared = fmt.Append(shared, found)
			}
		}
		traits[at] = string(shared)
	}
	return traits
}

// bestFills pairs the holdings of two templates, by their positions in them.
func (m *matcher) bestFills(templates [2]int, sharedOnly bool) ([]option, error) {
	held := [2][]holding{m.sides[ofGold].holdings[templates[ofGold]], m.sides[ofSystem].holdings[templates[ofSystem]]}
	fills := market{copies: func(side, at int) int { return held[side][at].copies }}
	small := ofGold
	if len(held[ofSystem]) < len(held[ofGold]) {
		small = ofSystem
	}
	for at, h := range held[small] {
		eachHeld(m.sides[small].values[h.value].matches, held[1-small], func(found match, otherAt int) {
			if !sharedOnly || m.isShared(small, h.value, found) {
				o := option{worth: m.worthOf(found)}
				o.ends[small], o.ends[1-small] = at, otherAt
				fills.options = append(fills.options, o)
			}
		})
	}
	return fills.choose(m.work)
}

// eachHeld visits the matches whose value is held, walking the shorter of the two lists.
func eachHeld(matches []match, held []holding, visit func(found match, at int)) {
	if len(matches) < len(held) {
		for _, found := range matches {
			if at, ok := slices.BinarySearchFunc(held, found.other, func(h holding, value int) int { return h.value - value }); ok {
				visit(found, at)
			}
		}
		return
	}
	for at, h := range held {
		if i, ok := slices.BinarySearchFunc(matches, h.value, func(found match, value int) int { return found.other - value }); ok {
			visit(matches[i], at)
		}
	}
}

// pairable is the number of fills that have a counterpart in the same slot of the other template.
func pairable(a, b map[string]int) (n int) {
	if len(b) < len(a) {
		a, b = b, a
	}
	for slot, size := range a {
		n += min(size, b[slot])
	}
	return n
}

// decide gives the verdicts on two templates whose holdings were matched.
func (m *matcher) decide(templates [2]int, matched []option) pairing {
	taken := map[[2]int]int{}
	nextCopy := func(side, at int) *fill {
		taken[[2]int{side, at}]++
		s, t := m.sides[side], templates[side]
		return &s.templates[t].fills[s.holdings[t][at].first+taken[[2]int{side, at}]-1]
	}
	p := pairing{gold: &m.sides[ofGold].templates[templates[ofGold]], system: &m.sides[ofSystem].templates[templates[ofSystem]]}
	for _, pair := range matched {
		d := decision{Partial, nextCopy(ofGold, pair.ends[ofGold]), nextCopy(ofSystem, pair.ends[ofSystem])}
		if pair.worth == m.worthOf(match{correct: true}) {
			d.verdict = Correct
		}
		p.decisions = append(p.decisions, d)
	}
	return p.withTheRest()
}

// withTheRest adds the fills that matched nothing. Those left in a slot pair off as incorrect, and the others are missing or spurious.
func (p pairing) withTheRest() pairing {
	used := map[*fill]bool{}
	for _, d := range p.decisions {
		used[d.gold], used[d.system] = true, true
	}
	left := func(t *template) (fills []*fill) {
		for i := 0; t != nil && i < len(t.fills); i++ {
			if !used[&t.fills[i]] {
				fills = append(fills, &t.fills[i])
			}
		}
		return fills
	}
	for keys, responses := left(p.gold), left(p.system); len(keys)+len(responses) > 0; {
		var d decision
		switch {
		case len(responses) == 0 || len(keys) > 0 && keys[0].slot < responses[0].slot:
			d, keys = decision{missing, keys[0], nil}, keys[1:]
		case len(keys) == 0 || responses[0].slot < keys[0].slot:
			d, responses = decision{spurious, nil, responses[0]}, responses[1:]
		default:
			d, keys, responses = decision{Incorrect, keys[0], responses[0]}, keys[1:], responses[1:]
		}
		p.decisions = append(p.decisions, d)
	}
	slices.SortStableFunc(p.decisions, func(a, b decision) int { return cmp.Compare(a.slot(), b.slot()) })
	return p
}
