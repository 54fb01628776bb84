package glyphs

import (
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"evalnb/internal/testenv"
)

func primary() *sfnt.Font { return font.DefaultCache.Lookup(Style(10).Font, 10).Face }

func TestCJKComesFromASystemFont(t *testing.T) {
	line, width := Set(primary(), "系统")
	if line[0].Missing {
		testenv.Missing(t, "a CJK font, such as Debian's fonts-noto-cjk")
	}
	if len(line[0].Outline) < 20 || width != 2*Em {
		t.Errorf("an outline of %d steps, and a width of %v", len(line[0].Outline), width)
	}
}

func TestFontSetting(t *testing.T) {
	const gopher = "\uF800"                // only the Go fonts have it
	t.Cleanup(func() { _ = UseSetting() }) // after the variable is restored
	if line, _ := Set(primary(), gopher); !line[0].Missing || len(line[0].Outline) == 0 {
		t.Error("a character without a font has no box")
	}
	t.Setenv(FontSetting, testenv.WriteFile(t, "go.ttf", string(goregular.TTF)))
	if err := UseSetting(); err != nil {
		t.Fatal(err)
	}
	if line, _ := Set(primary(), gopher); line[0].Missing {
		t.Error("the font that was set is not used")
	}
	t.Setenv(FontSetting, testenv.WriteFile(t, "not.ttf", "no font at all"))
	if err := UseSetting(); err == nil || !strings.Contains(err.Error(), "not.ttf is not a TrueType") {
		t.Errorf("got %v", err)
	}
}

func TestAccentsAreComposed(t *testing.T) {
	if line, _ := Set(primary(), "o\u0308"); len(line) != 1 || line[0].Rune != 'ö' {
		t.Errorf("got %v", line)
	}
}

func TestWrappedTextFits(t *testing.T) {
	style := Style(10)
	if got, cut := Shorten(style, "a very long name of run 17", 60); !cut || !strings.HasPrefix(got, "a v") || !strings.HasSuffix(got, " 17") {
		t.Errorf("got %q", got)
	}
	sentence := strings.Repeat("系统的评价", 4)
	if got, cut := Wrap(style, sentence, 100, 3); cut || strings.ReplaceAll(got, "\n", "") != sentence {
		t.Errorf("text without spaces was cut: %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("iW \n\a&é")), 0, 200, -1).Draw(t, "text")
		width, most := vg.Length(rapid.IntRange(12, 300).Draw(t, "width")), rapid.IntRange(1, 4).Draw(t, "lines")
		wrapped, cut := Wrap(style, text, width, most)
		visible := strings.NewReplacer(" ", "", "\n", "", "\a", `\x07`)
		if !cut && visible.Replace(wrapped) != visible.Replace(text) {
			t.Fatalf("%q lost text without saying so", wrapped)
		}
		if style.Width(wrapped) > width || strings.Count(wrapped, "\n") >= most {
			t.Fatalf("%q doesn't fit", wrapped)
		}
	})
}
