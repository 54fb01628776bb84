package scores

// This file reads the logs that lm-evaluation-harness writes with --log_samples: a file for each task,
// with a line for each document and filter. The results file beside them names the model.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// A harnessLog is one file of samples while it is read.
type harnessLog struct {
	*request
	file         *textfile.File
	sheet        *sheet
	system, task string
	results      string // the JSON of the results file; "" if there is none
}

func (r *request) readHarness(f *textfile.File, s *sheet) error {
	log := &harnessLog{request: r, file: f, sheet: s, system: s.name}
	if err := cmp.Or(r.refuseColumns(f), log.identify()); err != nil {
		return err
	}
	blocks, err := inBlocks(f, log.parse)
	if err != nil {
		return err
	}
	var about describer
	count, unusable := 0, map[string]bool{}
	for _, b := range blocks {
		count += len(b.rows)
	}
	s.rows = make([]row, 0, count)
	for _, b := range blocks {
		s.rows, b.rows = append(s.rows, b.rows...), nil
		maps.Copy(unusable, b.unusable)
		for _, name := range b.about.names {
			about.learn(name)
		}
	}
	s.isLog, s.itemName, s.aboutNames = true, "sample", about.names
	s.rules[perplexity] = geometricMean
	f.Describe(textfile.Reading{Layout: "lm-eval's samples"})
	if len(unusable) > 0 {
		f.Report(0, diag.Warnf(diag.SkippedLines, "%s left out (%s), since the log has no single number for a sample",
			wasOrWere(len(unusable), "metric"), names.List(slices.Sorted(maps.Keys(unusable)), 5)))
	}
	log.numberFilters()
	log.compareWithResults()
	return nil
}

// identify finds the task in the file's name, and the model in the results file or else the folder's name.
func (log *harnessLog) identify() error {
	match := samplesName.FindStringSubmatch(filepath.Base(log.file.Name))
	if match == nil {
		return nil
	}
	log.task, log.sheet.started = textfile.Composed(match[1]), match[2]
	log.system = strings.ReplaceAll(folderName(log.file.Name), "__", "/")
	for _, compression := range []string{"", ".gz", ".zst", ".bz2"} {
		path := filepath.Join(filepath.Dir(log.file.Name), "results_"+match[2]+".json"+compression)
		if _, err := os.Stat(path); err != nil {
			continue
		}
		content, err := textfile.LoadUnsplit(path)
		if err != nil {
			return err
		}
		w := walker{text: string(content)}
		if log.results = w.value(); w.finish() != nil {
			return fmt.Errorf("%s: %w", path, w.err)
		}
		log.system = cmp.Or(textOf(memberAt(log.results, "model_name")), log.system)
		break
	}
	log.system = textfile.Composed(strings.Clone(log.system))
	return nil
}

func folderName(path string) string {
	absolute, _ := filepath.Abs(path) // only a deleted working folder fails
	return filepath.Base(filepath.Dir(absolute))
}

// perplexity is logged as a sample's log-likelihood, and pooled as exp(−mean).
const perplexity = "perplexity"

// A harnessBlock is what some lines hold. Its strings are copies, so that the lines can be freed.
type harnessBlock struct {
	rows     []row
	about    describer
	unusable map[string]bool // metrics such as BLEU, whose samples hold texts or pairs
	copies   map[string]string
	others   [][2]string // the keys and values of a line that may be metrics
}

func (b *harnessBlock) copyOf(text string) string {
	copied, ok := b.copies[text]
	if !ok {
		copied = strings.Clone(text)
		b.copies[copied] = copied
	}
	return copied
}

func (log *harnessLog) parse(text string, number int) (*harnessBlock, error) {
	b := &harnessBlock{unusable: map[string]bool{}, copies: map[string]string{}}
	b.rows = make([]row, 0, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			r := row{system: log.system, task: log.task, line: number}
			if err := cmp.Or(b.parseSample(line, &r), log.statedIn(line, log.sheet, &r)); err != nil {
				return nil, log.file.Errorf(number, "%w", err)
			}
			b.rows = append(b.rows, r)
		}
		number++
	}
	b.others = nil // or it would keep the whole text
	return b, nil
}

func (b *harnessBlock) parseSample(line string, r *row) error {
	w, metrics := walker{text: line}, ""
	b.others = b.others[:0]
	w.object(func(key string) {
		if key == "doc" {
			r.about = b.about.describe(&w)
			return
		}
		switch value := w.value(); key {
		case "doc_id":
			r.item = strings.Clone(textOf(value))
		case "filter":
			r.filter = b.copyOf(textOf(value))
		case "metrics":
			metrics = value
		case "doc_hash":
			r.question = xxh3.HashString(value)
		case "target", "arguments", "resps", "filtered_resps", "prompt_hash", "target_hash":
		default:
			b.others = append(b.others, [2]string{key, value})
		}
	})
	if err := w.finish(); err != nil {
		return err
	}
	listed := elementsOf(metrics)
	for _, other := range b.others {
		isListed := slices.ContainsFunc(listed, func(metric string) bool { return textOf(metric) == other[0] })
		if isListed || metrics == "" { // older logs have no list
			b.addScore(r, b.copyOf(other[0]), textOf(other[1]))
		}
	}
	return nil
}

