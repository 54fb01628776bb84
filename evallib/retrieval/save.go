package retrieval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"evalnb/evallib/internal/task"
	"evalnb/evallib/retrieval/internal/lists"
	"evalnb/internal/atomicfile"
)

// Save writes the judgments as TREC qrels: lines of "topic 0 document grade".
// A path that ends in .tsv, .csv, .json or .jsonl gets that format, and .gz, .bz2 or .zst compresses it.
func (g *Gold) Save(path string) error {
	return saver{set: g.set}.save(path)
}

// Save writes the run in TREC's format: lines of "topic Q0 document rank score name".
// A path that ends in .tsv, .csv, .json or .jsonl gets that format, and .gz, .bz2 or .zst compresses it.
func (s *System) Save(path string) error {
	tag := strings.Join(strings.Fields(s.name), "_")
	if s.source.Simulated {
		tag += "-simulated"
	}
	return saver{set: s.set, isRun: true, tag: tag}.save(path)
}

// A saver writes a run or judgments.
type saver struct {
	set   *lists.Set
	isRun bool
	tag   string // of a run
}

// A savedRow is one document of one topic.
type savedRow struct {
	topic, document string
	rank            int
	value           float64
}

// A savedFormat lays rows out as text.
type savedFormat struct {
	name       string
	start, end string
	holds      func(savedRow) bool // whether the row's ids would be read back as they are
	appendRow  func(text []byte, row savedRow) []byte
}

func (s saver) save(path string) error {
	var format savedFormat
	switch atomicfile.Format(path) {
	case ".tsv":
		format = s.trec("\t")
	case ".csv":
		format = s.csv()
	case ".json":
		format = s.json("[\n", ",\n", "\n]\n")
	case ".jsonl", ".ndjson":
		format = s.json("", "\n", "\n")
	case ".xlsx", ".xls", ".parquet", ".npy", ".xml", ".html", ".md", ".tex", ".pdf":
		return fmt.Errorf("cannot write %s: end it in .txt for TREC's format, or in .tsv, .csv, .json or .jsonl", path)
	default:
		format = s.trec(" ")
	}
	text := []byte(format.start)
	err := task.Serial("saving", len(s.set.Topics), func(t int) error {
		topic, list := s.set.Topics[t], s.set.At(t)
		for i, document := range list.Documents(list.Len()) {
			row := savedRow{topic, document, i + 1, list.Value(i)}
			if !format.holds(row) {
				return fmt.Errorf("%s: %s can't hold the ids of topic %q and document %q", path, format.name, topic, document)
			}
			text = format.appendRow(text, row)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return atomicfile.SaveBytes(path, append(text, format.end...))
}

func (s saver) trec(separator string) savedFormat {
	breaksLine := func(id string) bool {
		return id[0] == '"' || strings.ContainsFunc(id, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	}
	runLine := strings.ReplaceAll("%s Q0 %s %d %v %s\n", " ", separator)
	goldLine := strings.ReplaceAll("%s 0 %s %v\n", " ", separator)
	return savedFormat{
		name:  "TREC's format",
		holds: func(r savedRow) bool { return !breaksLine(r.topic) && r.topic[0] != '#' && !breaksLine(r.document) },
		appendRow: func(text []byte, r savedRow) []byte {
			if s.isRun {
				return fmt.Appendf(text, runLine, r.topic, r.document, r.rank, r.value, s.tag)
			}
			return fmt.Appendf(text, goldLine, r.topic, r.document, r.value)
		},
	}
}

func (s saver) csv() savedFormat {
	// An id can't be escaped as a table's text is, so one that a spreadsheet would run as a formula is refused.
	isText := func(id string) bool {
		mayBeFormula := id[0] == '=' || strings.Contains("+-@", id[:1]) && strings.ContainsAny(id, "(|")
		return !mayBeFormula && id == strings.TrimSpace(id) && !strings.ContainsFunc(id, unicode.IsControl)
	}
	quoted := func(field string) string {
		if strings.ContainsAny(field, `", `) {
			return `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
		}
		return field
	}
	format := savedFormat{
		name:  "CSV",
		start: "topic,document,grade\n",
		holds: func(r savedRow) bool { return isText(r.topic) && r.topic[0] != '#' && isText(r.document) },
		appendRow: func(text []byte, r savedRow) []byte {
			return fmt.Appendf(text, "%s,%s,%v\n", quoted(r.topic), quoted(r.document), r.value)
		},
	}
	if s.isRun {
		tag := quoted(strings.TrimLeft(s.tag, "=+-@"))
		format.start = "topic,document,rank,score,tag\n"
		format.appendRow = func(text []byte, r savedRow) []byte {
			return fmt.Appendf(text, "%s,%s,%d,%v,%s\n", quoted(r.topic), quoted(r.document), r.rank, r.value, tag)
		}
	}
	return format
}

// json writes a record for each row.
func (s saver) json(start, between, end string) savedFormat {
	quoted := func(text string) []byte {
		encoded, _ := json.Marshal(text) // a string always encodes
		return encoded
	}
	tag := quoted(s.tag)
	return savedFormat{
		name: "JSON", start: start, end: end,
		holds: func(r savedRow) bool { return utf8.ValidString(r.topic) && utf8.ValidString(r.document) },
		appendRow: func(text []byte, r savedRow) []byte {
			if bytes.HasSuffix(text, []byte("}")) {
				text = append(text, between...)
			}
			text = fmt.Appendf(text, `{"topic": %s, "document": %s, `, quoted(r.topic), quoted(r.document))
			if s.isRun {
				return fmt.Appendf(text, `"rank": %d, "score": %v, "tag": %s}`, r.rank, r.value, tag)
			}
			return fmt.Appendf(text, `"grade": %v}`, r.value)
		},
	}
}
