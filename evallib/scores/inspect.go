package scores

// This file reads Inspect's logs. A .json log is one object: a header with a list of samples.
// An .eval log is a ZIP archive with header.json, and a file for each sample and epoch.

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// An inspectLog is one log while it is read.
type inspectLog struct {
	*request
	file    *textfile.File
	sheet   *sheet
	header  map[string]string // the JSON under each key
	samples []inspectSample
}

type inspectSample struct {
	row
	aboutNames []string
	failed     bool
	odd        [][2]string // the measures and values that are no numbers
}

func (r *request) readInspectJSON(f *textfile.File, s *sheet) error {
	text, err := f.ReadAll()
	if err != nil {
		return err
	}
	log := &inspectLog{request: r, file: f, sheet: s, header: map[string]string{}}
	w := walker{text: text}
	var records []string
	var lines []int
	line, counted := 1, 0
	lineHere := func() int {
		line, counted = line+strings.Count(text[counted:w.at], "\n"), w.at
		return line
	}
	w.object(func(key string) {
		if key != "samples" || w.next() != '[' {
			log.header[key] = w.value()
			return
		}
		w.list(func() {
			w.next()
			lines, records = append(lines, lineHere()), append(records, w.value())
		})
	})
	if err := w.finish(); err != nil {
		w.at = min(w.at, len(text)-1)
		return f.Errorf(lineHere(), "%w", err)
	}
	f.Describe(textfile.Reading{Layout: "Inspect's JSON log"})
	return log.read(len(records), func(i int) (string, int, error) { return records[i], lines[i], nil })
}

const (
	headerEntry  = "header.json"
	startEntry   = "_journal/start.json" // written first, and the only header of an unfinished log
	zipNameStart = 30                    // where the name of an archive's first entry begins
)

// isInspectArchive tells a log from a workbook, which is a ZIP archive too.
func isInspectArchive(f *textfile.File) bool {
	if f.BinaryFormat() != textfile.XLSX {
		return false
	}
	content := f.Binary()
	first := content[min(len(content), zipNameStart):]
	return strings.HasSuffix(f.Name, ".eval") || slices.ContainsFunc([]string{headerEntry, "_journal/", "samples/"},
		func(name string) bool { return bytes.HasPrefix(first, []byte(name)) })
}

func (r *request) readInspectArchive(f *textfile.File, s *sheet) error {
	archive, err := openArchive(f.Binary())
	if err != nil {
		return f.Errorf(0, "%w", err)
	}
	latest := map[string]*zip.File{} // a sample that was run again is appended under the same name
	for _, entry := range archive.File {
		latest[entry.Name] = entry
	}
	entry := cmp.Or(latest[headerEntry], latest[startEntry])
	if entry == nil {
		return f.Errorf(0, "the archive has no %s, so it is not a log of Inspect", headerEntry)
	}
	header, err := unpack(entry)
	if err != nil {
		return f.Errorf(0, "%w", err)
	}
	log := &inspectLog{request: r, file: f, sheet: s, header: map[string]string{}}
	eachMember(header, func(key, value string) { log.header[key] = value })
	entries := slices.DeleteFunc(slices.Clone(archive.File), func(e *zip.File) bool {
		return !strings.HasPrefix(e.Name, "samples/") || !strings.HasSuffix(e.Name, ".json") || latest[e.Name] != e
	})
	// Entries come in the order in which samples finished. By length first, 9 comes before 10.
	slices.SortFunc(entries, func(a, b *zip.File) int {
		return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
	})
	f.Describe(textfile.Reading{Layout: "Inspect's .eval log"})
	return log.read(len(entries), func(i int) (string, int, error) {
		record, err := unpack(entries[i])
		return record, 0, err
	})
}

