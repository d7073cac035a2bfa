package geojson

import (
	"bufio"
	"bytes"

	"github.com/redrain/redrain/internal/message"
)

const (
	maxDepth        = 64
	recordSeparator = 0x1e
	endOfDOSFile    = 0x1a
)

var (
	errCutShort = message.Errorf("places:json_cut_short", "the file is cut short; copy or export it again")
	errTooDeep  = message.Errorf("places:deep_json", "values nest more than %d deep; flatten them", maxDepth)
)

// scanner cuts a text into JSON values, without checking their insides.
type scanner struct {
	text     *bufio.Reader
	unread   []byte // in text's buffer
	line     int
	last     byte   // tells CR LF from two line ends
	held     []byte // the values of the current feature
	maxBytes int
}

func (s *scanner) fill() error {
	if len(s.unread) > 0 {
		return nil
	}
	_, err := s.text.Peek(1)
	if err == nil {
		s.unread, err = s.text.Peek(s.text.Buffered())
	}
	if err == nil {
		_, err = s.text.Discard(len(s.unread))
	}
	return err
}

func (s *scanner) countLines(c byte) {
	if c == '\r' || c == '\n' && s.last != '\r' {
		s.line++
	}
	s.last = c
}

// peek returns the next byte that is not spacing. Commas count as spacing, since a
// stray or missing one between features changes no meaning. So do comment lines
// and the fences of Markdown.
func (s *scanner) peek() (byte, error) {
	for inComment := false; ; {
		if err := s.fill(); err != nil {
			return 0, err
		}
		c := s.unread[0]
		inComment = (inComment || c == '/' || c == '*' || c == '#' || c == '`') && c != '\n' && c != '\r'
		if !inComment && !isSpace(c) && c != ',' && c != recordSeparator && c != endOfDOSFile {
			return c, nil
		}
		s.skip()
	}
}

// skip drops the byte that peek returned.
func (s *scanner) skip() {
	s.countLines(s.unread[0])
	s.unread = s.unread[1:]
}

// value holds and returns the value that starts at the byte that peek returned.
func (s *scanner) value() (Value, error) {
	start := len(s.held)
	var f framer
	for done := false; !done; {
		if err := s.fill(); err != nil {
			return nil, err
		}
		var n int
		n, done = f.advance(s.unread)
		s.hold(s.unread[:n])
		s.unread = s.unread[n:]
		switch {
		case f.depth > maxDepth:
			return nil, errTooDeep
		case len(s.held) > s.maxBytes:
			return nil, message.New("places:large_feature", "it is larger than %d MiB; simplify it, and look for a bracket or quotation mark that is not closed", s.maxBytes>>20)
		}
	}
	return s.held[start:], nil
}

func (s *scanner) hold(piece []byte) {
	s.held = append(s.held, piece...)
	if bytes.IndexByte(piece, '\n') < 0 && bytes.IndexByte(piece, '\r') < 0 {
		return
	}
	for _, c := range piece {
		s.countLines(c)
	}
}

// framer finds the end of a value that may arrive in pieces.
type framer struct {
	depth           int
	quoted, escaped bool
}

// advance returns how much of piece belongs to the value, and whether to stop.
func (f *framer) advance(piece []byte) (n int, done bool) {
	for i, c := range piece {
		switch {
		case f.escaped:
			f.escaped = false
		case f.quoted:
			f.escaped, f.quoted = c == '\\', c != '"'
			if !f.quoted && f.depth == 0 {
				return i + 1, true
			}
		case c == '"':
			f.quoted = true
		case c == '{' || c == '[':
			if f.depth++; f.depth > maxDepth {
				return i + 1, true
			}
		case f.depth == 0 && (c == ',' || c == '}' || c == ']' || isSpace(c)):
			return i, true
		case c == '}' || c == ']':
			if f.depth--; f.depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(piece), false
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }
