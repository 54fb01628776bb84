package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"evalnb/evallib/internal/private"
)

// Phrases word one setting. The key is its recorded value, or [other] for any value that is not
// listed, which then stands in place of %s. An empty phrase says nothing: the setting has no effect,
// or a note under the table states it.
type phrases map[string]string

const other = "*"

var (
	silent = phrases{other: ""}
	beta   = phrases{"0": "", other: "F-beta has β = %s."}
)

// settingPhrases has the settings that each task records.
var settingPhrases = map[string]map[string]phrases{
	"retrieval": {
		"RelevanceLevel":    {"1": "A document is relevant if its grade is 1 or more.", other: ""},
		"Depth":             {"0": "Each ranking is scored to its end.", other: "Each ranking is cut after %s documents."},
		"JudgedOnly":        {"false": "Unjudged documents stay in the rankings.", "true": "Unjudged documents are removed."},
		"DropOwnDocument":   {"false": "", "true": "A document with its topic's id is removed."},
		"SkipMissingTopics": {"false": "A topic that a run lacks scores 0.", "true": "A topic that a run lacks is left out."},
		"Interpolation":     silent, // the figure and the measures that use it say so
		"TopGrade":          {other: "The highest grade is %s."},
		"CollectionSize":    {"0": "", other: "The collection has %s documents."},
	},
	"classification": {
		"Positive":  {"": "", other: "The positive label is %s."},
		"Labels":    {"[]": "Averages are over all labels.", other: "Averages are over the labels %s."},
		"Beta":      beta,
		"Costs":     {"map[]": "", other: "The costs of confusions are %s."},
		"Bins":      {other: "Calibration is measured in %s bins."},
		"Threshold": {other: "An item is positive if its score is at least %s."},
	},
	"ner": {
		"Types":  {"all": "Entities of every type count.", other: "Only these types count: %s."},
		"Scheme": {"told from the tags": "The tagging scheme is told from the tags.", other: "Tags are held to the scheme %s."},
		"Strict": {
			"false": "An entity whose tags break the scheme still counts, except in the strict measures.",
			"true":  "An entity whose tags break the scheme is dropped.",
		},
	},
	"extraction": {
		"PartialCredit": {other: "A partial match earns %s."},
		"ExactSlots":    {"[]": "", other: "The slots %s have no partial matches."},
		"SlotValues":    {"map[]": "", other: "The slots are worth %s."},
		"Templates":     {"all templates": "The fills of all templates count.", other: "Templates are scored as %s."},
		"Beta":          beta,
		"Judge":         {"built in": "", "custom": "A custom function compares the fills."},
	},
	"constituency": {
		"parameters":       {other: "The parameters are those of EVALB, with these values: %s."},
		"notation":         {other: "The gold was read as %s."},
		"max length":       {"0": "Sentences of any length count.", other: ""},
		"count failures":   {"false": "A sentence without a usable parse is left out.", "true": "A sentence without a usable parse is all wrong."},
		"GEIG":             silent,
		"replacement cost": {other: "Replacing a label in a lineage costs %s."},
		"trim lineages":    {"false": "Lineages keep their function tags.", "true": "Lineages lose their function tags."},
	},
	"dependency": {
		"subtypes":   {"false": "A relation's subtype is ignored.", "true": "Relations are compared with their subtypes."},
		"many roots": {"false": "A sentence must have one root.", "true": "A sentence may have several roots."},
		"selection":  silent,
	},
	"gramrel": {"scheme": silent, "hierarchy": silent, "head and dependent only": silent},
	"coref": {
		"DropSingletons": {"false": "Chains of one mention count.", "true": "Chains of one mention are left out."},
		"AllowRepeats":   {"false": "", "true": "A repeated mention stays in its first chain."},
	},
	"alignment": {
		"GoldBase":   {"": "", other: "The gold counts positions %s."},
		"SystemBase": {"told from each file": "Where a system starts counting is told from its file.", other: "The systems count positions %s."},
		"PerBead":    {"false": "", "true": "Each gold bead is an item."},
	},
	"qa": {
		"Depth": {other: "In a reciprocal rank, only the first %s answers earn anything."},
		"Beta":  {other: "The F of nuggets has β = %s."},
		"Match": {"custom": "A custom function matches answers.", other: "An answer matches the key if it is %s."},
	},
	"collocation": {
		"MinFrequency": {"0": "", other: "Candidates with a frequency below %s are left out."},
		"MaxFrequency": {"0": "", other: "Candidates with a frequency above %s are left out."},
		"labels":       silent,
	},
	"preference": {"baseline": silent},
}

// qaMatching are parts of the names of qa's measures that don't follow SQuAD's rules.
var qaMatching = []string{"mrr", "accuracy", "instance", "nugget", "cws", "trec2003"}

// onlyUnder has the settings that bear on a few measures, with parts of those measures' names.
var onlyUnder = map[string][]string{
	"qa Depth": {"mrr"}, "qa Beta": {"nugget_f", "trec2003"}, "qa Match": qaMatching,
	"classification Labels": {"micro", "macro", "weighted"},
}

func (r *Report) hasMeasure(parts ...string) bool {
	all := strings.Join(r.Results.Measures(), " ")
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(all, part) })
}

// settingsInWords names a setting as it was recorded if it has no phrase, so that none is lost.
func (r *Report) settingsInWords() (sentences []string) {
	for _, name := range slices.Sorted(maps.Keys(r.about.Settings)) {
		if measures := onlyUnder[r.about.Task+" "+name]; measures != nil && !r.hasMeasure(measures...) {
			continue
		}
		value, known := r.about.Settings[name], settingPhrases[r.about.Task][name]
		phrase, isListed := known[value]
		if !isListed {
			phrase, isListed = known[other]
			phrase = strings.Replace(phrase, "%s", value, 1)
		}
		isLayout := strings.HasPrefix(name, private.LayoutSetting(""))
		isSignature := r.about.Task == "generation" // each has a note
		if !isListed && !isLayout && !isSignature {
			phrase = fmt.Sprintf("The setting “%s” is %s.", name, value)
		}
		if phrase != "" {
			sentences = append(sentences, phrase)
		}
	}
	return sentences
}
