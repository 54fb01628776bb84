package qa

import (
	"testing"

	"evalnb/evallib/internal/tasktest"
)

func BenchmarkScale(b *testing.B) {
	const keyHeader, answerHeader = "question,type,answer,documents,vital\n", "question,answer,document,nuggets\n"
	for _, c := range [][3]string{
		{"Questions", "q#,factoid,a#|b#,d#,", "q#,x,d#,\nq#,a#,d#,"},
		{"OneList", "q,list,a#,d#,", "q,a#,d#,"},
		{"OneDefinition", "q,definition,n#,,yes", "q,some text,d#,n#"},
		{"OneAnswerInManyDocuments", "q,factoid,a,d#,", "q,a,e#,"},
	} {
		files.ScaleTexts(b, c[0], 5000, func(n int) (string, string) {
			return keyHeader + tasktest.Numbered(n, c[1]), answerHeader + tasktest.Numbered(n, c[2])
		})
	}
	files.ScaleSystems(b, "Systems", keyHeader+tasktest.Numbered(50, "q#,factoid,a#,d#,"), answerHeader+tasktest.Numbered(50, "q#,x,d#,\nq#,a#,d#,"))
}
