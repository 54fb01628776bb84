package retrieval

import (
	"fmt"
	"strings"
	"unicode"

	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/lists"
	"evalnb/internal/atomicfile"
)

// Save writes the judgments as TREC qrels: lines of "topic 0 document grade".
func (g *Gold) Save(path string) error {
	return save(path, g.set, func(text []byte, topic, document string, _ int, grade float64) []byte {
		return fmt.Appendf(text, "%s 0 %s %v\n", topic, document, grade)
	})
}

// Save writes the run in TREC's format: lines of "topic Q0 document rank score name".
func (s *System) Save(path string) error {
	tag := strings.Join(strings.Fields(s.name), "_")
	if s.simulated {
		tag += "-simulated"
	}
	return save(path, s.set, func(text []byte, topic, document string, rank int, score float64) []byte {
		return fmt.Appendf(text, "%s Q0 %s %d %v %s\n", topic, document, rank, score, tag)
	})
}

func save(path string, set *lists.Set, appendLine func(text []byte, topic, document string, rank int, value float64) []byte) error {
	breaksLine := func(id string) bool {
		return id[0] == '"' || strings.ContainsFunc(id, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	}
	var text []byte
	err := task.Serial("saving", len(set.Topics), func(t int) error {
		topic, list := set.Topics[t], set.At(t)
		for i, document := range list.Documents(list.Len()) {
			if breaksLine(topic) || topic[0] == '#' || breaksLine(document) {
				return fmt.Errorf("%s: TREC's format can't hold the ids of topic %q and document %q", path, topic, document)
			}
			text = appendLine(text, topic, document, i+1, list.Value(i))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return atomicfile.SaveBytes(path, text)
}
