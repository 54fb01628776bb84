package retrieval_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

var mainMeasures = []string{"map", "ndcg_cut_10", "P_10", "recip_rank", "recall_1000"}

// writeCollection writes files shaped like MS MARCO's, with about one judgment to 30 documents.
func writeCollection(tb testing.TB, topics, depth int, interleaved bool) (qrels, run string) {
	qrels, run = filepath.Join(tb.TempDir(), "qrels.txt"), filepath.Join(tb.TempDir(), "run.txt")
	goldFile, runFile := must(os.Create(qrels)), must(os.Create(run))
	judgments, rows := bufio.NewWriter(goldFile), bufio.NewWriterSize(runFile, 1<<20)
	random := rand.New(rand.NewPCG(1, 2))
	var line []byte
	for i := range topics * depth {
		topic, rank := i/depth, i%depth
		if interleaved {
			topic, rank = i%topics, i/topics
		}
		// Cubing modulo this prime shuffles the ids without repeating one.
		const prime = 8_841_827
		serial := (topic*7919 + rank*4_999_963) % prime
		id, document := 1000+topic*157, serial*serial%prime*serial%prime
		line = append(strconv.AppendInt(line[:0], int64(id), 10), " Q0 "...)
		line = append(strconv.AppendInt(line, int64(document), 10), ' ')
		line = append(strconv.AppendInt(line, int64(rank+1), 10), ' ')
		line = strconv.AppendFloat(line, 25-20*(float64(rank)+random.Float64())/float64(depth), 'f', 6, 64)
		must(rows.Write(append(line, " Anserini\n"...)))
		if rank < 3 || random.IntN(37) == 0 {
			must(fmt.Fprintln(judgments, id, 0, document+random.IntN(2)*9_000_000, random.IntN(4)))
		}
	}
	// Without Sync, the system would be writing the file out while it is timed.
	for _, err := range []error{judgments.Flush(), rows.Flush(), runFile.Sync(), goldFile.Close(), runFile.Close()} {
		if err != nil {
			tb.Fatal(err)
		}
	}
	return qrels, run
}
