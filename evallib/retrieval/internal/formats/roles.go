package formats

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
)

// The roles, as the Loader's fields are named.
const (
	topicRole    = "Topic"
	documentRole = "Document"
	gradeRole    = "Grade"
	scoreRole    = "Score"
	rankRole     = "Rank"
	distanceRole = "Distance"
)

func topicHeadings() []string {
	return []string{"topic", "topic id", "query id", "qid", "query.qid", "query.id", "query no", "query", "q"}
}

// commonSpec has the topic, the document and these roles. All are optional to the input layer,
// since a missing one often shows that the file is of another kind, which the error should say.
func commonSpec(f *textfile.File, roles []tabular.Role, documentLists ...string) tabular.Spec {
	topic := tabular.Role{Name: topicRole, Headings: topicHeadings(), Vague: []string{"question id", "id"}}
	document := tabular.Role{Name: documentRole, Headings: []string{
		"document", "document id", "corpus id", "docno", "doc id", "doc", "pid", "passage id", "passage", "did"}}
	roles = append([]tabular.Role{topic, document}, roles...)
	// A row may hold a topic's whole list: of records, as in "hits.docid", or of ids.
	if tabular.FormatOf(f) != textfile.Text {
		for i := 1; i < len(roles); i++ {
			roles[i].Headings = withPaths(roles[i].Headings, documentLists)
		}
		for _, list := range documentLists {
			roles[1].Headings = append(roles[1].Headings, list+".id")
		}
	}
	roles[1].Vague = slices.Concat([]string{"doc ids", "document ids", "docnos", "pids", "passage ids"}, documentLists)
	for i := range roles {
		roles[i].Optional = true
	}
	return tabular.Spec{Roles: roles, IsRow: isRow, Ragged: true, HashComments: true}
}

func withPaths(headings, lists []string) []string {
	all := slices.Clone(headings)
	for _, list := range lists {
		for _, heading := range headings {
			all = append(all, list+"."+strings.ReplaceAll(heading, " ", ""))
			if strings.Contains(heading, " ") {
				all = append(all, list+"."+strings.ReplaceAll(heading, " ", "_"))
			}
		}
	}
	return all
}

func judgmentSpec(f *textfile.File) tabular.Spec {
	grade := tabular.Role{Name: gradeRole, Vague: []string{"score", "sim", "similarity", "rsv", "grades", "labels"},
		Headings: []string{"grade", "relevance", "rel", "label", "judgment", "judgement", "relevant"}}
	spec := commonSpec(f, []tabular.Role{grade}, "relevant_docs", "relevant_ids", "positive_passages", "documents", "docs")
	spec.Listed = func(int) string { return "1" }
	spec.Orders = []tabular.Order{
		tabular.In(topicRole, tabular.Unused, documentRole, gradeRole),
		tabular.In(topicRole, documentRole, gradeRole),
		{Roles: []string{topicRole, tabular.Unused, documentRole, tabular.Spare, tabular.More}, When: hasConstantSecond},
		tabular.In(topicRole, documentRole, tabular.More), // the last two are for a user who states the rest
	}
	return spec
}

func runSpec(f *textfile.File) tabular.Spec {
	spec := commonSpec(f, []tabular.Role{
		{Name: scoreRole, Headings: []string{"score", "sim", "similarity", "rsv"}, Vague: []string{"scores"},
			System: []string{"pred score", "predicted score", "model score", "prediction", "predicted", "pred"}},
		{Name: rankRole, Headings: []string{"rank", "position"}},
		{Name: distanceRole},
	}, "candidates", "hits", "results", "ranking", "retrieved", "retrieved_ids", "ctxs", "passages", "documents", "docs")
	spec.Listed = func(place int) string { return strconv.Itoa(-place) }
	const unused = tabular.Unused
	spec.Orders = []tabular.Order{
		{Roles: []string{unused, topicRole, unused, documentRole, rankRole, scoreRole, unused}, When: startsWithRowNumber},
		tabular.In(topicRole, unused, documentRole, rankRole, scoreRole, unused, tabular.More),
		tabular.In(topicRole, unused, documentRole, rankRole, scoreRole),
		{Roles: []string{topicRole, documentRole, rankRole, scoreRole}, When: hasRanksThird},
		{Roles: []string{topicRole, documentRole, scoreRole}, When: hasFractionsThird},
		tabular.In(topicRole, documentRole, rankRole),
		{Roles: []string{topicRole, tabular.Unused, documentRole, tabular.Spare, tabular.More}, When: hasConstantSecond},
		tabular.In(topicRole, documentRole, tabular.More), // the last two are for a user who states the rest
	}
	return spec
}

