package dependency

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
)

// has reports whether a column is filled in anywhere.
func (c *corpus) has(column int) bool {
	for i := range c.words {
		if c.field(&c.words[i], column) != "_" {
			return true
		}
	}
	return false
}

// family is LAS for LAS_recall.
func family(m evallib.Measure) string {
	name, _, _ := strings.Cut(m.Name, "_")
	return name
}

// checkMeasures warns of measures that the gold gives nothing to compare with.
func (g *Gold) checkMeasures(measures []evallib.Measure, report *task.Report) {
	needs := map[string]int{"UPOS": uposColumn, "XPOS": xposColumn, "UFeats": featsColumn, "Lemmas": lemmaColumn, "BLEX": lemmaColumn, "LAS": relationColumn, "LA": relationColumn}
	var ofContent []string
	for _, m := range measures {
		name := family(m)
		if column, ok := needs[name]; ok && !g.has(column) {
			report.Warnf(diag.OddContent, "the gold has only _ in column %d, so %s says nothing about that column", column+1, m.Name)
		}
		if name == "CLAS" || name == "MLAS" || name == "BLEX" {
			ofContent = append(ofContent, m.Name)
		}
	}
	if asked := strings.Join(ofContent, " or "); asked != "" && !g.universal {
		report.Warnf(diag.OddContent, "the gold's relations are not those of Universal Dependencies, so %s misses content words", asked)
	} else if asked != "" && slices.Contains(g.relations, "dobj") {
		report.Warnf(diag.OddContent, "the gold has dobj, from version 1 of Universal Dependencies; as in the CoNLL 2018 scorer, such words don't count in %s", asked)
	}
}

func (t *tally) checkLabels(measures []evallib.Measure, report *task.Report) {
	for _, lookAlike := range slices.Concat(names.LookAlikes("relation", slices.Concat(t.gold.relations, t.system.relations)), t.lookAlikeTags(measures)) {
		report.Warnf(diag.LookAlike, "and the gold: %s", lookAlike)
	}
	for _, renamed := range [][2]string{{"dobj", "obj"}, {"obj", "dobj"}} {
		if slices.Contains(t.system.relations, renamed[0]) && !slices.Contains(t.gold.relations, renamed[0]) && slices.Contains(t.gold.relations, renamed[1]) {
			report.Warnf(diag.LookAlike, "writes %s where the gold has %s: they seem to follow different versions of the scheme, which lowers LAS", renamed[0], renamed[1])
		}
	}
	if t.gold.universal && !t.system.universal {
		report.Warnf(diag.OddContent, "has many relations that are not those of Universal Dependencies, as the gold's are; they count as wrong")
	}
	if sign := signOfSwap(&t.gold.corpus, &t.system.corpus); sign != "" {
		report.Warnf(diag.Swapped, "%s: are gold and system swapped?", sign)
	}
}

// lookAlikeTags looks only where a word's two tags differ.
func (t *tally) lookAlikeTags(measures []evallib.Measure) (warnings []string) {
	for _, c := range []struct {
		kind     string
		column   int
		right    criterion
		families []string
	}{
		{"tag", uposColumn, uposRight, []string{"UPOS", "AllTags", "MLAS"}},
		{"treebank tag", xposColumn, xposRight, []string{"XPOS", "AllTags"}},
		{"feature", featsColumn, featsRight, []string{"UFeats", "AllTags", "MLAS"}},
	} {
		if !slices.ContainsFunc(measures, func(m evallib.Measure) bool { return slices.Contains(c.families, family(m)) }) {
			continue
		}
		confused, wrong := map[string]bool{}, 0
		for g, s := range t.systemOf {
			if s == unaligned || t.verdicts[g].meets(c.right) {
				continue
			}
			// Features differ in many words, and a habit of spelling shows in the first ones.
			const enough = 1000
			if wrong++; wrong <= enough || c.column != featsColumn {
				confused[t.gold.field(&t.gold.words[g], c.column)], confused[t.system.field(&t.system.words[s], c.column)] = true, true
			}
		}
		// A treebank's own tags may give case a meaning, as Prague's Db and DB do.
		if c.column != xposColumn || 2*wrong > len(t.systemOf) {
			warnings = append(warnings, names.LookAlikes(c.kind, slices.Collect(maps.Keys(confused)))...)
		}
	}
	return warnings
}

// signOfSwap looks in the gold for what parsers write, and in the system for what only a treebank has.
func signOfSwap(gold, system *corpus) string {
	switch {
	case gold.generator != "" && system.generator == "":
		return fmt.Sprintf("names no parser, but the gold does (%.40q)", gold.generator)
	case system.hasEmptyNodes && !gold.hasEmptyNodes && !gold.hasEnhanced():
		return "has empty nodes and enhanced dependencies, and the gold has none"
	case system.generator == "" && system.namesSentences() && gold.numbersSentences():
		return fmt.Sprintf("has sentence ids such as %.40q, and the gold only numbers them, as parsers do", system.sentences[0].id)
	}
	return ""
}

func (c *corpus) hasEnhanced() bool {
	w := &c.words[0]
	rest, _, _ := strings.Cut(c.text[w.at+int(w.ends[relationColumn]):], "\n")
	deps, _, _ := strings.Cut(strings.TrimPrefix(rest, "\t"), "\t")
	return strings.Contains(deps, ":")
}

func (c *corpus) namesSentences() bool {
	return !slices.ContainsFunc(c.sentences, func(s sentence) bool { return strings.Trim(s.id, "0123456789") == "" })
}

func (c *corpus) numbersSentences() bool {
	for i, s := range c.sentences {
		if s.id != strconv.Itoa(i+1) && s.id != strconv.Itoa(i) {
			return false
		}
	}
	return true
}
