package preference

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
	"evalnb/internal/limit"
	"evalnb/internal/wording"
)

// Results have a row for each system and prompt, even where they have no battle.
var mostScores = limit.Limit{Variable: "EVALNB_MAX_PROMPT_SCORES", Default: 20_000_000}

func catalog() task.Catalog {
	total := func(name, meaning string, isLowerBetter bool) task.Definition {
		measure := evallib.Measure{Name: name, Unit: "battles", Pooling: evallib.Sum(name), LowerIsBetter: isLowerBetter}
		return task.Definition{Measure: measure, Meaning: meaning}
	}
	ties := total("ties", "the battles that were tied", false)
	ties.Descriptive = true
	return task.Catalog{
		task.Proportion("win_rate", "the mean over prompts of the system's share of the win: 1, ½ for a tie, 0, or a graded preference",
			evallib.Mean("win_rate")),
		task.Proportion("discrete_win_rate", "the same, with each graded preference taken as a whole win or loss",
			evallib.Mean("discrete_win_rate")),
		total("wins", "the battles that the system won", false),
		ties,
		total("losses", "the battles that the baseline won", true),
	}.Usually("win_rate")
}

// Measures lists the measures that [Evaluate] knows.
func Measures() *evallib.Table { return catalog().Table("preference") }

func init() { task.Document("preference", "Measures", catalog) }

// Evaluate scores each system by its battles with one baseline, as AlpacaEval does. The items are the
// prompts, so the results have paired tests, intervals, slices and plots like those of any task.
//
// A system's score on a prompt is the mean of its votes there, and each prompt weighs the same.
// With a win, a tie and a loss on one prompt and a win on another, its win_rate is (1/2 + 1) / 2 = 0.75.
func Evaluate(battles *Battles, baseline string, measures ...string) (*evallib.Results, error) {
	if err := battles.check(); err != nil {
		return nil, err
	}
	c, err := newContest(battles, textfile.Composed(baseline))
	if err != nil {
		return nil, err
	}
	res, err := task.Evaluate(c, c.challengers, measures, c.plan)
	if err != nil || battles.clusteredBy == "" || battles.isPrompt(battles.clusteredBy) {
		return res, err
	}
	if !slices.Contains(res.Attributes(), battles.clusteredBy) {
		return nil, fmt.Errorf("the battles are clustered by %s, which differs within a prompt; win rates can only be "+
			"clustered by whole prompts, so evaluate the battles as they were before Clustered", battles.clusteredBy)
	}
	return res.Clustered(battles.clusteredBy), nil
}

// A contest is the battles with one baseline, by challenger and item.
type contest struct {
	*Battles
	baseline    string
	challengers []*challenger
	items       []string
	firstVotes  []int // of each item
}

type challenger struct {
	*contest
	name  string
	bouts []bout
}

// A bout is a vote as its challenger sees it.
type bout struct {
	vote, item int
	score      float64
}

func newContest(b *Battles, baseline string) (*contest, error) {
	base := int32(slices.Index(b.systems, baseline))
	if base < 0 {
		return nil, fmt.Errorf("the baseline is an %w", names.Unknown("system", baseline, b.systems))
	}
	c := &contest{Battles: b, baseline: baseline}
	challengerOf, itemOf := map[int32]*challenger{}, map[int32]int{}
	unprompted := 0
	for i, v := range b.votes {
		other, score := v.a, v.score
		if v.a == base {
			other, score = v.b, 1-v.score
		} else if v.b != base {
			continue
		}
		if challengerOf[other] == nil {
			challengerOf[other] = &challenger{contest: c, name: b.systems[other]}
			c.challengers = append(c.challengers, challengerOf[other])
		}
		item, isKnown := itemOf[v.prompt]
		id := b.prompts[v.prompt]
		if id == "" { // the battle is an item of its own
			unprompted++
			id, isKnown = strconv.Itoa(i+1), false
		}
		if !isKnown {
			item, itemOf[v.prompt] = len(c.items), len(c.items)
			c.items, c.firstVotes = append(c.items, idOf(id)), append(c.firstVotes, i)
		}
		challengerOf[other].bouts = append(challengerOf[other].bouts, bout{i, item, score})
	}
	switch {
	case unprompted > 0 && b.hasPrompts():
		return nil, fmt.Errorf("the prompt is missing in %s with %s; fill it in", names.Count(unprompted, "battle"), baseline)
	case unprompted > 0 && len(c.challengers) > 1:
		return nil, fmt.Errorf("the battles have no prompts, so the systems' win rates can't be paired; name their column with "+
			"%s, take one system with battles.Select(%q, %q), or see WinRates",
			wording.Cure("Loader{Prompt: …}", "--read prompt=COLUMN"), c.challengers[0].name, baseline)
	case int64(len(c.items))*int64(len(c.challengers)) > mostScores.Value():
		return nil, fmt.Errorf("%d systems × %d prompts is over %v", len(c.challengers), len(c.items), mostScores)
	}
	return c, nil
}

// idOf names a prompt that is given as text by its hash, since saved results hold no text.
// Unlike a running number, that is the same in every file.
func idOf(prompt string) string {
	const longestID = 64
	isText := len(prompt) > longestID || strings.ContainsFunc(prompt, func(c rune) bool { return c == ' ' || c > unicode.MaxASCII })
	if !isText {
		return prompt
	}
	hash := sha256.Sum256([]byte(prompt))
	return fmt.Sprintf("p%x", hash[:6])
}

