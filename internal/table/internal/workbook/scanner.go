package workbook

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/orisano/gosax"
	"golang.org/x/text/encoding/htmlindex"
)

const readBytes = 32 << 10

// scanner walks the elements of one XML part, and holds one tag at a time.
// After its first error it finds no more elements.
//
// It uses gosax, since encoding/xml would take a minute to reach a fault at the
// end of the largest workbook.
type scanner struct {
	events *gosax.Reader
	source tagReader
	err    error

	// name, without its prefix, and attributeText are those of the element that was
	// found last. They last until the scanner moves.
	name, attributeText []byte
	// depth counts the open elements, whose names are in open as hashes.
	depth int
	open  [maxDepth]uint64
	// isEmpty says that the element found last was written <so/>, and is yet to be closed.
	isEmpty bool
}

var declaredEncoding = regexp.MustCompile(`^<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)`)

func newScanner(part io.Reader) *scanner {
	buffered := bufio.NewReader(part)
	s := &scanner{source: tagReader{from: buffered}}
	s.events = gosax.NewReaderSize(&s.source, readBytes)
	start, _ := buffered.Peek(100) // package zip gives an error again at the next read
	if declared := declaredEncoding.FindSubmatch(start); declared != nil && !bytes.EqualFold(declared[1], []byte("utf-8")) {
		if encoding, err := htmlindex.Get(string(declared[1])); err != nil {
			s.damage(fmt.Errorf("its encoding %q is unknown", declared[1]))
		} else {
			s.source.from = encoding.NewDecoder().Reader(buffered)
		}
	}
	return s
}

// tagReader limits the length of a tag or a text, which gosax keeps in memory whole.
type tagReader struct {
	from          io.Reader
	bytesSinceTag int
}

func (r *tagReader) Read(p []byte) (int, error) {
	if r.bytesSinceTag > maxTagBytes {
		return 0, errLongCell
	}
	n, err := io.ReadAtLeast(r.from, p[:min(len(p), readBytes)], 1)
	r.bytesSinceTag += n
	return n, err
}

// fail keeps the first error, and ignores nil.
func (s *scanner) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *scanner) damage(cause error) { s.fail(damaged(cause)) }

// step reads one tag or text, and returns its gosax type.
func (s *scanner) step() (kind uint8, content []byte) {
	if s.isEmpty {
		s.isEmpty, s.depth = false, s.depth-1
		return gosax.EventEnd, nil
	}
	s.source.bytesSinceTag = 0
	event, err := s.events.Event()
	switch kind = event.Type(); {
	case errors.Is(err, io.EOF), kind == gosax.EventEOF && s.depth > 0:
		s.damage(io.ErrUnexpectedEOF)
	case err != nil:
		s.damage(err)
	case kind == gosax.EventStart && s.depth == maxDepth:
		s.damage(errors.New("its XML is nested too deeply"))
	case kind == gosax.EventStart:
		s.name, s.attributeText = gosax.Name(event.Bytes)
		if s.isEmpty = event.Bytes[len(event.Bytes)-2] == '/'; !s.isEmpty {
			s.open[s.depth] = xxhash.Sum64(s.name)
		}
		s.name, s.depth = withoutPrefix(s.name), s.depth+1
	case kind == gosax.EventEnd:
		if name, _ := gosax.Name(event.Bytes); s.depth == 0 || s.open[s.depth-1] != xxhash.Sum64(name) {
			s.damage(fmt.Errorf("its XML closes %.40q out of turn", name))
		}
		s.depth--
	}
	return kind, event.Bytes
}

func withoutPrefix(name []byte) []byte { return name[bytes.LastIndexByte(name, ':')+1:] }

// next finds the next element anywhere inside the one at a depth.
func (s *scanner) next(depth int) bool {
	for s.err == nil && s.depth >= depth {
		if kind, _ := s.step(); kind == gosax.EventStart || kind == gosax.EventEOF {
			return kind == gosax.EventStart && s.err == nil
		}
	}
	return false
}

// nextChild is next for the elements directly inside.
func (s *scanner) nextChild(depth int) bool {
	for s.next(depth) {
		if s.depth == depth+1 {
			return true
		}
	}
	return false
}

func (s *scanner) is(name string) bool { return string(s.name) == name }

// finish reads to the end, where a part's checksum is compared.
func (s *scanner) finish() error {
	for s.next(0) {
	}
	return s.err
}

// appendText adds the text of the element found last, and leaves that element.
func (s *scanner) appendText(text []byte) []byte {
	start := len(text)
	for depth := s.depth; s.err == nil && s.depth >= depth; {
		switch kind, content := s.step(); {
		case s.depth != depth:
		case kind == gosax.EventText:
			text = append(text, s.unescape(content)...)
		case kind == gosax.EventCData:
			content = bytes.TrimSuffix(bytes.TrimPrefix(content, []byte("<![CDATA[")), []byte("]]>"))
			text = append(text, bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))...)
		}
		if len(text) > maxTagBytes {
			s.damage(errLongCell)
		}
	}
	if !utf8.Valid(text[start:]) {
		s.damage(errors.New("a cell is not valid UTF-8"))
	}
	return text
}

// unescape overwrites its argument.
func (s *scanner) unescape(text []byte) []byte {
	text, err := gosax.Unescape(text)
	if err != nil {
		s.damage(err)
	}
	return text
}

// attributes yields the names and the values, still escaped, of the element found last.
func (s *scanner) attributes() iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		for rest := s.attributeText; len(rest) > 0; {
			attribute, after, err := gosax.NextAttribute(rest)
			quoted := attribute.Value
			if err != nil || len(attribute.Key)+len(after) > 0 && len(quoted) < len(`""`) {
				s.damage(fmt.Errorf("the tag %.40q is malformed", s.name))
				return
			}
			if len(quoted) == 0 || !yield(attribute.Key, quoted[1:len(quoted)-1]) {
				return
			}
			rest = after
		}
	}
}

// attribute returns a value by its name without a prefix, or "".
func (s *scanner) attribute(name string) string {
	for key, value := range s.attributes() {
		if string(withoutPrefix(key)) == name {
			return string(s.unescape(bytes.Clone(value)))
		}
	}
	return ""
}
