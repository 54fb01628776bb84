package scores

// This file names the systems of logs: a model's logs are one system, unless they are runs on the same samples.

import (
	"fmt"
	"path"
	"slices"

	"evalnb/evallib/internal/diag"
)

// logsOfModels gives the logs whose system is their model.
func (j *join) logsOfModels() []*sheet {
	return slices.DeleteFunc(slices.Clone(j.sheets), func(s *sheet) bool {
		return !s.isLog || len(s.rows) == 0 || j.System != ""
	})
}

func (s *sheet) rename(system string) {
	for i := range s.rows {
		s.rows[i].system = system
	}
}

// shortenPaths names a model that was run from a folder, /models/gemma, by its last part, if no other ends so.
func (j *join) shortenPaths() {
	var models index[string]
	logs := j.logsOfModels()
	for _, s := range logs {
		models.add(s.rows[0].system)
	}
	ending := map[string]int{}
	for _, model := range models.keys {
		ending[path.Base(model)]++
	}
	for _, s := range logs {
		if model := s.rows[0].system; path.IsAbs(model) && ending[path.Base(model)] == 1 {
			s.rename(path.Base(model))
		}
	}
}

// separateRuns makes a system of each run of a model that has two logs of the same items.
// It names them by their folders or, where that isn't enough, by when they began.
func (j *join) separateRuns() {
	var models index[string]
	logsOf := map[string][]*sheet{}
	for _, s := range j.logsOfModels() {
		model := s.rows[0].system
		models.add(model)
		logsOf[model] = append(logsOf[model], s)
	}
	for _, model := range models.keys {
		logs := logsOf[model]
		if !overlap(logs, func(*sheet) string { return "" }) {
			continue
		}
		runOf := func(s *sheet) string { return s.started }
		byFolder := folderOf(logs)
		if !overlap(logs, byFolder) {
			runOf = byFolder
		}
		for _, s := range logs {
			s.rename(fmt.Sprintf("%s (%s)", model, runOf(s)))
		}
		j.said = append(j.said, diag.Warnf(diag.OddContent,
			"%s has several logs of the same samples, so each of its runs is a system", model))
	}
}

// folderOf names a log by the innermost folder that isn't the same for all logs.
func folderOf(logs []*sheet) func(*sheet) string {
	for up := ""; len(up) < 20; up += "/.." {
		name := func(s *sheet) string { return folderName(s.source.Path + up) }
		if slices.ContainsFunc(logs, func(s *sheet) bool { return name(s) != name(logs[0]) }) {
			return name
		}
	}
	return func(*sheet) string { return "" }
}

// overlap reports whether two logs of one run have an item in common.
func overlap(logs []*sheet, runOf func(*sheet) string) bool {
	if len(logs) < 2 {
		return false
	}
	logOf := map[[2]string]*sheet{}
	for _, s := range logs {
		run := runOf(s)
		for i := range s.rows {
			key := [2]string{run, s.rows[i].item}
			if other := logOf[key]; other != nil && other != s {
				return true
			}
			logOf[key] = s
		}
	}
	return false
}
