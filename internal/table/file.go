package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/redrain/redrain/internal/table/internal/charset"
	"github.com/redrain/redrain/internal/table/internal/workbook"
)

// Options settle what the content of a file leaves open.
type Options struct {
	Encoding   string // of text; "" tells it from the content
	Sheet      string // of a workbook, by name or by number from 1; "" finds the table
	ScratchDir string // where a workbook is kept while it is read; "" is the system's
	// IsHeader, which may be nil, says that a row looks like the caller's header.
	// It helps to choose the sheet, the separator and the encoding.
	IsHeader func(Row) bool
}

// Form says how a file was read.
type Form struct {
	Format    string `json:"format"` // "csv" for any separated text, "xlsx" or "json"
	Encoding  string `json:"encoding,omitempty"`
	Separator string `json:"separator,omitempty"` // "comma", "semicolon", "tab" or "pipe"
	Sheet     string `json:"sheet,omitempty"`
}

// File is an opened file. Read it through either Text or Rows, and close it.
type File struct {
	options Options
	form    Form
	text    *bufio.Reader
	decoder *charset.Reader    // nil for a workbook
	book    *workbook.Workbook // nil for text
	sheet   *sheetRows
	notes   []string
}

var (
	// Comments may stand before JSON. A title in brackets is none.
	jsonStart = regexp.MustCompile(`^(\s*(/[/*]|[*#]|\x60{3})[^\r\n]*[\r\n])*[\s\x1e]*(\{\s*(["'}/]|\w+\s*:|$)|\[\s*([\[{"\]]|$))`)
	// Nor is a title such as <Stores> markup.
	markupStart = regexp.MustCompile(`(?i)^\s*(<[?!]|<(html|table|head|meta|body|style|div|workbook|kml|gpx)\b|MIME-Version:)`)
)

// Open unpacks a file and tells its form by its content.
func Open(file io.Reader, o Options) (*File, error) {
	content, start, err := unpack(file)
	if err != nil {
		return nil, err
	}
	f := &File{options: o}
	if bytes.HasPrefix(start, []byte(zipMagic)) {
		f.form.Format = "xlsx"
		f.text = bufio.NewReader(&stickyReader{err: fmt.Errorf("%w: it is an Excel workbook", ErrNotText)})
		f.book, err = workbook.Open(content, o.ScratchDir)
	} else {
		err = f.openText(content)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) openText(content io.Reader) (err error) {
	f.decoder, err = charset.NewReader(content, f.options.Encoding, func(text []byte) bool {
		return findSeparator(text, f.options.IsHeader).headerWidth > 0
	})
	if errors.Is(err, charset.ErrBinary) {
		return fmt.Errorf("%w: it is binary, or holds NUL bytes; save it as .xlsx or CSV", ErrNotText)
	} else if err != nil {
		return err
	}
	f.text, f.form.Format = bufio.NewReaderSize(f.decoder, sampleBytes), "csv"
	if jsonStart.Match(f.start()) {
		f.form.Format = "json"
	}
	if f.options.Sheet != "" {
		f.notes = append(f.notes, "the file is no workbook, so --sheet has no effect")
	}
	return nil
}

func (f *File) start() []byte {
	start, _ := f.text.Peek(sampleBytes) // an error comes again when its line is read
	return start
}

// IsJSON reports whether the file starts like JSON.
func (f *File) IsJSON() bool { return f.form.Format == "json" }

// Text returns the file in UTF-8. For a workbook, reading it fails with ErrNotText.
func (f *File) Text() *bufio.Reader { return f.text }

// Rows starts reading the file as a table. Call it once.
func (f *File) Rows() (*Reader, error) {
	switch {
	case f.book != nil:
		return f.sheetReader()
	case f.IsJSON():
		return nil, errors.New("the file is JSON, not a table; convert it to CSV")
	case markupStart.Match(f.start()):
		return nil, errors.New("the file is HTML or XML, whatever its name says; open it in Excel, and save it as .xlsx or CSV")
	}
	rows := newTextRows(f.text, f.start(), f.options.IsHeader)
	f.form.Separator = separatorName(rows.csv.separator)
	return &Reader{source: rows}, nil
}

// Form is complete once the file has been read to its end.
func (f *File) Form() Form {
	if f.decoder != nil {
		f.form.Encoding = f.decoder.Name()
	}
	return f.form
}

// Warnings are complete once the file has been read to its end.
func (f *File) Warnings() []string {
	warnings := append([]string(nil), f.notes...)
	if f.decoder != nil && f.decoder.Warning() != "" {
		warnings = append(warnings, f.decoder.Warning())
	}
	if f.sheet != nil && f.sheet.hidden > 0 {
		warnings = append(warnings, fmt.Sprintf("hidden or filtered rows were read too, %d in all; delete those that are not wanted", f.sheet.hidden))
	}
	return warnings
}

// Close removes scratch files. It leaves the underlying reader open.
func (f *File) Close() (err error) {
	if f.book != nil {
		err = f.book.Close()
	}
	f.sheet, f.book = nil, nil
	return err
}
