package glyphs

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"sync"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"golang.org/x/image/font/sfnt"

	"evalnb/internal/userpath"
)

// FontSetting names the environment variable that lists font files to try before the system's.
const FontSetting = "EVALNB_FONT"

// preferredFamilies are tried before the system's other fonts. Those that have all of Arabic's letters
// come before DejaVu, which lacks some: a word that changes font is not joined.
var preferredFamilies = []string{"Noto Sans Arabic", "Segoe UI", "Geeza Pro", "DejaVu Sans", fontscan.SansSerif}

// A fontChain gives each character the first font that has it: the text's own, one of the setting, or the system's.
type fontChain struct {
	own    *font.Face
	chosen []*font.Face
	script language.Script // of the text around the character
}

// SetScript is called by the segmenter before each run of one script.
func (c *fontChain) SetScript(script language.Script) { c.script = script }

// ResolveFace gives the text's own font for a character that none has.
func (c *fontChain) ResolveFace(r rune) *font.Face {
	if has(c.own, r) {
		return c.own
	}
	for _, face := range c.chosen {
		if has(face, r) {
			return face
		}
	}
	system := systemFonts()
	system.SetQuery(fontscan.Query{Families: preferredFamilies, Aspect: c.own.Describe().Aspect})
	// A symbol belongs to no script, and may be in a font that lacks the script around it.
	for _, script := range []language.Script{c.script, language.LookupScript(r)} {
		system.SetScript(script)
		if face := system.ResolveFace(r); face != nil && has(face, r) {
			return face
		}
	}
	return c.own
}

func has(face *font.Face, r rune) bool {
	_, found := face.NominalGlyph(r)
	return found
}

// systemFonts is first called for a character that the built-in font lacks, so most figures never pay for it.
var systemFonts = sync.OnceValue(func() *fontscan.FontMap {
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	folder, err := indexFolder()
	if err != nil { // fontscan gives no fonts unless it can store its index
		folder, _ = os.MkdirTemp("", "evalnb-fonts")
		defer os.RemoveAll(folder)
	}
	_ = fonts.UseSystemFonts(folder) // without fonts there are boxes, and the figure warns of those
	return fonts
})

// indexFolder gives a folder that can be written to, in which the index of the system's fonts lasts.
func indexFolder() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "evalnb", "fonts")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	trial, err := os.MkdirTemp(folder, "")
	if err != nil {
		return "", err
	}
	return folder, os.Remove(trial)
}

// readChosen reads the fonts that a value of [FontSetting] lists.
func readChosen(setting string) (faces []*font.Face, err error) {
	for _, path := range filepath.SplitList(setting) {
		path = userpath.Expand(path)
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		face, err := firstFace(file)
		_ = file.Close()
		if err != nil {
			return nil, fmt.Errorf("%s is not a TrueType or OpenType font: %w", path, err)
		}
		faces = append(faces, face)
	}
	return faces, nil
}

// firstFace reads a font, or the first of a collection.
func firstFace(file font.Resource) (*font.Face, error) {
	loaders, err := opentype.NewLoaders(file)
	if err != nil {
		return nil, err
	}
	parsed, err := font.NewFont(loaders[0])
	if err != nil {
		return nil, err
	}
	return font.NewFace(parsed), nil
}

// shapeable reads one of gonum's fonts again, in the form that the shaper takes.
func shapeable(own *sfnt.Font) (*font.Face, error) {
	var file bytes.Buffer
	if _, err := own.WriteSourceTo(nil, &file); err != nil {
		return nil, err
	}
	return firstFace(bytes.NewReader(file.Bytes()))
}
