package document

import (
	"strings"
	"unicode"
)

// tidier turns what word processors and Chinese keyboards put for YAML's own
// spaces and punctuation into those. It keeps lines in place, and leaves the
// inside of values, of comments and of | and > blocks alone.
type tidier struct {
	out        strings.Builder
	brackets   []byte // those that are open
	quote      byte   // the one that is open, or 0
	lineStart  int    // in out
	keyColumn  int
	inBlock    bool
	expectsKey bool
	afterDash  bool

	tabLine     int // the first that is indented with a tab
	spaceIndent bool
}

func tidy(text string) (string, *Fault) {
	var t tidier
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			t.out.WriteByte('\n')
		}
		t.line(i+1, line)
	}
	if t.tabLine > 0 && t.spaceIndent {
		return "", faultf(t.tabLine, "this line is indented with a tab and others with spaces, so its depth is unclear; indent with spaces only")
	}
	return t.out.String(), nil
}

func (t *tidier) line(number int, line string) {
	t.lineStart = t.out.Len()
	rest := strings.TrimLeftFunc(line, isBlank)
	indent := line[:len(line)-len(rest)]
	spaces := plainSpaces(strings.ReplaceAll(indent, "\t", "  "))
	t.inBlock = t.inBlock && (rest == "" || len(spaces) > t.keyColumn)
	switch {
	case t.inBlock && (rest == "" || line[0] == ' '):
		t.out.WriteString(line)
		return
	case t.inBlock:
		t.out.WriteString(spaces + rest)
		return
	case t.quote != 0:
		rest, spaces = line, ""
	case strings.HasPrefix(line, "```"), strings.HasPrefix(rest, "// "): // a fence of Markdown, a comment in JSON
		return
	case len(t.brackets) == 0 && rest != "" && rest[0] != '#':
		t.noteIndent(number, indent)
		t.expectsKey, t.afterDash = true, false
	}
	t.out.WriteString(spaces)
	for rest != "" {
		rest = t.token(rest)
	}
}

func (t *tidier) noteIndent(number int, indent string) {
	if t.tabLine == 0 && strings.Contains(indent, "\t") {
		t.tabLine = number
	}
	t.spaceIndent = t.spaceIndent || indent != "" && indent[0] != '\t'
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// plainSpaces keeps the width of blanks: an ideographic space is two wide.
func plainSpaces(blanks string) string {
	if strings.Trim(blanks, " ") == "" {
		return blanks
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return -1
	}, strings.ReplaceAll(blanks, "\u3000", "  "))
}
