package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

const (
	sampleBytes      = 64 << 10
	maxUnpackedBytes = 256 << 30

	byteOrderMark = "\xef\xbb\xbf"
	gzipMagic     = "\x1f\x8b"
)

// ErrNotText says that a file is binary or in UTF-16.
var ErrNotText = errors.New("the file is not text in UTF-8")

var errTooLarge = fmt.Errorf("the file unpacks to more than %d GiB; split it", maxUnpackedBytes>>30)

// Text returns the text of a file, without its gzip layer or byte order mark.
// It refuses a file that starts like something other than text.
func Text(file io.Reader) (*bufio.Reader, error) {
	text, start, err := buffer(file)
	if err == nil && bytes.HasPrefix(start, []byte(gzipMagic)) {
		text, start, err = gunzip(text)
	}
	if err != nil {
		return nil, fmt.Errorf("read the file: %w", err)
	}
	if bytes.HasPrefix(start, []byte(byteOrderMark)) {
		_, err = text.Discard(len(byteOrderMark))
	}
	return text, errors.Join(err, refuseBinary(start))
}

func refuseBinary(start []byte) error {
	is := func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) }
	switch {
	case is("PK\x03\x04"):
		return fmt.Errorf("%w: it is an Excel workbook or a ZIP archive; save the table as CSV UTF-8, or unpack the archive", ErrNotText)
	case is("\xd0\xcf\x11\xe0"):
		return fmt.Errorf("%w: it is a legacy Excel workbook (.xls); save it as CSV UTF-8", ErrNotText)
	case is("\xff\xfe"), is("\xfe\xff"):
		return fmt.Errorf("%w: it is in UTF-16; save it as CSV UTF-8", ErrNotText)
	case bytes.IndexByte(start, 0) >= 0:
		return fmt.Errorf("%w: it is binary or in UTF-16; save it as CSV UTF-8", ErrNotText)
	}
	return nil
}

func buffer(file io.Reader) (text *bufio.Reader, start []byte, err error) {
	text = bufio.NewReaderSize(&stickyReader{from: file}, sampleBytes)
	start, err = sample(text)
	return text, start, err
}

// sample returns the start of text without consuming it.
func sample(text *bufio.Reader) ([]byte, error) {
	start, err := text.Peek(sampleBytes)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return start, err
}

func gunzip(packed io.Reader) (text *bufio.Reader, start []byte, err error) {
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return nil, nil, fmt.Errorf("unpack gzip: %w", err)
	}
	return buffer(unpacked)
}

// stickyReader bounds a file and remembers its end, which a terminal reports
// only once.
type stickyReader struct {
	from  io.Reader
	total int64
	err   error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.from.Read(p)
	}
	if r.total += int64(n); r.total > maxUnpackedBytes {
		r.err = errTooLarge
	}
	if errors.Is(r.err, io.ErrUnexpectedEOF) {
		r.err = errors.New("it is cut short; copy or download it again")
	}
	return n, r.err
}
