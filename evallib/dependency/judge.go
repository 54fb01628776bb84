package dependency

import (
	"slices"
	"strings"

	"evalnb/evallib/progress"
)

// A criterion is what must be right about a word for it to count.
type criterion int

const (
	wordsRight criterion = iota
	uposRight
	xposRight
	featsRight
	allTagsRight
	lemmaRight
	headRight
	labelRight
	arcRight
	clasRight // from here on, only content words count
	mlasRight
	blexRight
	criteria
)

// A verdict is the set of criteria that a word meets.
type verdict uint16

func (v verdict) meets(c criterion) bool { return v&(1<<c) != 0 }

func (v *verdict) set(c criterion, met bool) {
	if met {
		*v |= 1 << c
	}
}

// A judgement holds the verdict on each gold word; one without a partner meets nothing.
type judgement struct {
	*alignment
	verdicts []verdict
	cut      bool // subtypes are ignored

	goldFeatures, systemFeatures []string
}

func (s Scorer) judge(gold *Gold, system *System) (*judgement, error) {
	work := progress.Start("comparing "+system.name, 0)
	defer work.Finish()
	a, err := align(gold, system, work)
	if err != nil {
		return nil, err
	}
	j := &judgement{alignment: a, verdicts: make([]verdict, len(gold.words)), cut: gold.universal && !s.CompareSubtypes}
	for g, partner := range a.systemOf {
		if partner != unaligned {
			j.verdicts[g] = j.compare(&gold.words[g], &system.words[partner])
		}
		const wordsPerReport = 4096
		if g%wordsPerReport == 0 {
			if err := work.Add(0); err != nil {
				return nil, err
			}
		}
	}
	j.checkFunctionWords()
	return j, nil
}

func (j *judgement) compare(g, s *word) verdict {
	same := func(column int) bool { return j.gold.field(g, column) == j.system.field(s, column) }
	upos, xpos := same(uposColumn), same(xposColumn)
	feats := same(featsColumn) || j.sameFeatures(g, s)
	lemma := same(lemmaColumn) || j.gold.field(g, lemmaColumn) == "_"
	label := s.head != unparsed && (same(relationColumn) || j.cut && j.gold.relation(g, true) == j.system.relation(s, true))
	head := g.head == s.head && s.head == root || s.head >= 0 && j.goldOf[s.head] == g.head
	clas := head && label && g.class == content
	var v verdict
	v.set(wordsRight, true)
	v.set(uposRight, upos)
	v.set(xposRight, xpos)
	v.set(featsRight, feats)
	v.set(allTagsRight, upos && xpos && feats)
	v.set(lemmaRight, lemma)
	v.set(headRight, head)
	v.set(labelRight, label)
	v.set(arcRight, head && label)
	v.set(clasRight, clas)
	v.set(mlasRight, clas && upos && feats)
	v.set(blexRight, clas && lemma)
	return v
}

func (j *judgement) sameFeatures(g, s *word) bool {
	sorted := func(features []string, text string) []string {
		for feature := range strings.SplitSeq(text, "|") {
			if isUniversalFeature(feature) || !j.gold.universal && feature != "_" {
				features = append(features, feature)
			}
		}
		slices.Sort(features)
		return features
	}
	j.goldFeatures = sorted(j.goldFeatures[:0], j.gold.field(g, featsColumn))
	j.systemFeatures = sorted(j.systemFeatures[:0], j.system.field(s, featsColumn))
	return slices.Equal(j.goldFeatures, j.systemFeatures)
}

// checkFunctionWords takes MLAS from a word if one of its function words, on either side, is wrong.
func (j *judgement) checkFunctionWords() {
	const needed = 1<<arcRight | 1<<uposRight | 1<<featsRight
	for g := range j.gold.words {
		if w := &j.gold.words[g]; w.class == functional && w.head >= 0 && j.verdicts[g]&needed != needed {
			j.verdicts[w.head] &^= 1 << mlasRight
		}
	}
	for s := range j.system.words {
		if w := &j.system.words[s]; w.class == functional && w.head >= 0 && j.goldOf[w.head] != unaligned && j.ofSystem(s)&needed != needed {
			j.verdicts[j.goldOf[w.head]] &^= 1 << mlasRight
		}
	}
}

// ofSystem is the verdict on a system word.
func (j *judgement) ofSystem(s int) verdict {
	if g := j.goldOf[s]; g != unaligned {
		return j.verdicts[g]
	}
	return 0
}
