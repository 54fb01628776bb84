package readertest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/internal/texttest"
)

// jumbled adds, moves, renames and drops columns and fields, which a fuzzer of bytes seldom manages.
func jumbled(random *rand.Rand, rows [][]string) [][]string {
	headings := strings.Split("gold,pred,prediction,pred_head,label,id,tweet_id,score,V1,0,notes,Mean,,user,output", ",")
	for range 1 + random.IntN(3) {
		width := len(rows[0])
		from, to, row := random.IntN(width), random.IntN(width), random.IntN(len(rows))
		switch random.IntN(4) {
		case 0:
			for i := range rows {
				rows[i] = slices.Insert(rows[i], min(to, len(rows[i])), rows[i][min(from, len(rows[i])-1)])
			}
			fallthrough
		case 1:
			rows[0][to] = headings[random.IntN(len(headings))]
		case 2:
			rows[row] = rows[row][:1+random.IntN(len(rows[row]))]
		default:
			rows[0], rows[row] = rows[row], rows[0]
		}
	}
	return rows
}

func TestJumbledTablesAreReadAlikeInEveryEncodingOrRefused(t *testing.T) {
	const tables = 40
	forEachFile(t, func(t trial) {
		random := rand.New(rand.NewPCG(2, uint64(len(t.file.template))))
		for i := 0; t.file.isTable && i < tables; i++ {
			text := texttest.RandomDialect(random).Write(jumbled(random, t.file.rows()))
			plain, windows := t.withText(text), t.withText("\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))
			if (plain.err == nil) != (windows.err == nil) || fmt.Sprint(plain.value) != fmt.Sprint(windows.value) {
				t.Errorf("%q: got %v, but %v as Windows saves it", text, plain, windows)
			}
		}
	})
}
