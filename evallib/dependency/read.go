package dependency

import (
	"io"
	"math"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A Loader says how files are laid out. A role takes a heading, a dotted path in JSON, or a column's
// number from 1. What you leave unset is worked out from the file.
//
//	dependency.Loader{Head: "head_2", Relation: "rel_2"}.LoadSystems("parses.csv")
type Loader struct {
	Position                          string // the word's number in its sentence, from 1
	Form, Lemma, UPOS, XPOS, Features string
	Head, Relation                    string
	Layout                            evallib.Layout
}

// LoadGold reads a treebank in CoNLL-U or CoNLL-X.
func LoadGold(path string) (*Gold, error) { return Loader{}.LoadGold(path) }

// ReadGold is [LoadGold] for a reader.
func ReadGold(r io.Reader) (*Gold, error) { return Loader{}.ReadGold(r) }

// LoadSystems reads one system from each file that the patterns match, such as "parses/*.conllu".
func LoadSystems(patterns ...string) ([]*System, error) { return Loader{}.LoadSystems(patterns...) }

// ReadSystem reads one system from a reader.
func ReadSystem(name string, r io.Reader) (*System, error) { return Loader{}.ReadSystem(name, r) }

// LoadGold is the package's [LoadGold] with these settings.
func (l Loader) LoadGold(path string) (*Gold, error) { return format.With(l).LoadGold(path) }

// ReadGold is the package's [ReadGold] with these settings.
func (l Loader) ReadGold(r io.Reader) (*Gold, error) { return format.With(l).ReadGold(r) }

// LoadSystems is the package's [LoadSystems] with these settings.
func (l Loader) LoadSystems(patterns ...string) ([]*System, error) {
	return format.With(l).LoadSystems(patterns)
}

// ReadSystem is the package's [ReadSystem] with these settings.
func (l Loader) ReadSystem(name string, r io.Reader) (*System, error) {
	return format.With(l).ReadSystem(name, r)
}

// MIMEBundle shows the start of the file as it was read.
func (g *Gold) MIMEBundle() (map[string][]byte, error) { return task.Preview(g.String(), g.source) }

// MIMEBundle shows the start of the file as it was read.
func (s *System) MIMEBundle() (map[string][]byte, error) { return task.Preview(s.String(), s.source) }

var format = task.Format[Gold, System]{
	Gold: func(open task.Opener) (g *Gold, err error) {
		g = &Gold{}
		g.source, err = open(g.read)
		return g, err
	},
	System: func(name string, open task.Opener) (s *System, err error) {
		s = &System{name: name}
		s.source, err = open(s.read)
		return s, err
	},
}

// spec has a role for each of the kept columns, in their order. The headings are CoNLL-U's,
// CoNLL-X's, and those of data frames from UDPipe and Stanza.
var spec = tabular.Spec{
	Tokens: true,
	Roles: []tabular.Role{
		{Name: "Position", Headings: []string{"token_id", "id"}},
		{Name: "Form", Headings: []string{"form", "token", "word", "text"}},
		{Name: "Lemma", Headings: []string{"lemma"}, Optional: true},
		{Name: "UPOS", Headings: []string{"upos", "upostag", "cpostag", "pos"}, Optional: true},
		{Name: "XPOS", Headings: []string{"xpos", "xpostag", "postag", "tag"}, Optional: true},
		{Name: "Features", Headings: []string{"feats", "features", "morph"}, Optional: true},
		{Name: "Head", Headings: []string{"head", "head_token_id"}},
		{Name: "Relation", Headings: []string{"deprel", "dep_rel", "relation", "dep"}},
	},
	Orders: []tabular.Order{tabular.In("Position", "Form", "Lemma", "UPOS", "XPOS", "Features", "Head", "Relation", tabular.More)},
	IsRow: func(fields []string) bool {
		_, hasNumber := wholeNumber(strings.Split(fields[0], "-")[0])
		return hasNumber && len(fields) >= keptColumns && fields[formColumn] != ""
	},
}

func (c *corpus) read(f *textfile.File) error {
	if statesColumns(f) || !isPlain(string(f.Peek().Data)) {
		return c.readTable(f)
	}
	// Plain CoNLL is parsed while the rest is still being read.
	var p *parser
	_, err := f.ReadAhead(func(text string) error {
		if p == nil {
			p = c.newParser(text, int(min(f.Size, math.MaxInt32)), f.Errorf)
		}
		return p.advance(text)
	})
	if err != nil {
		return err
	}
	if err := p.finish(); err != nil {
		return err
	}
	f.DescribeNotation("CoNLL-U or CoNLL-X", []string{"Position", "Form", "Head", "Relation"}, len(c.words), func(i int) []string {
		w := &c.words[i]
		return []string{c.field(w, idColumn), c.field(w, formColumn), c.field(w, headColumn), c.field(w, relationColumn)}
	})
	return nil
}

func statesColumns(f *textfile.File) bool {
	l := f.Layout
	statesLayout := l.Separator != "" || l.Comment != "" || l.Header || l.Transposed || l.Rename != nil || l.Missing != nil
	return statesLayout || slices.ContainsFunc(spec.Roles, func(role tabular.Role) bool { return f.Call.Stated(role.Name) != nil })
}

// isPlain reports whether the first line that is no comment is a first word, in columns that can be read as they stand.
func isPlain(text string) bool {
	for line := range strings.Lines(text) {
		if line[0] == '#' || strings.TrimSpace(line) == "" {
			continue
		}
		columns := strings.SplitN(line, "\t", keptColumns+1)
		// A form may be a quote, but no relation begins with one, unless all text is quoted, as R writes it.
		isQuoted := len(columns) >= keptColumns && strings.HasPrefix(columns[relationColumn], `"`)
		return line[0] == '1' && len(columns) > 1 && !isQuoted
	}
	return text != "" // nothing but comments
}

// isHeader finds the header again where plain files were joined.
func isHeader(line string) bool {
	row := textfile.Row{Fields: strings.Split(line, "\t")}
	for column, role := range spec.Roles {
		if row.Find(role.Headings...) != column {
			return false
		}
	}
	return true
}

// A transcript is a table written out as plain CoNLL, which the words then point into.
type transcript struct {
	strings.Builder
	origins []int // the file's line for each of its own
}

func (t *transcript) write(origin int, line string) {
	t.WriteString(line + "\n")
	t.origins = append(t.origins, origin)
}

func (c *corpus) readTable(f *textfile.File) error {
	t, err := tabular.Read(f, spec)
	if err != nil {
		return err
	}
	doubtOtherHeads(t)
	var plain transcript
	var comments []tabular.Line
	spares, sentences := task.SparesOf(t.Spare()), 0
	previous := ""
	err = t.Each(func(line tabular.Line) error {
		switch {
		case line.Comment != "":
			comments = append(comments, line)
			return nil
		case line.Fields == nil && !t.HasHeader():
			plain.write(line.Line, "")
			return nil
		case line.Fields == nil:
			return nil
		}
		fields := inStandardOrder(t, line.Row)
		// A data frame has no blank lines, so a sentence begins where the numbers begin again.
		if id := fields[idColumn]; strings.HasPrefix(id, "1-") || id == "1" && !strings.HasPrefix(previous, "1-") {
			sentences++
			if t.HasHeader() {
				plain.write(line.Line, "")
			}
		}
		spares.See(max(sentences-1, 0), line.Row)
		for _, comment := range comments {
			plain.write(comment.Line, "# "+strings.Trim(comment.Comment, "#,;\t \""))
		}
		plain.write(line.Line, strings.Join(fields, "\t"))
		comments, previous = comments[:0], fields[idColumn]
		return nil
	})
	if err != nil {
		return err
	}
	if t.HasHeader() {
		c.spare = spares.Attributes()
	}
	return c.parse(plain.String(), func(line int, format string, args ...any) error {
		if line > 0 {
			line = plain.origins[line-1]
		}
		return f.Errorf(line, format, args...)
	})
}

func doubtOtherHeads(t *tabular.Table) {
	for _, column := range t.Spare() {
		words, role := textfile.WordsOf(column.Heading), "Relation"
		if words.Has("head") {
			role = "Head"
		}
		if words.Has("head deprel relation") && !words.Has("text form pos upos lemma") && !t.IsStated(role) {
			t.File().Doubtf(t.Header.Line, "heads were read from %v and relations from %v; %s is ignored, unless you use %s",
				t.Column("Head"), t.Column("Relation"), textfile.Excerpt(column.Heading), t.Cures(role, column))
			return
		}
	}
}

func inStandardOrder(t *tabular.Table, row tabular.Row) []string {
	if !t.HasHeader() && !statesColumns(t.File()) {
		return row.Fields
	}
	fields := make([]string, keptColumns)
	for i, role := range spec.Roles {
		field := t.Column(role.Name).Value(row)
		if i <= formColumn || i == headColumn {
			field = t.Column(role.Name).Text(row)
		}
		field = strings.Join(strings.FieldsFunc(field, func(r rune) bool { return r == '\t' || r == '\n' }), " ")
		isOwnLemma := i == lemmaColumn && strings.EqualFold(field, fields[formColumn])
		switch {
		case i == formColumn:
		case field != "" && (i == idColumn || i == headColumn):
			field = strings.TrimSuffix(field, ".0")
		case slices.Contains([]string{"", "NA", "NaN"}, field) && !isOwnLemma:
			field = "_"
		}
		fields[i] = field
	}
	return fields
}
