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

	gzipMagic     = "\x1f\x8b"
	zipMagic      = "PK\x03\x04"
	maxGzipLayers = 2 // a download sometimes adds one
)

// ErrNotText says that a file is binary.
var ErrNotText = errors.New("the file is not text")

var errTooLarge = fmt.Errorf("the file unpacks to more than %d GiB; split it", maxUnpackedBytes>>30)

// unpack takes off gzip, and returns the content with a look at its start.
func unpack(file io.Reader) (content *bufio.Reader, start []byte, err error) {
	content, start, err = buffer(file)
	for layers := 0; err == nil && layers < maxGzipLayers && bytes.HasPrefix(start, []byte(gzipMagic)); layers++ {
		content, start, err = gunzip(content)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("read the file: %w", err)
	}
	return content, start, refuseForeign(start)
}

func refuseForeign(start []byte) error {
	is := func(at int, magic string) bool { return bytes.HasPrefix(start[min(at, len(start)):], []byte(magic)) }
	switch {
	case is(0, "\xd0\xcf\x11\xe0"):
		return fmt.Errorf("%w: it is a legacy Excel workbook (.xls), or one with a password; save it as .xlsx or CSV, without a password", ErrNotText)
	case is(0, "%PDF-"), is(0, `{\rtf`):
		return fmt.Errorf("%w: it is a PDF or RTF document; paste the table into a spreadsheet, and save it as .xlsx or CSV", ErrNotText)
	case is(0, "\x00\x00\x27\x0a"):
		return fmt.Errorf("%w: it is a shapefile; convert it to GeoJSON in WGS-84", ErrNotText)
	case is(0, "Rar!\x1a"), is(0, "7z\xbc\xaf"), is(0, "\xfd7zXZ"), is(0, "\x28\xb5\x2f\xfd"), is(0, "BZh") && is(4, "1AY&SY"), is(257, "ustar") && is(99, "\x00"):
		return fmt.Errorf("%w: it is an archive; unpack it, and import the file inside", ErrNotText)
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
