package document

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// tidier replaces the spaces and punctuation of word processors and Chinese
// keyboards with YAML's own. It keeps lines in place, and leaves the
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

func tidy(text string) (string, *Problem) {
	var t tidier
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			t.out.WriteByte('\n')
		}
		t.line(i+1, line)
	}
	if t.tabLine > 0 && t.spaceIndent {
		return "", problemAt(t.tabLine, "campaign:mixed_indent", "this line is indented with a tab and others with spaces, so its depth is unclear; indent with spaces only")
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

var (
	looseKey    = regexp.MustCompile(`^([A-Za-z_]\w*)[ \x{a0}\x{202f}]?([:：])`)
	curlyQuoted = regexp.MustCompile(`^(?:[“”„]([^“”„]*)[”“]|‘([^‘]*?)’)[\s\p{Zs}]*($|[#:：,，、\]}］｝])`)
	nextEntry   = regexp.MustCompile(`^[\s\p{Zs}]*(?:[“"]?[A-Za-z_]\w*[”"]?[:：]|$)`)
)

// token writes the first token of a line's rest, and returns what follows.
func (t *tidier) token(rest string) string {
	first, size := utf8.DecodeRuneInString(rest)
	mark, after := narrow(first), rest[size:]
	inFlow, standsAlone := len(t.brackets) > 0, after == "" || strings.IndexFunc(after[:min(len(after), utf8.UTFMax)], isBlank) == 0
	switch {
	case t.quote != 0:
		return t.quoted(rest)
	case isBlank(first):
		t.out.WriteString(plainSpaces(string(first)))
	case first == '"' || first == '\'':
		t.quote, t.expectsKey = byte(first), false
		t.out.WriteRune(first)
	case first == '#', !inFlow && (first == '|' || first == '>'):
		t.inBlock = first != '#'
		t.out.WriteString(rest)
		return ""
	case mark == '-' && standsAlone && t.expectsKey && !inFlow:
		t.keyColumn, t.afterDash = t.out.Len()-t.lineStart, true
		t.out.WriteByte('-')
	case mark == ':' && (standsAlone || t.followsQuote()), inFlow && strings.ContainsRune(",]}", mark),
		first == '[', first == '{', (mark == '[' || mark == '{') && closesBracket(after):
		t.punctuation(mark, mark != first && !standsAlone)
	case first == '&' || first == '*' || first == '!':
		end := strings.IndexFunc(rest, func(r rune) bool { return isBlank(r) || strings.ContainsRune(",]}", r) })
		if end < 0 {
			end = len(rest)
		}
		t.out.WriteString(rest[:end])
		return rest[end:]
	default:
		return t.text(rest)
	}
	return after
}

func narrow(r rune) rune {
	switch r {
	case '、':
		return ','
	case '–', '—', '•':
		return '-'
	}
	if p := width.LookupRune(r); p.Kind() == width.EastAsianFullwidth {
		return p.Narrow()
	}
	return r
}

// closesBracket tells a list in full-width brackets from text that starts with one.
func closesBracket(rest string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(rest, isBlank))
	return strings.ContainsRune("]}", narrow(last))
}

func (t *tidier) followsQuote() bool {
	return strings.HasSuffix(t.out.String(), `"`) || strings.HasSuffix(t.out.String(), "'")
}

func (t *tidier) punctuation(mark rune, needsSpace bool) {
	switch mark {
	case '[', '{':
		t.brackets = append(t.brackets, byte(mark))
	case ']', '}':
		t.brackets = t.brackets[:len(t.brackets)-1]
	}
	t.expectsKey, t.afterDash = mark == '{' || mark == ',' && t.inMap(), false
	if t.out.WriteRune(mark); needsSpace {
		t.out.WriteByte(' ')
	}
}

func (t *tidier) inMap() bool { return len(t.brackets) > 0 && t.brackets[len(t.brackets)-1] == '{' }

func (t *tidier) quoted(rest string) string {
	end := len(rest)
	for i := 0; i < end; i++ {
		if rest[i] == '\\' && t.quote == '"' {
			i++
		} else if rest[i] == t.quote {
			end, t.quote = i+1, 0
		}
	}
	t.out.WriteString(rest[:end])
	return rest[end:]
}

// text writes a key or a value that is not in straight quotes.
func (t *tidier) text(rest string) string {
	expectedKey := t.expectsKey
	if t.expectsKey = false; expectedKey && len(t.brackets) == 0 {
		t.keyColumn = t.out.Len() - t.lineStart
	}
	if expectedKey {
		// After a dash, a:b is a value.
		if m := looseKey.FindStringSubmatch(rest); m != nil && (m[2] != ":" || !t.afterDash) && !strings.HasPrefix(rest[len(m[0]):], "//") {
			t.out.WriteString(m[1] + ": ")
			return strings.TrimLeftFunc(rest[len(m[0]):], isBlank)
		}
	}
	if m := curlyQuoted.FindStringSubmatch(rest); m != nil && (len(t.brackets) > 0 || expectedKey || m[3] == "" || m[3] == "#") {
		t.out.WriteString(Quote(m[1] + m[2]))
		if m[3] == "#" {
			t.out.WriteByte(' ')
		}
		return rest[len(m[0])-len(m[3]):]
	}
	value := strings.TrimRightFunc(rest[:t.endOfBare(rest)], isBlank)
	t.out.WriteString(value)
	return rest[len(value):]
}

func (t *tidier) endOfBare(rest string) int {
	var previous rune
	for i, r := range rest {
		if i > 0 && t.endsBare(previous, r, rest[i:]) {
			return i
		}
		previous = r
	}
	return len(rest)
}

// endsBare keeps a full-width comma that belongs to a sentence.
func (t *tidier) endsBare(previous, r rune, rest string) bool {
	_, size := utf8.DecodeRuneInString(rest)
	next, _ := utf8.DecodeRuneInString(rest[size:])
	switch {
	case r == '#':
		return isBlank(previous)
	case r == ':':
		return size == len(rest) || isBlank(next)
	case len(t.brackets) == 0:
		return false
	case r == '，' || r == '、':
		return t.inMap() && nextEntry.MatchString(rest[size:]) || !t.inMap() && previous < utf8.RuneSelf && (next < utf8.RuneSelf || isBlank(next))
	case r == '］' || r == '｝':
		return size == len(rest) || strings.ContainsRune(",]} ", narrow(next))
	}
	return r == ',' || r == ']' || r == '}'
}
