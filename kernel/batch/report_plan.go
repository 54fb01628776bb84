package batch

import (
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"evalnb/kernel/internal/symbols"
)

// These tasks have no gold, and calls of their own.
const (
	scoresTask     = "scores"
	preferenceTask = "preference"
)

// A --read flag may begin with one of these and a colon, or with a file.
const (
	ofGold    = "gold"
	ofSystems = "systems"
)

// A reportPlan is a [Report] whose arguments have been taken apart and checked.
type reportPlan struct {
	Report
	library       string // the import path of the task's package
	gold, systems []string
	measures      []string
	read, set     []setting
}

// reportTasks names the tasks that a [Report] can have.
func reportTasks() (tasks []string) {
	for _, p := range symbols.Packages() {
		if !p.Library() {
			continue
		}
		if _, evaluates := symbols.Value(p.Path, "Evaluate"); evaluates || p.Name == scoresTask {
			tasks = append(tasks, p.Name)
		}
	}
	return tasks
}

func newReportPlan(r Report) (p *reportPlan, err error) {
	if err := r.checkTask(); err != nil {
		return nil, err
	}
	task, _ := symbols.Named(r.Task)
	p = &reportPlan{Report: r, library: task.Path, systems: r.Files}
	if err := p.sortFiles(); err != nil {
		return nil, err
	}
	for _, list := range r.Measures {
		measures, err := splitMeasures(list)
		if err != nil {
			return nil, fmt.Errorf("--measures %s: %w", list, err)
		}
		p.measures = append(p.measures, measures...)
	}
	if p.read, err = p.parseSettings("--read", "Loader", r.Read); err != nil {
		return nil, err
	}
	if p.set, err = p.parseSettings("--set", "Scorer", r.Set); err != nil {
		return nil, err
	}
	if r.Task == scoresTask && p.measures != nil {
		var line strings.Builder
		_ = csv.NewWriter(&line).WriteAll([][]string{p.measures}) // a Builder takes any strings
		measures, err := p.parseSettings("--measures", "Loader", []string{"measures=" + line.String()})
		if err != nil {
			return nil, err
		}
		p.read = append(measures, p.read...)
	}
	return p, p.checkWhose()
}

func (r Report) checkTask() error {
	switch tasks := reportTasks(); {
	case r.Task == "agreement":
		return errors.New("agreement compares coders, and a report ranks systems; in a notebook, " +
			"use agreement.Alpha(agreement.LoadRatings(path), agreement.Nominal)")
	case r.Task == preferenceTask && r.Baseline == "":
		return errors.New("a report on preferences gives win rates against one system: name it with --baseline; for ratings " +
			"from all the battles, use preference.BradleyTerry(preference.LoadBattles(path)) in a notebook")
	case !slices.Contains(tasks, r.Task):
		return fmt.Errorf("there is no task %q; the tasks are %s", r.Task, strings.Join(tasks, ", "))
	}
	return nil
}

// sortFiles parts the gold from the systems.
func (p *reportPlan) sortFiles() error {
	loadGold, hasGold := symbols.Value(p.library, "LoadGold")
	switch {
	case p.References != nil && (!hasGold || !loadGold.Type().IsVariadic()):
		return fmt.Errorf("--reference is for a task with several references, such as generation, and not for %s", p.Task)
	case !hasGold && len(p.Files) == 0:
		return fmt.Errorf("name the files, as in: evalnb report %s FILES... -o report.html", p.Task)
	case !hasGold:
		return nil
	case len(p.Files) < 2:
		return fmt.Errorf("name the gold and then the systems, as in: evalnb report %s GOLD SYSTEMS... -o report.html", p.Task)
	}
	p.gold, p.systems = append([]string{p.Files[0]}, p.References...), p.Files[1:]
	return nil
}

// splitMeasures cuts at commas, except within quotes, as in a log's "acc,none", and within a
// measure's parameters, as in P.5,10 or AP(rel=2,judged_only=True).
func splitMeasures(list string) (measures []string, err error) {
	const quoted, plain = `\s*"[^"]*"`, `(?:\([^)]*\)|\.[-0-9.=]+(?:,[-0-9.=]+\b)+|[^,])+`
	for _, name := range regexp.MustCompile(quoted+"|"+plain).FindAllString(list, -1) {
		if name = strings.Trim(name, `" `); name != "" {
			measures = append(measures, name)
		}
	}
	if measures == nil {
		return nil, errors.New("name a measure")
	}
	return measures, nil
}

// checkWhose refuses a setting that would apply to no file.
func (p *reportPlan) checkWhose() error {
	for _, s := range p.read {
		isOfAFile := slices.ContainsFunc(slices.Concat(p.gold[:min(len(p.gold), 1)], p.systems), s.names)
		switch {
		case s.whose == "":
		case p.gold == nil:
			return fmt.Errorf("%s: all files of %s are read alike, so leave out %q", s.typed, p.Task, s.whose+":")
		case s.whose != ofGold && s.whose != ofSystems && !isOfAFile:
			return fmt.Errorf("%s: before the colon, write gold, systems, or a file that is an argument of its own", s.typed)
		}
	}
	return nil
}

func (s setting) names(file string) bool {
	return filepath.Clean(s.whose) == filepath.Clean(file) || s.whose == filepath.Base(file)
}

// settingsOf gives the settings that apply to a file of the gold or of the systems.
func (p *reportPlan) settingsOf(whose, file string) []setting {
	return slices.DeleteFunc(slices.Clone(p.read), func(s setting) bool {
		if s.whose == ofGold || s.whose == ofSystems {
			return s.whose != whose
		}
		return s.whose != "" && !s.names(file)
	})
}

// fields lists what a flag can set of the task's Loader, with its Layout, or of its Scorer.
func (p *reportPlan) fields(typeName string) (all []field) {
	settings, exists := symbols.Type(p.library, typeName)
	if !exists {
		return nil
	}
	var add func(of reflect.Type, inLayout bool)
	add = func(of reflect.Type, inLayout bool) {
		for f := range of.Fields() {
			if f.Name == layoutField {
				add(f.Type, true)
			} else if f.IsExported() && p.canSet(f.Type) {
				all = append(all, field{f.Name, f.Type, inLayout})
			}
		}
	}
	add(settings, false)
	return all
}
