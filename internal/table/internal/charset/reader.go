package charset

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/redrain/redrain/internal/message"
)

const (
	blockBytes = 64 << 10
	lostLetter = "\ufffd"
	dosEnd     = 0x1a
)

// ErrBinary says that a file is no text.
var ErrBinary = errors.New("the file is not text")

// Reader gives a file in UTF-8, without a byte order mark or a DOS end mark.
// It gives all lines before one that it cannot decode.
type Reader struct {
	raw         *bufio.Reader
	hints       Hints
	set         *charset // nil while all has been ASCII
	guessed     bool
	beyondASCII bool
	ready       []byte
	err         error
	guess       message.Message // reports an encoding that was guessed, and is not Unicode
	warning     message.Message
}

// Hints help to choose the encoding of text that is not Unicode. Either may be missing.
type Hints struct {
	// Declared is the encoding that the file names for itself. Editors leave that name standing when they save in another.
	Declared string
	// HasHeader says that a text holds what the caller expects.
	HasHeader func(text []byte) bool
}

// NewReader reads a file in the named encoding, or for "" in the one that fits.
func NewReader(file io.Reader, name string, hints Hints) (*Reader, error) {
	named, err := lookUp(name)
	if err != nil {
		return nil, err
	}
	r := &Reader{raw: bufio.NewReaderSize(file, blockBytes), hints: hints, set: named}
	start, err := r.raw.Peek(blockBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	marked, markBytes := byMark(start)
	switch zeroed := byZeros(start); {
	case marked != nil:
		if r.set = marked; named != nil && named != marked && (!named.wide || !marked.wide) {
			r.warn("file:marked_encoding", "the file is marked as %s and was read so; leave out "+encodingFlag, marked.name)
		}
	case zeroed != nil && (named == nil || named.wide):
		r.set = zeroed
	}
	if (r.set == nil || !r.set.wide) && bytes.IndexByte(start, 0) >= 0 {
		return nil, ErrBinary
	}
	_, err = r.raw.Discard(markBytes)
	if r.set != nil && r.set.wide {
		r.raw = bufio.NewReaderSize(transform.NewReader(r.raw, r.set.NewDecoder()), blockBytes)
	}
	return r, err
}

// Name names the encoding of what has been read so far.
func (r *Reader) Name() string {
	if r.set == nil {
		return utf8Set.name
	}
	return r.set.name
}

// Warnings report a guess, and the first other doubt about what has been read so far.
func (r *Reader) Warnings() []message.Message {
	return slices.DeleteFunc([]message.Message{r.guess, r.warning}, func(m message.Message) bool { return m.Text == "" })
}

func (r *Reader) warn(code message.Code, format string, args ...any) {
	if r.warning.Text == "" {
		r.warning = message.New(code, format, args...)
	}
}

func (r *Reader) Read(p []byte) (int, error) {
	for len(r.ready) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		block, end := r.nextBlock()
		if r.ready, r.err = r.decode(block); r.err == nil {
			r.err = end
		}
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

// nextBlock cuts between letters, and where it can between lines. While the
// encoding is open it stops short of the first line that will settle it, so
// that the guess has a whole block to go by.
func (r *Reader) nextBlock() (block []byte, end error) {
	block, end = r.raw.Peek(blockBytes)
	size := len(block)
	if errors.Is(end, io.EOF) {
		if text := bytes.TrimRight(block, "\r\n"); len(text) > 0 && text[len(text)-1] == dosEnd {
			block = bytes.TrimRight(text, "\x1a")
		}
	} else {
		size = wholeLetters(block)
		if r.set == nil && end == nil {
			size = beforeFirstLetter(block[:size])
		}
		block = block[:size]
	}
	if _, err := r.raw.Discard(size); err != nil {
		return nil, err
	}
	return block, end
}

func wholeLetters(block []byte) int {
	if i := bytes.LastIndexAny(block, "\r\n"); i >= 0 {
		return i + 1
	}
	for i := len(block) - 1; i >= 0; i-- {
		if block[i] < '0' { // part of no longer letter in any encoding
			return i + 1
		}
	}
	for i := len(block) - 1; i > 0; i-- {
		if utf8.RuneStart(block[i]) {
			return i
		}
	}
	return len(block)
}

func beforeFirstLetter(block []byte) int {
	if first := firstBeyondASCII(block); first > blockBytes/8 {
		if size := wholeLetters(block[:first]); size > 0 {
			return size
		}
	}
	return len(block)
}
