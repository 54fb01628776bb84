package exercise

import (
	"math"
	"strings"
)

func init() { lessons["17"] = lesson17 }

func lesson17() []Key {
	right := []bool{true, false, true, true, false, false, true}
	genres := strings.Fields("book film book film book game film")
	return []Key{
		{
			Exercise: "17.1",
			Want: func(right []bool, genres []string, genre string) float64 {
				correct, items := countSlice(right, genres, genre)
				return correct / items
			},
			Start: func(right []bool, genres []string, genre string) float64 { return blank },
			Inputs: [][]any{
				{[]bool{true, false, true}, strings.Fields("news news blog"), "news"},
				{right, genres, "book"},
				{right, genres, "game"},
				{[]bool{false, true}, strings.Fields("news blog"), "blog"},
			},
			Mistakes: []Mistake{
				{func(right []bool, genres []string, genre string) float64 {
					correct, _ := countSlice(right, genres, genre)
					return correct / float64(len(right))
				}, "Divide by the number of the genre's items, not of all the items."},
				{func(right []bool, genres []string, genre string) float64 {
					correct, _ := countSlice(right, genres, genre)
					return correct
				}, "That is the number that are right. Divide it by the number of the genre's items."},
			},
		},
		{
			Exercise: "17.2", Want: 0.10 / (0.10 + 0.25), Start: blank, Tolerance: 0.005,
			Mistakes: []Mistake{
				{0.25 / (0.10 + 0.25), "That is the share of plain reviews."},
				{0.10 / 0.25, "That is negated reviews over plain ones. Give their share of all the reviews."},
			},
		},
		{
			Exercise: "17.3", Want: 1 - math.Pow(0.95, 20), Start: blank, Tolerance: 0.005,
			Mistakes: []Mistake{
				{20 * 0.05, "That is the mean number of false findings. Some analyses have several, and others none."},
				{math.Pow(0.95, 20), "That is the chance of no false finding."},
				{20 * 0.05 * math.Pow(0.95, 19), "That is the chance of exactly one."},
			},
		},
	}
}

func countSlice(right []bool, genres []string, genre string) (correct, items float64) {
	for i := range right {
		if genres[i] != genre {
			continue
		}
		items++
		if right[i] {
			correct++
		}
	}
	return correct, items
}
