package measure

// The names of ir_measures, such as "AP(rel=2)@100", and of ranx, such as "map@100-l2", are
// rewritten as a family's name and some options.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"evalnb/evallib/internal/textfile"
)

// A foreignName is a name in its parts, in lower case.
type foreignName struct {
	base, cutoff string
	arguments    map[string]string
}

var (
	foreignPattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(foreignSyntax) })
	argumentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w+)=(\{[^}]*\}|[^,]+),?`) })
)

const foreignSyntax = `^([^()@]+?)(?:\((.*)\))?(?:@([\d.,]+))?(?:-l([\d.]+))?$`

// parseForeign gives nothing, and no error, for a name that is in neither dialect.
func parseForeign(name string) ([]Measure, error) {
	parts := foreignPattern().FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(name), "")))
	if parts == nil {
		return nil, nil
	}
	n := foreignName{base: parts[1], cutoff: parts[3], arguments: map[string]string{}}
	for rest := parts[2]; rest != ""; {
		argument := argumentPattern().FindStringSubmatch(rest)
		if argument == nil {
			return nil, fmt.Errorf("%q is not like rel=2", rest)
		}
		n.arguments[argument[1]], rest = strings.Trim(argument[2], `"'`), rest[len(argument[0]):]
	}
	if level := parts[4]; level != "" {
		n.arguments["rel"] = level
	}
	own, err := n.ownName()
	if err != nil {
		return nil, err
	}
	measures, err := parseOwn(own)
	if _, unknown := errors.AsType[*unknownError](err); unknown {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	o, err := n.options()
	if err != nil {
		return nil, err
	}
	for i := range measures {
		measures[i] = o.apply(measures[i])
	}
	if len(measures) == 1 {
		measures[0].Aliases = append(measures[0].Aliases, name)
	}
	return measures, nil
}

// take removes an argument, so that those left at the end are known to have had no effect.
func (n *foreignName) take(argument string) string {
	value := n.arguments[argument]
	delete(n.arguments, argument)
	return value
}

// ownName takes the arguments that choose a family or its parameters.
func (n *foreignName) ownName() (string, error) {
	cutoff, hasLevel := cmp.Or(n.cutoff, n.take("cutoff"), n.take("recall")), n.arguments["rel"] != ""
	switch n.base {
	case "numret":
		if hasLevel {
			return joined("num_rel_ret", "@", cutoff), nil
		}
	case "setp":
		if n.take("relative") == "true" {
			return joined("set_relative_P", "@", cutoff), nil
		}
	case "setf":
		if cutoff == "" {
			return joined("set_F", "_", n.take("beta")), nil
		}
		return "", errNoParameter
	case "ndcg":
		switch dcg := n.take("dcg"); dcg {
		case "exp-log2":
			return joined("ndcg_exp", "@", cutoff), nil
		case "", "log2":
		default:
			return "", fmt.Errorf("dcg is 'log2' or 'exp-log2', not %q", dcg)
		}
	}
	if n.base == "rbp" || strings.HasPrefix(n.base, "rbp.") {
		return n.rankBiasedName(cutoff)
	}
	renamed := map[string]string{
		"numq": "num_q", "numret": "num_ret", "numrel": "num_rel", "numrelret": "num_rel_ret",
		"setp": "set_P", "setr": "set_recall", "setap": "set_map", "setrelp": "set_relative_P",
		"ndcg_burges": "ndcg_exp", "dcg_burges": "dcg_exp",
	}
	return joined(cmp.Or(renamed[n.base], n.base), "@", cutoff), nil
}

// rankBiasedName reads ranx's "rbp.95" and "rbp@95", and ir_measures' "RBP(p=0.95)".
// Unlike trec_eval, neither divides the grades by the top one.
func (n *foreignName) rankBiasedName(cutoff string) (string, error) {
	decimals, _ := strings.CutPrefix(n.base[len("rbp"):], ".")
	persistence := n.take("p")
	switch {
	case persistence != "" && cutoff != "":
		return "", errors.New("it takes no cutoff; set Scorer.Depth")
	case decimals != "" || cutoff != "" && len(n.arguments) == 0:
		return "rbp_raw_0." + cmp.Or(decimals, cutoff), nil
	case cutoff != "":
		return "", errors.New("write the persistence as in rbp.95, and set Scorer.Depth for a cutoff")
	case n.arguments["rel"] != "":
		return "rbp_binary_" + cmp.Or(persistence, "0.8"), nil
	}
	return "rbp_raw_" + cmp.Or(persistence, "0.8"), nil
}

// options are settings of one measure.
type options struct {
	spelt      []string // as they show in the measure's name
	level      *float64
	judgedOnly bool
	gains      map[float64]float64
}

func (n *foreignName) options() (o options, err error) {
	if text := n.take("rel"); text != "" {
		level, ok := textfile.ParseNumber(text)
		if !ok || level < 0 {
			return o, fmt.Errorf("the level %q is not a grade of 0 or more", text)
		}
		o.level, o.spelt = &level, append(o.spelt, fmt.Sprint("rel=", level))
	}
	switch text := n.take("judged_only"); text {
	case "true":
		o.judgedOnly, o.spelt = true, append(o.spelt, "judged_only=True")
	case "", "false":
	default:
		return o, fmt.Errorf("judged_only is True or False, not %q", text)
	}
	if text := n.take("gains"); text != "" {
		if o.gains, err = parseGains(strings.ReplaceAll(strings.Trim(text, "{}"), ":", "=")); err != nil {
			return o, err
		}
		o.spelt = append(o.spelt, "gains="+text)
	}
	if left := slices.Sorted(maps.Keys(n.arguments)); len(left) > 0 {
		return o, fmt.Errorf("it takes no %q; any measure takes rel, judged_only and gains", left[0])
	}
	return o, nil
}

func (o options) apply(m Measure) Measure {
	if o.spelt == nil || m.Has(Text) {
		return m
	}
	score := m.Score
	m.Score = func(t *Topic) float64 { return score(o.view(t)) }
	m.Aliases = nil
	m.rename(m.Name + "(" + strings.Join(o.spelt, ",") + ")")
	return m
}

// view is the topic as the options have it. As in ranx, a grade under the level gains nothing.
func (o options) view(t *Topic) *Topic {
	settings, v := *t.Settings, *t
	v.Settings = &settings
	if o.level != nil {
		v.Level = *o.level
	}
	regraded := func(grade float64) float64 {
		if o.level != nil && grade > 0 && grade < v.Level {
			return 0
		}
		if gain, ok := o.gains[grade]; ok {
			return gain
		}
		return grade
	}
	v.Pooled, v.Grades = slices.Clone(t.Pooled), make([]float64, len(t.Grades))
	for i, e := range t.Pooled {
		v.Pooled[i].Grade = regraded(e.Grade)
	}
	for i, grade := range t.Grades {
		v.Grades[i] = regraded(grade)
	}
	if o.gains != nil {
		slices.SortFunc(v.Grades, func(a, b float64) int { return cmp.Compare(b, a) })
	}
	if o.judgedOnly {
		v.KeepJudged()
	}
	v.Count()
	return &v
}
