package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"

	"github.com/redrain/redrain/internal/message"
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

var errTooLarge = message.New("file:too_large", "the file unpacks to more than %d GiB; split it", maxUnpackedBytes>>30)

// unpack takes off gzip, and returns the content with its first bytes.
func unpack(file io.Reader) (content *bufio.Reader, start []byte, err error) {
	content, start, err = buffer(file)
	for layers := 0; err == nil && layers < maxGzipLayers && bytes.HasPrefix(start, []byte(gzipMagic)); layers++ {
		content, start, err = gunzip(content)
	}
	if err != nil {
		return nil, nil, message.Errorf("file:unreadable", "read the file: %w", err)
	}
	return content, start, refuseOtherFormats(start)
}

func refuseOtherFormats(start []byte) error {
	is := func(at int, magic string) bool { return bytes.HasPrefix(start[min(at, len(start)):], []byte(magic)) }
	switch {
	case is(0, "\xd0\xcf\x11\xe0"):
		return message.Errorf("file:xls", "%w: it is a legacy Excel workbook (.xls), or one with a password; save it as .xlsx or CSV, without a password", ErrNotText)
	case is(0, "%PDF-"), is(0, `{\rtf`):
		return message.Errorf("file:document", "%w: it is a PDF or RTF document; paste the table into a spreadsheet, and save it as .xlsx or CSV", ErrNotText)
	case is(0, "\x00\x00\x27\x0a"):
		return message.Errorf("file:shapefile", "%w: it is a shapefile; convert it to GeoJSON in WGS-84", ErrNotText)
	case is(0, "Rar!\x1a"), is(0, "7z\xbc\xaf"), is(0, "\xfd7zXZ"), is(0, "\x28\xb5\x2f\xfd"), is(0, "BZh") && is(4, "1AY&SY"), is(257, "ustar") && is(99, "\x00"):
		return message.Errorf("file:archive", "%w: it is an archive; unpack it, and import the file inside", ErrNotText)
	}
	return nil
}

// buffer also returns the start of the file, without consuming it.
func buffer(file io.Reader) (text *bufio.Reader, start []byte, err error) {
	text = bufio.NewReaderSize(&stickyReader{from: file}, sampleBytes)
	if start, err = text.Peek(sampleBytes); errors.Is(err, io.EOF) {
		err = nil
	}
	return text, start, err
}

func gunzip(packed io.Reader) (text *bufio.Reader, start []byte, err error) {
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return nil, nil, message.Errorf("file:not_gzip", "unpack gzip: %w", err)
	}
	return buffer(unpacked)
}

// stickyReader limits the size of a file, and repeats its first error: a terminal reports EOF only once.
type stickyReader struct {
	from  io.Reader
	total int64
	err   error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err != nil {
		return 0, r.err
	}
	n, r.err = r.from.Read(p)
	_, isCorrupt := errors.AsType[flate.CorruptInputError](r.err)
	switch r.total += int64(n); {
	case r.total > maxUnpackedBytes:
		r.err = errTooLarge
	case errors.Is(r.err, io.ErrUnexpectedEOF):
		r.err = message.New("file:cut_short", "it is cut short; copy or download it again")
	case isCorrupt || errors.Is(r.err, gzip.ErrChecksum) || errors.Is(r.err, gzip.ErrHeader):
		r.err = message.Errorf("file:damaged_gzip", "%w", r.err)
	}
	return n, r.err
}
