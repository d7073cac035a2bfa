package table

import (
	"bufio"
	"io"
)

// Text is Open and File.Text.
func Text(file io.Reader) (*bufio.Reader, error) {
	f, err := Open(file, Options{})
	if err != nil {
		return nil, err
	}
	return f.Text(), nil
}

// NewReader is Open and File.Rows.
func NewReader(file io.Reader) (*Reader, error) {
	f, err := Open(file, Options{})
	if err != nil {
		return nil, err
	}
	return f.Rows()
}