func (c *contest) plan(report *task.Report) (task.Plan[challenger, *challenger], error) {
	report.Add(c.diagnostics()...)
	report.Notef("Against %s, with a tie as half a win.", c.baseline)
	plan := task.Plan[challenger, *challenger]{
		Task: "preference", ItemName: "prompt", Items: c.items, Gold: textfile.Source{Path: "the answers of " + c.baseline},
		Settings: map[string]string{"baseline": c.baseline}, Attributes: c.attributes(),
		Identify: func(s *challenger) (string, textfile.Source) { return s.name, c.bareSource(s.source()) },
		Pair:     func(s *challenger, _ *task.Report) (*challenger, error) { return s, nil },
		Menu:     func([]*challenger) task.Menu { return catalog() },
		Count:    (*challenger).count,
		Explain:  (*challenger).explain,
	}
	if !c.hasPrompts() {
		plan.ItemName = "battle"
	}
	isNamed, used := make([]bool, len(c.sources)), 0
	for _, s := range c.challengers {
		isNamed[s.source()] = true
		used += len(s.bouts)
	}
	for i := range c.sources {
		if !isNamed[i] {
			plan.OtherInputs = append(plan.OtherInputs, task.Input{Role: fmt.Sprint("battles ", i+1), Source: c.bareSource(i)})
		}
	}
	if used < c.Len() {
		report.Notef("Left out %s between other systems.", names.Count(c.Len()-used, "battle"))
	}
	return plan, nil
}

// bareSource leaves out what was said of a file, since that concerns all its systems.
func (c *contest) bareSource(i int) textfile.Source {
	source := c.sources[i]
	source.Diagnostics = nil
	return source
}

// attributes gives the spare columns that have one value for each item.
func (c *contest) attributes() (attributes []task.Attribute) {
	for _, spare := range c.spare {
		values := task.Pick(spare.values, c.firstVotes)
		differs := func(b bout) bool { return spare.values[b.vote] != values[b.item] }
		if !slices.ContainsFunc(c.challengers, func(s *challenger) bool { return slices.ContainsFunc(s.bouts, differs) }) {
			attributes = append(attributes, task.Column(spare.name, values))
		}
	}
	if c.hasPrompts() {
		attributes = append(attributes, task.Attribute{Name: "text", Value: c.promptOf})
	}
	return attributes
}

func (c *contest) promptOf(item int) string { return c.prompts[c.votes[c.firstVotes[item]].prompt] }

// source is that of the challenger's first battle.
func (s *challenger) source() int { return int(s.votes[s.bouts[0].vote].source) }

func (s *challenger) count(_ []evallib.Measure, report *task.Report) (evallib.SystemCounts, error) {
	records := make([]record, len(s.items))
	for _, b := range s.bouts {
		records[b.item].add(b.score)
	}
	counts := evallib.SystemCounts{Counts: evallib.Counts{}, Skipped: make([]bool, len(records))}
	fill := func(name string, value func(record) float64) {
		values := make([]float64, len(records))
		for i, r := range records {
			if r.battles() > 0 {
				values[i] = value(r)
			}
		}
		counts.Counts[name] = values
	}
	fill("win_rate", record.winRate)
	fill("discrete_win_rate", func(r record) float64 { return (float64(r.wins) + float64(r.ties)/2) / float64(r.battles()) })
	fill("wins", func(r record) float64 { return float64(r.wins) })
	fill("ties", func(r record) float64 { return float64(r.ties) })
	fill("losses", func(r record) float64 { return float64(r.losses) })

	var missing []string
	for i, r := range records {
		if r.battles() == 0 {
			counts.Skipped[i], missing = true, append(missing, s.items[i])
		}
	}
	if missing == nil {
		counts.Skipped = nil
	} else {
		report.Add(diag.Warnf(diag.MissingItems, "has no battle with the baseline on %d of the %d prompts, which its scores leave out",
			len(missing), len(records)).On(missing))
	}
	if len(s.bouts) > len(records)-len(missing) {
		report.Add(diag.Notef(diag.Method, "has several votes on a prompt; they are averaged, and each prompt weighs the same."))
	}
	return counts, nil
}

func (s *challenger) explain(name string, item int) evallib.View {
	headings := []string{"battle", "position", "share of the win"}
	for _, spare := range s.spare {
		headings = append(headings, spare.name)
	}
	table := evallib.NewTable(fmt.Sprintf("%s against %s, on %s", name, s.baseline, s.items[item]), headings...)
	for _, b := range s.bouts {
		if b.item != item {
			continue
		}
		row := []any{b.vote + 1, "second", b.score}
		if s.lacksOrder {
			row[1] = "unknown"
		} else if s.systems[s.votes[b.vote].a] == s.name {
			row[1] = "first"
		}
		for _, spare := range s.spare {
			row = append(row, textfile.Shortened(spare.values[b.vote]))
		}
		table.Add(row...)
	}
	if prompt := s.promptOf(item); prompt != "" && prompt != s.items[item] {
		table.Note("The prompt: " + prompt)
	}
	if table.Len() == 0 {
		table.Warn("the system has no battle with the baseline on this prompt, so its scores leave it out")
	}
	return table
}
