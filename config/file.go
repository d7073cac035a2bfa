package config

import (
	"errors"
	"io"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
)

var errNotText = errors.New("the file is not plain text; save the campaign as YAML or JSON")

// ReadText returns a campaign file in UTF-8, for [Parse]. An empty encoding is
// told from the content. It reads just enough of a file past [MaxFileBytes] for
// Parse to refuse it.
func ReadText(file io.Reader, encoding string) (text []byte, warnings []string, err error) {
	opened, err := table.Open(file, table.Options{Encoding: encoding})
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(opened.Text(), MaxFileBytes+1))
		warnings, err = message.Texts(opened.Warnings()), errors.Join(err, opened.Close())
	}
	if errors.Is(err, table.ErrNotText) {
		err = errNotText
	}
	return text, warnings, err
}
