package source

import (
	"go/token"
	"slices"
)

// split cuts the declarations out of a cell. What is left, with blanks in their
// place so that offsets hold, is its statements; var counts as a statement.
// A package clause is in neither.
func split(c *Cell, tokens []Token) (declarations []Span, statements string) {
	rest := []byte(c.Text)
	for len(tokens) > 0 {
		n := itemLength(tokens)
		item := tokens[:n]
		tokens = tokens[n:]
		isClause := item[0].Kind == token.PACKAGE && len(item) == 3 && item[1].Kind == token.IDENT
		if !isClause && !isDeclaration(item) {
			continue
		}
		span := Span{c, item[0].Offset, len(c.Text)}
		if last := item[n-1]; last.Kind == token.SEMICOLON {
			span.End = last.Offset
		}
		if !isClause {
			declarations = append(declarations, span)
		}
		Blank(rest[span.Start:span.End])
	}
	return declarations, string(rest)
}

// itemLength counts the tokens through the first semicolon outside brackets.
func itemLength(tokens []Token) int {
	depth := 0
	for i, t := range tokens {
		depth += nesting(t.Kind)
		if t.Kind == token.SEMICOLON && depth <= 0 {
			return i + 1
		}
	}
	return len(tokens)
}

func nesting(kind token.Token) int {
	switch {
	case Closer(kind) != token.ILLEGAL:
		return 1
	case closes(kind):
		return -1
	}
	return 0
}

func isDeclaration(item []Token) bool {
	switch item[0].Kind {
	case token.IMPORT, token.CONST, token.TYPE:
		return true
	case token.FUNC:
		return len(item) > 1 && (item[1].Kind == token.IDENT || isMethod(item[1:]))
	}
	return false
}

// isMethod tells "(r T) Name(" from the parameters and result of a literal.
func isMethod(tokens []Token) bool {
	depth := 0
	for i, t := range tokens {
		if depth += nesting(t.Kind); depth == 0 {
			return i+2 < len(tokens) && tokens[i+1].Kind == token.IDENT && tokens[i+2].Kind == token.LPAREN
		}
	}
	return false
}

func withoutComments(tokens []Token) []Token {
	return slices.DeleteFunc(tokens, func(t Token) bool { return t.Kind == token.COMMENT })
}

// Items cuts a cell's text at each semicolon outside brackets, written or not. It leaves out comments.
func Items(text string) (items [][]Token) {
	tokens, _ := Scan(text)
	for tokens = withoutComments(tokens); len(tokens) > 0; {
		n := itemLength(tokens)
		items, tokens = append(items, tokens[:n]), tokens[n:]
	}
	return items
}
