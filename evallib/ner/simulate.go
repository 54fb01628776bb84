package ner

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Simulator makes up sentences with PER, LOC, ORG and a few MISC entities, and taggers
// of them. Mistakes fall independently, where those of real taggers cluster in hard sentences.
type Simulator struct {
	Sentences int // 500 if unset

	// The relative frequency of each kind of mistake; 4, 3 and 3 if all are unset.
	// A tagger invents as many entities as it misses.
	Missed, WrongType, WrongExtent float64

	Seed uint64
}

// Simulate makes a tagger for each name, in alphabetical order. Its precision, recall and F1
// are near its quality, between 0 and 1. Adding a tagger doesn't change the others.
//
//	gold, taggers := ner.Simulator{Seed: 1}.Simulate(map[string]float64{"weak": 0.6, "strong": 0.8})
func (s Simulator) Simulate(quality map[string]float64) (*Gold, []*System, error) {
	if s.Missed == 0 && s.WrongType == 0 && s.WrongExtent == 0 {
		s.Missed, s.WrongType, s.WrongExtent = 4, 3, 3
	}
	total := s.Missed + s.WrongType + s.WrongExtent
	if !(min(s.Missed, s.WrongType, s.WrongExtent) >= 0) || math.IsInf(total, 0) {
		return nil, nil, errors.New("the frequencies Missed, WrongType and WrongExtent must be finite, and none below 0")
	}
	gold, err := simulateGold(cmp.Or(s.Sentences, 500), s.Seed)
	if err != nil {
		return nil, nil, err
	}
	systems, err := task.SimulateSystems(quality, s.Seed, func(name string, quality float64, random *rand.Rand) (*System, error) {
		wrong := (1 - quality) / total
		return chances{s.Missed * wrong, s.WrongType * wrong, s.WrongExtent * wrong}.tagger(name, gold, random)
	})
	if err != nil {
		return nil, nil, err
	}
	return gold, systems, nil
}