// openArchive refuses an archive by the sizes that it claims. Package zip holds each entry to its claim.
func openArchive(content []byte) (*zip.Reader, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written under those names
		return nil, fmt.Errorf("the log is unfinished, cut off or damaged (%w)", err)
	}
	claimed := 0.0
	for _, entry := range archive.File {
		claimed += float64(entry.UncompressedSize64)
	}
	switch {
	case claimed > float64(textfile.SizeLimit.Value()):
		return nil, fmt.Errorf("unpacked, the file is larger than %v", textfile.SizeLimit)
	case claimed > float64(textfile.ExpansionLimit.Value()) && claimed > 100*float64(len(content)):
		return nil, fmt.Errorf("the archive expands over a hundredfold, and past %v", textfile.ExpansionLimit)
	}
	window := uint64(max(textfile.WindowLimit.Value(), zstd.MinWindowSize))
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor(zstd.WithDecoderMaxWindow(window)))
	return archive, nil
}

// unpack gives an entry, which must be JSON.
func unpack(entry *zip.File) (string, error) {
	var text strings.Builder
	content, err := entry.Open()
	if err == nil {
		_, err = io.Copy(&text, content)
		err = cmp.Or(err, content.Close())
	}
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return "", fmt.Errorf("%q asks for a window of more than %v", entry.Name, textfile.WindowLimit)
	} else if err != nil {
		return "", fmt.Errorf("%q in the archive is damaged (%w)", entry.Name, err)
	}
	w := walker{text: text.String()}
	value := w.value()
	if err := w.finish(); err != nil {
		return "", fmt.Errorf("%q: %w", entry.Name, err)
	}
	return value, nil
}

