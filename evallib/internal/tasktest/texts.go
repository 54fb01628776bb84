package tasktest

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/internal/testenv"
)

// Score evaluates the text of two files, with the system called s.
func (k Task[Gold, System]) Score(gold, system string, measures ...string) (*evallib.Results, error) {
	g, err := k.ReadGold(strings.NewReader(gold))
	if err != nil {
		return nil, err
	}
	s, err := k.ReadSystem("s", strings.NewReader(system))
	if err != nil {
		return nil, err
	}
	return k.Evaluate(g, []*System{s}, measures...)
}

// Complaints gives the error or the warnings that two texts get, a line for each.
func (k Task[Gold, System]) Complaints(gold, system string) string {
	res, err := k.Score(gold, system)
	if err != nil {
		return err.Error()
	}
	return strings.Join(res.Warnings(), "\n")
}

// Mistakes checks that each gold and system get a complaint that has the third string; "" is for none.
func (k Task[Gold, System]) Mistakes(t *testing.T, cases [][3]string) {
	t.Helper()
	for _, c := range cases {
		if got := k.Complaints(c[0], c[1]); !strings.Contains(got, c[2]) || c[2] == "" && got != "" {
			t.Errorf("gold %.90q, system %.90q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

// SwappedFileNames checks that files called gold and system get a warning only the wrong way round.
func (k Task[Gold, System]) SwappedFileNames(t *testing.T, goldText, systemText string) {
	t.Helper()
	key, output := testenv.WriteFile(t, "gold.txt", goldText), testenv.WriteFile(t, "system.txt", systemText)
	for paths, want := range map[[2]string]bool{{key, output}: false, {output, key}: true} {
		gold, goldErr := k.LoadGold(paths[0])
		systems, err := k.LoadSystems(paths[1])
		if goldErr != nil || err != nil {
			t.Fatal(goldErr, err)
		}
		if res, err := k.Evaluate(gold, systems); err != nil || strings.Contains(fmt.Sprint(res.Warnings()), "swapped") != want {
			t.Errorf("%s: %v %v", paths, res, err)
		}
	}
}

// Scale runs job/1x and job/10x. prepare gets the size, the usual one or ten times that, and gives the work to time.
func Scale(b *testing.B, job string, usual int, prepare func(size int) (work func() error)) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprintf("%s/%dx", job, times), func(b *testing.B) {
			work := prepare(usual * times)
			b.ReportAllocs()
			for b.Loop() {
				if err := work(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// ScaleTexts is [Scale] for reading and scoring two texts, and explaining the first item.
func (k Task[Gold, System]) ScaleTexts(b *testing.B, job string, usual int, texts func(size int) (gold, system string), measures ...string) {
	Scale(b, job, usual, func(size int) func() error {
		gold, system := texts(size)
		return func() error {
			res, err := k.Score(gold, system, measures...)
			if err == nil {
				_, err = res.Explain("s", res.Items()[0]).MIMEBundle()
			}
			return err
		}
	})
}

// ScaleSystems is [Scale] for reading and scoring a hundred systems, and a thousand.
func (k Task[Gold, System]) ScaleSystems(b *testing.B, job, goldText, systemText string) {
	Scale(b, job, 100, func(size int) func() error {
		return func() error {
			gold, err := k.ReadGold(strings.NewReader(goldText))
			systems := make([]*System, size)
			for i := 0; i < size && err == nil; i++ {
				systems[i], err = k.ReadSystem(fmt.Sprint(i), strings.NewReader(systemText))
			}
			if err == nil {
				_, err = k.Evaluate(gold, systems)
			}
			return err
		}
	})
}

// Numbered is n copies of some lines, in which # stands for the copy's number.
func Numbered(n int, lines string) string {
	return Lines(n, func(i int) string { return strings.ReplaceAll(lines, "#", fmt.Sprint(i)) })
}

// Lines joins the texts that line gives for 0 to n-1, each with a line end.
func Lines(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i))
		text.WriteByte('\n')
	}
	return text.String()
}