func simulateGold(sentences int, seed uint64) (*Gold, error) {
	if err := task.CheckSimulated("Sentences", sentences); err != nil {
		return nil, err
	}
	patterns := strings.Split("PER flew to LOC on Monday .|ORG has hired PER as its new director .|"+
		"The talks between ORG and ORG ended without a deal .|PER told PER that the road to LOC was closed .|"+
		"Heavy rain is expected in LOC and LOC this week .|A spokesman for ORG in LOC declined to comment .|"+
		"PER won the MISC for the second time .|Prices rose slightly in the third quarter .|"+
		"Last year PER left ORG and moved to LOC .|Nobody was hurt , the police said .|"+
		"The museum in LOC will show early drawings by PER .|According to PER , the report is late .", "|")
	entities := map[string][]string{
		"PER":  strings.Split("Ana Verdal|Tomas Okoro|Mei Lindqvist|Ravi|Ingrid van Doren|Okoro|Lucia Ferrant|Samir Holt", "|"),
		"LOC":  strings.Split("Lisbon|Dublin|New Zealand|Lake Geneva|Nairobi|Rio de Janeiro|Oslo|South Korea", "|"),
		"ORG":  strings.Split("Norvik Steel|the Harbour Council|Altamar|Bank of Westmoor|Kestrel Air|Eastfield University Press", "|"),
		"MISC": strings.Split("Coastal Cup|Silver Quill Award|Northern Open", "|"),
	}
	random := rand.New(rand.NewPCG(seed, 1))
	c := corpus{origin: "the simulated gold", source: textfile.Source{Simulated: true}}
	err := task.Serial("simulating sentences", sentences, func(int) error {
		for word := range strings.FieldsSeq(pick(random, patterns)) {
			label, start := word, c.text.Len()
			if entities[label] != nil {
				word = pick(random, entities[label])
			}
			for token := range strings.FieldsSeq(word) {
				c.text.Add([]byte(token))
			}
			if strings.HasPrefix(word, "the ") {
				start++
			}
			if entities[label] != nil {
				c.spans = append(c.spans, span{extent: extent{start, c.text.Len()}, label: label})
			}
		}
		c.endSentence(0)
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.encode()
	return &Gold{c}, nil
}

func pick(random *rand.Rand, from []string) string { return from[random.IntN(len(from))] }

// chances are those of each mistake on a gold entity.
type chances struct{ missed, wrongType, wrongExtent float64 }

func (s chances) tagger(name string, gold *Gold, random *rand.Rand) (*System, error) {
	c := &corpus{origin: name, source: textfile.Source{Simulated: true}, text: gold.text, sentences: gold.sentences,
		ids: gold.ids, unit: gold.unit, running: gold.running}
	spoiler := spoiler{s, random, labelsOf(gold.spans), make([]bool, gold.text.Len())}
	for _, entity := range gold.spans {
		for i := entity.start; i < entity.end; i++ {
			spoiler.taken[i] = true
		}
	}
	for _, in := range gold.sentences {
		for _, entity := range startingIn(gold.spans, in.extent) {
			if spoiler.spoil(&entity, in.extent) {
				c.spans = append(c.spans, entity)
			}
		}
	}
	c.spans = append(c.spans, spoiler.invent(gold)...)
	if sortSpans(c.spans); !c.running {
		c.encode()
	}
	return asSystem(name, c, nil)
}

type spoiler struct {
	chances
	random *rand.Rand
	types  []string
	taken  []bool // the tokens that an entity of either side covers
}

// spoil reports whether the entity is found. A mistake that can't be made, such as a wrong type
// where there is only one, becomes a miss.
func (s spoiler) spoil(entity *span, in extent) bool {
	switch fate := s.random.Float64(); {
	case fate < s.missed:
		return false
	case fate < s.missed+s.wrongType:
		others := slices.DeleteFunc(slices.Clone(s.types), entity.allows)
		if len(others) == 0 {
			return false
		}
		entity.label, entity.classes = pick(s.random, others), nil
	case fate < s.missed+s.wrongType+s.wrongExtent:
		var extents []extent
		start, end := entity.start, entity.end
		if end-start > 1 {
			extents = append(extents, extent{start + 1, end}, extent{start, end - 1})
		}
		if start > in.start && !s.taken[start-1] {
			extents = append(extents, extent{start - 1, end})
		}
		if end < in.end && !s.taken[end] {
			extents = append(extents, extent{start, end + 1})
		}
		if len(extents) == 0 {
			return false
		}
		entity.extent = extents[s.random.IntN(len(extents))]
		s.taken[entity.start], s.taken[entity.end-1] = true, true
	}
	return true
}

// invent marks free words, sparing the shortest, with types as frequent as they are in the gold.
func (s spoiler) invent(gold *Gold) (spans []span) {
	var free []int
	for i, taken := range s.taken {
		if token := gold.text.Token(i); !taken && (len(token) > 3 || len(token) == 0) && string(token) != documentStart {
			free = append(free, i)
		}
	}
	chance := s.missed * float64(len(gold.spans)) / float64(cmp.Or(len(free), 1))
	for _, i := range free {
		if s.random.Float64() < chance {
			spans = append(spans, span{extent: extent{i, i + 1}, label: gold.spans[s.random.IntN(len(gold.spans))].label})
		}
	}
	return spans
}

// encode gives flat spans their IOB2 tags.
func (c *corpus) encode() {
	c.tagSet, c.tags, c.scheme = []tag{outside: {prefix: 'O'}}, make([]uint32, c.text.Len()), IOB2
	begins := map[string]uint32{}
	for _, s := range c.spans {
		if begins[s.label] == 0 {
			begins[s.label] = uint32(len(c.tagSet))
			c.tagSet = append(c.tagSet, tag{'B', s.label}, tag{'I', s.label})
		}
		c.tags[s.start] = begins[s.label]
		for i := s.start + 1; i < s.end; i++ {
			c.tags[i] = begins[s.label] + 1
		}
	}
}
