// Package table reads and writes the tables that people keep in spreadsheets.
// It also unpacks and decodes JSON, KML and GPX, and leaves their text to the caller.
//
// Reading is streamed in flat memory. The form of a file is told by its
// content, and one that cannot be read for certain is refused. Writing never
// lets a user's text become a formula.
package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table/internal/charset"
	"github.com/redrain/redrain/internal/table/internal/workbook"
	"github.com/redrain/redrain/internal/table/internal/zipfile"
)

const sheetFlag = "--sheet"

// Options say what cannot be told from the content of a file.
type Options struct {
	Encoding   string // of text; "" tells it from the content
	Sheet      string // of a workbook, by name or by number from 1; "" finds the table
	ScratchDir string // where a workbook or a KMZ file is kept while it is read; "" is the system's
	OnlyText   bool   // refuse any ZIP archive but a KMZ file with ErrOtherZIP
	// IsHeader, which may be nil, says that a row looks like the caller's header.
	// It helps to choose the sheet, the separator and the encoding.
	IsHeader func(Row) bool
}

// Form says how a file was read.
type Form struct {
	Format   string // "csv" for any separated text, "xlsx", "json", "kml", "kmz" or "gpx"
	Encoding string // of text
	Sheet    string // of a workbook
}

// Row is a row that is not blank. Its cells are valid UTF-8 without spaces
// around them, and last until the next row is read. In a workbook, the empty
// cells at a row's end are left out.
type Row struct {
	Line  int64 // on which the row starts, from 1
	Cells [][]byte
}

// Cell returns the cell in a column, from 0, or nil if the row has none.
func (r Row) Cell(column int) []byte {
	if column < 0 || column >= len(r.Cells) {
		return nil
	}
	return r.Cells[column]
}

// Filled counts the cells that are not empty.
func (r Row) Filled() (n int) {
	for _, cell := range r.Cells {
		if len(cell) > 0 {
			n++
		}
	}
	return n
}

// Reader streams the rows of a table, the header among them.
type Reader struct {
	next func() (Row, error) // also gives blank rows
}

// Next returns the next row, or io.EOF. After any other error, the whole file is unusable.
func (r *Reader) Next() (Row, error) {
	for {
		if row, err := r.next(); err != nil || !isBlank(row.Cells) {
			return row, err
		}
	}
}

// File is an opened file. Read it through either Text or Rows, and close it.
type File struct {
	options  Options
	form     Form
	text     *bufio.Reader
	decoder  *charset.Reader    // nil for a workbook
	book     *workbook.Workbook // nil for text
	sheet    *sheetRows
	kmz      *kmz
	warnings []message.Message
}

var (
	// jsonStart allows comments before the JSON, and does not match a title such as [Draft].
	jsonStart = regexp.MustCompile(`^(\s*(/[/*]|[*#]|\x60{3})[^\r\n]*[\r\n])*[\s\x1e]*(\{\s*(["'}/]|\w+\s*:|$)|\[\s*([\[{"\]]|$))`)
	// markupStart does not match a title such as <Stores>.
	markupStart = regexp.MustCompile(`(?i)^\s*(<[?!]|<(html|table|head|meta|body|style|div|workbook|kml|gpx)\b|MIME-Version:)`)
)

// ErrOtherZIP says that a ZIP archive is a workbook, or holds no KML.
var ErrOtherZIP = errors.New("the archive holds no KML")

// Open unpacks a file and tells its form by its content.
func Open(file io.Reader, o Options) (*File, error) {
	content, start, err := unpack(file)
	if err != nil {
		return nil, err
	}
	f := &File{options: o}
	if bytes.HasPrefix(start, []byte(zipMagic)) {
		err = f.openArchive(content)
	} else {
		err = f.openText(content)
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// ReadText returns up to maxBytes of a campaign file in UTF-8. The encoding may be "".
func ReadText(file io.Reader, encoding string, maxBytes int64) (text []byte, warnings []message.Message, err error) {
	opened, err := Open(file, Options{Encoding: encoding})
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(opened.Text(), maxBytes))
		warnings, err = opened.Warnings(), errors.Join(err, opened.Close())
	}
	if errors.Is(err, ErrNotText) {
		err = message.New("campaign:not_text", "the file is not plain text; save the campaign as YAML or JSON")
	}
	return text, warnings, WithEncoding(err, warnings)
}