// isRow asks for a number after the two ids. Prose has numbers too, as "Robust track 2003" has,
// so without a digit in the topic the number must stand where a format puts it.
func isRow(fields []string) bool {
	const firstYear, lastYear = 1950, 2099
	switch {
	case len(fields) < 3 || strings.HasPrefix(fields[1], "["): // a list that the wrong separator has split
		return false
	case strings.ContainsAny(fields[0], "0123456789"):
		return slices.ContainsFunc(fields[2:], textfile.IsNumber)
	case len(fields) > 4 && textfile.IsNumber(fields[3]) && textfile.IsNumber(fields[4]):
		return true
	}
	last := fields[len(fields)-1]
	year, _ := parseRank(last)
	return len(fields) <= 4 && textfile.IsNumber(last) && (year < firstYear || year > lastYear)
}

func startsWithRowNumber(rows []tabular.Row) bool { return rows[0].Fields[2] == "Q0" }

func hasConstantSecond(rows []tabular.Row) bool { return isConstant(rows, 1) }

func hasFractionsThird(rows []tabular.Row) bool {
	return slices.ContainsFunc(rows, func(row tabular.Row) bool {
		_, isRank := parseRank(row.Fields[2])
		return !isRank && textfile.IsNumber(row.Fields[2])
	})
}

// hasRanksThird tells ColBERT's "topic document rank score" from judgments, whose second column hardly varies.
func hasRanksThird(rows []tabular.Row) bool {
	return !isConstant(rows, 1) && (countsUp(rows, 2) || stepsWithinTopics(rows, 2) == stepsByOne)
}

func field(row tabular.Row, column int) string {
	if column < 0 || column >= len(row.Fields) {
		return ""
	}
	return row.Fields[column]
}

func isConstant(rows []tabular.Row, column int) bool {
	return !slices.ContainsFunc(rows, func(row tabular.Row) bool { return field(row, column) != field(rows[0], column) })
}

// countsUp reports whether a column begins 1, 2, 3 … or 0, 1, 2 …, for longer than grades do.
func countsUp(rows []tabular.Row, column int) bool {
	const longEnough = 10
	start, ok := parseRank(field(rows[0], column))
	if !ok || start > 1 || len(rows) < longEnough {
		return false
	}
	for i, row := range rows[:longEnough] {
		if rank, ok := parseRank(field(row, column)); !ok || rank != start+i {
			return false
		}
	}
	return true
}

// The ways in which whole numbers go from one row of a topic to its next. A column's steps are a set of them.
const (
	stepsByOne = 1 << iota
	stepsHigher
	stepsDown
	stepsLevel
)

func stepsWithinTopics(rows []tabular.Row, column int) (steps int) {
	last := map[string]int{}
	for _, row := range rows {
		n, _ := parseRank(field(row, column))
		switch before, seen := last[row.Fields[0]]; {
		case !seen:
		case n == before+1:
			steps |= stepsByOne
		case n > before:
			steps |= stepsHigher
		case n < before:
			steps |= stepsDown
		default:
			steps |= stepsLevel
		}
		last[row.Fields[0]] = n
	}
	return steps
}

// parseRank accepts the "3.0" that data frames write.
func parseRank(field string) (int, bool) {
	n, ok := textfile.ParseNumber(strings.Replace(field, ",", ".", 1))
	if !ok || n < 0 || n > math.MaxInt32 || n != math.Trunc(n) {
		return 0, false
	}
	return int(n), true
}
