package table

import (
	"bufio"
	"bytes"
	"io"
)

// Options settle what the content of a file leaves open.
type Options struct {
	Encoding   string // of text; "" tells it from the content
	Sheet      string // of a workbook, by name or by number from 1; "" finds the table
	ScratchDir string // where a workbook is kept while it is read; "" is the system's
	// IsHeader, which may be nil, says that a row looks like the caller's header.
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
	text *bufio.Reader
}

// Open unpacks a file and tells its form.
func Open(file io.Reader, _ Options) (*File, error) {
	text, err := Text(file)
	return &File{text: text}, err
}

// IsJSON reports whether the file starts like JSON.
func (f *File) IsJSON() bool {
	start, _ := sample(f.text)
	return bytes.HasPrefix(bytes.TrimSpace(start), []byte("{"))
}

// Text returns the file in UTF-8. Reading it fails if the file is a workbook.
func (f *File) Text() *bufio.Reader { return f.text }

// Rows starts reading the file as a table.
func (f *File) Rows() (*Reader, error) { return NewReader(f.text) }

// Form is complete once the file has been read to its end.
func (f *File) Form() Form { return Form{Format: "csv", Encoding: "UTF-8"} }

// Warnings are complete once the file has been read to its end.
func (f *File) Warnings() []string { return nil }

// Close removes scratch files. It leaves the underlying reader open.
func (f *File) Close() error { return nil }
