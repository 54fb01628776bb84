package readertest

import (
	"strings"
	"testing"

	"evalnb/evallib/internal/tasktest"
	"evalnb/evallib/temporal"
)

// Each text is what pandas 3.0 or R 4.2 wrote for the gold's table, with or without names for its columns.
func TestTemporalTablesOfPandasAndR(t *testing.T) {
	gold := tasktest.Must(temporal.ReadGold(strings.NewReader(`document,first,relation,second
d1,arrive,before,eat
d1,eat,meets|overlaps,leave
d2,café,during,stay
d2,stay,before,go
d3,a,equals,b
`)))
	pastingOf[temporal.Loader](gold, temporal.Evaluate, "equivalent", 1).check(t, map[string]int{
		`,document,first,relation,second
0,d1,arrive,before,eat
1,d1,eat,meets|overlaps,leave
2,d2,café,during,stay
3,d2,stay,before,go
4,d3,a,equals,b
`: 0,

		`{"document":{"0":"d1","1":"d1","2":"d2","3":"d2","4":"d3"},"first":{"0":"arrive","1":"eat","2":"caf\u00e9","3":"stay","4":"a"},"relation":{"0":"before","1":"meets|overlaps","2":"during","3":"before","4":"equals"},"second":{"0":"eat","1":"leave","2":"stay","3":"go","4":"b"}}`: 0,

		`{"columns":["document","first","relation","second"],"index":[0,1,2,3,4],"data":[["d1","arrive","before","eat"],["d1","eat","meets|overlaps","leave"],["d2","caf\u00e9","during","stay"],["d2","stay","before","go"],["d3","a","equals","b"]]}`: 0,

		`document,first,relation,second
d1,arrive,['before'],eat
d1,eat,"['meets', 'overlaps']",leave
d2,café,['during'],stay
d2,stay,['before'],go
d3,a,['equals'],b
`: 0,

		`  document   first        relation second
0       d1  arrive          before    eat
1       d1     eat  meets|overlaps  leave
2       d2    café          during   stay
3       d2    stay          before     go
4       d3       a          equals      b`: 0,

		`,0,1,2,3
0,d1,arrive,before,eat
1,d1,eat,meets|overlaps,leave
2,d2,café,during,stay
3,d2,stay,before,go
4,d3,a,equals,b
`: 1,

		`{"0":"d1","1":"arrive","2":"before","3":"eat"}
{"0":"d1","1":"eat","2":"meets|overlaps","3":"leave"}
{"0":"d2","1":"caf\u00e9","2":"during","3":"stay"}
{"0":"d2","1":"stay","2":"before","3":"go"}
{"0":"d3","1":"a","2":"equals","3":"b"}
`: 1,

		`[["d1","arrive","before","eat"],["d1","eat","meets|overlaps","leave"],["d2","caf\u00e9","during","stay"],["d2","stay","before","go"],["d3","a","equals","b"]]`: 1,

		`0,d1,arrive,before,eat
1,d1,eat,meets|overlaps,leave
2,d2,café,during,stay
3,d2,stay,before,go
4,d3,a,equals,b
`: 1,

		`"";"document";"first";"relation";"second"
"1";"d1";"arrive";"before";"eat"
"2";"d1";"eat";"meets|overlaps";"leave"
"3";"d2";"café";"during";"stay"
"4";"d2";"stay";"before";"go"
"5";"d3";"a";"equals";"b"
`: 0,

		`"document" "first" "relation" "second"
"1" "d1" "arrive" "before" "eat"
"2" "d1" "eat" "meets|overlaps" "leave"
"3" "d2" "café" "during" "stay"
"4" "d2" "stay" "before" "go"
"5" "d3" "a" "equals" "b"
`: 0,

		`"","V1","V2","V3","V4"
"1","d1","arrive","before","eat"
"2","d1","eat","meets|overlaps","leave"
"3","d2","café","during","stay"
"4","d2","stay","before","go"
"5","d3","a","equals","b"
`: 1,

		`"1" "d1" "arrive" "before" "eat"
"2" "d1" "eat" "meets|overlaps" "leave"
"3" "d2" "café" "during" "stay"
"4" "d2" "stay" "before" "go"
"5" "d3" "a" "equals" "b"
`: 1,
	})
}
