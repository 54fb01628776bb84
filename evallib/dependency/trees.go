package dependency

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/constituency"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tree"
	"evalnb/evallib/progress"
)

// FromTrees turns phrase structure into dependencies, as Lin (1995) proposed: a misattached
// phrase is then one wrong head, where Parseval may count several wrong brackets.
//
//	gold, parsers := dependency.FromTrees(treebank, parses, nil)
//	dependency.Evaluate(gold, parsers, "UAS")
//
// Each word depends on the head word of the phrase above the highest one that it heads, whose label is its
// relation. Traces are dropped. A nil table is [constituency.PennHeads]. Where a system has
// no parse of the gold's words, all their heads are wrong.
func FromTrees(gold *constituency.Gold, systems []*constituency.System, heads constituency.HeadTable) (*Gold, []*System, error) {
	if heads == nil {
		heads = constituency.PennHeads()
	}
	finder, banks, err := tree.ForHeadFinding(gold, systems, heads)
	if err != nil {
		return nil, nil, err
	}
	converted := make([]*System, len(banks))
	if err := task.Parallel("finding heads", len(banks), func(i int) (err error) {
		converted[i], err = convert(banks[i], banks[0], finder)
		return err
	}); err != nil {
		return nil, nil, err
	}
	g := &Gold{converted[0].corpus}
	g.universal, g.origin = false, fmt.Sprint(map[string]string(heads))
	return g, converted[1:], nil
}

func convert(bank, gold *tree.Bank, finder tree.Heads) (*System, error) {
	var text strings.Builder
	var failed []int
	var failedIDs []string
	sentences := 0
	work := progress.Start("finding heads in "+cmp.Or(bank.Name, "the gold"), int64(len(bank.Trees)))
	defer work.Finish()
	for i := range bank.Trees {
		if err := work.Add(1); err != nil {
			return nil, err
		}
		words := gold.Spoken(i)
		if len(words) == 0 {
			continue
		}
		fmt.Fprintln(&text, "# sent_id =", i+1)
		if slices.Equal(words, bank.Spoken(i)) {
			writeDependencies(&text, bank.Nodes(i), finder)
		} else {
			failed, failedIDs = append(failed, sentences), append(failedIDs, strconv.Itoa(i+1))
			for j, word := range words {
				writeWord(&text, j+1, word, "", 0, "")
			}
		}
		text.WriteString("\n")
		sentences++
	}
	s := &System{name: bank.Name}
	if err := s.parse(text.String(), func(_ int, format string, args ...any) error {
		return fmt.Errorf("%s: %w", cmp.Or(bank.Name, "gold"), fmt.Errorf(format, args...))
	}); err != nil {
		return nil, err
	}
	s.source, s.manyRoots = bank.Source, nil
	for _, i := range failed {
		for w := s.sentences[i].first; w < s.sentences[i].after; w++ {
			s.words[w].head = unparsed
		}
	}
	if len(failed) > 0 {
		s.source = s.source.With(diag.Warnf(diag.MissingItems, "has no parse of the gold's words in %s (%s), so all their heads count as wrong",
			names.Count(len(failed), "sentence"), names.List(failedIDs, 5)).On(failedIDs))
	}
	return s, nil
}

func writeDependencies(text *strings.Builder, nodes []tree.Node, finder tree.Heads) {
	_, headWord := finder.Find(nodes)
	position, words := make([]int, len(nodes)), 0
	for i := range nodes {
		if headWord[i] == i {
			words++
			position[i] = words
		}
	}
	for i, n := range nodes {
		if headWord[i] != i {
			continue
		}
		highest, tag := i, ""
		for highest != 0 && headWord[nodes[highest].Parent] == i {
			highest = nodes[highest].Parent
		}
		if nodes[n.Parent].Kind == tree.TagNode {
			tag = nodes[n.Parent].Label
		}
		if top := &nodes[highest]; highest == 0 {
			writeWord(text, position[i], n.Label, tag, 0, "root")
		} else if top.Kind == tree.WordNode {
			writeWord(text, position[i], n.Label, tag, position[headWord[top.Parent]], "")
		} else {
			writeWord(text, position[i], n.Label, tag, position[headWord[top.Parent]], top.Category())
		}
	}
}