func (b *harnessBlock) addScore(r *row, metric, text string) {
	value, ok := textfile.ParseNumber(text)
	if !ok {
		value, ok = truthValue(text)
	}
	switch {
	case textfile.IsMissing(text), strings.HasSuffix(text, "Infinity"):
		value = math.NaN()
	case !ok:
		b.unusable[metric] = true
		return
	case metric == perplexity:
		value = -value
	}
	r.scores = append(r.scores, score{metric, value})
}

// numberFilters is for older logs, which go through the documents once for each filter without naming it.
func (log *harnessLog) numberFilters() {
	rows := log.sheet.rows
	isNamed := len(rows) == 0 || rows[0].filter != ""
	if isNamed || log.Filter != "" || log.Item != "" || log.Trial != "" || log.passes != nil {
		return
	}
	passes, most := make(map[string]int, len(rows)), 0
	for _, r := range rows {
		passes[r.item]++
		most = max(most, passes[r.item])
	}
	if most == 1 || most*len(passes) != len(rows) {
		return
	}
	clear(passes)
	for i := range rows {
		passes[rows[i].item]++
		rows[i].filter = "filter" + strconv.Itoa(passes[rows[i].item])
	}
	log.file.Doubtf(0, "each doc_id appears %d times, and the log names no filters; they were numbered, "+
		"and each is a measure; if they are trials, use %s", most, log.with("PassAt", []int{1}))
}

// findAbsentTasks warns of the run's tasks whose samples are not in the folder.
func (log *harnessLog) findAbsentTasks() {
	folder, isThere := filepath.Dir(log.file.Name), map[string]bool{}
	entries, _ := os.ReadDir(folder) // the log in it is open
	for _, entry := range entries {
		if match := samplesName.FindStringSubmatch(entry.Name()); match != nil && match[2] == log.sheet.started {
			isThere[textfile.Composed(match[1])] = true
		}
	}
	var absent []string
	eachMember(memberAt(log.results, "n-samples"), func(task, _ string) {
		if !isThere[textfile.Composed(task)] {
			absent = append(absent, task)
		}
	})
	if absent != nil {
		d := diag.Warnf(diag.CutOff, "the log is unfinished or cut down: it has no samples for %s of the run (%s)",
			names.Count(len(absent), "task"), names.List(absent, 3))
		log.sheet.ofFolder = append(log.sheet.ofFolder, d.At(folder, 0))
	}
}

// compareWithResults says if the log is unfinished, or gives other values than lm-eval reported.
func (log *harnessLog) compareWithResults() {
	s, f := log.sheet, log.file
	if log.results == "" {
		d := diag.Notef(diag.Method, "There is no results file from lm-eval, so whether the run finished is unknown.")
		s.ofFolder = append(s.ofFolder, d.At(filepath.Dir(f.Name), 0))
		return
	}
	eachMember(memberAt(log.results, "higher_is_better", log.task), func(metric, value string) {
		if value != "null" {
			s.lowerIsBetter[strings.Clone(metric)] = value == "false"
		}
	})
	log.findAbsentTasks()
	rowsOf := map[string]int{}
	for _, r := range s.rows {
		rowsOf[r.filter]++
	}
	expected, _ := strconv.Atoi(memberAt(log.results, "n-samples", log.task, "effective")) // 0 in older files
	if fewest := slices.Min(slices.Collect(maps.Values(rowsOf))); fewest < expected {
		f.Report(0, diag.Warnf(diag.CutOff, "the log is unfinished or cut down: it has %d of the run's %s",
			fewest, names.Count(expected, "sample")))
		return
	}
	var claims []claim
	eachMember(memberAt(log.results, "results", log.task), func(key, text string) {
		metric, filter, _ := strings.Cut(key, ",")
		value, ok := textfile.ParseNumber(text)
		switch {
		case !ok || strings.HasSuffix(metric, "_stderr") || filter == "":
			return
		case rowsOf[""] > 0:
			filter = ""
		case rowsOf[filter] == 0 && rowsOf["filter1"] == 0:
			f.Report(0, diag.Warnf(diag.CutOff, "the log is unfinished or cut down: it lacks the run's filter %q", filter))
		}
		claims = append(claims, claim{of: series{log.system, metric, filter}, value: value, tolerance: 1e-6 * max(1, value)})
	})
	s.check(f, claims, "the task may pool that metric by another rule than the mean")
}