// IsJSON reports whether the file starts like JSON.
func (f *File) IsJSON() bool { return f.form.Format == "json" }

// IsMap reports whether the file is KML, KMZ or GPX.
func (f *File) IsMap() bool { return slices.Contains([]string{"kml", "kmz", "gpx"}, f.form.Format) }

// Text returns the file in UTF-8. For a workbook, reading it fails with ErrNotText.
func (f *File) Text() *bufio.Reader { return f.text }

// Rows starts reading the file as a table. Call it once.
func (f *File) Rows() (*Reader, error) {
	switch {
	case f.book != nil:
		return f.sheetReader()
	case f.IsJSON():
		return nil, message.New("file:json", "the file is JSON, not a table; convert it to CSV")
	case f.IsMap():
		return nil, message.New("file:map", "the file is a map in KML or GPX, not a table; use an .xlsx or CSV file")
	case markupStart.Match(f.start()):
		return nil, message.New("file:markup", "the file is HTML or XML, whatever its name says; open it in Excel, and save it as .xlsx or CSV")
	}
	return &Reader{newTextRows(f.text, f.start(), f.options.IsHeader).next}, nil
}

// Form is complete once the file has been read to its end.
func (f *File) Form() Form {
	if f.decoder != nil {
		f.form.Encoding = f.decoder.Name()
	}
	return f.form
}

// Warnings are complete once the file has been read to its end. Pass a refusal of the file through [WithEncoding] with them.
func (f *File) Warnings() []message.Message {
	warnings := slices.Clone(f.warnings)
	if f.decoder != nil {
		warnings = append(warnings, f.decoder.Warnings()...)
	}
	if f.sheet != nil && f.sheet.hidden > 0 {
		warnings = append(warnings, message.New("file:hidden_rows", "hidden or filtered rows were read too, %d in all; delete those that are not wanted", f.sheet.hidden))
	}
	seen := map[message.Code]bool{} // a KMZ file may have thousands of parts
	return slices.DeleteFunc(warnings, func(m message.Message) (repeats bool) {
		repeats, seen[m.Code] = seen[m.Code], true
		return repeats
	})
}

// Close removes scratch files. It leaves the underlying reader open.
func (f *File) Close() (err error) {
	if f.book != nil {
		err = f.book.Close()
	}
	if f.kmz != nil {
		err = f.kmz.close()
	}
	f.sheet, f.book, f.kmz = nil, nil, nil
	return err
}

func (f *File) openArchive(content io.Reader) error {
	archive, err := zipfile.Open(content, f.options.ScratchDir)
	if err != nil {
		return err
	}
	if f.kmz = findKMZ(archive); f.kmz != nil {
		return f.openKMZ()
	}
	if f.options.OnlyText {
		return errors.Join(ErrOtherZIP, archive.Close())
	}
	f.form.Format, f.text = "xlsx", bufio.NewReader(&stickyReader{err: message.Errorf("file:workbook", "%w: it is an Excel workbook", ErrNotText)})
	f.book, err = workbook.Open(archive, f.options.ScratchDir)
	return errors.Join(err, archive.Close())
}

func (f *File) openText(content *bufio.Reader) (err error) {
	f.decoder, err = charset.NewReader(content, f.options.Encoding, charset.Hints{
		Declared:  declaredEncoding(content),
		HasHeader: func(text []byte) bool { return findSeparator(text, f.options.IsHeader).headerWidth > 0 },
	})
	if errors.Is(err, charset.ErrBinary) {
		return message.Errorf("file:binary", "%w: it is binary, or holds NUL bytes; save it as .xlsx or CSV", ErrNotText)
	} else if err != nil {
		return err
	}
	f.text, f.form.Format = bufio.NewReaderSize(f.decoder, sampleBytes), "csv"
	if jsonStart.Match(f.start()) {
		f.form.Format = "json"
	} else if format := mapFormat(f.start()); format != "" {
		f.form.Format = format
	}
	if f.options.Sheet != "" {
		f.warnings = append(f.warnings, message.New("file:sheet_ignored", "the file is no workbook, so "+sheetFlag+" has no effect"))
	}
	return nil
}

func (f *File) start() []byte {
	start, _ := f.text.Peek(sampleBytes) // a read error shows again when its line is read
	return start
}

func isBlank(cells [][]byte) bool {
	return !slices.ContainsFunc(cells, func(cell []byte) bool { return len(cell) > 0 })
}
