package generation

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"

	"evalnb/evallib/internal/task"
)

// A Simulator makes up data for teaching: short English sentences, in which most words have synonyms.
// References and outputs choose among those on their own, so a faultless system still differs from a reference.
type Simulator struct {
	Segments   int // 500 if unset
	References int // for each segment, up to 100; 1 if unset. More of them change neither the others nor the systems.
	Seed       uint64
}

const mostSimulatedReferences = 100

// Simulate gives a gold standard, and a system for each name in alphabetical order. A system's quality, from 0 to 1,
// is the share of words that it gets right, in any synonym. It drops, replaces, doubles or misspells the rest.
//
//	gold, systems := generation.Simulator{Seed: 1}.Simulate(map[string]float64{"weak": 0.7, "strong": 0.9})
func (s Simulator) Simulate(quality map[string]float64) (*Gold, []*System, error) {
	if err := task.CheckSimulated("Segments", s.Segments); err != nil {
		return nil, nil, err
	}
	if s.References < 0 || s.References > mostSimulatedReferences {
		return nil, nil, fmt.Errorf("the setting Simulator.References is %d; give a number from 1 to %d",
			s.References, mostSimulatedReferences)
	}
	segments, references := cmp.Or(s.Segments, 500), make([][]string, cmp.Or(s.References, 1))
	if err := task.CheckSimulated("Segments × References", segments*len(references)); err != nil {
		return nil, nil, err
	}
	meanings := simulateMeanings(segments, task.Random(s.Seed, "meanings"))
	for r := range references {
		references[r] = express(meanings, 1, task.Random(s.Seed, fmt.Sprint("reference ", r+1)))
	}
	gold, err := NewGold(references...)
	if err != nil {
		return nil, nil, err
	}
	gold.source.Simulated = true
	simulate := func(name string, quality float64, random *rand.Rand) (*System, error) {
		system, err := NewSystem(name, express(meanings, quality, random))
		if err == nil {
			system.source.Simulated = true
		}
		return system, err
	}
	systems, err := task.SimulateSystems(quality, s.Seed, simulate)
	if err != nil {
		return nil, nil, err
	}
	return gold, systems, nil
}

// A wordClass lists concepts, each as its synonyms with the commonest first.
type wordClass [][]string

var (
	articles   = wordClass{{"the"}, {"one"}, {"another"}}
	adjectives = wordClass{
		{"big", "large", "huge"}, {"small", "little", "tiny"}, {"old", "aged", "elderly"}, {"happy", "glad", "cheerful"},
		{"tired", "weary", "sleepy"}, {"clever", "smart", "bright"}, {"quiet", "silent", "calm"},
	}
	people = wordClass{
		{"doctor", "physician"}, {"child", "kid", "youngster"}, {"teacher", "tutor"}, {"sailor", "mariner"},
		{"writer", "author"}, {"farmer"}, {"student", "pupil"}, {"guest", "visitor"},
	}
	verbs = wordClass{
		{"bought", "purchased"}, {"found", "discovered"}, {"mended", "repaired", "fixed"}, {"saw", "noticed", "spotted"},
		{"hid", "concealed"}, {"painted"}, {"chose", "picked", "selected"},
	}
	things = wordClass{
		{"car", "automobile"}, {"boat", "ship", "vessel"}, {"sofa", "couch"}, {"picture", "painting"},
		{"bicycle", "bike"}, {"clock"}, {"gift", "present"}, {"rug", "carpet", "mat"},
	}
	prepositions = wordClass{{"near", "by", "beside"}, {"behind"}, {"in", "inside"}}
	places       = wordClass{{"shop", "store"}, {"harbour", "port"}, {"forest", "woods"}, {"station"}, {"hotel", "inn"}}
)

// A concept is one place in a sentence.
type concept struct {
	class *wordClass
	which int
}

func simulateMeanings(segments int, random *rand.Rand) [][]concept {
	meanings := make([][]concept, segments)
	for i := range meanings {
		classes := []*wordClass{&articles, &adjectives, &people, &verbs, &articles, &things}
		for range random.IntN(3) {
			classes = append(classes, &prepositions, &articles, &places)
		}
		for _, class := range classes {
			meanings[i] = append(meanings[i], concept{class, random.IntN(len(*class))})
		}
	}
	return meanings
}

// express puts each meaning into words, of which the share quality are right.
func express(meanings [][]concept, quality float64, random *rand.Rand) []string {
	texts := make([]string, len(meanings))
	for i, meaning := range meanings {
		var words []string
		for _, c := range meaning {
			if random.Float64() < quality {
				words = append(words, c.word(random))
			} else {
				words = append(words, c.mistake(random)...)
			}
		}
		texts[i] = strings.Join(words, " ")
	}
	return texts
}

func (c concept) word(random *rand.Rand) string {
	synonyms := (*c.class)[c.which]
	if random.IntN(2) == 0 {
		return synonyms[0]
	}
	return synonyms[random.IntN(len(synonyms))]
}

func (c concept) mistake(random *rand.Rand) []string {
	word := c.word(random)
	switch random.IntN(4) {
	case 0:
		return nil
	case 1:
		return []string{word, word}
	case 2:
		return []string{word + "s"}
	}
	concepts := len(*c.class)
	other := concept{c.class, (c.which + 1 + random.IntN(concepts-1)) % concepts}
	return []string{other.word(random)}
}