func (log *inspectLog) read(samples int, recordOf func(i int) (record string, line int, err error)) error {
	s, f := log.sheet, log.file
	if err := log.refuseColumns(f); err != nil {
		return err
	}
	named := func(key string) string {
		return textfile.Composed(strings.Clone(textOf(memberAt(log.header["eval"], key))))
	}
	blank := row{system: cmp.Or(named("model"), s.name), task: named("task")}
	s.isLog, s.itemName, s.started = true, "sample", named("created")
	log.samples = make([]inspectSample, samples)
	err := task.Parallel("reading samples", samples, func(i int) error {
		sample := &log.samples[i]
		record, line, err := recordOf(i)
		if sample.row = blank; err == nil {
			sample.line = line
			sample.parse(record, f.Layout)
			err = log.statedIn(record, s, &sample.row)
		}
		if err != nil {
			return f.Errorf(line, "%w", err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	var about describer
	for _, sample := range log.samples {
		s.rows = append(s.rows, sample.row)
		for _, name := range sample.aboutNames {
			about.learn(name)
		}
	}
	s.aboutNames = about.names
	log.warnOfSamples()
	if log.checkFinished() {
		log.compareWithResults(blank.system)
	}
	return nil
}

func (sample *inspectSample) parse(record string, layout textfile.Layout) {
	w := walker{text: record}
	w.object(func(key string) {
		if key == "metadata" {
			var about describer
			sample.about = about.describe(&w)
			sample.aboutNames = about.names
			return
		}
		switch value := w.value(); key {
		case "id":
			sample.item = textfile.Composed(strings.Clone(textOf(value)))
		case "epoch":
			sample.trial = strings.Clone(value)
		case "input":
			sample.question = hashOfInput(value)
		case "error":
			sample.failed = value != "null"
		case "scores":
			eachMember(value, func(scorer, score string) { sample.addScore(scorer, memberAt(score, "value"), layout) })
		}
	})
}

// hashOfInput takes only the messages' texts, since their ids differ from run to run.
func hashOfInput(input string) uint64 {
	texts := []string{input}
	for _, message := range elementsOf(input) {
		texts = append(texts, memberAt(message, "content"))
	}
	question := ""
	if last := texts[len(texts)-1]; !isNested(last) {
		question = textOf(last)
	}
	if question == "" {
		return 0
	}
	return xxh3.HashString(textfile.Composed(question))
}

// grades are Inspect's: correct, partly correct, incorrect and no answer.
var grades = map[string]float64{"C": 1, "P": 0.5, "I": 0, "N": 0}

// addScore turns a value into a number as Inspect does. An object gives a measure for each key.
func (sample *inspectSample) addScore(measure, value string, layout textfile.Layout) {
	if strings.HasPrefix(value, "{") && strings.Count(measure, ".") < 2 {
		eachMember(value, func(key, part string) { sample.addScore(measure+"."+key, part, layout) })
		return
	}
	measure = strings.Clone(measure)
	text := layout.Renamed(textOf(value))
	number, isGrade := grades[text]
	parsed, isNumber := textfile.ParseNumber(text)
	switch word := strings.ToLower(text); {
	case value == "null" || value == "NaN" || layout.Missing != nil && layout.IsMissing(text):
		number = math.NaN()
	case isGrade, word == "no", word == "false":
	case word == "yes", word == "true":
		number = 1
	case isNumber:
		number = parsed
	default:
		sample.odd = append(sample.odd, [2]string{measure, textfile.Excerpt(text)})
	}
	sample.scores = append(sample.scores, score{measure, number})
}

func (log *inspectLog) warnOfSamples() {
	var failed []string
	firstOdd := map[string]string{}
	for _, sample := range log.samples {
		if sample.failed {
			failed = append(failed, sample.item)
		}
		for _, odd := range sample.odd {
			firstOdd[odd[0]] = cmp.Or(firstOdd[odd[0]], odd[1])
		}
	}
	if failed != nil {
		log.file.Report(0, diag.Warnf(diag.MissingItems, "%s ended in an error (%s); one without a score is left out",
			names.Count(len(failed), "sample"), names.List(failed, 3)).On(failed))
	}
	for _, measure := range slices.Sorted(maps.Keys(firstOdd)) {
		log.file.Warnf(0, "%s has values such as %s, which are no numbers and count as 0, as in Inspect; "+
			"%s gives them numbers", measure, firstOdd[measure], renaming())
	}
}

// checkFinished warns of a log that lacks samples or whose run didn't end well, and reports whether all is well.
func (log *inspectLog) checkFinished() bool {
	status := cmp.Or(textOf(log.header["status"]), "started")
	planned, _ := strconv.Atoi(memberAt(log.header["results"], "total_samples")) // 0 if there are no results
	has := names.Count(len(log.samples), "sample")
	if planned > len(log.samples) {
		has = fmt.Sprintf("%d of the run's %s", len(log.samples), names.Count(planned, "sample"))
	}
	switch {
	case status != "success":
		log.file.Report(0, diag.Warnf(diag.CutOff, "the log is unfinished: its status is %q, and it has %s", status, has))
	case len(log.samples) < max(planned, 1):
		log.file.Report(0, diag.Warnf(diag.CutOff, "the log is unfinished, or was written without samples: it has %s", has))
	default:
		return true
	}
	return false
}

// compareWithResults warns if the header's accuracy or mean is not the mean of the samples.
func (log *inspectLog) compareWithResults(system string) {
	var claims []claim
	cause := "the task may turn grades into numbers in a way of its own"
	for _, result := range elementsOf(memberAt(log.header["results"], "scores")) {
		measure := textOf(memberAt(result, "name"))
		if scorer := textOf(memberAt(result, "scorer")); scorer != "" && scorer != measure {
			measure = scorer + "." + measure
		}
		reported := cmp.Or(memberAt(result, "metrics", "accuracy", "value"), memberAt(result, "metrics", "mean", "value"))
		if value, ok := textfile.ParseNumber(reported); ok {
			claims = append(claims, claim{of: series{system, measure, ""}, value: value, tolerance: 1e-6 * max(1, value)})
		}
	}
	for _, reducer := range elementsOf(memberAt(log.header["eval"], "config", "epochs_reducer")) {
		if textOf(reducer) != "mean" {
			cause = fmt.Sprintf("it joined epochs by %q, and here they are averaged (PassAt gives pass@k)", textOf(reducer))
		}
	}
	log.sheet.check(log.file, claims, cause)
}
